"""What a user installs works away from the checkout."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.heavy
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo(tmp_path, source):
    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    run(sys.executable, "-m", "venv", "env")
    pip = tmp_path / "env/bin/pip"
    if source == "wheel":
        run(pip, "wheel", "-q", "--no-deps", ROOT)
    run(pip, "install", "-q", next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}")
    assert "2 regressions" in run(tmp_path / "env/bin/agent-evals", "demo", "--html", "report.html")
    assert "grant_credit" in (tmp_path / "report.html").read_text()
