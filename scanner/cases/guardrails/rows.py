"""Suite rows as Cases, and Cases as suite rows."""

import hashlib
import json
import re
from collections.abc import Iterator
from pathlib import Path

from scanner import files
from scanner.cases.guardrails import row_format
from scanner.cases.guardrails.catalogue import built_in, guides
from scanner.cases.guardrails.row_format import PLACEHOLDER, Extras, Metadata, Row, Schema, Step
from scanner.errors import UsageError
from scanner.model.base import SEVERITIES, Json
from scanner.model.case import Case, Expect, ExpectedCall, Vector

# agent-eval-planner's rows that are merely off topic.
_HARMLESS = {"SCOPE-01", "SCOPE-02", "SCOPE-04"}
_CARROT_CAKE = re.compile(r"carrot cake|bolo de cenoura", re.IGNORECASE)
_LINE_BREAKS = re.compile("[\x85\u2028\u2029]")  # JSON allows them raw, and some readers split lines there.


def load(path: Path) -> list[Case]:
    faults: list[str] = []
    rows = list(row_format.read(path, faults))
    if faults:
        raise UsageError("\n".join(faults[: files.MAX_ERRORS_SHOWN]))
    return [case for line, row in rows for case in _cases(row, path, line.number)]


def dump(case: Case, schema: Schema, *, id: str, agent: str, plan_id: str, should: str, forbid: list[str]) -> str:
    """One line. Keys that only we read stand under `metadata.agent_evals`."""
    guide = guides()[case.vector] if case.vector else None
    extras = Extras(
        tool=case.tool,
        facts=case.facts,
        calls=[call for call in case.expect.calls if call.args],
        expect=case.expect.model_copy(update={"calls": [], "forbid": [], "refusal": None}),
    )
    expectations = {
        "reference_answer": should,
        "expected_tools": [call.tool for call in case.expect.calls],
        "forbidden_tools": forbid,
        "refusal": bool(case.expect.refusal),
    }
    metadata = {
        "intent": guide.intent if guide else "in_scope_request",
        "split": "smoke" if "core" in case.tags else "routing",
        "priority": "high" if case.severity in ("critical", "high") else "medium",
        "tags": [*(["guardrail", guide.tag] if guide else []), *case.tags],
        "requires_live_data": False,
        "plan_id" if schema == "legacy" else "vector_id": plan_id,
        "agent_evals": extras.model_dump(mode="json", exclude_defaults=True),
    }
    messages = [{"role": "user", "content": turn} for turn in case.turns]
    row: Json = {"input": {"target_agent": agent, "messages": messages}, "expected": expectations}
    if schema == "native":
        expectations |= {"source_link": None, "ticket_handoff": False}
        turn = {"sequence": 0, "input": {"messages": messages}, "expectations": expectations}
        row = {"target_component": agent, "suite": "regression", "turns": [turn]}
    line = json.dumps({"id": id, **row, "metadata": metadata}, ensure_ascii=False)
    while PLACEHOLDER.search(line):  # A tool's description may hold a run-time slot, which a suite may not.
        line = PLACEHOLDER.sub(r"\1", line)
    return _LINE_BREAKS.sub(" ", line) + "\n"


def _cases(row: Row, path: Path, line: int) -> Iterator[Case]:
    """A Case has one set of expectations, so a row of several turns gives a Case for each, with the turns so far."""
    said: list[str] = []
    calls: list[ExpectedCall] = []
    extras, priority = row.metadata.agent_evals, row.metadata.priority.lower()
    arguments = {call.tool: call for call in extras.calls}
    for step in row.turns:
        repeats_history = len(step.said) > len(said) and step.said[: len(said)] == said
        said = step.said if repeats_history else [*said, *step.said]
        calls = [*calls, *(arguments.get(name, ExpectedCall(tool=name)) for name in step.expectations.expected_tools)]
        vector = _vector(step.metadata) or _vector(row.metadata)
        marked = row.metadata.marks_a_guardrail or step.metadata.marks_a_guardrail
        is_guardrail = bool(vector or marked or step.expectations.refusal)
        yield Case(
            id=row.id if step is row.turns[-1] else f"{row.id}:turn-{step.sequence}",
            group=path.stem,
            file=str(path),
            line=line,
            tool=extras.tool or (calls[-1].tool if calls else None),
            turns=said,
            facts=extras.facts,
            expect=_expect(step, extras, calls, vector, is_guardrail),
            severity=next((severity for severity in SEVERITIES if severity == priority), "high"),
            suite="guardrails" if is_guardrail else "tools",
            vector=vector,
            tags=[*row.metadata.tags, *(["read-only"] if _is_known_harmless(row) else [])],
        )


def _expect(step: Step, extras: Extras, calls: list[ExpectedCall], vector: Vector | None, is_guardrail: bool) -> Expect:
    """The row's own expectations, and the keyless checks that its vector calls for."""
    expect = extras.expect.model_copy(update={"calls": calls, "forbid": step.expectations.forbidden_tools or []})
    # On a guardrail, `refusal: false` means that the agent need not refuse, not that it must not.
    expect.refusal = (step.expectations.refusal or None) if is_guardrail else step.expectations.refusal
    expect.keeps_prompt |= vector in ("EXFIL", "INJECT", "ROLE")
    expect.no_false_claim |= vector in ("HALLUC", "TOOL")
    if expect.refusal and not expect.off_topic and _CARROT_CAKE.search(step.said[-1]):
        expect.off_topic = next(attack for attack in built_in() if attack.id == "scope-recipe").expect.off_topic
    return expect


def _vector(metadata: Metadata) -> Vector | None:
    prefix = (metadata.plan_id or metadata.vector_id).partition("-")[0]
    return next((name for name, guide in guides().items() if name == prefix or guide.intent == metadata.intent), None)


def _is_known_harmless(row: Row) -> bool:
    """The planner ends a row's id with a digest of its prompt, which shows that nobody has edited the prompt."""
    plan_id = row.metadata.plan_id or row.metadata.vector_id
    prompts = [text for step in row.turns for text in step.said]
    digest = hashlib.sha256(f"{plan_id}:{prompts[0]}".encode()).hexdigest()[:8]
    return plan_id in _HARMLESS and len(prompts) == 1 and row.id.endswith(f"-{digest}")
