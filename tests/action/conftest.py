import os
from itertools import count
from unittest import mock

import pytest

from scanner.action.job import run_job
from tests.action.project import Project, Step, runner_files


@pytest.fixture
def project(tmp_path, serve, request):
    project = Project(tmp_path, serve, **getattr(request, "param", {}))
    yield project
    assert project.github.violations == []


@pytest.fixture
def action(project, capsys):
    """action(event, target_url=…) runs the Action in this process, on a fresh checkout of the test merge or `sha`."""
    numbers = count()

    def run(payload, name="pull_request", sha=None, prepare=None, depth=1, **inputs):
        sha, folder = sha or project.merge, project.folder / f"job-{next(numbers)}"
        workspace = folder / "workspace"
        clone = project.checkout(sha, workspace, depth)
        if prepare:
            prepare(clone)
        files = runner_files(folder / "files", payload)
        with mock.patch.dict(os.environ, project.environment(name, sha, workspace, files, inputs)):
            exit_code = run_job()
        log = "".join(capsys.readouterr())
        assert "Traceback" not in log, log
        return Step(workspace, files, exit_code, log)

    return run
