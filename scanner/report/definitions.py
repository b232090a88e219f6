"""A tool's definition as lines that people can read and compare."""

from collections.abc import Iterator
from typing import Any

from scanner.model.contract import Change, Tool
from scanner.report.evidence import shown
from scanner.report.text import line

_TOLD_APART = ("type", "enum", "properties", "required", "items", "title", "description")


def parameters(tool: Tool) -> list[str]:
    """`amount: number, required`. Nested parameters have dotted names."""
    return list(_parameters(tool.parameters, ""))


def definition_diff(change: Change) -> list[str]:
    """The description and parameters that went (-) and came (+)."""
    if not (change.base and change.head):
        return []
    lines = []
    if "description" in change.kinds:
        lines += [f"- {line(change.base.description, 1000)}", f"+ {line(change.head.description, 1000)}"]
    before, after = (dict.fromkeys(parameters(tool)) for tool in (change.base, change.head))
    lines += [f"- {parameter}" for parameter in before if parameter not in after]
    return lines + [f"+ {parameter}" for parameter in after if parameter not in before]


def _parameters(schema: Any, prefix: str) -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    owner = Tool.model_construct(name="", parameters=schema)
    for name, child in owner.properties.items():
        yield line(f"{prefix}{name}: {_kind(child)}{', required' * (name in owner.required)}")
        yield from _parameters(child, f"{prefix}{name}.")
    yield from _parameters(schema.get("items"), f"{prefix.removesuffix('.')}[].")


def _kind(schema: dict[str, Any]) -> str:
    kind, values, items = schema.get("type", "any"), schema.get("enum"), schema.get("items")
    rest = {key: value for key, value in schema.items() if key not in _TOLD_APART}
    if isinstance(values, list):
        kind = [shown(value) for value in values]
    elif isinstance(items, dict):
        kind = f"array of {_kind(items)}"
    elif isinstance(rest.get("anyOf"), list):
        kind = [_kind(choice) for choice in rest.pop("anyOf") if isinstance(choice, dict)]
    words = " | ".join(map(str, kind)) if isinstance(kind, list) else str(kind)
    return ", ".join([words, *(f"{key} {shown(value)}" for key, value in rest.items())])
