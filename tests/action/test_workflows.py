import re
import shutil
import subprocess
import tomllib
from importlib.metadata import distributions

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scanner.action.inputs import SWITCHES, VALUES
from scanner.config.load import parse_config
from scanner.config.options import Options
from tests.action.workflows import ROOT, documented, local_starter, starter, yaml_blocks


def test_the_docs_show_the_workflow_that_init_writes():
    assert documented()["agent-evals"] == starter()


def test_no_workflow_that_labels_start_cancels_a_run():
    for text in (local_starter(), *documented().values()):
        assert not yaml.safe_load(text).get("concurrency", {}).get("cancel-in-progress")


def test_the_local_action_has_the_docker_actions_inputs_and_outputs():
    docker, local = (yaml.safe_load((ROOT / path).read_text()) for path in ("action.yml", "local/action.yml"))
    defaults = [{name: each.get("default") for name, each in action["inputs"].items()} for action in (docker, local)]
    assert defaults[0] == defaults[1] and {*VALUES, *SWITCHES} <= defaults[0].keys()
    [step] = local["runs"]["steps"]
    assert step["env"] == {f"INPUT_{name.upper()}": f"${{{{ inputs.{name} }}}}" for name in docker["inputs"]}
    assert {name: output["value"] for name, output in local["outputs"].items()} == {
        name: f"${{{{ steps.{step['id']}.outputs.{name} }}}}" for name in docker["outputs"]
    }


def test_a_release_names_the_real_repository(tmp_path):
    shutil.copy(ROOT / "README.md", tmp_path)
    for folder in ("docs", "scanner", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    subprocess.run([ROOT / ".github/use-repository", "Acme/Evals"], cwd=tmp_path, check=True)
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and b"org/agent-evals" in file.read_bytes()]
    assert "uses: Acme/Evals" in (tmp_path / "templates/starter/workflow.yml.j2").read_text()
    assert "/acme/evals:1" in (tmp_path / "docs/workflows.md").read_text()


def test_the_documented_config_is_valid():
    [block] = [block for block in yaml_blocks(ROOT / "docs/workflows.md") if block.startswith("target:")]
    target = parse_config(block.encode(), "config.yaml", Options(), {}).target
    assert target.allows("https://support-1x2y-acme.vercel.app") and not target.allows("https://other.vercel.app")


def test_the_image_pins_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)$", (ROOT / "constraints.txt").read_text(), re.MULTILINE))
    for needed in map(Requirement, project["dependencies"] + project["optional-dependencies"]["google"]):
        assert pins.get(canonicalize_name(needed.name), "0") in needed.specifier, f"{needed}: run `make constraints`"
    # The actions install the pins and nothing more.
    for installed in distributions():
        if (name := canonicalize_name(installed.name)) != "semgrep" and pins.get(name) == installed.version:
            wanted = [each for each in map(Requirement, installed.requires or []) if not each.marker]
            assert {canonicalize_name(each.name) for each in wanted} <= pins.keys(), f"{name}: run `make constraints`"


@pytest.mark.action
@pytest.mark.parametrize("linter", [["actionlint"], ["zizmor", "--offline", "--strict-collection", "."]])
def test_every_workflow_passes_the_linters(repo, linter):
    shutil.copytree(ROOT / ".github", repo.root / ".github")
    for name in ("action.yml", "Dockerfile"):
        shutil.copy(ROOT / name, repo.root)
    shutil.copytree(ROOT / "local", repo.root / "local")
    started = [local_starter(), local_starter("uv", "poetry", "pip", "npm", "pnpm", "yarn")]
    started.append(
        starter(None, local=True, toolchain=["pip"], folder="api", extra_packages=["a[b]"], push_branch="main")
    )
    for index, text in enumerate([starter(None, ["AGENT_SECRET"]), *started, *documented().values()]):
        # actionlint checks the inputs of a local action only.
        local = text.replace("org/agent-evals@v1", "./").replace("org/agent-evals/local@v1", "./local")
        repo.write({f".github/workflows/{index}.yml": text, f".github/workflows/{index}-local.yml": local})
    done = subprocess.run(linter, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
