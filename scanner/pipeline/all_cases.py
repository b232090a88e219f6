"""The cases that `run` calls for."""

from scanner import files
from scanner.cases import store
from scanner.gate.coverage import measure
from scanner.llm import Models
from scanner.model.case import Case
from scanner.model.contract import Contract, Diff
from scanner.pipeline.evaluation import Choice
from scanner.pipeline.job import Job


class AllCases(Choice):
    def __init__(self, job: Job, contract: Contract, given: list[Case] | None) -> None:
        self._is_given = given is not None or job.options.cases is not None
        super().__init__(job, Diff(base=contract, head=contract), _load(job) if given is None else given)

    async def choose(self, models: Models | None) -> list[Case]:
        job = self.job
        baseline = job.stored_baseline
        job.report.coverage.base = baseline.coverage.head if baseline else measure(self.diff.head, self.cases)
        if baseline and not self._is_given:
            self.cases += _replayed([result.definition for result in baseline.results], self.cases)
        if not self.cases and not self._is_given:
            from scanner.cases.propose import propose

            self.cases = await propose([], self.diff.head, job.config, models)
        for case in self.cases:
            case.selected_because = "it was asked for" if job.options.case else "the whole suite was run"
        return self.cases


def _load(job: Job) -> list[Case]:
    path = job.options.cases
    if path is None:
        return store.load(job.head, job.config)
    if path.suffix.lower() in (".yaml", ".yml"):
        return store.parse(files.read(path), str(path))
    from scanner.cases.guardrails import rows

    return rows.load(path)


def _replayed(saved: list[Case], stored: list[Case]) -> list[Case]:
    """A stored case runs as it now stands. The baseline supplies those that were made for its run alone."""
    names = {case.name for case in stored}
    return [case for case in saved if case.name not in names and case.origin != "base" and not (stored and case.file)]
