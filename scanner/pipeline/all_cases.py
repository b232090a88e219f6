"""The cases that `run` calls for."""

from scanner import files
from scanner.cases import store
from scanner.cases.suites.slots import UNWRITTEN
from scanner.llm import Models
from scanner.model.case import Case
from scanner.model.contract import Contract, Diff
from scanner.model.report import Report
from scanner.pipeline.choice import Choice
from scanner.pipeline.job import Job
from scanner.pipeline.suite_cases import suite_cases
from scanner.run.deployment import Deployment


class AllCases(Choice):
    def __init__(self, job: Job, contract: Contract, given: list[Case] | None) -> None:
        self._is_given = given is not None or job.options.cases is not None
        super().__init__(job, Diff(base=contract, head=contract), _load(job) if given is None else given)

    async def choose(self, models: Models | None, head: Deployment | None) -> list[Case]:
        job, contract = self.job, self.diff.head
        baseline = job.stored_baseline
        made: list[Case] = []
        if not self._is_given:
            self.cases += _replayed(baseline, self.cases) if baseline else []
            if self._needs_proposals():
                from scanner.cases.propose import propose

                self.cases += await propose(self.cases, contract, job.config, models)
                suites = (
                    "" if job.config.suites.any_listed else " Personas and attacks run only if `suites` lists them."
                )
                job.report.notes.append(f"No case is stored, so proposed ones ran.{suites}")
        stored = [case for case in self.cases if not self._is_switched_off(case)]
        if not self._is_given:
            made = await suite_cases(job, head, self.cases, None)

        runnable = [case for case in [*stored, *made] if case.is_live or job.options.case]
        if stale := len(stored) + len(made) - len(runnable):
            job.report.notes.append(f"Stale cases did not run ({stale}). Mend them, and delete their `stale` lines.")
        for case in runnable:
            case.selected_because = "it was asked for" if job.options.case else "the whole suite was run"
        return runnable

    def _needs_proposals(self) -> bool:
        named = self.job.options.suite
        if self.cases or (named and {"tools", "guardrails"}.isdisjoint(named)):
            return False
        return bool(self.diff.head.tools or named or not self.job.config.suites.any_listed)

    def _is_switched_off(self, case: Case) -> bool:
        suite = getattr(self.job.config.suites, case.suite, None)
        return suite is not None and not suite.enabled


def _load(job: Job) -> list[Case]:
    path = job.options.cases
    if path is None:
        return store.load(job.head, job.config)
    if path.suffix.lower() in (".yaml", ".yml"):
        return store.parse(files.read(path), str(path))
    from scanner.cases.guardrails import rows

    return rows.load(path)


def _replayed(baseline: Report, stored: list[Case]) -> list[Case]:
    """A stored case runs as it now stands. The baseline supplies those that were made for its run alone."""
    names = {case.name for case in stored}
    saved = [result.definition for result in baseline.results]
    return [
        case
        for case in saved
        if case.name not in names and case.turns != UNWRITTEN and (case.origin == "proposed" or not stored)
    ]
