"""What every format says about tools: their parameters, how they changed, and what covers them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from scanner.model.contract import Change, Tool
from scanner.model.coverage import Coverage
from scanner.model.report import Result
from scanner.report.evidence import shown
from scanner.report.text import line

_NOT_CONSTRAINTS = ("type", "enum", "properties", "required", "items", "title", "description")


def parameters(tool: Tool) -> list[str]:
    """`amount: number, required`. Nested parameters have dotted names."""
    return list(_parameters(tool.parameters, ""))


def described(tool: Tool, name: str) -> str:
    """`number, required. How much to refund.`, and then any parameters inside it."""
    schema = tool.properties[name]
    kind = f"{_kind(schema)}, {'required' if name in tool.required else 'optional'}"
    parts = [kind, str(schema.get("description") or "").rstrip("."), "; ".join(_parameters(schema, f"{name}."))]
    return line(". ".join(filter(None, parts)), 1000)


def cause(result: Result, changes: Iterable[Change]) -> Change | None:
    """The edit because of which a case ran."""
    because = result.definition.because
    return next((change for change in changes if because and change.tool == because.tool), None)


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


@dataclass
class Covered:
    tool: Tool
    state: str
    parameters: dict[str, bool]  # Whether a case checks each.
    seen: bool
    results: list[Result]


def coverage_map(tools: list[Tool], coverage: Coverage, results: Iterable[Result] = ()) -> list[Covered]:
    """Gaps first."""
    states = dict.fromkeys(coverage.gaps, "no case") | dict.fromkeys(coverage.proposed, "proposed only")
    states |= dict.fromkeys(coverage.unbound, "given to no agent")
    unchecked, seen, by_tool = set(coverage.parameters.gaps), set(coverage.seen), defaultdict(list)
    for result in results:
        by_tool[result.tool].append(result)
    return [
        Covered(
            tool,
            states.get(tool.name, "covered"),
            {name: f"{tool.name}.{name}" not in unchecked for name in tool.properties},
            tool.name in seen,
            by_tool[tool.name],
        )
        for tool in sorted(tools, key=lambda tool: tool.name not in states)
    ]


def _parameters(schema: Any, prefix: str) -> Iterator[str]:
    if not isinstance(schema, dict):
        return
    owner = Tool.model_construct(name="", parameters=schema)
    for name, child in owner.properties.items():
        yield line(f"{prefix}{name}: {_kind(child)}{', required' if name in owner.required else ''}")
        yield from _parameters(child, f"{prefix}{name}.")
    yield from _parameters(schema.get("items"), f"{prefix.removesuffix('.')}[].")


def _kind(schema: dict[str, Any]) -> str:
    kind, values, items = schema.get("type", "any"), schema.get("enum"), schema.get("items")
    rest = {key: value for key, value in schema.items() if key not in _NOT_CONSTRAINTS}
    if isinstance(values, list):
        kind = [shown(value) for value in values]
    elif isinstance(items, dict):
        kind = f"array of {_kind(items)}"
    elif isinstance(rest.get("anyOf"), list):
        kind = [_kind(choice) for choice in rest.pop("anyOf") if isinstance(choice, dict)]
    words = " | ".join(map(str, kind)) if isinstance(kind, list) else str(kind)
    return ", ".join([words, *(f"{key} {shown(value)}" for key, value in rest.items())])
