import os
import resource
import stat
import subprocess
import sys
from pathlib import Path

import pytest

REPORT = Path(__file__).parents[1] / "report" / "format-1.json"
CONTRACT = "# Shop agent\n\nYou help with orders.\n\n## Tools\n\n- `get_order`: Get an order.\n"


def test_an_output_goes_through_a_link_and_keeps_the_files_mode(repo, cli):
    kept = repo.root / "kept.md"
    kept.touch(0o600)
    Path("link.md").symlink_to(kept)
    cli("show", REPORT, "--markdown", "link.md")
    assert Path("link.md").is_symlink() and "agent-evals" in kept.read_text()
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600


def test_an_output_goes_into_a_pipe(repo, cli):
    os.mkfifo(pipe := repo.root / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    cli("show", REPORT, "--markdown", pipe)
    assert pipe.is_fifo() and b"agent-evals" in os.read(reader, 2**16)
    os.close(reader)


def test_one_bad_path_costs_no_other_output(repo, cli):
    Path("file").touch()
    result = cli("show", REPORT, "--markdown", "file/comment.md", "--junit", "junit.xml")
    assert (result.exit_code, Path("junit.xml").exists()) == (2, True)
    assert "file/comment.md: cannot be written" in result.stderr


@pytest.mark.parametrize("output", ["out", "out/suite.jsonl"])
def test_plan_replaces_its_own_files_and_never_an_edited_one(repo, cli, output):
    repo.write({"agent.md": CONTRACT})
    suite = Path("out/suite.jsonl")
    assert cli("plan", "agent.md", "-o", output).exit_code == 0
    assert cli("plan", "agent.md", "-o", output, "--agent", "other").exit_code == 0
    suite.write_text(edited := suite.read_text() + '{"mine": 1}\n')
    refused = cli("plan", "agent.md", "-o", output)
    assert (refused.exit_code, suite.read_text()) == (2, edited) and "--force" in refused.stderr
    assert cli("plan", "agent.md", "-o", output, "--force").exit_code == 0 and "mine" not in suite.read_text()


def _process(*args, limit=None, **streams):
    command = [sys.executable, "-B", "-m", "scanner", *map(str, args)]
    cap = limit and (lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, preexec_fn=cap, **streams)


@pytest.mark.parametrize("args", [("show", REPORT), ("plan", "agent.md"), ("--help",)])
def test_a_full_standard_output_is_no_failed_gate(repo, args):
    repo.write({"agent.md": CONTRACT})
    with Path("/dev/full").open("w") as full:
        done = _process(*args, stdout=full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "standard output" in done.stderr


def test_nor_is_a_reader_that_has_left(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = _process("show", REPORT, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_nor_is_a_full_temporary_folder(repo):
    repo.write({"tools.py": "from langchain_core.tools import tool\n@tool\ndef get_order(id: str):\n    'Get it.'\n"})
    done = _process("scan", limit=100, stdout=subprocess.DEVNULL)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "TMPDIR" in done.stderr


def test_nor_is_a_folder_that_cannot_be_written(repo, cli):
    repo.write({"agent.md": CONTRACT})
    done = cli("plan", "agent.md", "-o", "/proc/self/out")  # Not even by root.
    assert done.exit_code == 2 and "/proc/self/out/plan.md: cannot be written" in done.stderr
