"""From one place, day or account to another."""

import re

from scanner.cases.english import nouns
from scanner.cases.values.meanings import STARTS
from scanner.cases.values.value import Value
from scanner.cases.wording.clause import Clause

# Dates twice, since two periods may be compared.
_KINDS = "place address currency language choice word id path date date time number money"


def attach_ranges(clause: Clause) -> None:
    for kind in _KINDS.split():
        own = {name: value for name, value in clause.rest.items() if value.kind == kind}
        start = next((name for name, value in own.items() if value.is_a_start), None)
        end = next((name for name, value in own.items() if name != start and value.is_an_end), None)
        if start and end:
            clause.phrases = [
                p
                for p in clause.phrases
                if p in clause.filled or p.lead not in ("between", "from", "to") or p.thing.startswith(("the ", "my "))
            ]
            clause.has_changed = True
            _attach(clause, clause.rest.pop(start), clause.rest.pop(end))


def _attach(clause: Clause, first: Value, last: Value) -> None:
    (day, _, begins), (last_day, _, ends) = first.said.partition(" at "), last.said.partition(" at ")
    if first.kind == "path" and not clause.is_named:
        clause.name(first.said)
        clause.add("to", last.said)
    elif first.kind in ("number", "money"):
        what = nouns.indefinite(STARTS.sub("", first.label).strip() or "value")
        clause.add("with", f"{what} between {first.said} and {last.said}", again=True)
    elif first.kind == "id" and clause.action == "merge":
        clause.name(clause.referred(first))
        clause.add("into", clause.referred(last))
    elif first.kind == "id":
        clause.add("from", f"{clause.referred(first)} to {clause.referred(last)}", again=True)
    elif first.kind == "date" and "return" in last.label:
        clause.add("on", day, again=True)
        clause.ending = f" at {begins}, returning at {ends}" if day == last_day else f", returning on {last_day}"
    elif begins and day == last_day:
        clause.add(
            "to" if clause.action in ("reschedule", "move") else "on", f"{day} from {begins} to {ends}", again=True
        )
    else:
        since = re.sub(r", \d{4}$", "", first.said) if first.kind == "date" else first.said
        is_second = clause.action == "compare" and clause.has_filled("from")
        clause.add("with" if is_second else "from", f"{since} to {last.said}", again=True)
