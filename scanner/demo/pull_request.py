"""The pull-request job on the demo's repository, with both revisions served as previews."""

from pathlib import Path

from scanner import git, pipeline
from scanner.config.options import Options
from scanner.config.schema import Config
from scanner.demo import repository, stand_in
from scanner.demo.servers import Servers
from scanner.extract.contract import extract_both
from scanner.model.report import Report


def check(root: Path) -> Report:
    repository.create(root)
    base, head = git.Commit(root, "main"), git.Commit(root, repository.BRANCH)
    with Servers() as servers:
        before, after = (f"{servers.start(stand_in.app(each))}/chat" for each in extract_both(base, head, Config()))
        options = Options(target_url=after, baseline_url=before, sandboxed=True, baseline_sandboxed=True)
        return pipeline.check(base, head, options)
