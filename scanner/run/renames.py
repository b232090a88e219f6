"""Make the base comparable with the head, across renames."""

from collections.abc import Sequence

from scanner.model.case import Case
from scanner.model.contract import Change, Contract, Diff
from scanner.model.tally import Tally
from scanner.model.transcript import Call, Turn


class Renames:
    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        self._by_old_name = {change.previous_name or change.tool: change for change in diff.changes if change.base}
        self._by_new_name = {change.tool: change for change in diff.changes if change.head}

    @property
    def contract(self) -> Contract:
        """What the base's replies are checked against. A schema that only the head has must not fail them."""
        tools = [tool.model_copy(update={"partial": True}) for tool in [*self._diff.head.tools, *self._diff.base.tools]]
        return self._diff.base.model_copy(update={"tools": tools})

    def is_fair(self, case: Case) -> bool:
        """The base cannot excuse a case that expects what the pull request adds."""
        for call in case.expect.calls:
            if (change := self._by_new_name.get(call.tool)) and _added(change, list(call.args)):
                return False
        return True

    def tally(self, stored: Tally) -> Tally:
        names = {old: change.tool for old, change in self._by_old_name.items() if change.previous_name}
        renamed = {
            key: {names.get(tool, tool): value for tool, value in by_tool.items()}
            for key, by_tool in (("endings", stored.endings), ("shapes", stored.shapes))
        }
        return stored.model_copy(update=renamed) if names else stored

    def translate(self, turn: Turn) -> Turn:
        return turn.model_copy(update={"calls": [self._renamed(call) for call in turn.calls]})

    def _renamed(self, call: Call) -> Call:
        if (change := self._by_old_name.get(call.name)) is None:
            return call
        arguments = {change.renamed_parameters.get(name, name): value for name, value in call.arguments.items()}
        for name, values in change.renamed_values.items():
            if name in arguments:
                arguments[name] = _renamed_value(arguments[name], values)
        return call.model_copy(update={"name": change.tool, "arguments": arguments})


def _renamed_value(value: object, renames: dict[str, object]) -> object:
    if isinstance(value, list):
        return [_renamed_value(item, renames) for item in value]
    return renames.get(value, value) if isinstance(value, str) else value


def _added(change: Change, parameters: Sequence[str]) -> bool:
    if change.base is None or change.head is None:
        return True
    added = change.head.properties.keys() - change.base.properties.keys() - set(change.renamed_parameters.values())
    return not added.isdisjoint(parameters)
