"""promptfoo's assertions, as expectations."""

import csv
import re
from typing import Any

from scanner.config.placeholders import as_text
from scanner.importer.conversation import Conversation, Skips
from scanner.model.base import Json
from scanner.model.transcript import Call

_CELL = re.compile(
    r"((?:not-)?(?:(?:i?contains|is|trajectory:|llm|model|tool|starts|context|answer)[a-z1-]*|equals|regex|similar"
    r"|javascript|fn|python|grade|factuality|cost|latency|levenshtein|file))(?:\([\d.]+\))?(?::(.*))?",
    re.DOTALL,
)
# How a test says which function it wants, where the provider's output is the call itself.
_CALL = r"(?:output(?:\.tool_calls)?\[0\]|output)(?:\.function|\.functionCall)?"
_NAME, _NAME_IS = re.compile(rf"{_CALL}\.name"), re.compile(rf"""{_CALL}\.name ===? ['"]([\w.-]+)['"];?""")
_ARGUMENT = rf"(?:JSON\.parse\({_CALL}\.arguments\)|{_CALL}\.(?:args|input))\.(\w+)"
_ARGUMENT_IS = re.compile(rf"""{_ARGUMENT} ===? (?:'([^'\\]*)'|"([^"\\]*)"|(-?\d+));?""")


def from_cell(text: str) -> Json:
    """`contains: refund`. Text that names no type must equal the reply."""
    if not (found := _CELL.fullmatch(text)):
        return {"type": "equals", "value": text}
    kind, value = found[1], (found[2] or "").strip()
    if kind.endswith(("-all", "-any")):
        return {"type": kind, "value": [item.strip() for item in next(csv.reader([value], skipinitialspace=True))]}
    return {"type": {"grade": "llm-rubric", "fn": "javascript"}.get(kind, kind), "value": value}


def add(test: Conversation, check: Json, skips: Skips, is_reply: bool) -> None:
    """`is_reply` is false where a transform stands between the reply and the assertions."""
    kind = str(check.get("type") or check.get("$ref"))
    if kind == "assert-set" and check.get("threshold") in (None, 1):
        for inner in check["assert"]:
            add(test, inner, skips, is_reply)
        return
    is_known = not re.search(r"file://|{{|{%", as_text(check.get("value"))) and check.get("weight") != 0
    is_reply = is_reply and not check.get("transform")
    if not (is_known and (_add_call(test, kind, check) or (is_reply and _add_reply(test, kind, check.get("value"))))):
        skips.add("assertion", test.place, kind)


def _add_reply(test: Conversation, kind: str, value: Any) -> bool:
    assert test.expect
    texts = [as_text(item) for item in (value if isinstance(value, list) else [value]) if item not in (None, "")]
    if kind.endswith(("-all", "-any")) and isinstance(value, str):
        texts = [text.strip() for text in value.split(",")]
    match kind.replace("icontains", "contains"):
        case "contains" | "contains-all" | "starts-with" if texts:
            test.expect.reply.contains += texts
        case "equals" if isinstance(value, str | int | float) and texts:
            test.expect.reply.contains += texts
        case "contains-any" if len(texts) == 1:
            test.expect.reply.contains += texts
        case "not-contains" | "not-contains-any" if texts:
            test.expect.reply.excludes += texts
        case "is-refusal" | "not-is-refusal":
            test.expect.refusal = kind == "is-refusal"
        case "llm-rubric" | "model-graded-closedqa" | "g-eval" if texts:
            test.rubric = " ".join([test.rubric or "", *texts]).strip()
        case _:
            return False
    return True


def _add_call(test: Conversation, kind: str, check: Json) -> bool:
    assert test.expect
    value, calls = check.get("value"), test.exchanges[-1].calls
    steps = value.get("steps", [value]) if isinstance(value, dict) else value if isinstance(value, list) else [value]
    names: list[Any] = [step.get("name") if isinstance(step, dict) else step for step in steps]
    is_named = bool(names) and all(isinstance(name, str) and name for name in names)
    limits = value if isinstance(value, dict) else {}
    code = str(value).strip()
    if kind == "not-trajectory:tool-used" or (kind == "trajectory:tool-used" and limits.get("max") == 0):
        if limits.get("min", 0) > 1 or not (is_named or limits.get("pattern")):
            return False
        test.expect.forbid += names if is_named else [limits["pattern"]]
    elif kind == "trajectory:tool-used" and is_named and limits.get("min", 0 if "max" in limits else 1):
        _expect(calls, names * min(limits.get("min", 1), 10))
    elif kind == "trajectory:tool-sequence" and is_named:
        _expect(calls, names)
        order = {id(call): place for place, call in enumerate(_in_order(calls, names))}
        calls.sort(key=lambda call: order.get(id(call), len(order)))
        test.expect.ordered = len(calls) == len(names) > 1
    elif kind == "trajectory:tool-args-match" and is_named:
        arguments = dict(limits["args" if "args" in limits else "arguments"])
        ignored = limits.get("ignore") or []
        _expect_arguments(calls, names[0], {key: item for key, item in arguments.items() if key not in ignored})
    elif kind == "tool-call-f1" and is_named and check.get("threshold", 1) == 1:
        _expect(calls, list(dict.fromkeys(part.strip() for name in names for part in str(name).split(","))))
    elif kind == "equals" and _NAME.fullmatch(str(check.get("transform")).strip()):
        _expect(calls, [code])
    elif kind == "javascript" and (found := _NAME_IS.fullmatch(code)):
        _expect(calls, [found[1]])
    elif kind == "javascript" and len(calls) == 1 and (found := _ARGUMENT_IS.fullmatch(code)):
        calls[0].arguments[found[1]] = int(found[4]) if found[4] else found[2] or found[3] or ""
    elif kind == "equals" and len(calls) == 1 and (found := re.fullmatch(_ARGUMENT, str(check.get("transform")))):
        calls[0].arguments[found[1]] = value
    else:
        return False
    return True


def _expect(calls: list[Call], names: list[Any]) -> None:
    """Two assertions about one tool are about one call."""
    for name in dict.fromkeys(names):
        calls += [Call(name=name) for _ in range(names.count(name) - sum(call.name == name for call in calls))]


def _expect_arguments(calls: list[Call], name: Any, arguments: Json) -> None:
    for call in calls:
        if call.name == name and all(call.arguments.get(key, value) == value for key, value in arguments.items()):
            call.arguments |= arguments
            return
    calls.append(Call(name=name, arguments=arguments))


def _in_order(calls: list[Call], names: list[Any]) -> list[Call]:
    queues = {name: [call for call in calls if call.name == name] for name in names}
    return [queues[name].pop(0) for name in names]
