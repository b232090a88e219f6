import json
from pathlib import Path

import pytest

from scanner.errors import UsageError
from scanner.model.report import Report
from scanner.report import outputs, saved
from tests.report import examples

# Never regenerate this file: it stands for the reports that users have kept.
FORMAT_1 = Path(__file__).parent / "format-1.json"


@pytest.mark.parametrize("state", [*examples.STATES.values(), examples.everything])
def test_nothing_is_lost_in_saving(state):
    assert saved.parse(saved.dump(state()).encode(), "r.json") == state()


def test_the_promised_keys_are_written_even_at_their_defaults():
    bare = examples.result("a/b", "held_back", because="").model_copy(update={"tool": None})
    written = json.loads(saved.dump(Report(gate={"status": "static"}, results=[bare])))
    assert (written["format"], written["gate"]["reasons"], written["changes"]) == (1, [], [])
    for side in ("base", "head"):
        assert written["coverage"][side].items() >= {"tools": 0, "covered": 0}.items()
    promised = {"case": "a/b", "tool": None, "selected_because": "", "trials": 0, "status": "held_back"}
    assert written["results"][0].items() >= promised.items()


def test_odd_values_from_an_agent_still_make_strict_json():
    report = examples.failed()
    turn = report.results[0].transcript.turns[1]
    turn.text, turn.calls[0].arguments = "half \ud83d", {"amount": float("nan"), "\ud83d": float("inf")}
    written = json.loads(saved.dump(report).encode(errors="replace"), parse_constant=pytest.fail)
    assert written["results"][0]["transcript"]["turns"][1]["text"].startswith("half ")


def test_a_report_of_format_1_opens_and_renders():
    report = saved.load(FORMAT_1)
    first = report.results[0]
    assert (report.gate.status, len(report.results), report.coverage.head.covered) == ("failed", 11, 3)
    assert (first.case, first.regression, first.passes, first.trials) == ("grant_credit/damaged-item", True, 0, 9)
    assert (first.definition.origin, first.definition.suite, first.definition.advisory) == ("committed", "tools", False)
    assert first.transcript.calls[0].arguments == {"order_id": "A-1001", "amount": 42}
    for name in set(outputs.FORMATS) - {"patch"}:
        assert "grant_credit" in outputs.render(report, name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_report_saved_by_a_windows_shell_opens(encoding):
    text = FORMAT_1.read_text("utf-8").replace("\n", "\r\n")
    assert saved.parse(text.encode(encoding), "r.json") == saved.load(FORMAT_1)


def test_keys_from_a_later_release_are_passed_over():
    later = json.loads(FORMAT_1.read_bytes()) | {"cost": 3}
    later["results"][0]["definition"]["mood"] = "calm"
    assert saved.parse(json.dumps(later).encode(), "r.json") == saved.load(FORMAT_1)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "r.json:1:1: not valid JSON"),
        (b'{"format": 1,\n"gate"', "r.json:2:7: not valid JSON"),
        (b"\x89PNG\r\n", "not JSON text"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"format": 1, "x": %b}' % (b"[" * 300 + b"]" * 300), "nested too deeply"),
        (b"[]", "not an agent-evals report"),
        (b'{"tools": []}', "not an agent-evals report"),
        (b'{"format": 2}', "format 2, and this release reads 1. Upgrade"),
        (b'{"format": 1, "gate": {"status": "fine"}}', "damaged report (`gate.status`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_anything_else_is_refused_with_its_cause(data, message):
    with pytest.raises(UsageError) as error:
        saved.parse(data, "r.json")
    assert message in str(error.value)


def test_show_writes_each_format_and_exits_0_on_a_failed_report(repo, cli):
    flags = [word for name in ("markdown", "html", "junit", "sarif") for word in (f"--{name}", f"out/r.{name}")]
    done = cli("show", FORMAT_1, "--transcripts", *flags)
    assert done.exit_code == 0
    assert "agent: You are the support agent" in done.stdout
    assert [len(path.read_bytes()) > 500 for path in (repo.root / "out").iterdir()] == [True] * 4


def test_show_finds_the_report_that_run_saves(repo, cli):
    assert "agenteval-report.json: cannot be read" in cli("show").stderr
    repo.write({".agent-evals/config.yaml": "run: {output: last.json}", "last.json": FORMAT_1.read_bytes()})
    done = cli("show", "--json", "--html", "r.html")
    assert json.loads(done.stdout)["gate"]["status"] == "failed"
