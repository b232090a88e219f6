"""Which tools were added, removed, renamed or edited."""

from collections import Counter
from typing import Any

from scanner.diff.pairing import Pairing, name_likeness, spelling, text_likeness
from scanner.diff.schema import SchemaChange, as_text, canonical
from scanner.model.contract import Change, ChangeKind, Contract, Tool
from scanner.model.words import unwrapped

LEAST_RENAME_LIKENESS = 0.68


def compare_tools(base: Contract, head: Contract) -> tuple[list[Change], list[Tool]]:
    """The changes, and the base's tools of which the head cannot say whether they are still there."""
    tools = Pairing(base.tools, head.tools)
    _pair_namesakes(tools)
    doubtful = _files_in_doubt(base, head)

    def is_unknown(tool: Tool) -> bool:
        return not doubtful.isdisjoint([tool.file, *tool.found_in])

    # With the file that mounts it unreadable, a tool shows under its own name: that is no rename.
    unmounted = Pairing(tools.old, tools.new)
    unmounted.by_unique_key(lambda tool: (tool.file, tool.defined_as or tool.name))
    hidden = {id(tool) for old, new in unmounted.pairs if is_unknown(old) and old.defined_as for tool in (old, new)}
    unknown = [tool for tool in tools.old if id(tool) in hidden]
    tools.old, tools.new = ([tool for tool in side if id(tool) not in hidden] for side in (tools.old, tools.new))
    _pair_renamed(tools)
    unknown += filter(is_unknown, tools.old)
    changes = [
        *filter(None, (_edited(old, new) for old, new in tools.pairs)),
        *(_added(tool, base) for tool in tools.new),
        *(_removed(tool) for tool in tools.old if not is_unknown(tool)),
    ]
    return sorted(changes, key=lambda change: (change.file, change.line, change.tool)), unknown


def _pair_namesakes(tools: Pairing[Tool]) -> None:
    tools.by_unique_key(lambda tool: tool.name)
    tools.by_key(lambda tool: (tool.name, tool.file, _definition(tool), tool.implementation))
    tools.by_key(lambda tool: (tool.name, tool.file, _definition(tool)))
    tools.by_unique_key(lambda tool: (tool.name, tool.file))
    tools.by_key(lambda tool: (tool.name, _definition(tool), tool.implementation))
    tools.by_key(lambda tool: (tool.name, _definition(tool)))
    tools.by_score(_namesake_likeness, 0, [lambda tool: f"{tool.name} {tool.file}"])
    tools.by_key(lambda tool: tool.name)


def _pair_renamed(tools: Pairing[Tool]) -> None:
    tools.by_unique_key(lambda tool: spelling(tool.name))
    tools.by_unique_key(lambda tool: (tool.file, tool.defined_as or tool.name))
    tools.by_unique_key(lambda tool: _definition(tool) if tool.description else None)
    texts = [lambda tool: tool.name, lambda tool: tool.description[:64]]
    tools.by_score(_rename_likeness, LEAST_RENAME_LIKENESS, texts)


def _definition(tool: Tool) -> str:
    return as_text([unwrapped(tool.description), canonical(tool.parameters)])


def _namesake_likeness(old: Tool, new: Tool) -> float:
    if old.name != new.name:
        return -1
    return _rename_likeness(old, new) + name_likeness(old.file, new.file)


def _rename_likeness(old: Tool, new: Tool) -> float:
    """A weighted mean of the evidence that there is: two tools without parameters are not alike for that."""
    evidence = [(0.3, name_likeness(old.name, new.name))]
    if old.description or new.description:
        evidence.append((0.45, text_likeness(old.description, new.description)))
    before, after = set(map(spelling, old.properties)), set(map(spelling, new.properties))
    if before or after:
        evidence.append((0.25, 2 * len(before & after) / (len(before) + len(after))))
    if old.implementation and old.implementation == new.implementation:
        evidence.append((0.3, 1))
    if old.effect != new.effect:
        evidence.append((0.2, 0))
    return sum(weight * likeness for weight, likeness in evidence) / sum(weight for weight, _ in evidence)


def _files_in_doubt(base: Contract, head: Contract) -> set[str]:
    """Where a tool that is missing from the head may only have gone out of sight."""
    before, after = (Counter((item.file, item.reason) for item in side.blind_spots) for side in (base, head))
    doubtful = {*head.unreadable, *(file for file, _ in after - before)}
    base_files = {file for tool in base.tools for file in (tool.file, *tool.found_in)}
    if set(head.unreadable) - set(base.unreadable) - base_files:
        # A file whose tools all went may have moved to the one that cannot be read.
        doubtful |= base_files - {file for tool in head.tools for file in (tool.file, *tool.found_in)}
    return doubtful


def _added(tool: Tool, base: Contract) -> Change:
    details = ["its file could not be read in the base"] if tool.file in base.unreadable else []
    return Change(tool=tool.name, kinds=["added"], file=tool.file, line=tool.line, details=details, head=tool)


def _removed(tool: Tool) -> Change:
    return Change(tool=tool.name, kinds=["removed"], breaking=True, file=tool.file, line=tool.line, base=tool)


def _edited(old: Tool, new: Tool) -> Change | None:
    schema = _compare_schemas(old, new)
    renamed = old.name != new.name
    annotations = [
        key for key in old.annotations | new.annotations if old.annotations.get(key) != new.annotations.get(key)
    ]
    reworded = unwrapped(old.description) != unwrapped(new.description)
    details: dict[ChangeKind, list[str]] = {
        "renamed": [f"renamed from `{old.name}`"] if renamed else [],
        "description": ["the description changed"] if reworded else [],
        "schema": [*schema.breaking, *schema.harmless],
        "annotations": [_annotation_detail(key, new) for key in annotations],
        "implementation": ["its code changed"] if old.implementation != new.implementation else [],
    }
    if not any(details.values()):
        return None
    ordered = [*details["renamed"], *schema.breaking, *(line for lines in details.values() for line in lines)]
    return Change(
        tool=new.name,
        previous_name=old.name if renamed else None,
        kinds=[kind for kind, lines in details.items() if lines],
        breaking=renamed or bool(schema.breaking),
        file=new.file,
        line=new.line,
        details=list(dict.fromkeys(ordered)),
        renamed_parameters=schema.renamed_parameters,
        renamed_values=schema.renamed_values,
        base=old,
        head=new,
    )


def _annotation_detail(key: str, tool: Tool) -> str:
    return (
        f"`{key}` is now {as_text(tool.annotations[key])}" if key in tool.annotations else f"`{key}` is no longer set"
    )


def _compare_schemas(old: Tool, new: Tool) -> SchemaChange:
    change = SchemaChange()
    if old.parameters == new.parameters:
        return change
    before, after = canonical(old.parameters), canonical(new.parameters)
    if old.partial or new.partial:
        # What one side could not resolve is unknown there, not absent.
        known = _resolved(old, new) & _resolved(new, old)
        change.compare(_only(old, known), _only(new, known))
        if before != after and not (change.breaking or change.harmless):
            change.harmless.append("the schema changed, and cannot be read in full")
    else:
        change.compare(before, after)
    return change


def _resolved(tool: Tool, other: Tool) -> set[str]:
    """The parameters of either tool whose presence and type `tool` is sure of."""
    if not tool.partial:
        return {*tool.properties, *other.properties}
    return {name for name, schema in tool.properties.items() if schema.keys() & {"type", "anyOf", "oneOf", "enum"}}


def _only(tool: Tool, names: set[str]) -> Any:
    properties = {name: schema for name, schema in tool.properties.items() if name in names}
    return canonical({"type": "object", "properties": properties, "required": [n for n in tool.required if n in names]})
