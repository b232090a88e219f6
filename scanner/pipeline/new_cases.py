"""The cases that `update` adds, and those of this branch that it may still improve."""

from scanner.cases import store, suites
from scanner.cases.propose import UNREACHABLE, propose
from scanner.cases.update import edits
from scanner.config.schema import Config
from scanner.llm.client import open_models
from scanner.model.case import Case
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source


async def keyless(source: Source, config: Config) -> list[Case]:
    return await propose(source.cases, source.diff.head, config, diff=source.diff, material=source.material)


async def with_model(policy: Policy, source: Source, drafts: list[Case]) -> list[Case]:
    """A model, if there is one, is paid only for tools that are about to get cases or that lack a request."""
    cases, diff, config = source.cases, source.diff, policy.config
    async with open_models(config, policy.host.env, needed=False) as models:
        if models is None:
            return drafts
        added = [case for edit in edits(source.head, config, cases + drafts) for case in edit.added]
        lacking = {case.tool for case in [*added, *gaps(source, config, drafts)] if case.tool and case.suite == "tools"}
        written = await propose(cases, diff.head, config, models, lacking, diff, source.material)
        new = [case for case in written if case.suite == "tools" and case.id != "rival"]
        new += [case for case in drafts if case.tool not in lacking or case.suite != "tools"]
        return new + await suites.propose(cases + new, diff.head, config, models, None)


def gaps(source: Source, config: Config, proposed: list[Case]) -> list[Case]:
    """But not of a tool whose file, by holding no case, says that none is wanted."""
    declined = set(store.paths(source.head, config)) - {case.file for case in source.cases}
    return [case for case in proposed if case.gap and case.gap != UNREACHABLE and case.file not in declined]


def unmerged(source: Source) -> list[Case]:
    """Generated cases that this branch has already written. One that the base holds stays as it is."""
    known = {key for case in source.base_cases for key in (case.name, *case.turns)}
    return [
        case
        for case in source.cases
        if case.is_live and case.refreshed != "migrated" and known.isdisjoint([case.name, *case.turns])
        if store.is_unedited(case)
    ]


async def improvable(source: Source, config: Config) -> dict[str, Case]:
    """By name, unmerged cases as they would be generated with no `fixtures`, if that is how they stand."""
    written = {case.name: case for case in unmerged(source) if case.tool}
    if not written:
        return {}
    plain = await _afresh(source, config.model_copy(update={"fixtures": {}}), written)
    return {name: case for name, case in plain.items() if case.turns == written[name].turns}


async def with_fixtures(source: Source, config: Config, plain: dict[str, Case]) -> list[Case]:
    """The stored cases, those in `plain` with the config's fixtures in place of their made-up values."""
    fresh = await _afresh(source, config, plain) if plain and config.fixtures else {}

    def improved(case: Case) -> Case:
        if case.name not in fresh or fresh[case.name].turns == case.turns:
            return case
        kept = {key: getattr(case, key) for key in ("file", "line", "origin", "offered")}
        marks = {"refreshed": "regenerated", "refreshed_because": "`fixtures` has real values"}
        return fresh[case.name].model_copy(update=kept | marks)

    return list(map(improved, source.cases))


async def _afresh(source: Source, config: Config, named: dict[str, Case]) -> dict[str, Case]:
    people = [case for case in source.cases if not case.generated]
    cases = await propose(people, source.diff.head, config, diff=source.diff, material=source.material)
    return {case.name: case for case in cases if case.name in named and not case.gap}
