"""The pass: two revisions → extract → diff → refresh, generate, select → run → gate → Report."""

from scanner.config.load import load_config
from scanner.config.options import Options
from scanner.errors import TargetError
from scanner.git import Revision, changed_paths
from scanner.model.case import Case
from scanner.model.contract import AgentChange
from scanner.model.report import Report
from scanner.pipeline.host import Host
from scanner.pipeline.job import Job
from scanner.pipeline.policy import policy_for

__all__ = ["Host", "check", "run", "steadiness"]

STEADY_RUNS = 3


def check(base: Revision, head: Revision, options: Options, host: Host | None = None) -> Report:
    """The pull-request job."""
    from scanner.extract.reach import reaches_agent

    host = host or Host()
    changed = changed_paths(base, head)
    policy = policy_for(base, head, changed, options, host)
    config = policy.config
    job = Job("check", head, config, options, host, base)
    job.report.setup, job.report.notes = policy.setup, policy.notes
    edits_cases = any(path.startswith(f"{config.cases_folder}/") for path in changed)
    unexplained = _unexplained(job, changed)
    if not (policy.setup or edits_cases or unexplained or reaches_agent(base, head, changed, config)):
        return job.skip()

    job.preload()
    # Imported here because most pull requests end above.
    from scanner.extract.changes import read_diff
    from scanner.pipeline.changed_cases import ChangedCases
    from scanner.pipeline.evaluation import evaluate

    diff = read_diff(base, head, config)
    diff.agent_changes += unexplained
    cases = ChangedCases(job, diff, base, changed)
    if not (policy.setup or cases.any_affected()):
        return job.skip()
    evaluate(job, cases)
    return job.finish()


def run(head: Revision, options: Options, host: Host | None = None) -> Report:
    """The whole suite, or the part that `options` names."""
    return _run(head, options, host or Host(), None)


def steadiness(head: Revision, options: Options, cases: list[Case]) -> dict[str, bool]:
    """Whether each case passes every time. One that is held back is left out; an error raises TargetError."""
    steady: dict[str, bool] = {}
    for _ in range(STEADY_RUNS):
        if not (remaining := [case for case in cases if steady.get(case.name, True)]):
            break
        report = _run(head, options, Host(), remaining)
        if unjudged := [result.reason for result in report.results if result.status in ("error", "unobserved")]:
            raise TargetError(str(unjudged[0]))
        steady |= {result.case: result.status == "passed" for result in report.results if result.is_judged}
    return steady


def _unexplained(job: Job, changed: set[str]) -> list[AgentChange]:
    """An agent that has cases, but no source that we can read, may be changed by anything."""
    from scanner.extract.reach import unexplained_change

    config = job.config
    has_cases = config.suites.any_listed or any(path.startswith(f"{config.cases_folder}/") for path in job.head.paths)
    file = unexplained_change(job.head, changed, config) if has_cases else None
    detail = "no tool definition was found and `scan.watch` is empty, so the agent may have changed"
    return [AgentChange(kind="watched", detail=detail, file=file)] if file else []


def _run(head: Revision, options: Options, host: Host, given: list[Case] | None) -> Report:
    job = Job("run", head, host.config or load_config(head, options, host.env), options, host)
    job.require_variables()
    job.preload()
    from scanner.extract.contract import extract
    from scanner.pipeline.all_cases import AllCases
    from scanner.pipeline.evaluation import evaluate

    evaluate(job, AllCases(job, extract(head, job.config), given))
    return job.finish()
