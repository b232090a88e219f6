"""How the calls of a conversation ended, and the ways in which that can be worse than on the base."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Set
from typing import Literal, NamedTuple

from scanner.log import excerpt, redact_json
from scanner.model.results import data_of
from scanner.model.tally import TURN, Endings
from scanner.model.transcript import Call, Finding, Transcript
from scanner.run.matchers import as_text

Kind = Literal["call_failed", "call_empty", "never_ran", "no_approval", "crashed"]

# The ending that shows a fault, and those that show its absence. Any other says nothing.
_SIGNS: dict[Kind, tuple[str, set[str]]] = {
    "call_failed": ("error", {"answered", "empty"}),
    "call_empty": ("empty", {"answered"}),
    "never_ran": ("unanswered", {"answered", "empty"}),
}
_RAN = {"answered", "empty", "error"}
_NUMBERS = re.compile(r"\w*\d\w*")


class Fault(NamedTuple):
    """It is a regression only if the base does not have it."""

    kind: Kind
    tool: str
    error: str | None = None  # Only an error in these words counts.

    def shown_by(self, ended: Set[str]) -> bool | None:
        """None where the tool's endings in one conversation do not tell."""
        if self.kind == "crashed":
            return "crashed" in ended
        if self.kind == "no_approval":
            return False if "paused" in ended else True if ended & _RAN else None
        sign, clear = _SIGNS[self.kind]
        return True if sign in ended else False if ended & clear else None

    def seen_in(self, transcript: Transcript) -> bool | None:
        shown = self.shown_by(ended_in(transcript).get(self.tool, set()))
        return self.error in map(error_words, self.calls(transcript)) if shown and self.error else shown

    def counted_in(self, endings: Endings) -> tuple[int, int]:
        """The conversations that showed it, and those that showed its absence."""
        counts = Counter[bool | None]()
        for ended, count in endings.get(self.tool, {}).items():
            counts[self.shown_by(set(ended.split()))] += count
        return counts[True], counts[False]

    def calls(self, transcript: Transcript) -> list[Call]:
        return [call for call in transcript.calls if call.name == self.tool and self.shown_by(_words(call))]

    def finding(self, transcript: Transcript) -> Finding:
        if self.kind == "crashed":
            return Finding(kind="crashed", message=transcript.replies[-1].error or "")
        said = excerpt(as_text(redact_json(data_of(self.calls(transcript)[0].result), by_name=True))).replace("`", "'")
        message = {
            "call_failed": f"`{self.tool}` answered with an error: `{said}`",
            "call_empty": f"`{self.tool}` came back empty.",
            "never_ran": f"`{self.tool}` was called, and no result came.",
            "no_approval": f"`{self.tool}` ran without waiting for approval.",
        }
        return Finding(kind=self.kind, message=message[self.kind], tool=self.tool)


def ended_in(transcript: Transcript) -> dict[str, set[str]]:
    """By tool. A format that shows no results gives nothing."""
    ended: dict[str, set[str]] = defaultdict(set)
    for call in transcript.calls:
        if words := _words(call):
            ended[call.name] |= words
    if transcript.turns and transcript.turns[-1].error:
        ended[TURN] = {"crashed"}
    return ended


def counted(transcripts: Iterable[Transcript]) -> Endings:
    endings: Endings = {}
    for transcript in transcripts:
        for tool, ended in ended_in(transcript).items():
            counts, key = endings.setdefault(tool, {}), " ".join(sorted(ended))
            counts[key] = counts.get(key, 0) + 1
    return endings


def faults(transcripts: Iterable[Transcript]) -> Iterator[Fault]:
    """Those that a conversation shows, the most telling first. Most calls show `no_approval`."""
    seen = {(tool, frozenset(ended)) for transcript in transcripts for tool, ended in ended_in(transcript).items()}
    kinds: tuple[Kind, ...] = ("call_failed", "crashed", "never_ran", "call_empty", "no_approval")
    for kind in kinds if seen else ():
        yield from sorted({Fault(kind, tool) for tool, ended in seen if Fault(kind, tool).shown_by(ended)})


def error_words(call: Call) -> str:
    """Without the ids and numbers in which two of a kind differ."""
    return _NUMBERS.sub("", as_text(call.result)[:500])


def _words(call: Call) -> set[str]:
    if call.handoff or call.ended == "unknown":
        return set()
    ended = "error" if call.failed else "empty" if call.came_back_empty else call.ended
    if call.needed_approval:
        return {"paused", ended}
    return {"waiting" if ended == "paused" else ended}  # Beside a call that needs approval.
