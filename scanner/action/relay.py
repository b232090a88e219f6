"""Take the report from other jobs: the shards of a matrix, or a fork's run that could not comment."""

from pathlib import Path

from scanner.errors import AgentEvalsError
from scanner.gate.merge import merge
from scanner.log import redact_model
from scanner.model.report import Report
from scanner.report import saved


def joined(places: list[str], config: str | None, head: str) -> Report:
    """One agent's report on the commit `head`, from files and from folders of them."""
    found = [Path(place) for place in places if Path(place).exists()]
    paths = {path for place in found for path in (place.rglob("*.json") if place.is_dir() else [place])}
    reports = [report for report in map(saved.load, sorted(paths)) if report.config == config]
    if not reports:
        raise AgentEvalsError(
            f"No report for this config is in `{', '.join(places)}`. Run the jobs that write it again."
        )
    if any(report.head_commit != head for report in reports):
        raise AgentEvalsError(f"A report is not about `{head[:7]}`. Run all jobs of the workflow again.")
    # A shard that could not start leaves an unsharded report, which says why.
    unstarted = [report for report in reports if report.shard is None and report.gate.status == "incomplete"]
    if unstarted or (len(reports) == 1 and reports[0].shard is None):
        return redact_model((unstarted or reports)[0])
    return redact_model(merge(reports))
