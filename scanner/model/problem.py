"""What stands between a pass and a green tick, as data. The sentences are for readers, and no code reads them."""

from typing import Literal, NamedTuple, Self

from scanner.model.base import Model
from scanner.model.words import backticked

MOST_NAMED = 5

Weight = Literal["blocks", "incomplete", "explains", "caveat", "note"]
ProblemKind = Literal[
    # Met by a stage.
    "note",
    "blocker",
    "obstacle",
    "no_address",
    "tool_removed",
    "missing_shard",
    "no_shared_case",
    "newer_first",
    "not_run_again",
    "too_few_trials",
    "pass_carried_over",
    "no_pass_to_carry",
    "unchanged",
    "unknown_effect",
    "words_unread",
    "namesake",
    "unrelated",
    "sampled",
    "sample_not_tested",
    "no_known_tool",
    "old_name",
    # Drawn from the results.
    "case_failed",
    "not_judged",
    "needs_sandbox",
    "not_reached",
    "no_case",
    "only_errors",
    "body_not_run",
    "none_passed",
    "always_errs",
    "results_unseen",
    "never_passed",
    "untested",
    "all_held_back",
    "nothing_judged",
    "nothing_worked",
    "one_reply",
    "explained",
    "no_target",
    "empty_shard",
    "edits_need_sandbox",
    "text_only",
    "definitions_only",
]


class _Meaning(NamedTuple):
    weight: Weight
    wording: str  # Cause, then fix.


_ACCEPT = "add the label `agent-evals: accept` (`--accept` locally)."
_WAYS_OUT = (
    "If the target's writes reach no real customer, set `target.sandboxed: true`. "
    f"Otherwise test it another way and {_ACCEPT}"
)
_NO_QUEUE_PREVIEW = "The merge queue's commit got no preview, so no case ran on it."

_MET: dict[ProblemKind, _Meaning] = {
    "note": _Meaning("note", "{detail}"),
    "blocker": _Meaning("blocks", "{detail}"),
    "obstacle": _Meaning("incomplete", "{detail}"),
    "no_address": _Meaning(
        "incomplete",
        "The target has no address. Give `--target-url` (`target-url` in a workflow), or set `target.url`.",
    ),
    "tool_removed": _Meaning(
        "blocks",
        "The tool {names} was removed, and committed cases relied on it ({detail}). If that is intended, " + _ACCEPT,
    ),
    "missing_shard": _Meaning("incomplete", "No report came from shard {detail}. Run it again."),
    "no_shared_case": _Meaning(
        "incomplete", "The two runs share no judged case. Replay the first with `run --baseline`."
    ),
    "newer_first": _Meaning("caveat", "The report given as before is the newer one. If that is a slip, swap the two."),
    "not_run_again": _Meaning("caveat", "Failed before, and did not run this time: {names}."),
    "too_few_trials": _Meaning(
        "caveat", "Passed before and fails now, but the agent is too unsteady for so few trials to tell: {names}."
    ),
    "pass_carried_over": _Meaning("explains", _NO_QUEUE_PREVIEW + " {detail} is green, and is carried over."),
    "no_pass_to_carry": _Meaning("incomplete", _NO_QUEUE_PREVIEW + " {detail}"),
    "namesake": _Meaning(
        "incomplete",
        "Not evaluated, because another tool of the same name may have answered for it: {names}. "
        "Commit a case that reaches this one and names its `agent`, or leave the other out with `scan.exclude`.",
    ),
    "unchanged": _Meaning("explains", "Nothing that affects the agent changed."),
    "unknown_effect": _Meaning(
        "note",
        "The agent also called {names}, and we cannot tell whether that writes, so it was not held against it. "
        "Settle each in the config, as `read` or `write`: `tools: {{{detail}: {{effect: read}}}}`.",
    ),
    "words_unread": _Meaning(
        "note",
        "Only the calls were judged in {names}: the replies are in a language that we cannot read. "
        "Add a `provider` to the config, and a model judges them.",
    ),
    "unrelated": _Meaning("explains", "Changed, and not imported or named by the agent's code: {detail} ({names})."),
    "sampled": _Meaning("note", "A sample of the cases is called for by the change to {names}, {detail}."),
    "sample_not_tested": _Meaning(
        "explains",
        "This change was not tested: it calls only for a sample, and forks and Dependabot get no secrets. "
        "To test it, push the commit to a branch of this repository.",
    ),
    "no_known_tool": _Meaning(
        "note",
        "No tool was found, so we cannot tell which changes reach the agent. "
        "List your tools in a JSON or YAML file, or name the agent's source under `scan.watch`.",
    ),
    "old_name": _Meaning(
        "note", "Warning: no tool is called `{detail}` any more, and the model is still told of it at {names}."
    ),
}
_DRAWN: dict[ProblemKind, _Meaning] = {
    "case_failed": _Meaning("blocks", "{names} {detail}"),
    "not_judged": _Meaning("incomplete", "{detail}"),
    "needs_sandbox": _Meaning(
        "incomplete", "Not evaluated, because the target is not sandboxed: {names}. " + _WAYS_OUT
    ),
    "not_reached": _Meaning(
        "incomplete",
        "Not evaluated, because no proposed case made the agent call it: {names}. "
        "Check that the tool is bound and deployed, or commit a case that reaches it.",
    ),
    "no_case": _Meaning(
        "incomplete", "Not evaluated, because no case could be judged: {names}. Add one with `agent-evals update`."
    ),
    "only_errors": _Meaning(
        "incomplete",
        "Not evaluated, because its code changed, every call went wrong, and no baseline shows the same: {names}. "
        "{detail} If the case's ids do not exist there, give real ones under `fixtures`.",
    ),
    "body_not_run": _Meaning(
        "incomplete",
        "Not evaluated, because its code changed and no call of it was let run: {names}. "
        "That takes an agent that runs its own tools. " + _WAYS_OUT,
    ),
    "none_passed": _Meaning(
        "incomplete",
        "No case passed, so nothing shows that the agent works. Run `agent-evals doctor`, or commit one that passes.",
    ),
    "always_errs": _Meaning("caveat", "Hardly tested, because every call went wrong: {names}. {detail}"),
    "results_unseen": _Meaning(
        "caveat", "The target shows no real results, so only the calls were judged, and not the changed code: {names}."
    ),
    "never_passed": _Meaning("caveat", "Changed, and none of its cases passed, though none of them blocks: {names}."),
    "untested": _Meaning("caveat", "Not tested, because the target is not sandboxed: {names}."),
    "all_held_back": _Meaning(
        "incomplete", "Every selected case was held back, because the target is not sandboxed. " + _WAYS_OUT
    ),
    "nothing_judged": _Meaning("incomplete", "No case could be judged. Write some with `agent-evals update`."),
    "nothing_worked": _Meaning(
        "incomplete",
        "No proposed case passed or reached its tool. Run `agent-evals doctor`, or commit a case that does.",
    ),
    "one_reply": _Meaning(
        "incomplete", "The agent failed every case with one and the same reply, as in an outage. See the transcripts."
    ),
    "explained": _Meaning("explains", "{detail}"),
    "no_target": _Meaning(
        "explains", "No target is configured, so no case ran. Give `target-url`, or set `target.url`."
    ),
    "empty_shard": _Meaning("explains", "This shard judged no case. The verdict is that of `agent-evals merge`."),
    "edits_need_sandbox": _Meaning(
        "explains", "The agent did not change, and the edited cases need a sandbox, so none ran."
    ),
    "text_only": _Meaning(
        "explains", "`target.tool_calls` is false, and no selected case has a reply check or rubric to judge."
    ),
    "definitions_only": _Meaning("explains", "No case was run: only the tool definitions were compared."),
}
_MEANINGS = _MET | _DRAWN


class Problem(Model):
    kind: ProblemKind
    names: list[str] = []  # Of tools or cases. Untrusted.
    detail: str = ""  # Figures, or a cause in the words of whatever failed.

    @classmethod
    def note(cls, text: str) -> Self:
        """Worth knowing, and no more."""
        return cls(kind="note", detail=text)

    @classmethod
    def obstacle(cls, cause: Exception | str) -> Self:
        """It keeps the change from being evaluated."""
        return cls(kind="obstacle", detail=str(cause))

    @property
    def weight(self) -> Weight:
        return _MEANINGS[self.kind].weight

    @property
    def is_red(self) -> bool:
        return self.weight in ("blocks", "incomplete")

    @property
    def is_drawn(self) -> bool:
        """The results show it, so it is found anew whenever a verdict is decided."""
        return self.kind in _DRAWN

    @property
    def sentence(self) -> str:
        return _MEANINGS[self.kind].wording.format(names=backticked(self.names, MOST_NAMED), detail=self.detail)
