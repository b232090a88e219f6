"""What people wrote in a repository that a case can use: calls in its eval sets, what its customers say, and values."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from scanner.cases.material import eval_sets, literals, quotes
from scanner.cases.material.quotes import Quote
from scanner.errors import UsageError
from scanner.git import Revision
from scanner.model.base import Json
from scanner.model.contract import Contract

_PROSE = (".md", ".mdx", ".txt", ".j2")
_SETS = (".json", ".jsonl", ".yaml", ".yml", ".py", ".ts")
_A_SET = re.compile(r"(?i)eval|bench|golden|scenario|dataset|cases")


@dataclass(frozen=True)
class Material:
    calls: list[tuple[str, Json]] = field(default_factory=list)  # Pairs of a tool and arguments that are real.
    quotes: list[Quote] = field(default_factory=list)
    literals: dict[str, list[Any]] = field(default_factory=dict)


NO_MATERIAL = Material()


def material_of(revision: Revision, contract: Contract) -> Material:
    calls = list(eval_sets.expected_calls(revision, contract))
    return Material(calls, list(_quotes(revision, contract)), literals.assigned(revision, contract))


def _quotes(revision: Revision, contract: Contract) -> Iterator[Quote]:
    names = {tool.name for tool in contract.tools}
    paths = [
        path
        for path in (revision.grep(sorted(names), [f"*{ending}" for ending in _PROSE + _SETS]) if names else ())
        if (path.endswith(_PROSE) or _A_SET.search(path)) and not eval_sets.is_recorded(path)
    ]
    for path in sorted(paths, key=lambda path: (path.endswith(_PROSE), path.count("/"), path))[: eval_sets.MOST_FILES]:
        with suppress(UsageError):
            text = revision.read(path)[: eval_sets.LARGEST_FILE].decode(errors="replace")
            yield from (quotes.in_prose if path.endswith(_PROSE) else quotes.in_eval_set)(text, names)
