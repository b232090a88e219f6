"""What stays the same in the results of a call, and how that differs between base and head."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from scanner.log import redact_json
from scanner.model.results import data_of, leaves
from scanner.model.tally import ChangedResult, SteadyResult, Tally
from scanner.model.transcript import Call, Transcript

VARIES = "…"
MOST_VALUES, LONGEST_VALUE, LONGEST_ERROR = 200, 4000, 300
LEAST_TIMES = 2  # One result cannot show what varies by itself.

Values = dict[str, str]


def results(transcripts: Iterable[Transcript], earlier: Iterable[SteadyResult] = ()) -> dict[str, SteadyResult]:
    """By call. Only the first of its kind in a conversation counts, since a repeat may rightly differ."""
    found = {_key(result.tool, result.arguments): result for result in earlier}
    for transcript in transcripts:
        for key, call in {_key(call.name, call.arguments): call for call in reversed(_answered(transcript))}.items():
            data = redact_json(data_of(call.result), by_name=True)  # While each value still has its key.
            values = {path: _shown(value) for path, value in islice(leaves(data), MOST_VALUES)}
            seen = SteadyResult(tool=call.name, arguments=redact_json(call.arguments, by_name=True), values=values)
            if before := found.get(key):
                seen.values, seen.times = _agreed(before.values, values), before.times + 1
            found[key] = seen
    return found


def shapes(transcripts: Iterable[Transcript], earlier: dict[str, Values] | None = None) -> dict[str, Values]:
    """By tool, the type at each path of its good results. It holds no value, so it can be committed."""
    found = dict(earlier or {})
    for call in (call for transcript in transcripts for call in _answered(transcript)):
        if not (call.failed or call.came_back_empty):
            shape = dict(islice(_types(data_of(call.result)), MOST_VALUES))
            found[call.name] = _agreed(found[call.name], shape) if call.name in found else shape
    return found


def differing(base: dict[str, SteadyResult], head: dict[str, SteadyResult]) -> Iterator[tuple[ChangedResult, int]]:
    """Each change, with the fewest times that either side was seen."""
    for key in (key for key in head if key in base):
        if change := _change(head[key].tool, base[key].values, head[key].values):
            change.arguments = head[key].arguments
            yield change, min(base[key].times, head[key].times)


def has_lost_its_data(change: ChangedResult) -> bool:
    """A record became one short text that holds none of its values. Some frameworks give an exception just so."""
    text, asked = change.after.get("", "").casefold(), _key("", change.arguments).casefold()
    if change.only_shape or "" in change.before or not (text.startswith('"') and len(text) <= LONGEST_ERROR):
        return False
    values = {value.strip('"').casefold() for value in change.before.values()} - {"true", "false", "null", "[]", "{}"}
    own = [value for value in values if value not in asked]  # An error may well repeat an argument.
    return len(own) >= 2 and not any(value.removesuffix(".0") in text for value in own)


def reshaped(stored: Tally, transcripts: Iterable[Transcript]) -> Iterator[ChangedResult]:
    for tool, shape in shapes(transcripts).items():
        if tool in stored.shapes and (change := _change(tool, stored.shapes[tool], shape)):
            yield change.model_copy(update={"only_shape": True})


def _answered(transcript: Transcript) -> list[Call]:
    return [call for call in transcript.calls if call.ended in ("answered", "failed") and not call.handoff]


def _key(tool: str, arguments: dict[str, Any]) -> str:
    return json.dumps([tool, redact_json(arguments, by_name=True)], sort_keys=True, default=str)


def _shown(value: Any) -> str:
    return " ".join(json.dumps(value, ensure_ascii=False, default=str)[:LONGEST_VALUE].replace("\\n", " ").split())


def _types(data: Any) -> Iterator[tuple[str, str]]:
    """A list counts by its first item. A key that is no plain name may be data, such as an id or an address."""
    for path, value in leaves(data):
        parts = path.split(".")
        if not any(part.isdigit() and part != "0" for part in parts):
            plain = ".".join(part if part in ("", "0") or part.replace("_", "").isalpha() else "*" for part in parts)
            kinds = {bool: "boolean", int: "number", float: "number", str: "text"}
            yield plain, kinds.get(type(value), VARIES)  # Nothing, or an empty list, may stand for anything.


def _agreed(one: Values, other: Values) -> Values:
    return {path: _common(one[path], other[path]) if path in one and path in other else VARIES for path in one | other}


def _common(one: str, other: str) -> str:
    from rapidfuzz.distance import Indel

    words, kept = one.split(), []
    for step in Indel.opcodes(words, other.split()):
        kept += words[step.src_start : step.src_end] if step.tag == "equal" else [VARIES]
    return " ".join(word for at, word in enumerate(kept) if word != VARIES or kept[at - 1 : at] != [VARIES])


def _change(tool: str, base: Values, head: Values) -> ChangedResult | None:
    paths = [path for path in base | head if not _may_be_same(path, base, head)]
    before, after = ({path: side[path] for path in paths if path in side} for side in (base, head))
    return ChangedResult(tool=tool, before=before, after=after) if paths else None


def _may_be_same(path: str, base: Values, head: Values) -> bool:
    if path not in base or path not in head:
        parents = [path.rsplit(".", cut)[0] for cut in range(path.count(".") + 1)]
        return any(VARIES in (base.get(parent), head.get(parent)) for parent in parents)
    return _allows(base[path], head[path]) or _allows(head[path], base[path])


def _allows(pattern: str, text: str) -> bool:
    """The steady words come in order, with anything in place of those that vary."""
    if VARIES not in pattern.split():
        return pattern == text
    remaining = iter(text.split())
    return all(word in remaining for word in pattern.split() if word != VARIES)
