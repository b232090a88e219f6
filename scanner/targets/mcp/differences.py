"""Where a server's live tools differ from the source. Only what both sides state for certain is compared."""

import re
from collections.abc import Iterator

from scanner.model.base import Json
from scanner.model.contract import Contract, Tool

# Frameworks differ on whether these sections of a docstring reach the description.
_SECTION = re.compile(r"^\s*(?:(?:Args|Arguments|Parameters|Returns?|Raises|Examples?):?\s*$|:param )", re.MULTILINE)
_RUN_TIME_PART = re.compile(r"\{[^{}\s\"]+\}")


def differences(live: list[Tool], contract: Contract) -> list[str]:
    served = {tool.name: tool for tool in live}
    written: dict[str, list[Tool]] = {}
    for tool in [tool for tool in contract.tools if "mcp" in tool.framework.lower()] or contract.tools:
        written.setdefault(tool.name, []).append(tool)
    found = []
    for name, namesakes in written.items():
        if name in served:
            closest = min((list(_compared(tool, served[name])) for tool in namesakes), key=len)
            found += closest
        else:
            found.append(f"`{name}` is in the source, but the server does not list it.")
    if not (contract.unresolved or contract.unreadable):  # Otherwise these may be the ones that could not be read.
        known = {tool.name for tool in contract.tools}
        found += [
            f"`{name}` is listed by the server, but is not in the source." for name in served if name not in known
        ]
    return found


def _compared(source: Tool, live: Tool) -> Iterator[str]:
    name = source.name
    known = source.description and not _RUN_TIME_PART.search(source.description)
    if known and _summary(source.description) != _summary(live.description):
        yield f"`{name}` has another description on the server."
    written, served = source.properties, live.properties
    if source.partial:
        return
    for parameter in written | served:
        if parameter not in served or parameter not in written:
            place = "in the source" if parameter in written else "on the server"
            yield f"`{name}` takes `{parameter}` only {place}."
            continue
        if (parameter in source.required) != (parameter in live.required):
            place = "in the source" if parameter in source.required else "on the server"
            yield f"`{name}` requires `{parameter}` only {place}."
        for keyword, what in (("type", "another type"), ("enum", "other values")):
            ours, theirs = _stated(written[parameter], keyword), _stated(served[parameter], keyword)
            if ours and theirs and ours != theirs:
                yield f"`{name}` has {what} for `{parameter}` on the server."


def _summary(description: str) -> list[str]:
    return _SECTION.split(description, maxsplit=1)[0].split()


def _stated(schema: Json, keyword: str) -> set[str]:
    """Empty when any alternative leaves it open, as a reference does. Null is a matter of spelling."""
    alternatives = [each for each in schema.get("anyOf") or [schema] if each != {"type": "null"}]
    if not all(isinstance(each, dict) and keyword in each for each in alternatives):
        return set()
    stated = (each[keyword] for each in alternatives)
    return {str(value) for each in stated for value in (each if isinstance(each, list) else [each])} - {"null", "None"}
