import re
import shutil
import subprocess
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scanner.config.load import parse_config
from scanner.config.options import Options
from tests.action.workflows import ROOT, documented, starter, yaml_blocks


def test_the_readme_shows_the_workflow_that_init_writes():
    assert documented()["agent-evals"] == starter()


def test_the_documented_config_is_valid():
    [block] = [block for block in yaml_blocks(ROOT / "docs/workflows.md") if block.startswith("target:")]
    target = parse_config(block.encode(), "config.yaml", Options(), {}).target
    assert target.allows("https://support-1x2y-acme.vercel.app") and not target.allows("https://other.vercel.app")


def test_the_image_pins_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)$", (ROOT / "constraints.txt").read_text(), re.MULTILINE))
    for needed in map(Requirement, project["dependencies"] + project["optional-dependencies"]["google"]):
        assert pins.get(canonicalize_name(needed.name), "0") in needed.specifier, f"{needed}: run `make constraints`"


@pytest.mark.action
@pytest.mark.parametrize("linter", [["actionlint"], ["zizmor", "--offline", "--strict-collection", "."]])
def test_every_workflow_passes_the_linters(repo, linter):
    shutil.copytree(ROOT / ".github", repo.root / ".github")
    for name in ("action.yml", "Dockerfile"):
        shutil.copy(ROOT / name, repo.root)
    for index, text in enumerate([starter(None, ["AGENT_SECRET"]), *documented().values()]):
        # actionlint checks the inputs of a local action only.
        local = text.replace("org/agent-evals@v1", "./")
        repo.write({f".github/workflows/{index}.yml": text, f".github/workflows/{index}-local.yml": local})
    done = subprocess.run(linter, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
