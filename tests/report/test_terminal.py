import io
import os
import pty
import subprocess
import sys
from contextlib import redirect_stdout, suppress

import pytest
from hypothesis import given, settings

from scanner import log
from scanner.model.contract import Contract, Diff
from scanner.report import saved, terminal
from tests.report import examples


def printed(function, *args):
    with redirect_stdout(io.StringIO()) as out:
        function(*args)
    return out.getvalue()


def on_a_terminal(script, **env):
    ours, theirs = pty.openpty()
    env = {**{k: v for k, v in os.environ.items() if k != "NO_COLOR"}, "TERM": "xterm", **env}
    with subprocess.Popen([sys.executable, "-c", script], stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        output = b""
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    return output.decode()


@pytest.fixture
def showing(tmp_path):
    (path := tmp_path / "report.json").write_text(saved.dump(examples.failed()), "utf-8")
    return (
        "import sys, pathlib\nfrom scanner.report import saved, terminal\n"
        f"report = saved.load(pathlib.Path({str(path)!r}))\n"
        "with terminal.progress() as on_progress:\n    on_progress(3, 7)\n"
        "terminal.show(report)\n"
    )


def test_a_failure_shows_its_evidence_and_ends_with_the_verdict():
    assert printed(terminal.show, examples.failed()).endswith(
        """\
✗ `issue_refund` now takes requests meant for `grant_credit`
  grant_credit/damaged-item · base 8/8 → this PR 0/9
  > Order A-1001 arrived dented. Store credit is fine.
  - grant_credit(order_id="A-1001")
  + issue_refund(order_id="A-1001", amount=42)
  Ran because the description of its rival `issue_refund` changed at `tools/billing.py:41`.
  Reproduce: agent-evals run --case grant_credit/damaged-item --target-url https://pr-7.test/chat --sandboxed

Coverage 3/3 → 3/4 (−25.0 points). Not covered yet: `pause_plan`. Keep the proposed ones with `agent-evals update`.
a1b2c3d against 9f8e7d6 · tool calls visible · sandboxed · live baseline · 4 of 146 cases · 34 conversations · 41 s
agent-evals failed: 1 regression
"""
    )


def test_what_does_not_block_is_shown_apart():
    out = printed(terminal.show, examples.crowded())
    for heading in ("Known failures", "Flaky (1)", "Held back (1)", "Failed without blocking", "62/100, bias"):
        assert heading in out


def test_a_skipped_check_is_one_line():
    assert printed(terminal.show, examples.skipped()) == "agent-evals skipped: nothing that affects the agent changed\n"


def test_every_blocking_case_is_named_or_counted():
    out = printed(terminal.show, examples.wide())
    assert out.count("✗") == terminal.MOST_FAILURES
    assert f"and {100 - terminal.MOST_FAILURES - terminal.MOST_ROWS} more" in out


def test_tools_and_changes():
    report = examples.crowded()
    contract = Contract(tools=report.tools, unresolved=report.unresolved)
    tools = printed(terminal.show_tools, contract)
    assert "issue_refund  write   openai-agents  tools/billing.py:41  order_id, amount?" in tools
    assert "tools/plugins.py:30" in tools
    changes = printed(terminal.show_changes, Diff(base=contract, head=contract, changes=report.changes))
    assert '  - detail: "short" | "full"\n  + email: string, required\n' in changes
    assert changes.endswith("3 tools changed, 1 breaking\n")


@settings(max_examples=30)
@given(examples.hostile)
def test_no_field_can_make_an_escape_or_a_workflow_command(words):
    report = examples.with_text(examples.everything(), lambda old: words + old)
    contract = Contract.model_construct(tools=report.tools, unresolved=report.unresolved)
    diff = Diff.model_construct(head=contract, changes=report.changes, agent_changes=report.agent_changes)
    out = printed(terminal.show, report, True) + printed(terminal.show_tools, contract)
    out += printed(terminal.show_changes, diff)
    assert log.inert(out) == out


def test_a_pipe_gets_plain_text_and_pays_for_no_heavy_import(showing):
    script = showing + "assert not {'rich', 'jinja2'} & set(sys.modules)"
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env)
    assert (done.returncode, done.stderr) == (0, "")
    assert "\x1b" not in done.stdout
    assert "agent-evals failed" in done.stdout


def test_a_terminal_gets_a_bar_and_colour_unless_it_declines(showing):
    coloured = on_a_terminal(showing)
    assert "3/7" in coloured
    assert "\x1b[31m" in coloured
    assert "\x1b[31m" not in on_a_terminal(showing, NO_COLOR="1")


def test_a_log_gets_a_line_of_progress_now_and_then(monkeypatch, capsys):
    with terminal.progress() as on_progress:
        on_progress(1, 9)
        monkeypatch.setattr(terminal, "QUIET_SECONDS", 0)
        on_progress(2, 9)
    assert capsys.readouterr().err == "agent-evals: 2 of 9 cases done\n"
