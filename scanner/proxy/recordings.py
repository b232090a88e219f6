"""Recordings in the user's cache folder. Losing them costs only model calls."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from scanner import files
from scanner.errors import UsageError
from scanner.files import digest
from scanner.log import redact_json
from scanner.model.base import Json
from scanner.model.case import Case
from scanner.model.recording import RecordedAnswer, Recording, Recordings

KEPT_FOR_EACH = 4  # Of one conversation: the default branch's, and some pull requests'.
MOST_CONVERSATIONS, MOST_COMMITS = 5000, 200


def key_of(case: Case) -> str:
    """A case keeps its recordings through a change of name or expectations."""
    asked = [case.turns, case.facts, case.planted, case.planted_in, *filter(None, [case.route])]
    return digest(json.dumps(asked, default=str))


class Playback:
    """One conversation's answers, for as long as its requests are those of a single recording."""

    def __init__(self, recordings: Iterable[Recording]) -> None:
        self._unused = [(recording.commit, list(recording.answers)) for recording in recordings]

    def peek(self, request: str) -> Json | None:
        return next((item.answer for _, left in self._unused for item in left if item.request == request), None)

    def answer(self, request: str) -> Json | None:
        answer = self.peek(request)
        used = RecordedAnswer(request=request, answer=answer or {})
        self._unused = [(commit, left) for commit, left in self._unused if used in left]
        for _, left in self._unused:
            left.remove(used)
        return answer

    def repeats(self, commit: str) -> bool:
        """Whether the conversation was, from end to end, one that this commit had."""
        return (commit, []) in self._unused


def merged(newer: Recordings, older: Recordings) -> Recordings:
    conversations = {
        key: _kept([*newer.conversations.get(key, []), *older.conversations.get(key, [])])
        for key in islice(newer.conversations | older.conversations, MOST_CONVERSATIONS)
    }
    contracts = dict(islice((newer.contracts | older.contracts | newer.contracts).items(), MOST_COMMITS))
    return Recordings(conversations=conversations, contracts=contracts)


def _kept(recordings: list[Recording]) -> list[Recording]:
    """The newest for each sequence of requests, with the newest that `run` made among them."""
    distinct: dict[frozenset[str], Recording] = {}
    for recording in recordings:
        requests = frozenset(item.request for item in recording.answers)
        if requests not in distinct or (recording.from_run and not distinct[requests].from_run):
            distinct[requests] = recording
    kept = list(distinct.values())
    of_run = next((recording for recording in kept if recording.from_run), None)
    return [recording for at, recording in enumerate(kept) if at < KEPT_FOR_EACH - 1 or recording is of_run]


def holds_secret(recording: Recording) -> bool:
    answers = [item.answer for item in recording.answers]
    return bool(redact_json(answers) != answers)


def cache_file(root: Path, config_path: str, env: Mapping[str, str]) -> Path:
    return files.cache_folder(env) / f"recordings-{digest(str(root.resolve()), config_path)}.json"


def load(file: Path) -> Recordings:
    try:
        return Recordings.model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        return Recordings()


def save(file: Path, new: Recordings) -> None:
    with suppress(UsageError, OSError, ValueError):
        if file.is_absolute():
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            files.write(file, merged(new, load(file)).model_dump_json())
