"""What a person should look at after `update`: short, and the most pressing first."""

from collections import defaultdict
from collections.abc import Iterator

from scanner.log import excerpt
from scanner.model.report import Result
from scanner.model.words import first_few
from scanner.pipeline.update import Update
from scanner.report.text import count

MOST_LINES = 8


def review(found: Update, config_path: str) -> Iterator[str]:
    failing = [result for result in found.results if found.fails(result)]
    yield from _section(
        "Marked advisory, so they cannot block. Mend each, and delete its `advisory` line:",
        [_failure(result) for result in failing if result.case in found.advisory],
    )
    yield from _section(
        "Stored cases that fail:", [_failure(result) for result in failing if result.case not in found.advisory]
    )
    by_gap = defaultdict(list)
    for case in found.gaps:
        by_gap[case.gap].append(f"{case.tool} ({case.action[1]})" if case.action else case.tool or "")
    yield from _section(
        "No request was stored. Write one, import one, or give the config a `provider`:",
        [f"{first_few(names)}: {gap}" for gap, names in by_gap.items()],
    )
    if found.unreachable:
        yield f"No cases for tools that no customer's agent is given: {first_few(found.unreachable)}."
    if found.made_up_ids:
        fix = f"Give real ones under `fixtures` in {config_path} and run this again, or try a `--sandboxed` target."
        yield f"Made-up ids: {first_few(found.made_up_ids)}. {fix}"
    if held_back := sum(result.status == "held_back" for result in found.results):
        fix = "If a tool only reads, give it `effect: read` under `tools`."
        yield f"Not tried, since the target is not `--sandboxed`: {count(held_back, 'case')}. {fix}"


def _section(title: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield title
        yield from (f"  {line}" for line in lines[:MOST_LINES])
    if len(lines) > MOST_LINES:
        yield f"  and {len(lines) - MOST_LINES} more"


def _failure(result: Result) -> str:
    cause = next((finding.message for finding in [*result.findings, *result.errors]), result.reason or "")
    score = f" ({result.passes}/{result.trials})" if result.trials else ""
    return f"{result.case}{score}: {excerpt(cause)}"
