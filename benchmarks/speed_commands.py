"""Wall time of every other command, and of the Action, on a small and a large project, with no cache."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import large_repository
from benchmarks.speed import COMMAND, ROUNDS, suite
from benchmarks.speed_agent import application
from tests.action.project import Project, runner_files
from tests.support import Servers

SIZES = {"30 tools, 100 cases": (30, 20_000, 100), "300 tools, 10,000 cases": (300, 200_000, 10_000)}
ENTRYPOINT = Path(__file__).parents[1] / "entrypoint.py"
EDITED = "app/tools/retail_order.py"


def seconds(command, cwd, env=None, before=lambda: None):
    times = []
    for _ in range(min(ROUNDS, 3)):
        before()
        with tempfile.TemporaryDirectory() as cache:
            started = time.perf_counter()
            variables = os.environ | {"XDG_CACHE_HOME": cache} | (env or {})
            done = subprocess.run(list(map(str, command)), cwd=cwd, env=variables, capture_output=True, text=True)
            times.append(time.perf_counter() - started)
        assert done.returncode != 2 and "Traceback" not in done.stderr, done.stderr
    return statistics.median(times)


def commands(scratch, url, tools, lines, cases):
    repo, saved = large_repository.create(scratch / "repo", tools, lines), suite(scratch / "saved", cases)
    source = (repo.root / EDITED).read_text()

    def fresh():
        repo.git("clean", "-qfd")

    def timed(*args, cwd=repo.root, before=lambda: None):
        return seconds([COMMAND, *args], cwd, before=before)

    yield "scan", timed("scan")
    yield "init", timed("init", "--no-sandboxed", "--target-url", url, before=fresh)
    yield "doctor", timed("doctor")
    yield "plan", timed("plan", "-o", "plan")
    yield "validate", timed("validate", "plan/suite.jsonl")
    yield "update, from nothing", timed("update", before=fresh)
    repo.commit()
    yield "update, nothing to do", timed("update")
    repo.write({EDITED: source.replace("Get a customer's", "Fetch a customer's")})
    yield "diff, one tool", timed("diff", "--base", "main")
    yield "check, one tool, no target", timed("check", "--base", "main")

    for name, flags in {"all": [], "one": ["--shard", "1/2"], "two": ["--shard", "2/2"]}.items():
        run = [COMMAND, "run", "-c", "50", "--target-url", url, "-o", f"{name}.json", *flags]
        subprocess.run(run, cwd=saved, check=True, capture_output=True)
    yield "show, as HTML", timed("show", "all.json", "--html", "report.html", cwd=saved)
    yield "compare", timed("compare", "all.json", "all.json", cwd=saved)
    yield "merge", timed("merge", "one.json", "two.json", cwd=saved)


def action(scratch, servers, tools, lines):
    files = large_repository.files(tools, lines)
    edits = {
        "unrelated": {"README.md": "A typo less.\n"},
        "one tool, no target": {EDITED: files[EDITED].replace("Get a customer's", "Fetch a customer's")},
    }
    project = Project(scratch, servers.start, files=files | {".agent-evals/config.yaml": ""})
    for name, edit in edits.items():
        payload, workspace = project.push(edit), scratch / name
        project.checkout(project.merge, workspace)
        env = project.environment(
            "pull_request", project.merge, workspace, runner_files(scratch / f"{name} files", payload), {}
        )
        yield f"Action, {name}", seconds([sys.executable, "-I", ENTRYPOINT], workspace, env)


if __name__ == "__main__":
    columns = []
    with Servers() as servers:
        url = f"{servers.start(application())}/chat"
        for tools, lines, cases in SIZES.values():
            with tempfile.TemporaryDirectory() as folder:
                scratch = Path(folder)
                columns.append(
                    dict([*commands(scratch, url, tools, lines, cases), *action(scratch, servers, tools, lines)])
                )
    print("| |", " | ".join(SIZES), "|\n|---|---|---|")
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name]:.2f} s |" for column in columns))
