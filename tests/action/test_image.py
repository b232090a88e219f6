"""The real Dockerfile, run as a runner runs it and under act. ENGINE and BASE say with what."""

import json
import os
import re
import shutil
import subprocess
import time
from itertools import count
from urllib.request import urlopen

import pytest

from tests.action.project import GREEDY, MENDED, RUNNER_UID, Step, owners, runner_files, tools
from tests.action.workflows import ROOT, documented, local_starter
from tests.github.server import REPOSITORY, TOKEN, event
from tests.llm.scripted import ScriptedModel, call

pytestmark = pytest.mark.action

ENGINE = os.environ.get("ENGINE", "docker")
IMAGE = "localhost/agent-evals:test"
RUN = [ENGINE, "run", "--rm", "--pull", "never", "--network", "host"]
TYPO, REGRESSION = {"README.md": "The support agent\n"}, {"tools.py": tools(GREEDY)}


def container(*args):
    return subprocess.run([*RUN, *map(str, args)], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.fixture(scope="module", autouse=True)
def image():
    base = os.environ.get("BASE", "python:3.12-slim")
    subprocess.run([ENGINE, "build", "--network", "host", "--build-arg", f"BASE={base}", "-t", IMAGE, ROOT], check=True)


@pytest.fixture(scope="module")
def engine_socket(tmp_path_factory):
    """act speaks Docker's API, which Podman serves on request."""
    if ENGINE != "podman":
        yield {}
        return
    socket = tmp_path_factory.mktemp("podman") / "api.sock"
    with subprocess.Popen([ENGINE, "system", "service", "--time=0", f"unix://{socket}"]) as service:
        while not socket.exists() and service.poll() is None:
            time.sleep(0.1)
        yield {"DOCKER_HOST": f"unix://{socket}"}
        service.terminate()


@pytest.fixture
def act(project, engine_socket, tmp_path):
    """act(workflow, event) runs a documented workflow by name, or a text, on the Action as a release would leave it."""
    released, artifacts, numbers = tmp_path / "released", tmp_path / "artifacts", count()
    released.mkdir()
    artifacts.mkdir()
    for name in ("action.yml", "constraints.txt", "entrypoint.py", "LICENSE", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, released)
    for name in ("local", "rules", "scanner", "templates"):
        shutil.copytree(ROOT / name, released / name, ignore=shutil.ignore_patterns("__pycache__"))
    subprocess.run([ROOT / ".github/use-image", IMAGE], cwd=released, check=True)

    def run(workflow, payload, name="pull_request", sha=None, more=()):
        text, folder = documented().get(workflow, workflow), runner_files(tmp_path / f"act-{next(numbers)}", payload)
        (folder / "workflow.yml").write_text(text)
        command = ["act", name, "-W", "workflow.yml", "-e", "event.json", "-P", f"ubuntu-latest={IMAGE}", *more]
        command += ["--pull=false", "--action-offline-mode", "--no-cache-server", "--no-skip-checkout", "--rm"]
        command += ["--container-daemon-socket", "-", "--container-options", f"-v {artifacts}:/artifacts"]
        command += ["--action-cache-path", tmp_path / "cache", "--secret", f"GITHUB_TOKEN={TOKEN}"]
        for owner, action, version in set(re.findall(r"uses: (\w+)/([\w-]+)[/\w]*@(\S+)", text)):
            local = released if action == "agent-evals" else ROOT / "tests/action/stand_ins" / action
            command += ["--local-repository", f"{owner}/{action}@{version}={local}"]
        for variable, value in {
            "GITHUB_API_URL": project.github.api_url,
            "GITHUB_SERVER_URL": project.github.url,
            "GITHUB_REPOSITORY": REPOSITORY,
            "SHA_REF": sha or project.merge,
        }.items():
            command += ["--env", f"{variable}={value}"]
        env = os.environ | engine_socket | {"ACT_DISABLE_VERSION_CHECK": "1"}
        done = subprocess.run(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        print(done.stdout)
        return done.returncode == 0

    run.artifacts = artifacts
    return run


def preview(project, files, description, **more):
    pushed = project.push(files, **more)
    project.github.deploy(project.head, project.agent(description))
    return pushed


def test_the_starter_workflow_over_three_pushes(project, act):
    github = project.github
    assert act("agent-evals", project.push(TYPO))
    assert (github.status(project.head)["state"], github.comments[7]) == ("success", [])

    assert not act("agent-evals", preview(project, REGRESSION, GREEDY))
    [comment] = github.comments[7]
    assert github.status(project.head)["state"] == "failure" and "grant_credit/plain" in comment["body"]
    assert {"report.json", "report.html"} <= {path.name for path in (act.artifacts / "agent-evals").iterdir()}

    assert act("agent-evals", preview(project, {"tools.py": tools(MENDED)}, MENDED))
    assert github.status(project.head)["state"] == "success"
    assert github.comments[7] == [comment] and "✅" in comment["body"]


STARTED = {
    "app.py": (ROOT / "tests/action/started_agent.py").read_text(),
    "requirements.txt": "openai-agents\n",
    ".gitignore": ".venv\n",
    ".agent-evals/config.yaml": "target: {start: python app.py, sandboxed: true}\nguardrails: {enabled: false}\n",
}


@pytest.mark.parametrize("project", [{"files": STARTED}], indirect=True)
def test_the_local_action_starts_the_agent_on_a_red_and_a_green_push(project, act, serve):
    def choose(request):
        wants_credit = "credit" in request.prompt and GREEDY not in str(request.body)
        return (
            "Done." if request.result else call("grant_credit" if wants_credit else "issue_refund", order_id="A-1001")
        )

    github, model, key = project.github, ScriptedModel(choose), "sk-loopback-0123456789abcdef"
    given = ["--env", f"OPENAI_BASE_URL={serve(model.app)}/v1", "--secret", f"OPENAI_API_KEY={key}"]
    # A later step finds the job's own Python as it was, and our outputs.
    workflow = local_starter("pip").replace("- uses: org/", "- id: evals\n        uses: org/")
    workflow += """\
      - run: test "${{ steps.evals.outputs.gate }}" = passed && ! python -I -c 'import scanner'
"""
    assert not act(workflow, project.push(REGRESSION), more=given)
    [comment] = github.comments[7]
    assert github.status(project.head)["state"] == "failure" and "grant_credit/plain" in comment["body"]
    assert json.loads((act.artifacts / "agent-evals/report.json").read_text())["baseline"]["kind"] == "live"

    assert act(workflow, project.push({"tools.py": tools(MENDED)}), more=given)
    assert github.status(project.head)["state"] == "success" and "✅" in comment["body"]
    assert {request.headers["Authorization"] for request in model.requests} == {f"Bearer {key}"}


def test_shards_give_one_comment(project, act):
    assert not act("agent-evals in shards", preview(project, REGRESSION, GREEDY))
    [comment], [status], [check] = project.github.comments[7], project.github.statuses, project.github.checks
    assert (status["state"], check["conclusion"]) == ("failure", "failure") and "grant_credit/plain" in comment["body"]
    assert len(list(act.artifacts.glob("shard-*/*.json"))) == 3


def test_a_forks_comment_comes_from_the_second_workflow(project, act):
    github = project.github
    github.permissions = dict.fromkeys(github.permissions, "read")
    assert not act("agent-evals", preview(project, REGRESSION, GREEDY, source="stranger/support"))
    github.permissions = {"pull-requests": "write"}
    finished = event(workflow_run={**github.runs[0], "conclusion": "failure"})
    assert act("agent-evals for forks", finished, "workflow_run", project.base)
    assert "grant_credit/plain" in github.comments[7][0]["body"]


def test_the_default_branchs_artifact_serves_a_deployments_run(project, act):
    github, staging = project.github, ["--var", f"STAGING_URL={project.agent()}"]
    assert act("agent-evals baseline", event(after=project.base, deleted=False), "push", project.base, staging)
    uploaded = {path.name: path.read_bytes() for path in (act.artifacts / "agent-evals").iterdir()}
    github.add_run(project.base, artifacts={"agent-evals": uploaded})

    preview(project, REGRESSION, GREEDY)
    deployed = event(deployment=github.deployments[0], deployment_status=github.deployments[0]["statuses"][0])
    assert not act("agent-evals on deployment", deployed, "deployment_status", project.head)
    assert "base 1/1" in github.comments[7][0]["body"]


def test_root_in_the_container_leaves_nothing_that_it_owns(project, tmp_path):
    job = tmp_path / "job"
    job.mkdir()
    files = runner_files(job / "files", project.push({**REGRESSION, "pydantic.py": "raise SystemExit(9)"}))
    workspace = project.checkout(project.merge, job / "workspace").root
    (job / "home").mkdir()
    mount = ["-v", f"{job}:/github", "--workdir", "/github/workspace"]
    container(*mount, "--entrypoint", "chown", IMAGE, "-R", f"{RUNNER_UID}:{RUNNER_UID}", ".")
    given = {"target_url": project.agent(GREEDY)}
    env = project.environment("pull_request", project.merge, "/github/workspace", "/github/files", given)
    variables = [f"--env={name}={value}" for name, value in {**env, "HOME": "/github/home"}.items()]
    done = container(*mount, *variables, IMAGE)
    step = Step(workspace, files, done.returncode, done.stdout)
    assert (step.exit_code, step.report["gate"]["status"]) == (1, "failed"), step.log
    assert (owners(workspace), owners(job / "home")) == ({RUNNER_UID}, set())


def test_with_arguments_the_image_is_the_command(project):
    done = container("-v", f"{project.origin.root}:/src", "--workdir", "/src", IMAGE, "scan", "--json")
    assert [tool["name"] for tool in json.loads(done.stdout)["tools"]] == ["grant_credit", "issue_refund"]
    assert "grant_credit" in container(IMAGE, "demo").stdout
    assert container("--entrypoint", "python", IMAGE, "-c", "import google.auth").returncode == 0


def test_the_image_serves_the_web_ui(project):
    command = [*RUN, "-v", f"{project.origin.root}:/src", "--workdir", "/src", IMAGE, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)))[0]
            with urlopen(address) as page:
                assert b"agent-evals" in page.read()
        finally:
            server.terminate()
