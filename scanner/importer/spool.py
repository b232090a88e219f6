"""Bring together the parts of conversations that lie scattered through large files, without holding them in memory."""

import json
import sqlite3
from collections.abc import Iterator
from itertools import groupby
from typing import Any

# Only the keys are sorted, and with no join: SQLite would plan one as two loops.
_IN_ORDER = """
    SELECT coalesce(max(session) OVER own, trace) AS whole, trace, rowid, min(start) OVER own AS began
    FROM parts WINDOW own AS (PARTITION BY trace) ORDER BY whole, began, trace, start, rowid
"""


class Spool:
    def __init__(self) -> None:
        self._database = sqlite3.connect("")  # A private file that has no name, so nothing is left behind.
        self._database.execute("CREATE TABLE parts (trace TEXT, session TEXT, start REAL, body TEXT)")

    def add(self, trace: str, part: Any, session: str | None = None, start: float | None = None) -> None:
        self._database.execute("INSERT INTO parts VALUES (?, ?, ?, ?)", (trace, session, start, json.dumps(part)))

    def sessions(self) -> Iterator[Iterator[list[Any]]]:
        """The traces of each session, and the parts of each trace, by time."""
        for _, rows in groupby(self._database.execute(_IN_ORDER), lambda row: row[0]):
            traces = groupby(rows, lambda row: row[1])
            yield ([self._part(row[2]) for row in trace] for _, trace in traces)

    def _part(self, row: int) -> Any:
        return json.loads(self._database.execute("SELECT body FROM parts WHERE rowid = ?", (row,)).fetchone()[0])

    def close(self) -> None:
        self._database.close()
