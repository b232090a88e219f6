"""Argument matching on real models' calls: python benchmarks/checks_arguments.py DATA_FOLDER

Its `bfcl-results/` holds BFCL's `*_result.json` files, at any depth. A call is correct if it is among BFCL's accepted
answers. Its case names the first accepted value of each argument, as a person would.
"""

import re
import sys
from collections import Counter
from pathlib import Path

from bfcl import json_schema, rows

from scanner.model import matcher
from scanner.model.case import Case, Expect, ExpectedCall
from scanner.model.contract import Contract, Tool
from scanner.model.transcript import Call, Transcript, Turn
from scanner.run.checks import check
from scanner.run.matchers import matches

PARTS = {"multiple": "tuning", "live_simple": "tuning", "simple_python": "held out", "live_multiple": "held out"}
WAYS = {"plain values": lambda name, value, schema: matcher.literal(value), "as generated": matcher.expectation}


def is_accepted(options, value):
    return any(_same(option, value) for option in options)


def _same(option, value):
    """BFCL's own rule: text without case, spaces or punctuation, and an object's keys each with their options."""
    if isinstance(option, dict):
        return isinstance(value, dict) and all(
            is_accepted(_options(option.get(key, [])), value.get(key, "")) for key in {*option, *value}
        )
    if isinstance(option, list):
        return isinstance(value, list) and len(option) == len(value) and all(map(_same, option, value))
    if isinstance(option, str) and isinstance(value, str):
        return len({re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"') for text in (option, value)}) == 1
    return option == value


def _options(value):
    return value if isinstance(value, list) else [value]


def first(option):
    """What may be left out is not named."""
    if isinstance(option, dict):
        return {
            key: first(_options(item)[0]) for key, item in option.items() if "" not in _options(item) and item != []
        }
    return list(map(first, option)) if isinstance(option, list) else option


def real_calls(data):
    """Each reply that is one call of the right tool, with that tool and its accepted answers."""
    questions, answers, parts, seen = {}, {}, {}, set()
    for category, part in PARTS.items():
        own = [row for row in rows(data / f"bfcl/BFCL_v4_{category}.json") if str(row["question"]) not in seen]
        seen |= {str(row["question"]) for row in own}  # The categories share some questions.
        questions |= {row["id"]: row for row in own}
        parts |= {row["id"]: part for row in own}
        answers |= {
            row["id"]: row["ground_truth"][0] for row in rows(data / f"bfcl/possible_answer/BFCL_v4_{category}.json")
        }
    for path in sorted((data / "bfcl-results").rglob("*_result.json")):
        for row in rows(path):
            key, made = re.sub(r"^simple_(?=\d)", "simple_python_", row["id"].replace("_function", "")), row["result"]
            if key not in questions or not (isinstance(made, list) and len(made) == 1 and isinstance(made[0], dict)):
                continue
            [(name, accepted)], [(called, arguments)] = answers[key].items(), made[0].items()
            function = next((function for function in questions[key]["function"] if function["name"] == name), None)
            if function and called.replace(".", "_") == name.replace(".", "_"):
                yield (parts[key], key), Tool(**json_schema(function)), accepted, Call.read(name, arguments)


def outcomes(data):
    for key, tool, accepted, call in real_calls(data):
        named = first(accepted)
        # An argument that the case leaves free is no test of a matcher.
        is_correct = all(is_accepted(accepted[name], call.arguments.get(name, "")) for name in named)
        if is_correct != _same(accepted, call.arguments):
            continue
        for way, expect in WAYS.items():
            args = {name: expect(name, value, tool.properties.get(name)) for name, value in named.items()}
            case = Case(
                id="it", group="bfcl", turns=["-"], expect=Expect(calls=[ExpectedCall(tool=tool.name, args=args)])
            )
            transcript = Transcript(turns=[Turn(role="user"), Turn(role="assistant", calls=[call])])
            yield key[0], way, is_correct, check(case, transcript, Contract(tools=[tool])), (args, call.arguments)


def swaps(data):
    """Whether each free text matches what models gave that parameter for questions with another answer."""
    expected, given = {}, {}
    for key, tool, accepted, call in real_calls(data):
        for name, value in first(accepted).items():
            wanted = matcher.expectation(name, value, tool.properties.get(name))
            if isinstance(value, str) and wanted != value and is_accepted(accepted[name], call.arguments.get(name)):
                expected[key, name] = wanted, accepted[name]
                given.setdefault(name, {})[call.arguments[name]] = accepted[name]
    for (key, name), (wanted, options) in expected.items():
        for value, others in given[name].items():
            if not any(is_accepted(options, other) for other in others):
                yield key[0], matches(wanted, value), (wanted, value)


def main(data):
    if not (data / "bfcl-results").is_dir():
        print("Argument matching is skipped: there is no bfcl-results folder.")
        return
    swapped = Counter((part, passes) for part, passes, _ in swaps(data))
    counts = Counter((part, way, is_correct, not found) for part, way, is_correct, found, _ in outcomes(data))
    for part in ("tuning", "held out"):
        for way in WAYS:
            failed, passed, caught, missed = (
                counts[part, way, one, other] for one in (True, False) for other in (False, True)
            )
            print(
                f"{part}, {way}: {failed} of {failed + passed} correct calls fail ({failed / (failed + passed):.1%}); "
                f"{missed} of {caught + missed} that BFCL rejects pass"
            )
        print(f"{part}: {swapped[part, True]} of {swapped[part, True] + swapped[part, False]} swapped texts pass")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
