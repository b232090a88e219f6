"""Notices an agent that does not run the revision that it stands for."""

import json
from typing import Any

from scanner.model.contract import Diff, Tool
from scanner.proxy.apis.base import Definition
from scanner.proxy.contract import contains
from scanner.proxy.sent import Sent

_TELLING_KEYS = ("type", "minimum", "maximum", "pattern", "description")
_STALE_BASE = (
    "The baseline is stale: `{}` changed in source, and the base sends the model the head's definition. "
    "Have the `start` command build and run the folder that it is started in."
)
_STALE_HEAD = (
    "The agent under test is stale: `{}` changed in source, and it sends the model the base's definition. "
    "Rebuild and restart it, or have the `start` command build the folder that it is started in."
)


def staleness(diff: Diff, base: Sent | None, head: Sent) -> str | None:
    """Names a tool whose definition changed in source, while one side sends the other's."""
    for change in diff.changes:
        old, new = change.base, change.head
        sent = head.tools.get(change.tool) or head.tools.get(change.previous_name or "")
        if not (old and new and sent) or old.partial or new.partial or (base and base.tools.get(sent.name) != sent):
            continue
        if sum(tool.name == new.name for tool in diff.head.tools) > 1:
            continue  # It may be the namesake that was sent.
        is_old, is_new = _shows(sent, old, new), _shows(sent, new, old)
        if is_old and not is_new:
            return _STALE_HEAD.format(change.tool)
        if is_new and not is_old and base:
            return _STALE_BASE.format(change.tool)
        if not base and not is_new and new.properties.keys() - old.properties.keys() - sent.properties.keys():
            return _STALE_HEAD.format(change.tool)
    return None


def _shows(sent: Definition, one: Tool, other: Tool) -> bool:
    """Whether it holds something that only `one` has. Absence is no proof: a framework may leave things out."""
    if contains(sent.description, one.description) and not contains(other.description, one.description):
        return True
    return bool(
        _facts(sent.name, sent.properties) & _facts(one.name, one.properties) - _facts(other.name, other.properties)
    )


def _facts(name: str, properties: dict[str, Any]) -> set[tuple[str, ...]]:
    facts: set[tuple[str, ...]] = {(name,)}
    for parameter, schema in properties.items():
        facts |= {("has", parameter), *((parameter, "enum", json.dumps(value)) for value in schema.get("enum") or [])}
        facts |= {(parameter, key, json.dumps(schema[key])) for key in _TELLING_KEYS if key in schema}
    return facts
