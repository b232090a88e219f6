"""The built-in methods of strings, arrays, sets, maps and functions."""

import re
import warnings
from collections.abc import Callable

from scanner.extract.typescript import members, zod
from scanner.extract.typescript.operations import (
    as_text,
    derived,
    equal,
    is_known_text,
    is_primitive,
    joined,
    options,
    padded,
    truth,
    unknown_from,
)
from scanner.extract.typescript.values import (
    MAX_ITEMS,
    MAX_TEXT,
    BoundSite,
    Func,
    Obj,
    Schema,
    Scope,
    Unknown,
    Value,
)

# Patterns that cannot backtrack: literals and classes, of which only a lone or last one may repeat.
_ATOM = r"(?:\\[^1-9k]|\[(?:\\.|[^\]\\])+\]|[^\\\[\](){}*+?|])"
_SIMPLE_PATTERN = re.compile(rf"(?:{_ATOM}|\({_ATOM}\))*(?:{_ATOM}(?:[*+]|\{{\d,\}}))?")
_TEXT_TO_TEXT: dict[str, Callable[[str], str]] = {
    "trim": str.strip,
    "trimStart": str.lstrip,
    "trimEnd": str.rstrip,
    "toLowerCase": str.lower,
    "toUpperCase": str.upper,
    "toString": str,
    "normalize": str,
}
_TEXT_TESTS: dict[str, Callable[[str, str], Value]] = {
    "startsWith": str.startswith,
    "endsWith": str.endswith,
    "includes": str.__contains__,
    "indexOf": str.find,
}


def call_method(receiver: Value, name: str, arguments: list[Value], scope: Scope) -> Value:
    given = padded(arguments)
    if isinstance(receiver, Schema):
        return zod.apply(receiver, name, given, scope)
    if name == "then":
        return scope.call(given[0], [receiver])
    if isinstance(receiver, Func):
        return _of_function(receiver, name, arguments, scope)
    if isinstance(receiver, BoundSite) and name in ("call", "apply"):
        return scope.call(receiver, arguments[1:] if name == "call" else members.items(given[1], scope))
    if isinstance(receiver, Obj):
        return _of_map(receiver, name, given, scope)
    if isinstance(receiver, list):
        scope.run.spend(0 if name in ("push", "add") else len(receiver) // 16)
        return _of_array(receiver, name, arguments, scope)
    result = _of_text(receiver, name, given, scope) if isinstance(receiver, str) else None
    if name in ("toString", "toLocaleString") and isinstance(receiver, int):
        return as_text(receiver) if name == "toString" else f"{receiver:,}"
    return Unknown(name, unknown_from(receiver, *arguments).open) if result is None else result


def _of_function(function: Func, name: str, arguments: list[Value], scope: Scope) -> Value:
    this, *rest = arguments or [None]
    bound = Func(function.node, function.scope, this, function.home)
    if name == "bind" and not rest:
        return bound
    if name == "apply":
        return scope.call(bound, members.items(rest[0] if rest else None, scope))
    return scope.call(bound, rest) if name == "call" else Unknown(name)


def _of_text(value: str, name: str, arguments: list[Value], scope: Scope) -> Value:
    first, second = arguments[:2]
    if name in _TEXT_TO_TEXT:
        return derived(_TEXT_TO_TEXT[name](value), value)
    if name == "concat":
        return joined([value, *(piece for piece in arguments if piece is not None)])
    if name in ("replace", "replaceAll"):
        return _replaced(value, first, second, name == "replaceAll", scope)
    if not is_known_text(value):
        return None
    if name in _TEXT_TESTS and is_known_text(first):
        return _TEXT_TESTS[name](value, first)
    if name in ("slice", "substring") and isinstance(first, int) and isinstance(second, int | None):
        return derived(value[first:second], value)
    if name == "charAt" and isinstance(first, int):
        return derived(value[first : first + 1], value)
    if name == "split" and is_known_text(first):
        scope.run.spend(len(value) // 16)
        return [derived(piece, value) for piece in (value.split(first) if first else value)]
    if name == "repeat" and isinstance(first, int) and first * len(value) < MAX_TEXT:
        return derived(value * first, value)
    return None


def _replaced(value: str, sought: Value, replacement: Value, everywhere: bool, scope: Scope) -> Value:
    flags = as_text(sought.props.get("flags", "")) if isinstance(sought, Obj) else ""
    source = sought.props.get("source") if isinstance(sought, Obj) else is_known_text(sought) and re.escape(sought)
    if not isinstance(source, str) or not _SIMPLE_PATTERN.fullmatch(source):
        return None
    used = [value]

    def substitute(found: re.Match[str]) -> str:
        groups = [found[0], *found.groups("")]
        used.append(scope.call(replacement, groups) if isinstance(replacement, Func) else replacement)
        scope.run.spend(1 + len(as_text(used[-1])) // 64)
        return re.sub(r"\$([1-9&])", lambda ref: groups[int(ref[1].replace("&", "0")) % len(groups)], as_text(used[-1]))

    try:
        with warnings.catch_warnings(action="ignore"):  # Python has doubts about `[[`, which JavaScript has not.
            pattern = re.compile(source, (re.IGNORECASE if "i" in flags else 0) | (re.MULTILINE if "m" in flags else 0))
    except re.error:
        return None
    return derived(pattern.sub(substitute, value, count=0 if everywhere or "g" in flags else 1), *used)


def _of_map(holder: Obj, name: str, arguments: list[Value], scope: Scope) -> Value:
    key = arguments[0]
    if name == "set":
        members.put(holder, key, arguments[1])
        return holder
    if name in ("get", "has"):
        if not is_primitive(key):
            return unknown_from(key)
        if as_text(key) in holder.props:
            return holder.props[as_text(key)] if name == "get" else True
        return holder.gap or (None if name == "get" else False)
    found = members.pairs(holder)
    scope.run.spend(len(found) // 16)
    if name in ("keys", "values"):
        return [members.member(pair, "0" if name == "keys" else "1", scope) for pair in found]
    if name == "forEach":
        for pair in found:
            scope.call(key, [members.member(pair, "1", scope), members.member(pair, "0", scope)])
    return found if name == "entries" else Unknown(name)


def _of_array(array: list[Value], name: str, arguments: list[Value], scope: Scope) -> Value:
    first, second = padded(arguments)[:2]
    match name:
        case "push" | "unshift" | "add":
            position = 0 if name == "unshift" else len(array)
            array[position:position] = arguments if len(array) < MAX_ITEMS else []
            return array if name == "add" else Unknown("length")
        case "concat":
            return _flat([array, *arguments], scope)
        case "flat":
            return _flat(array, scope)
        case "join":
            return joined([item for item in array if item is not None], "," if first is None else as_text(first))
        case "slice" if isinstance(first, int | None) and isinstance(second, int | None):
            return array[first:second]
        case "sort" | "toSorted" if not arguments and all(map(is_known_text, array)):
            return sorted(array)
        case "sort" | "toSorted" | "values" | "catch" | "toArray":
            return array
        case "reverse" | "toReversed":
            return array[::-1]
        case "entries":
            return [[index, item] for index, item in enumerate(array)]
        case "includes" | "has":
            return _any_true([equal(item, first) for item in array])
        case "reduce" if len(arguments) == 2:
            for index, item in enumerate(list(array)):
                second = scope.call(first, [second, item, index])
            return second
        case "map" | "forEach" | "flatMap" | "filter" | "find" | "some" | "every":
            results = [scope.call(first, [item, index]) for index, item in enumerate(list(array))]
            return _gathered(name, list(zip(array, results, strict=False)), scope)
    return Unknown(name)


def _gathered(name: str, outcomes: list[tuple[Value, Value]], scope: Scope) -> Value:
    results = [result for _, result in outcomes]
    if name in ("filter", "find"):
        kept = [(item, truth(result)) for item, result in outcomes if truth(result) is not False]
        if name == "filter":
            return [item for item, _ in kept]
        return kept[0][0] if kept and kept[0][1] else unknown_from(*results) if kept else None
    if name == "some":
        return _any_true(results)
    if name == "every":
        verdicts = set(map(truth, results))
        return False if False in verdicts else unknown_from(*results) if None in verdicts else True
    return _flat(results, scope) if name == "flatMap" else results


def _any_true(results: list[Value]) -> Value:
    verdicts = set(map(truth, results))
    return True if True in verdicts else unknown_from(*results) if None in verdicts else False


def _flat(values: list[Value], scope: Scope) -> list[Value]:
    flat = []
    for value in values:
        nested = any(isinstance(option, list) for option in options(value))
        flat += members.items(value, scope) if nested else [value]
    return flat
