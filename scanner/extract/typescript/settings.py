"""`Agent.digest`: the values of an agent's other options, such as temperature and handoffs."""

import hashlib
from collections.abc import Iterable
from functools import partial

from scanner.extract.typescript.operations import as_text, forced, is_known_text, is_primitive
from scanner.extract.typescript.values import Either, Hit, Obj, Unknown, Value

MAX_NESTING = 4
_CONVERSATION = {"messages", "prompt", "input"}  # What a user said is no option.


def settings_digest(hits: Iterable[Hit]) -> str:
    """Functions and what is known only at run time are left out: an edit to those runs the sample."""
    outlines = {as_text(hit.scope.run.attempt(partial(_settings, hit))) for hit in hits}
    return hashlib.sha256("\n".join(sorted(outlines)).encode(errors="replace")).hexdigest()[:16]


def _settings(hit: Hit) -> str:
    rule = hit.site.rule
    compared_apart = {path.rpartition(".")[2] for path in (*rule.tools, *rule.prompt, *rule.model)}
    arguments = [value for position, value in enumerate(hit.arguments) if str(position) not in compared_apart]
    return _outline(arguments, compared_apart | _CONVERSATION, 0)


def _outline(value: Value, left_out: set[str], depth: int) -> str:
    if depth > MAX_NESTING:
        return ""
    value = forced(value)
    if isinstance(value, Obj) and not (value.cls or value.hit):
        outlines = {
            key: _outline(each, left_out, depth + 1) for key, each in value.props.items() if key not in left_out
        }
        return repr(sorted((key, outline) for key, outline in outlines.items() if outline))
    if isinstance(value, list | Either):
        items = value.options if isinstance(value, Either) else value
        return repr([_outline(item, left_out, depth + 1) for item in items])
    if isinstance(value, Unknown):  # Such as `stepCountIs(5)`, or another agent.
        is_call = value.package not in ("", "global") and value.arguments
        return value.label + _outline(list(value.arguments), left_out, depth) if is_call else ""
    is_known = is_known_text(value) if isinstance(value, str) else value is not None and is_primitive(value)
    return as_text(value) if is_known else ""
