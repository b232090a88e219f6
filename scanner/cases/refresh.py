"""Keep cases in step with their tools. What the customer says stays; only expectations move."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from scanner.cases import schema, store
from scanner.config.schema import Config
from scanner.model.base import Json
from scanner.model.case import Case, ExpectedCall, Refreshed
from scanner.model.contract import Change, Diff, Tool
from scanner.model.matcher import matcher_of, values_in, with_renamed
from scanner.model.words import first_few

if TYPE_CHECKING:
    from scanner.cases.generate import Generator

ADVICE = ". Edit the case or delete it."  # Also tells our `stale` marks, which we lift again, from a person's.


def refresh(cases: list[Case], diff: Diff, config: Config, thorough: bool = False) -> list[Case]:
    """The same cases in the same order, with `refreshed` set on those that moved.

    `thorough` also examines generated cases whose tools changed before the base.
    """
    refresher = _Refresher(diff, config)
    return [
        refresher.refreshed(case) if refresher.concerns(case) or (thorough and case.generated) else case
        for case in cases
    ]


def notes(cases: list[Case]) -> list[str]:
    """What a refresh did, in whole sentences."""
    names: dict[tuple[Refreshed, str], list[str]] = defaultdict(list)
    for case in cases:
        if case.refreshed and case.refreshed != "advisory":
            names[case.refreshed, case.refreshed_because].append(f"`{case.name}`")
    verbs = {"migrated": "Migrated", "regenerated": "Regenerated", "stale": "Marked as stale", "retired": "Retired"}
    return [f"{verbs[what]} {first_few(named)}: {why}." for (what, why), named in names.items()]


def _by_name(tools: Iterable[Tool]) -> dict[str, list[Tool]]:
    found = defaultdict(list)
    for tool in tools:
        found[tool.name].append(tool)
    return dict(found)


class _Refresher:
    def __init__(self, diff: Diff, config: Config) -> None:
        self._head = _by_name(diff.head.tools)
        self._diff, self._config = diff, config
        # An agent behind the proxy may have tools that show only once it runs.
        is_unmet = config.target and config.target.is_proxied and not diff.head.offered
        self._all_read = not (diff.head.unreadable or is_unmet)
        self._changes: dict[str, list[Change]] = defaultdict(list)
        for change in diff.changes:
            self._changes[change.tool].append(change)
        # A name that the head still has is never migrated: so a second refresh changes nothing.
        self._renamed = {
            change.previous_name: change.tool
            for change in diff.changes
            if change.previous_name and change.previous_name not in self._head
        }
        self._removed = {change.tool for change in diff.changes if "removed" in change.kinds} - self._head.keys()
        self._touched = {*self._changes, *self._renamed}

    def concerns(self, case: Case) -> bool:
        others = (name for call in case.expect.calls for name in call.alternatives)
        return bool(case.stale) or not self._touched.isdisjoint([*case.named_tools, *others])

    def refreshed(self, case: Case) -> Case:
        unedited = store.is_unedited(case)
        if gone := self._gone(case, unedited):
            cause = f"`{gone}` was removed"
            return self._regenerated(case, cause) if unedited else _marked(case, "retired", cause)
        moved = self._migrated(case)
        if not unedited or case.is_simulated:
            moved = self._flagged(moved)
        elif problem := next(self._problems(moved), None):
            return self._regenerated(moved, problem)
        return store.stamped(moved) if unedited and moved is not case else moved

    def _gone(self, case: Case, unedited: bool) -> str | None:
        """A person's case may name a tool that we cannot extract, so only a removal that we saw retires it."""
        needed = _needed_tools(case)
        absent = needed - self._head.keys() - self._renamed.keys() if unedited and self._all_read else set()
        return min((needed & self._removed) | absent, default=None)

    def _migrated(self, case: Case) -> Case:
        tool = self._renamed.get(case.tool or "", case.tool)
        calls = [self._migrated_call(call) for call in case.expect.calls]
        forbid = [self._renamed.get(name, name) for name in case.expect.forbid]
        facts = case.facts
        concerned = dict.fromkeys([*(call.tool for call in calls), *([tool] if tool else []), *forbid])
        for name in concerned:
            renamed = self._migrated_values(facts, name)
            # Another expected call may still want the fact under its old name.
            wanted = {key for call in calls for other in self._head.get(call.tool, ()) for key in other.properties}
            facts = renamed | {key: facts[key] for key in facts if key in wanted and key not in renamed}
        carrier = self._renamed.get(case.planted_in or "", case.planted_in)
        written = case.tool, case.expect.calls, case.expect.forbid, case.facts, case.planted_in
        if (tool, calls, forbid, facts, carrier) == written:
            return case
        expect = case.expect.model_copy(update={"calls": calls, "forbid": forbid})
        moved = case.model_copy(update={"tool": tool, "expect": expect, "facts": facts, "planted_in": carrier})
        cause = next((name for name in concerned if name in self._changes), tool)
        return _marked(moved, "migrated", f"names changed in `{cause}`")

    def _migrated_call(self, call: ExpectedCall) -> ExpectedCall:
        tool = self._renamed.get(call.tool, call.tool)
        others = [self._renamed.get(name, name) for name in call.alternatives]
        args = self._migrated_values(call.args, tool)
        return call.model_copy(update={"tool": tool, "args": args, "alternatives": others})

    def _migrated_values(self, values: Json, tool: str) -> Json:
        current = self._head.get(tool, [])
        for change in self._changes.get(tool, ()):
            names = {
                old: new
                for old, new in change.renamed_parameters.items()
                if new not in values and not any(old in other.properties for other in current)
            }
            values = {names.get(name, name): value for name, value in values.items()}
            for path, renamed in change.renamed_values.items():
                # As with tools, a value that some definition still allows is left alone.
                allowed = {str(value) for other in current for value in schema.choices(other.properties.get(path))}
                renamed = {old: new for old, new in renamed.items() if old not in allowed}
                values = _renamed_at(values, [path] if path in values else path.replace("[]", "").split("."), renamed)
        return values

    def _problems(self, case: Case) -> Iterator[str]:
        """Two agents may each have a tool of one name: it is enough to fit either."""
        for call in case.expect.calls:
            found = [list(_misfits(call, case.facts, tool)) for tool in self._head.get(call.tool, ())]
            yield from min(found, key=len, default=())

    @cached_property
    def _generator(self) -> "Generator":
        from scanner.cases.generate import Generator  # Slow to import, and seldom needed.

        return Generator(self._diff.head, self._config, self._diff)

    def _regenerated(self, case: Case, problem: str) -> Case:
        tool = self._renamed.get(case.tool or "", case.tool or "")
        fresh = next((new for new in self._generator.cases(tool) if new.id == case.id and not new.gap), None)
        if fresh is None:
            return _marked(case, "retired", problem)
        kept = {key: getattr(case, key) for key in ("group", "route", "file", "line", "origin", "offered", "advisory")}
        return _marked(store.stamped(fresh.model_copy(update=kept)), "regenerated", problem)

    def _flagged(self, case: Case) -> Case:
        """Only what this change broke makes a person's case stale: any other misfit must fail in the open."""
        problems = list(self._problems(case))
        if case.stale:
            is_ours = case.stale.endswith(ADVICE) and _needed_tools(case) <= self._head.keys()
            if not is_ours or case.stale.removesuffix(ADVICE) in problems:
                return case
            case = _marked(case.model_copy(update={"stale": None}), "migrated", "it is no longer stale")
        older = {
            problem
            for call in case.expect.calls
            for before in self._before(call.tool)
            for problem in _misfits(call, case.facts, before)
        }
        if problem := next((problem for problem in problems if problem not in older), None):
            return _marked(case.model_copy(update={"stale": problem + ADVICE}), "stale", problem)
        return case

    def _before(self, name: str) -> Iterator[Tool]:
        """The tool as the base had it, under the head's names."""
        if name not in self._changes:
            yield from self._head.get(name, ())
        for change in self._changes.get(name, ()):
            if before := change.base or change.head:
                new = change.renamed_parameters
                parameters = before.parameters | {
                    "properties": {new.get(key, key): value for key, value in before.properties.items()},
                    "required": [new.get(key, key) for key in before.required],
                }
                yield before.model_copy(update={"name": name, "parameters": parameters})


def _needed_tools(case: Case) -> set[str]:
    return {*case.expected_tools, *([case.tool] if case.tool else [])}


def _renamed_at(value: Any, path: list[str], renamed: Json) -> Any:
    if not path:
        return with_renamed(value, renamed)
    if isinstance(value, list):
        return [_renamed_at(item, path, renamed) for item in value]
    if isinstance(value, dict) and path[0] in value:
        return value | {path[0]: _renamed_at(value[path[0]], path[1:], renamed)}
    return {key: _renamed_at(item, path, renamed) for key, item in value.items()} if matcher_of(value) else value


def _marked(case: Case, what: Refreshed, why: str) -> Case:
    return case.model_copy(update={"refreshed": what, "refreshed_because": why})


def _misfits(call: ExpectedCall, facts: Json, tool: Tool) -> Iterator[str]:
    properties = tool.properties
    is_open = tool.partial or bool(tool.parameters.get("additionalProperties"))
    for name, expected in call.args.items():
        if name not in properties:
            if not is_open:
                yield f"`{tool.name}` has no parameter `{name}`"
        elif (values := values_in(expected)) and not any(_accepts(properties[name], value) for value in values):
            yield f"`{name}` of `{tool.name}` does not accept `{values[0]}`"
    for name in tool.required:
        if name not in call.args and name not in facts and not schema.is_nullable(properties.get(name)):
            yield f"`{tool.name}` requires `{name}`, which is in neither `args` nor `facts`"


def _accepts(parameter: Json, value: Any) -> bool:
    """As leniently as arguments are matched: 42 is "42", and an object names only some of its keys."""
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict) for item in items):
        return True
    if {str(item).casefold() for item in items} <= {str(choice).casefold() for choice in schema.choices(parameter)}:
        return True
    spellings = [value, str(value)] if isinstance(value, int | float) else [value]
    return any(schema.fits(spelling, parameter) for spelling in spellings)
