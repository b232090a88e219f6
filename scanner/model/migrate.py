"""Reports of format 1 may hold only the worded form of what is data today. These read it back.

Each takes what is about to be validated, and leaves out the keys that are computed.
"""

import re
from typing import Any

from scanner.model.base import Json

_CASE_FAILED = re.compile(r"`([^`]+)` ((?:regressed|failed)\b.*)", re.DOTALL)


def call(given: Json) -> Json:
    kept = _without(given, "failed", "sent")
    failed, sent = given.get("failed", False), given.get("sent", True)
    if failed or not sent:
        kept.setdefault("ended", "failed" if sent else "invalid" if failed else "held")
    return kept


def case(given: Json) -> Json:
    kept = _without(given, "selected_because")
    if (clause := given.get("selected_because")) and not given.get("because"):
        kept["because"] = {"kind": "rival" if "its rival" in str(clause) else "stated", "detail": clause}
    return kept


def result(given: Json) -> Json:
    kept = _without(given, "selected_because")
    if isinstance(definition := given.get("definition"), dict) and "because" not in definition:
        kept["definition"] = {"selected_because": given.get("selected_because")} | definition
    return kept


def gate(given: Json) -> Json:
    kept = _without(given, "reasons", "accepted", "blockers", "obstacles")
    if "problems" not in given:
        is_red = given.get("status") in ("failed", "incomplete")
        blockers, obstacles = given.get("blockers", ()), given.get("obstacles", ())

        def problem(sentence: Any, counts: bool) -> Json:
            if sentence in blockers or sentence in obstacles:
                return {"kind": "blocker" if sentence in blockers else "obstacle", "detail": sentence}
            if failed := _CASE_FAILED.fullmatch(str(sentence)):
                return {"kind": "case_failed", "names": [failed[1]], "detail": failed[2]}
            return {"kind": "not_judged" if counts else "explained", "detail": sentence}

        accepted = [problem(sentence, True) for sentence in given.get("accepted") or ()]
        kept["problems"] = [*accepted, *(problem(sentence, is_red) for sentence in given.get("reasons") or ())]
        kept.setdefault("accept", bool(accepted))
    return kept


def _without(given: Json, *keys: str) -> Json:
    return {key: value for key, value in given.items() if key not in keys}
