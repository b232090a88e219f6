"""What may differ between two requests that are the same. The masks are fixed: learned ones swallow real changes."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial

from scanner.files import digest
from scanner.model.base import Json

_RANDOM = (
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<![0-9A-Za-z])[0-9a-f]{32}(?![0-9A-Za-z])"
    r"|(?<=[a-z][a-z]_)(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{8,24}(?![0-9A-Za-z])"  # thr_3fa85f64
)
_TIME = r"\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?"
_MASKED = re.compile(rf"(?P<date>\d{{4}}-\d\d-\d\d)[T ](?P<time>{_TIME})|{_RANDOM}")
_PLACEHOLDER = re.compile(r"⟦\d+⟧")
_UNSEEN_BY_MODEL = ("user", "metadata", "safety_identifier", "prompt_cache_key", "stream_options", "labels")
SHORTEST_ID = 8  # Some servers number their calls, and `1` also stands in prose.


@dataclass
class Masks:
    """Numbers the values that it masks in the order met, so that an answer which quotes one can be mapped."""

    own: Sequence[str] = ()  # This run's folder and ports.
    _values: list[str] = field(default_factory=list)

    def apply(self, text: str, ids: Iterable[str] = ()) -> str:
        known = {value: self._number(value) for value in [*self.own, *ids] if len(value) >= SHORTEST_ID}
        for value in sorted(known, key=len, reverse=True):
            text = text.replace(value, known[value])
        return _MASKED.sub(self._mask, text)

    def _mask(self, match: re.Match[str]) -> str:
        """A time counts as the clock's only on a date near today. Any other is data, and a date is never masked."""
        if not match["date"]:
            return self._number(match[0])
        today = datetime.now(UTC).date()
        if match["date"] not in {str(today + timedelta(days)) for days in (-1, 0, 1)}:
            return match[0]
        self._values.append(match["time"])  # Numbered afresh: two readings may be equal in one run and not the next.
        return f"{match['date']} ⟦{len(self._values) - 1}⟧"

    def _number(self, value: str) -> str:
        if value not in self._values:
            self._values.append(value)
        return f"⟦{self._values.index(value)}⟧"

    def digest(self, place: str, body: Json, ids: Iterable[str]) -> str:
        """Tool definitions count to the letter."""
        seen = {key: value for key, value in body.items() if key not in (*_UNSEEN_BY_MODEL, "tools")}
        return digest(place, self.apply(json.dumps(seen, ensure_ascii=False), ids), self.placeless(body.get("tools")))

    def placeless(self, value: object) -> str:
        """As JSON, less what tells one start of the agent from another."""
        text = json.dumps(value, ensure_ascii=False)
        for own in self.own:
            text = text.replace(own, "")
        return text

    def hide_in(self, answer: Json) -> Json:
        """The answer with a placeholder wherever it quotes a masked value."""

        def hidden(text: str) -> str:
            for value in sorted(self._values, key=len, reverse=True):
                text = text.replace(value, self._number(value))
            return text

        return _rewritten(answer, hidden)

    def fill(self, answer: Json) -> Json:
        values = {f"⟦{number}⟧": value for number, value in enumerate(self._values)}
        return _rewritten(answer, partial(_PLACEHOLDER.sub, lambda match: values.get(match[0], match[0])))


def _rewritten(answer: Json, rewrite: Callable[[str], str]) -> Json:
    rewritten: Json = json.loads(rewrite(json.dumps(answer, ensure_ascii=False)))
    return rewritten
