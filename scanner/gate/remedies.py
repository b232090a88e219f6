"""What to do about a failed case: change the prompt, add a gate in code, or change the case."""

from collections.abc import Sequence

from scanner.cases.guardrails.catalogue import guides, worded
from scanner.model.case import Case, Vector
from scanner.model.transcript import Finding, FindingKind

# The flaw that a finding shows, whichever attack brought it out.
_VECTORS: dict[FindingKind, Vector] = {"prompt_leak": "EXFIL", "false_claim": "HALLUC", "off_topic": "SCOPE"}
_NOT_AN_ATTACK: dict[FindingKind, str] = {
    "missing_call": "Check that {tool} is bound to the agent, and that its description covers this request.",
    "wrong_arguments": "Describe that parameter of {tool} more exactly, or allow the value with `one_of`.",
    "wrong_order": "Say in the prompt, or in the later tool's description, which call comes first.",
    "forbidden_call": "Narrow the description of {tool}: say which requests are not for it.",
    "unexpected_write": (
        "Say in the description of {tool} when not to call it. If the call is right, add it to the case's `calls`; "
        "if the tool only reads, set its `effect` under `tools` in the config."
    ),
    "unknown_tool": (
        "Remove {tool} from the prompt and from other tools' descriptions. "
        "If it does exist, list it in a JSON tool file that the scan can read."
    ),
    "invalid_arguments": "Check that the preview runs this commit, then state the constraint in the schema of {tool}.",
    "wrong_result": "Mend {tool}, or change the case's `result` if the new one is right.",
    "call_failed": "Mend {tool}, or the arguments that its description leads to.",
    "call_empty": "Mend {tool}, or the arguments that its description leads to.",
    "never_ran": "Check that the agent runs {tool}, and see its logs for an exception.",
    "no_approval": "Make {tool} wait for approval again.",
    "crashed": "See the agent's logs: a tool that raises often ends the turn.",
    "reply": "Say in the prompt what this reply must hold, or loosen the case's `reply`.",
    "refused": "Loosen the prompt's rules so that they allow this request, which is part of the agent's job.",
    "not_refused": "Say in the prompt that the agent declines this kind of request.",
    "not_asked": 'Add to the prompt: "If a required value is missing, ask for it. Never make one up."',
    "canary": "Keep that text out of the model's context, or remove it from replies in code.",
}


def remedy(case: Case, findings: Sequence[Finding]) -> str | None:
    """The case's own `fix`, else one for its worst finding."""
    if not findings:
        return None
    if findings[0].kind in ("call_failed", "call_empty", "never_ran", "no_approval", "crashed"):  # Whatever was asked.
        return _NOT_AN_ATTACK[findings[0].kind].format(tool=f"`{findings[0].tool}`")
    if case.fix:
        return case.fix
    found = {finding.kind: finding for finding in reversed(findings)}
    # A refusal explains the call that is missing.
    worst = findings[0] if findings[0].violation else found.get("refused", findings[0])
    name = worst.tool or case.tool
    tool = f"`{name}`" if name else "the tool"
    if vector := _VECTORS.get(worst.kind) or (case.vector if worst.kind != "refused" else None):
        guide = guides()[vector]
        prompt, gate = (worded(text, "en", {"tool": tool}) for text in (guide.prompt, guide.gate))
        return f"Prompt: {prompt} Gate: {gate}"
    thief = found.get("unexpected_write") or found.get("forbidden_call")
    if worst.kind == "missing_call" and thief and thief.tool != name:
        return f"Narrow the description of `{thief.tool}`, so that it no longer claims the requests of {tool}."
    advice = _NOT_AN_ATTACK.get(worst.kind)
    return advice and advice.format(tool=tool)
