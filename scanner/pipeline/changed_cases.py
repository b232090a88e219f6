"""The cases that a pull request calls for."""

from collections.abc import Iterator
from itertools import islice

from scanner.cases import store
from scanner.cases.propose import propose
from scanner.cases.refresh import notes, refresh
from scanner.cases.select import select
from scanner.gate.coverage import measure
from scanner.gate.verdict import is_severe
from scanner.git import Revision
from scanner.llm import Models
from scanner.model.case import Case, Expect, ExpectedCall
from scanner.model.contract import Diff
from scanner.model.words import backticked
from scanner.pipeline.choice import Choice
from scanner.pipeline.job import Job
from scanner.pipeline.suite_cases import suite_cases
from scanner.run.deployment import Deployment

SETUP_CASES = 3


class ChangedCases(Choice):
    def __init__(self, job: Job, diff: Diff, base: Revision, changed: set[str]) -> None:
        stored = store.load(job.head, job.config)
        super().__init__(job, diff, refresh(stored, diff, job.config))
        self._base_cases = [case for case in stored if case.file not in changed]
        self._base_cases += store.load_from_base(base, job.config, only=changed)
        self._base_forms = refresh(self._base_cases, diff, job.config)

    def any_affected(self) -> bool:
        diff = self.diff
        return bool(diff.changes or diff.agent_changes or select(self.cases, self._base_forms, diff))

    async def choose(self, models: Models | None, head: Deployment | None) -> list[Case]:
        report, diff, config = self.job.report, self.diff, self.job.config
        report.changes, report.agent_changes = diff.changes, diff.agent_changes
        report.coverage.base = measure(diff.base, self._base_cases)
        report.notes += notes(self.cases)
        report.gate.blockers += self._removals()

        covered = {tool for case in self.cases if case.is_live for tool in case.expected_tools}
        changed = {c.tool for c in diff.changes if c.head and (c.kinds != ["implementation"] or c.tool not in covered)}
        if changed:
            self.cases += await propose(self.cases, diff.head, config, models, changed, diff)
        if bystanders := self._bystanders(covered | changed):
            offered = await propose(self.cases, diff.head, config, None, bystanders, diff)
            self.cases += [case for case in offered if case.suite == "tools" and case.id == "request"]

        selected = self._deployed(select(self.cases, self._base_forms, diff))
        for case in await suite_cases(self.job, head, self.cases, None if diff.agent_changes else changed):
            because = f"its tool `{case.tool}` changed" if case.tool in changed else diff.agent_changes[0].detail
            selected.append(case.model_copy(update={"selected_because": because}))
        if report.setup and not selected:
            because = "the pull request sets agent-evals up, and this checks the target"
            controls = islice(self.controls(), SETUP_CASES)
            selected = [case.model_copy(update={"selected_because": because}) for case in controls]
        return selected

    def _deployed(self, selected: list[Case]) -> list[Case]:
        """Previews are built from the branch, which lacks the tools that the base has gained since it left."""
        branch, head = self.job.host.branch, self.job.head
        if branch is None or branch.commit == head.commit:
            return selected
        newer = {path for path in head.paths if path not in branch.paths or branch.blob_id(path) != head.blob_id(path)}
        expected = {name for case in selected for name in case.expected_tools}
        absent = {
            tool.name
            for tool in self.diff.base.tools
            if tool.name in expected and tool.file in newer and not branch.grep([tool.defined_as or tool.name], ["*"])
        }
        if absent:
            names = backticked(sorted(absent))
            self.job.report.notes.append(f"The branch does not yet have {names}. Update it to run their cases too.")
        return [case for case in selected if absent.isdisjoint(case.expected_tools)]

    def _bystanders(self, provided_for: set[str]) -> set[str]:
        """Tools with no case that the change could still affect. With a live base, one request each can show it."""
        stand_ins = [
            Case(id="request", group=name, tool=name, origin="proposed", turns=[name], expect=_calling(name))
            for name in sorted({tool.name for tool in self.diff.head.tools} - provided_for)
        ]
        return {case.group for case in select(stand_ins, [], self.diff)}

    def _removals(self) -> Iterator[str]:
        """A removed tool's cases cannot run, so its removal is the finding."""
        kept = {tool.name for tool in self.diff.head.tools}
        for change in self.diff.changes:
            if "removed" not in change.kinds or change.tool in kept:
                continue
            cases = [case for case in self._base_cases if change.tool in {case.tool, *case.expected_tools}]
            if any(is_severe(case.severity, self.job.config.run.fail_on) and not case.advisory for case in cases):
                yield (
                    f"The tool `{change.tool}` was removed, and committed cases relied on it ({len(cases)}). "
                    "If that is intended, add the label `agent-evals: accept` (`--accept` locally)."
                )


def _calling(tool: str) -> Expect:
    return Expect(calls=[ExpectedCall(tool=tool)])
