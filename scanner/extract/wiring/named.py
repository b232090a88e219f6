"""Parts of an agent that only their names give away, as when its class is picked from a registry at run time."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from scanner.model.contract import AgentChange, Contract, Diff
from scanner.model.words import unwrapped

PROMPT_NAME = re.compile(r"system_?(?:prompt|instruction)", re.IGNORECASE)
MIDDLEWARE = "AgentMiddleware"
Kind = Literal["prompt", "tool", "middleware"]
Part = tuple[Kind, str]  # With a prompt's words, a listed tool's name or the shape of code.

_DETAILS = {
    "prompt": "a system prompt changed",
    "tool": "an agent's list of tools changed",
    "middleware": "an agent's middleware changed",
}


def may_hold_parts(text: str) -> bool:
    return MIDDLEWARE in text or bool(PROMPT_NAME.search(text))


@dataclass
class Named:
    """What some files hold at one revision."""

    places: dict[Part, tuple[str, int]] = field(default_factory=dict)
    counts: Counter[Part] = field(default_factory=Counter)
    texts: set[str] = field(default_factory=set)  # Every string, whatever it is called.

    def add(self, kind: Kind, text: str, path: str, line: int) -> None:
        part = (kind, unwrapped(text))
        self.places[part] = (path, line)
        self.counts[part] += 1


def named_changes(before: Named, after: Named, diff: Diff) -> Iterator[AgentChange]:
    # A tool that comes or goes with its entry is that tool's change.
    explained = {
        name
        for change in diff.changes
        if {"added", "removed", "renamed"}.intersection(change.kinds)
        for name in (change.tool, change.previous_name)
    }
    found: dict[tuple[Kind, str], int] = {}
    for one, other, contract in ((before, after, diff.base), (after, before, diff.head)):
        for kind, text in one.counts - other.counts:
            if text not in explained and not (kind == "prompt" and _is_accounted_for(text, other, contract)):
                path, line = one.places[kind, text]
                found[kind, path] = line
    reported = {change.file for change in diff.agent_changes}
    for (kind, path), line in found.items():
        if path not in reported:
            yield AgentChange(
                kind="prompt" if kind == "prompt" else "builder", detail=_DETAILS[kind], file=path, line=line
            )


def _is_accounted_for(text: str, other: Named, contract: Contract) -> bool:
    """It only changed its name, or a reader traced it to an agent, so that the prompts themselves are compared."""
    return text in other.texts or any(text in unwrapped(prompt.text) for prompt in contract.prompts)
