"""What an import says of itself. It never quotes a conversation."""

from collections.abc import Iterator

from scanner.importer import Imported
from scanner.importer.conversation import Skips, Why
from scanner.importer.drafts import Draft
from scanner.importer.excerpts import LONGEST, MOST_TURNS
from scanner.importer.records import LARGEST
from scanner.model.words import backticked
from scanner.report.text import count

MOST_NAMED = 8

_WHY: dict[Why, str] = {
    "broken": "broken or cut short",
    "too_large": f"a line of over {LARGEST // 2**20} MiB",
    "unknown_format": "not in a format that can be imported",
    "no_content": "a trace without messages. Turn content capture on; docs/import.md says how",
    "no_words": "the customer's words cannot be told",
    "continued": "it goes on from a `previous_response_id`, so its start is missing",
    "unsuccessful": "marked as unsuccessful",
    "no_call": "no tool was called",
    "call_failed": "its calls failed",
    "unknown_tool": "its tool is not in the source. If the agent has it, name it under `tools` in the config",
    "misfit": "its arguments do not fit the tool as it is today",
    "attachment": "it needs a picture, a recording or a file",
    "too_long": f"the call comes after more than {MOST_TURNS} turns or {LONGEST:,} characters",
    "secret": "it holds a secret",
    "scenario": "a scenario for a simulated user, with no written turns",
    "no_check": "a test with nothing left to check",
    "assertion": "an assertion that has no counterpart",
    "rubric": "a rubric, which needs a `provider` in the config",
    "reference": "tests that are missing, remote, in a workbook or made by code",
}


def left_out(skips: Skips) -> Iterator[str]:
    for why, skip in sorted(skips.items(), key=lambda item: -item[1].count):
        names = backticked([name for name, _ in skip.names.most_common()], MOST_NAMED)
        where = f"{'first ' * (skip.count > 1)}at {skip.first}"
        yield f"{skip.count:>9,}  {_WHY[why]} ({f'{names}; ' if names else ''}{where})"


def summary(done: Imported, added: list[Draft], has_tools: bool) -> Iterator[str]:
    tools = {draft.case.tool for draft in added} - {None}
    kept = count(len(added), "case") + (f" for {count(len(tools), 'tool')}" if tools else "")
    yield f"Read {count(done.read, 'conversation')}, {done.usable:,} of them usable. Added {kept}."
    if done.known:
        yield f"{count(done.known, 'case')} had been imported before."
    if done.usable > len(added) + done.known:
        yield "The rest repeat another's words, lack a call's result, or are past their tool's share (`--per-tool`)."
    if done.skips:
        yield "Skipped:"
        yield from left_out(done.skips)
    if done.unseen and done.usable:
        yield f"No usable conversation calls {backticked(done.unseen, MOST_NAMED)}."
    if not has_tools:
        yield "No tool was found in the source, so names and arguments were taken on trust."
    if replaced := sum(draft.has_stand_ins for draft in added):
        yield f"Personal data was replaced in {count(replaced, 'case')}."
    if named := [draft.case.name for draft in added if draft.has_named_id]:
        yield f"Ids are kept, and one spells a person's name in {backticked(named, MOST_NAMED)}."
    if added:
        yield (
            "Read the cases before you commit them: a name that no call shows is not recognised. "
            "They block once they are merged, so try them with `agent-evals run`."
        )
