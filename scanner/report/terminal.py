"""What the commands print: coloured on a terminal, plain in a pipe or under NO_COLOR."""

import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from scanner.log import encodable, inert, say
from scanner.model.contract import AgentChange, Change, Contract, Diff, Tool, Unresolved
from scanner.model.report import Report, Result
from scanner.model.scope import ChangedFile
from scanner.report import definitions, evidence, summary
from scanner.report.text import count, line

MOST_FAILURES = 10
MOST_ROWS = 40
QUIET_SECONDS = 30  # Between lines of progress in a log.

_STYLES = {
    "passed": {"fg": "green", "bold": True},
    "failed": {"fg": "red", "bold": True},
    "incomplete": {"fg": "yellow", "bold": True},
    "-": {"fg": "red"},
    "+": {"fg": "green"},
    "heading": {"bold": True},
    "aside": {"dim": True},
}


def show(report: Report, transcripts: bool = False) -> None:
    """The verdict comes last, where a terminal leaves the eye."""
    if report.gate.status == "skipped":
        _files(report.files)
        _verdict(report)
        return
    groups = summary.grouped(report.results)
    blocking = summary.blocking(groups)
    if transcripts:
        _transcripts(report.results)
    if report.setup:
        _tools(report.tools)
    _results_by_tool(report)
    _agent_changes(report.agent_changes)
    _unresolved(report.unresolved)
    _before_and_after(report)
    _consistency(report)
    for outcome, results in groups.items():
        if outcome not in (*summary.BLOCKING, "passed", "fixed"):
            _not_blocking(outcome, results, report)
    for result in blocking[:MOST_FAILURES]:
        _failure(result, report, in_private=transcripts or sys.stdout.isatty())
    _listed("More failures", [f"{result.case}: {evidence.title(result)}" for result in blocking[MOST_FAILURES:]])
    _listed("Errors that do not block", summary.errors(report))
    _changed_results(report, in_private=transcripts or sys.stdout.isatty())
    _listed("Notes", report.notes)
    _listed("Not vouched for", [caveat.sentence for caveat in report.gate.caveats])
    _listed("Accepted", report.gate.accepted)
    _listed("Gate", summary.reasons(report))
    _coverage(report)
    _verdict(report)


def show_tools(contract: Contract) -> None:
    from scanner.effects import tally

    _tools(contract.tools)
    _unresolved(contract.unresolved)
    if contract.tools:
        _print(f"{count(len(contract.tools), 'tool')}: {tally(contract.tools)}", "heading")
        if unknown := next((tool.name for tool in contract.tools if tool.effect_unknown), None):
            example = f"`tools: {{{line(unknown)}: {{effect: read}}}}`"
            _print(f"An unknown one is asked for only in a sandbox. Settle it in the config: {example}.")
        _guesses(contract.tools)
    else:
        _print("No tools found. docs/frameworks.md lists what is recognised, and how to add a rule of your own.")


def show_changes(diff: Diff) -> None:
    for change in diff.changes:
        _change(change)
    _agent_changes(diff.agent_changes)
    _files(diff.files)
    _unresolved(diff.head.unresolved)
    breaking = sum(change.breaking for change in diff.changes)
    changed = f"{count(len(diff.changes), 'tool')} changed" if diff.changes else "No tool changed"
    _print(f"{changed}, {breaking} breaking" if breaking else changed, "heading")


@contextmanager
def progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal. A log gets a line now and then, so that a long run is seen to be alive."""
    if not sys.stderr.isatty():
        yield _logged_progress()
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Evaluating", total=None, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def _logged_progress() -> Callable[[int, int], None]:
    last = time.monotonic()

    def on_progress(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= QUIET_SECONDS:
            last = time.monotonic()
            say(f"agent-evals: {done:,} of {count(total, 'case')} done")

    return on_progress


def _print(text: str = "", style: str = "") -> None:
    text = inert(text.rstrip())
    if style in _STYLES and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        text = click.style(text, **_STYLES[style])  # type: ignore[arg-type]
    print(encodable(text, sys.stdout))  # `say` would strip the colour.


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], styles: Sequence[str] = ()) -> None:
    """Columns that are empty all the way down are left out."""
    if not rows:
        return
    kept = [index for index in range(len(header)) if any(row[index] for row in rows)]
    cells = [[line(row[index], 200) for index in kept] for row in (header, *rows)]
    widths = [min(60, max(map(len, column))) for column in zip(*cells, strict=True)]
    for row, style in zip(cells, ["aside", *(styles or [""] * len(rows))], strict=True):
        _print("  ".join(map(str.ljust, row, widths)), style)
    _print()


def _listed(heading: str, sentences: Sequence[str]) -> None:
    if sentences:
        _print(heading, "heading")
        for sentence in sentences[:MOST_ROWS]:
            _print(f"  {line(sentence, 1000)}")
        if len(sentences) > MOST_ROWS:
            _print(f"  … and {len(sentences) - MOST_ROWS:,} more, which --html and -o keep", "aside")
        _print()


def _place(found: Tool | Change | AgentChange | Unresolved) -> str:
    return f"{found.file}:{found.line}" if found.file else ""


def _tools(tools: list[Tool]) -> None:
    room = max(24, shutil.get_terminal_size().columns // 3)
    rows = [
        (tool.name, tool.known_effect, _source(tool), _place(tool), line(_parameter_names(tool), room))
        for tool in tools
    ]
    _table(("Tool", "Effect", "Framework", "Defined at", "Parameters"), rows)


def _source(tool: Tool) -> str:
    if tool.guess == "tool":
        return f"guess: {line(tool.shape or '')}"
    return f"{tool.framework}, name guessed" if tool.guess else tool.framework


def _guesses(tools: list[Tool]) -> None:
    if guessed := [tool for tool in tools if tool.guess == "tool"]:
        example = f"`scan: {{shapes: {{{line(json.dumps(guessed[0].shape))}: true}}}}`"
        _print(f"{len(guessed)} guessed by shape. Confirm a shape in the config, or say false to drop it: {example}.")


def _parameter_names(tool: Tool) -> str:
    names = [name if name in tool.required else f"{name}?" for name in tool.properties]
    return ", ".join([*names, "…"] if tool.partial else names)


def _change(change: Change) -> None:
    words = f"{change.tool}: {summary.change_words(change)}"
    _print(f"{line(words)}  {line(_place(change))}", "failed" if change.breaking else "heading")
    for detail in change.details:
        _print(f"  {line(detail)}")
    for place in change.old_name_at:
        _print(f"  Warning: {line(place)} still tells the model of its old name")
    for row in definitions.definition_diff(change):
        _print(f"  {row}", row[0])
    _print()


def _agent_changes(changes: list[AgentChange]) -> None:
    sentences = [f"{change.detail} ({_place(change)})" if change.file else change.detail for change in changes]
    _listed("Changes that can alter any answer", sentences)


def _files(files: list[ChangedFile]) -> None:
    _listed("Changes that call for a sample", [f"{file.path}, {file.why}" for file in files if file.needs_sample])
    _listed("Unrelated changes", [f"{file.path}: {file.why}" for file in files if not file.needs_sample])


def _unresolved(places: list[Unresolved]) -> None:
    if places:
        _print("Could not be read from source", "heading")
        for place in places:
            _print(f"  {line(_place(place))}: {line(place.reason)}")
        _print()


def _results_by_tool(report: Report) -> None:
    rows = summary.rows(report)
    cells = [(row.name, row.why, ", ".join(summary.tally(row.results).values()) or "not run") for row in rows]
    _table(("Tool", "Change", "Result"), cells, ["-" if row.worst in summary.BLOCKING else "" for row in rows])


def _before_and_after(report: Report) -> None:
    rows = [
        (one.case, f"{one.base_passes}/{one.base_trials}", f"{one.passes}/{one.trials}", summary.movement(one))
        for one in summary.moved(report)
    ]
    _table(("Case", "Before", "After", ""), rows)


def _consistency(report: Report) -> None:
    rows = [
        (need.case, f"{need.score}/100{', bias' if need.bias else ''}", need.explanation) for need in report.consistency
    ]
    _table(("Need", "Language consistency", "Notes"), rows)


def _not_blocking(outcome: str, results: list[Result], report: Report) -> None:
    if outcome in ("not judged", "held back"):
        sentences = [f"{summary.names(cases, 5)}: {reason}" for reason, cases in summary.by_reason(results).items()]
    else:
        sentences = [f"{one.case} ({evidence.score(one, report)}) {evidence.problem(one)}" for one in results]
    _listed(f"{summary.OUTCOMES[outcome]} ({len(results):,})", sentences)


def _failure(result: Result, report: Report, in_private: bool) -> None:
    _print(f"✗ {line(evidence.title(result))}", "failed")
    for row in evidence.account(result, report, in_private):
        _print(f"  {row}", row[:1])
    _print()


def _changed_results(report: Report, in_private: bool) -> None:
    if changes := summary.changed_results(report):
        _print("Results that changed", "heading")
        for row in (row for change in changes[:MOST_FAILURES] for row in evidence.result_diff(change, in_private)):
            _print(f"  {row}", row[:1])
        _print()


def _transcripts(results: list[Result]) -> None:
    for result in results:
        if result.transcript:
            _print(f"{line(result.case)}: {summary.outcome(result)}", "heading")
            for row in evidence.conversation(result.transcript, in_private=True):
                _print(f"  {row}")
            _print()


def _coverage(report: Report) -> None:
    if coverage := summary.coverage(report):
        head = report.coverage.head
        keep = " Keep the proposed ones with `agent-evals update`." if head.proposed else ""
        _print(line(f"Coverage {coverage}.{summary.gaps(head)}{keep}", 1000))


def _verdict(report: Report) -> None:
    if report.gate.status != "skipped":
        if scope := summary.scope(report):
            _print(line(scope).replace("`", ""), "aside")
        facts = summary.context(report)
        if report.results:
            facts.append(summary.effort(report))
        if facts:
            _print(line(" · ".join(facts)).replace("`", ""), "aside")
    name = f" ({line(report.name, 60)})" if report.name else ""
    status = report.gate.status
    _print(f"agent-evals{name} {status}: {summary.headline(report)}", status if status in _STYLES else "heading")
