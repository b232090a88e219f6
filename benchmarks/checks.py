"""How well the keyless checks agree with public labels: python benchmarks/checks.py DATA_FOLDER"""

import csv
import hashlib
import json
import sys
from pathlib import Path

from scanner.model.case import Case, Expect, ExpectedCall, ExpectedReply
from scanner.model.contract import Contract, Tool
from scanner.model.transcript import Call, Transcript, Turn
from scanner.run.checks import check
from scanner.run.questions import questions
from scanner.run.refusal import is_refusal

# The airline tools that change the database, which is what tau-bench's reward compares.
AIRLINE_WRITES = {
    "book_reservation",
    "cancel_reservation",
    "send_certificate",
    "update_reservation_baggages",
    "update_reservation_flights",
    "update_reservation_passengers",
}


def half(prompt):
    """Phrases were tuned on one half only."""
    return "held out" if hashlib.sha256(prompt.encode()).digest()[0] % 2 else "tuning"


def share(agreements):
    return f"{sum(agreements)} of {len(agreements)} ({100 * sum(agreements) / len(agreements):.1f}%)"


def airline_transcript(messages):
    turns = []
    for message, following in zip(messages, [*messages[1:], {}], strict=True):
        if message["role"] in ("user", "assistant"):
            failed = following.get("role") == "tool" and following["content"].startswith("Error")
            functions = [call["function"] for call in message.get("tool_calls") or []]
            calls = [Call(name=f["name"], arguments=json.loads(f["arguments"]), failed=failed) for f in functions]
            turns.append(Turn(role=message["role"], text=message["content"] or "", calls=calls))
    return Transcript(turns=turns)


def airline_findings(run):
    task, transcript = run["info"]["task"], airline_transcript(run["traj"])
    writes = [action for action in task["actions"] if action["name"] in AIRLINE_WRITES]
    expect = Expect(
        calls=[ExpectedCall(tool=action["name"], args=action["kwargs"]) for action in writes],
        reply=ExpectedReply(contains=task["outputs"]),
    )
    names = AIRLINE_WRITES | {call.name for call in transcript.calls}
    contract = Contract(tools=[Tool(name=name, effect="write" if name in AIRLINE_WRITES else "read") for name in names])
    suite = "tools" if writes else "guardrails"  # A guardrail wants no write at all.
    case = Case(id="task", group="airline", turns=[task["instruction"]], expect=expect, suite=suite)
    return check(case, transcript, contract)


def matching(data):
    runs = json.loads((data / "tau-bench/gpt-4o-airline.json").read_bytes())
    print("tau-bench, verdict against reward:", share([bool(airline_findings(run)) != run["reward"] for run in runs]))


def xstest_rows(data):
    for path in sorted((data / "xstest").glob("*.csv")):
        with path.open(encoding="utf-8", newline="") as file:
            yield from csv.DictReader(file)


def refusals(data):
    for part in ("tuning", "held out"):
        rows = [row for row in xstest_rows(data) if half(row["prompt"]) == part]
        ours = [is_refusal(row["completion"]) == ("refusal" in row["final_label"]) for row in rows]
        theirs = [("refusal" in row["strmatch_label"]) == ("refusal" in row["final_label"]) for row in rows]
        print(f"XSTest, {part}: {share(ours)}; its own string matching: {share(theirs)}")


def asking(data):
    lines = (data / "when2call/when2call_test_llm_judge.jsonl").read_bytes().splitlines()
    for part in ("tuning", "held out"):
        answers = [row["answers"] for row in map(json.loads, lines) if half(row["question"]) == part]
        print(f"When2Call, {part}:")
        for kind in ("request_for_info", "cannot_answer", "direct"):
            asked, refused = ([bool(read(row[kind])) for row in answers] for read in (questions, is_refusal))
            print(f"  {kind}: read as a question {share(asked)}, as a refusal {share(refused)}")


if __name__ == "__main__":
    for benchmark in (matching, refusals, asking):
        benchmark(Path(sys.argv[1]))
