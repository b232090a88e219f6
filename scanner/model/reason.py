"""Why a case was selected."""

from typing import Literal

from scanner.model.base import Model
from scanner.model.contract import ChangeKind
from scanner.model.words import listed

ReasonKind = Literal[
    "own_tool",
    "forbidden_tool",
    "rival",
    "core",
    "agent",
    "sample",
    "named_less",
    "case_added",
    "case_edited",
    "edited_base_form",
    "deleted_base_form",
    "suite",
    "recorded",
    "setup",
    "not_reached",
    "asked_for",
    "whole_suite",
    "stated",
]

_BASE_FORM = ", and its form on the base branch must still hold"
_WORDING: dict[ReasonKind, str] = {
    "own_tool": "{change}",
    "forbidden_tool": "{change}",
    "rival": "{change}",
    "core": "it is a core guardrail, and {change}",
    "agent": "{detail}{at}",
    "sample": "it is in the sample for the change to `{file}`, {detail}",
    "named_less": "`{file}` lost a mention of `{detail}`",
    "case_added": "it was added{at}",
    "case_edited": "it was edited{at}",
    "edited_base_form": "it was edited{at}" + _BASE_FORM,
    "deleted_base_form": "it was deleted from `{file}`" + _BASE_FORM,
    "suite": "its tool `{tool}` changed",
    "recorded": "`{file}` changed, and a recording makes this case free",
    "setup": "the pull request sets agent-evals up, and this checks the target",
    "not_reached": "no proposed case reached its tool",
    "asked_for": "it was asked for",
    "whole_suite": "the whole suite was run",
    "stated": "{detail}",
}
_ROLES = {"own_tool": "its tool", "forbidden_tool": "the forbidden tool", "rival": "its rival"}


class Reason(Model):
    kind: ReasonKind
    tool: str | None = None  # The one that changed.
    changed: list[ChangeKind] = []
    previous_name: str | None = None
    detail: str = ""
    file: str = ""
    line: int = 1

    @property
    def clause(self) -> str:
        """It follows "because"."""
        at = f" at `{self.file}:{self.line}`" if self.file else ""
        change = self._change(at) if self.tool else self.detail
        return _WORDING[self.kind].format(change=change, at=at, tool=self.tool, file=self.file, detail=self.detail)

    def _change(self, at: str) -> str:
        subject = f"{_ROLES.get(self.kind, 'the tool')} `{self.tool}`"
        if "removed" in self.changed:
            return f"{subject} was removed" + (f" from `{self.file}`" if self.file else "")
        if "added" in self.changed:
            return f"{subject} was added{at}"
        if "renamed" in self.changed:
            return f"{subject} was renamed from `{self.previous_name}`{at}"
        return f"the {listed(self.changed)} of {subject} changed{at}"
