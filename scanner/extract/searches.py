"""A rule as the searches that Semgrep runs, each only on the files that could match it.

Semgrep's time goes by bytes and rules, not by matches, and most files that name a framework define nothing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from scanner.extract.rules import Rule
from scanner.model.base import Json

_NAME = re.compile(r"(?<![\w$])(?!def\b)([A-Za-z_]\w*)([(\[]?)")
# What is called may be imported under another name.
_FOLLOWED_BY = {"": r"\b", "(": r"[\s\\)]*(?:\(|as\b)", "[": r"[\s\\)]*(?:\[|as\b)"}


@dataclass(frozen=True)
class Search:
    position: int  # Of its rule.
    body: Json
    spelling: str = ""  # A pattern whose names any file that it matches must spell out.
    markers: tuple[str, ...] = ()  # Any statement that it matches holds one of these, or of the names.

    @cached_property
    def words(self) -> list[re.Pattern[bytes]]:
        """None, if it must see whole files."""
        return [*self._needs, *(re.compile(re.escape(marker.encode())) for marker in self.markers)]

    def may_match(self, data: bytes) -> bool:
        return all(need.search(data) for need in self._needs)

    @cached_property
    def _needs(self) -> list[re.Pattern[bytes]]:
        """The look behind comes after the name, since a regex that starts with a literal is far quicker."""
        names = _NAME.findall(self.spelling)
        return [re.compile(rf"{name}(?<!\w{name}){_FOLLOWED_BY[opener]}".encode()) for name, opener in names]


def searches_of(rule: Rule, position: int) -> Iterator[Search]:
    """Only our Python rules are known to be plain enough to take apart."""
    if rule.language != "python" or not rule.is_built_in:
        yield Search(position, rule.body)
    elif rule.is_shape:
        yield Search(position, rule.body, markers=() if is_regex(rule.body) else (*rule.markers, "class "))
    else:
        for operator in rule.body.get("pattern-either", [rule.body]):
            yield Search(position, operator, operator.get("pattern", ""))


def is_regex(body: Json) -> bool:
    operators = body.get("pattern-either", [body])
    return isinstance(operators, list) and all(isinstance(item, dict) and "pattern-regex" in item for item in operators)
