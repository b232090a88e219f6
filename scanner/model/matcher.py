"""The grammar of expected arguments: a plain value, or a mapping whose one key names a matcher. Both nest."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeGuard

from pydantic_core import SchemaError, SchemaValidator, core_schema

MATCHERS = ("exact", "one_of", "pattern", "range", "fuzzy", "ignore")


def matcher_of(expected: Any) -> tuple[str, Any] | None:
    """The matcher's name and operand, or None for a plain value."""
    if isinstance(expected, dict) and len(expected) == 1:
        [(name, operand)] = expected.items()
        if name in MATCHERS:
            return name, operand
    return None


def literal(value: Any) -> Any:
    """The expectation of a real value, even one that looks like a matcher, such as {"pattern": "*.py"}."""
    if matcher_of(value):
        return {"exact": value}
    if isinstance(value, dict):
        return {key: literal(item) for key, item in value.items()}
    return [literal(item) for item in value] if isinstance(value, list) else value


def validate(expected: Any) -> None:
    """Raises ValueError, with the fix, for a matcher that could never be applied."""
    match matcher_of(expected):
        case None if isinstance(expected, dict | list):
            for item in expected.values() if isinstance(expected, dict) else expected:
                validate(item)
        case None | ("exact", _) | ("ignore", True):
            pass
        case ("one_of", [_, *_] as options):
            validate(options)
        case ("pattern", str(pattern)):
            if searcher(pattern) is None:
                raise ValueError(
                    f"`{pattern}` is not a usable pattern. Check its brackets; look-around and back-references "
                    "are not supported"
                )
        case ("range", [low, high]) if _is_range(low, high):
            pass
        case ("fuzzy", str(text)) if text.strip():
            pass
        case (name, _):
            raise ValueError(
                f"write `{name}` as {{{name}: {_EXAMPLES[name]}}}, or wrap an object of that shape in {{exact: ...}}"
            )


def values_in(expected: Any) -> list[Any]:
    """The whole values that an expectation names: none for a pattern, range, fuzzy text or ignore."""
    match matcher_of(expected):
        case None:
            return [] if _holds_matcher(expected) else [expected]
        case ("exact", value):
            return [value]
        case ("one_of", options):
            return [value for option in options for value in values_in(option)]
    return []


def with_renamed(expected: Any, renamed: Mapping[str, Any]) -> Any:
    """The expectation after enum values were renamed. `renamed` is keyed by the old value as text."""
    match matcher_of(expected):
        case ("exact" | "one_of" as name, operand):
            return {name: with_renamed(operand, renamed)}
        case None if isinstance(expected, list):
            return [with_renamed(item, renamed) for item in expected]
        case None if not isinstance(expected, dict):
            return renamed.get(str(expected), expected)
    return expected


@lru_cache(maxsize=1024)
def searcher(pattern: str) -> Callable[[str], bool] | None:
    """A search that takes linear time whatever the pattern, or None if the pattern needs backtracking or is broken."""
    try:
        return SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")).isinstance_python
    except (SchemaError, UnicodeError):
        return None


def is_number(value: Any) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


_EXAMPLES = {
    "one_of": "[small, medium]",
    "pattern": "'^A-[0-9]+$'",
    "range": "[1, 50]",
    "fuzzy": "arrived dented",
    "ignore": "true",
}


def _is_range(low: Any, high: Any) -> bool:
    """Numbers, or text that sorts as dates do. One end may be null."""
    ends = [end for end in (low, high) if end is not None]
    alike = all(map(is_number, ends)) or all(isinstance(end, str) for end in ends)
    return bool(ends) and alike and ends[0] <= ends[-1]


def _holds_matcher(expected: Any) -> bool:
    if isinstance(expected, dict):
        return matcher_of(expected) is not None or any(map(_holds_matcher, expected.values()))
    return isinstance(expected, list) and any(map(_holds_matcher, expected))
