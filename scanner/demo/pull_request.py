"""The pull-request job on the demo's repository, with both revisions started behind the proxy."""

import os
import sys
from pathlib import Path

from scanner import git, pipeline
from scanner.config.options import Options
from scanner.demo import repository, stand_in
from scanner.demo.servers import Servers
from scanner.model.report import Report
from scanner.resources import TEMPLATES


def check(root: Path, scratch: Path) -> Report:
    repository.create(root)
    base, head = git.Commit(root, "main"), git.Commit(root, repository.BRANCH)
    with Servers() as servers:
        env = {
            "PATH": os.environ.get("PATH", os.defpath),
            "PYTHONPATH": str(TEMPLATES / "demo" / "site"),
            "PYTHON": sys.executable,
            "XDG_CACHE_HOME": str(scratch),
            "OPENAI_BASE_URL": f"{servers.start(stand_in.provider())}/v1",
        }
        options = Options(start='"$PYTHON" server.py', sandboxed=True)
        return pipeline.check(base, head, options, pipeline.Host(env=env))
