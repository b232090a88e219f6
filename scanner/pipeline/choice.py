"""What `check` and `run` share in choosing their cases."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from fnmatch import fnmatchcase

from scanner.effects import Effects
from scanner.errors import UsageError
from scanner.files import did_you_mean
from scanner.llm import Models
from scanner.model.case import Case
from scanner.model.contract import Diff, Tool
from scanner.pipeline.job import Job
from scanner.run.deployment import Deployment
from scanner.run.safety import why_sandbox_needed

MOST_MISSPELT = 10


class Choice(ABC):
    """Which cases a job runs. `cases` holds all that it knows of, selected or not."""

    def __init__(self, job: Job, diff: Diff, cases: list[Case]) -> None:
        self.job, self.diff, self.cases = job, diff, cases
        self.effects = Effects(diff, job.config)

    @abstractmethod
    async def choose(self, models: Models | None, head: Deployment | None) -> list[Case]:
        """Proposes what is missing, and gives the cases to run."""

    def controls(self) -> Iterator[Case]:
        """Harmless requests that should make the agent call something: one for each read tool."""
        from scanner.cases.generate import plain_request

        tried: set[str] = set()
        for case in self.cases:
            if case.is_live and case.expected_tools - tried and not why_sandbox_needed(case, self.effects):
                tried |= case.expected_tools
                yield case
        tools = {tool.name: tool for tool in self.diff.head.tools}
        unseen = sorted({name for case in self.cases for name in case.named_tools} - tools.keys())
        for tool in [*tools.values(), *(Tool(name=name) for name in unseen)]:
            if tool.name not in tried and not self.effects.writes(tool.name):
                yield plain_request(tool, self.job.config)

    def named(self, cases: list[Case]) -> list[Case]:
        """Those that `--suite` and `--case` leave."""
        options = self.job.options
        cases = [case for case in cases if not options.suite or case.suite in options.suite]
        for pattern in options.case:
            if not any(_is_named(case, pattern) for case in cases):
                hint = did_you_mean(pattern, [case.name for case in cases])
                raise UsageError(f"No case to run is called `{pattern}`. A name is FILE/ID.{hint}")
        return [case for case in cases if not options.case or any(_is_named(case, name) for name in options.case)]

    def misspelt_tools(self) -> Iterator[str]:
        """Forbidding a tool that does not exist checks nothing. It is no error, since we may have missed the tool."""
        known = [tool.name for tool in [*self.diff.head.tools, *self.diff.base.tools]]
        named = {name: case for case in self.cases for name in case.named_tools}
        for name in sorted(named.keys() - set(known))[:MOST_MISSPELT]:
            if hint := did_you_mean(name, known):
                yield f"`{named[name].file}:{named[name].line}` names `{name}`, which is no tool that was found.{hint}"


def _is_named(case: Case, pattern: str) -> bool:
    return pattern in (case.name, case.group, case.id) or fnmatchcase(case.name, pattern)
