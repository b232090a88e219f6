"""How a tool's parameters changed, and whether a call that was valid still is."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from rapidfuzz import fuzz

from scanner.diff.pairing import Pairing, name_likeness, spelling, text_likeness
from scanner.model.base import Json
from scanner.model.words import backticked, unwrapped, words_of

_UNIONS = ("anyOf", "oneOf")
_SCHEMA_MAPS = ("properties", "patternProperties", "$defs", "definitions")
_SCHEMAS = ("items", "prefixItems", "additionalProperties", "propertyNames", "not", "allOf", *_UNIONS)
_LABELS = ("title", "$schema", "$id", "$comment")  # Generators derive a title from a class's name.
_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_CONSTRAINTS = ("pattern", "format", "multipleOf", "uniqueItems")
_ALL_TYPES = frozenset({"string", "number", "integer", "boolean", "array", "object", "null"})

Parameter = tuple[str, Json]


def canonical(schema: Any) -> Any:
    """One form for schemas that say the same."""
    if isinstance(schema, list):
        return [canonical(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    result: Json = {}
    for key, value in schema.items():
        if key in _LABELS or (key in ("properties", "required", "description") and not value):
            continue
        if key in _SCHEMA_MAPS and isinstance(value, dict):
            value = {name: canonical(item) for name, item in value.items()}
        elif key in _SCHEMAS:
            value = canonical(value)
        elif key == "description" and isinstance(value, str):
            value = unwrapped(value)
        elif key == "const":
            key, value = "enum", [value]
        is_set = key in ("required", "enum", "type", *_UNIONS) and isinstance(value, list)
        result[key] = sorted(value, key=as_text) if is_set else value
    return result


def as_text(value: Any) -> str:
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


@dataclass
class SchemaChange:
    """Filled by `compare`. Paths read `address.lines[]`."""

    breaking: list[str] = field(default_factory=list)
    harmless: list[str] = field(default_factory=list)
    renamed_parameters: dict[str, str] = field(default_factory=dict)
    renamed_values: dict[str, dict[str, Any]] = field(default_factory=dict)

    def compare(self, old: Json, new: Json, path: str = "") -> None:
        """Both are canonical."""
        if old == new:
            return
        said = len(self.breaking) + len(self.harmless)
        subject = f"`{path}`" if path else "the input"
        self._compare_types(old, new, subject)
        self._compare_branches(_alternatives(old), _alternatives(new), path, subject)
        for key in ("description", "default"):
            if old.get(key) != new.get(key):
                self.harmless.append(f"the {key} of {subject} changed")
        if said == len(self.breaking) + len(self.harmless):
            self.harmless.append(f"the schema of {subject} changed")

    def _note(self, detail: str, breaking: bool) -> None:
        (self.breaking if breaking else self.harmless).append(detail)

    def _compare_types(self, old: Json, new: Json, subject: str) -> None:
        before, after = _types(old), _types(new)
        if before != after:
            self._note(f"{subject} is now {_named(after)}, was {_named(before)}", breaking=not before <= after)

    def _compare_branches(self, old: list[Json], new: list[Json], path: str, subject: str) -> None:
        """A union still takes an old value if any one of its branches does, so each meets its nearest."""
        for branch in (branch for branch in old if branch not in new):
            candidates = [candidate for candidate in new if _types(branch) & _types(candidate)]
            outcomes = [SchemaChange() for _ in candidates]
            for outcome, candidate in zip(outcomes, candidates, strict=True):
                outcome._compare_branch(branch, candidate, path, subject)
            if outcomes:
                self._absorb(min(outcomes, key=lambda outcome: (len(outcome.breaking), len(outcome.harmless))))

    def _compare_branch(self, old: Json, new: Json, path: str, subject: str) -> None:
        self._compare_values(old, new, path, subject)
        self._compare_limits(old, new, subject)
        shared = _types(old) & _types(new)
        if "array" in shared:
            self.compare(_schema(old.get("items")), _schema(new.get("items")), f"{path}[]")
        if "object" in shared:
            self._compare_properties(old, new, path)

    def _compare_values(self, old: Json, new: Json, path: str, subject: str) -> None:
        before, after = _values(old), _values(new)
        if after is None:
            if before is not None:
                self.harmless.append(f"{subject} is no longer limited to listed values")
            return
        if before is None:
            self.breaking.append(f"{subject} now accepts only {_listed(after)}")
            return
        values = _pair_values(before, after)
        for was, now in values.pairs:
            if was != now:
                self.breaking.append(f"the value `{was}` of {subject} was renamed to `{now}`")
                self.renamed_values.setdefault(path.removesuffix("[]"), {})[was] = now
        if values.old:
            self.breaking.append(f"{subject} no longer accepts {_listed(values.old)}")
        if values.new:
            self.harmless.append(f"{subject} also accepts {_listed(values.new)}")

    def _compare_limits(self, old: Json, new: Json, subject: str) -> None:
        for key in (*_FLOORS, *_CEILINGS, *_CONSTRAINTS):
            before, after = old.get(key), new.get(key)
            if before == after:
                continue
            if after is None:
                self.harmless.append(f"{subject} no longer has a {key}")
            else:
                self._note(f"the {key} of {subject} is now {as_text(after)}", not _is_looser(key, before, after))

    def _absorb(self, other: "SchemaChange") -> None:
        self.breaking += other.breaking
        self.harmless += other.harmless
        self.renamed_parameters |= other.renamed_parameters
        self.renamed_values |= other.renamed_values

    def _compare_properties(self, old: Json, new: Json, path: str) -> None:
        prefix = f"{path}." if path else ""
        was_required, is_required = _required(old), _required(new)
        parameters = _pair_parameters(_properties(old), _properties(new))
        self.breaking += [f"`{prefix}{name}` was removed" for name, _ in parameters.old]
        for name, _ in parameters.new:
            required = name in is_required
            self._note(f"`{prefix}{name}` was added, {'required' if required else 'optional'}", breaking=required)
        for (was, before), (now, after) in parameters.pairs:
            if was != now:
                self.breaking.append(f"`{prefix}{was}` was renamed to `{prefix}{now}`")
                if not path:
                    self.renamed_parameters[was] = now
            if (was in was_required) != (required := now in is_required):
                self._note(f"`{prefix}{now}` is now {'required' if required else 'optional'}", breaking=required)
            self.compare(before, after, prefix + now)


def _schema(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _properties(schema: Json) -> list[Parameter]:
    return [(name, _schema(item)) for name, item in _schema(schema.get("properties")).items()]


def _required(schema: Json) -> set[str]:
    required = schema.get("required")
    return set(map(str, required)) if isinstance(required, list) else set()


def _branches(schema: Json) -> Iterator[Json]:
    """The alternatives of a union, flattened; any other schema is its own only one."""
    union = next((key for key in _UNIONS if isinstance(schema.get(key), list)), None)
    if union is None:
        yield schema
        return
    shared = {key: value for key, value in schema.items() if key != union}
    for branch in schema[union]:
        yield from _branches(shared | _schema(branch))


def _alternatives(schema: Json) -> list[Json]:
    """Less null, which is a matter of type. A union of literals is one list of values."""
    branches = [branch for branch in _branches(schema) if branch.get("type") != "null"]
    if len(branches) > 1 and all(_values(branch) for branch in branches):
        return [{"enum": [value for branch in branches for value in branch["enum"]]}]
    return branches


def _declared(branch: Json) -> list[str]:
    declared = branch.get("type", [])
    return list(map(str, declared if isinstance(declared, list) else [declared]))


def _types(schema: Json) -> frozenset[str]:
    types = frozenset(name for branch in _branches(schema) for name in _declared(branch) or _implied(branch))
    return types | {"integer"} if "number" in types else types


def _implied(branch: Json) -> frozenset[str]:
    values = branch.get("enum")
    if isinstance(values, list) and all(isinstance(value, str) for value in values):
        return frozenset({"string"})
    return frozenset({"object"}) if "properties" in branch else _ALL_TYPES


def _named(types: frozenset[str]) -> str:
    shown = types - {"integer"} if "number" in types else types
    return "of any type" if types == _ALL_TYPES else " or ".join(sorted(shown, key=lambda name: (name == "null", name)))


def _values(branch: Json) -> list[Any] | None:
    """None if it takes more than listed values."""
    values = branch.get("enum")
    return [value for value in values if value is not None] if isinstance(values, list) else None


def _listed(values: list[Any]) -> str:
    return backticked([value if isinstance(value, str) else as_text(value) for value in values], most=8)


def _is_looser(key: str, before: Any, after: Any) -> bool:
    if key in _CONSTRAINTS or not (isinstance(before, int | float) and isinstance(after, int | float)):
        return after is False
    return after < before if key in _FLOORS else after > before


def _pair_parameters(old: list[Parameter], new: list[Parameter]) -> Pairing[Parameter]:
    pairing = Pairing(old, new)
    pairing.by_key(lambda parameter: parameter[0])
    pairing.by_unique_key(lambda parameter: spelling(parameter[0]))
    pairing.by_unique_key(lambda parameter: as_text(parameter[1]) if "description" in parameter[1] else None)
    pairing.by_score(_parameter_likeness, 0.7, [lambda parameter: parameter[0]])
    return pairing


def _parameter_likeness(old: Parameter, new: Parameter) -> float:
    (was, before), (now, after) = old, new
    if _types(before) - {"null"} != _types(after) - {"null"}:
        return 0
    name = max(name_likeness(was, now), 0.75 * _is_longer_form(was, now))
    if "description" in before and "description" in after:
        return max(name, (name + 2 * text_likeness(str(before["description"]), str(after["description"]))) / 3)
    return name


def _is_longer_form(one: str, other: str) -> bool:
    """`id` and `order_id`, `order_id` and `order_number`, `qty` and `quantity`; not `order_id` and `user_id`."""
    short, long = sorted((words_of(one), words_of(other)), key=lambda words: len("".join(words)))
    if not short or set(short) <= set(long):
        return bool(short)
    if len(short) > 1 and short[:-1] == long[:-1] and {short[-1], long[-1]} <= {"id", "number", "ref", "reference"}:
        return True
    letters = iter("".join(long))
    return short[0][0] == long[0][0] and len(short) == len(long) and all(letter in letters for letter in "".join(short))


def _pair_values(old: list[Any], new: list[Any]) -> Pairing[Any]:
    pairing = Pairing(old, new)
    pairing.by_key(as_text)
    pairing.by_unique_key(lambda value: spelling(value) if isinstance(value, str) else None)
    pairing.by_score(_value_likeness, 0.75, [str])
    return pairing


def _value_likeness(old: Any, new: Any) -> float:
    """A respelling, not another version (`v1`, `v2`) or the opposite (`paid`, `unpaid`, `not_paid`)."""
    if not (isinstance(old, str) and isinstance(new, str)):
        return 0
    was, now = spelling(old), spelling(new)
    if was[:2] != now[:2] or [*filter(str.isdigit, was)] != [*filter(str.isdigit, now)]:
        return 0
    return max(fuzz.ratio(was, now) / 100, 0.75 * (was.startswith(now) or now.startswith(was)))
