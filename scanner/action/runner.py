"""What the runner gives a step, and what the step leaves for it."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from scanner import files
from scanner.config import schema
from scanner.config.options import Options
from scanner.errors import UsageError
from scanner.github.payloads import Event
from scanner.log import say
from scanner.model.report import Report
from scanner.report import markdown, outputs

REPORT_FOLDER = Path(schema.REPORT_FOLDER)
MAX_SUMMARY_BYTES = 900_000  # The runner drops a summary past 1 MiB.


class Runner:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self.workspace = Path(env.get("GITHUB_WORKSPACE") or ".").resolve()
        self.event_name = env.get("GITHUB_EVENT_NAME", "")
        self.actor = env.get("GITHUB_ACTOR", "")
        self.sha = env.get("GITHUB_SHA", "")
        self.repository = env.get("GITHUB_REPOSITORY", "")
        self.api_url = env.get("GITHUB_API_URL") or "https://api.github.com"
        self.server_url = (env.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")
        self.run_url = f"{self.server_url}/{self.repository}/actions/runs/{env.get('GITHUB_RUN_ID', '')}"

    def event(self) -> Event:
        path = self._env.get("GITHUB_EVENT_PATH")
        if not path:
            raise UsageError("GITHUB_EVENT_PATH is not set. Outside a workflow, give a command, such as `check`.")
        try:
            return Event.model_validate_json(files.read(Path(path), 32 * 2**20))
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            raise UsageError(f"{path}: not a GitHub event (`{place}`: {fault['msg']}).") from None

    def variables(self) -> dict[str, str]:
        """Those that a config may name: the workflow's, and not the runner's own tokens or ours."""
        withheld = ("INPUT_", "ACTIONS_", "GIT_CONFIG_")
        return {name: value for name, value in self._env.items() if not name.startswith(withheld)}

    def holds(self, path: Path) -> bool:
        """Whether a file that the config names would land in the workspace, links followed, and not in git's folder."""
        whole = Path(os.path.realpath(self.workspace / path))
        return whole.is_relative_to(self.workspace) and ".git" not in whole.relative_to(self.workspace).parts

    def save(self, report: Report, options: Options, copies: Mapping[str, Path]) -> None:
        """Write the files and set the step's outputs. `copies` come on top: workflows upload the usual folder."""
        options = _with_default_paths(options, report)
        paths = [path for name in outputs.FORMATS if (path := getattr(options, name))]
        head = report.coverage.head
        values = {
            "gate": report.gate.status,
            "coverage": f"{head.percent:.1f}" if head.tools else "",
            "coverage-delta": f"{report.coverage.points:z.1f}" if head.tools and report.command == "check" else "",
            "changed-tools": json.dumps(list(dict.fromkeys(change.tool for change in report.changes))),
            "report": os.path.relpath(options.output or "", self.workspace),
        }
        # No value holds a line break, so none can start another.
        self._append("GITHUB_OUTPUT", "".join(f"{name}={value}\n" for name, value in values.items()))
        for path in paths:
            if any(folder.is_symlink() for folder in path.parents if not path.is_absolute()):
                raise UsageError(f"{path}: a link in the checkout leads elsewhere. Remove it, or choose another path.")
        try:
            outputs.write(report, options)
            outputs.write(report, Options().model_copy(update=copies))
        finally:
            written = [path.absolute() for path in (*paths, *copies.values())]
            self._hand_over(each for path in written for each in (path, *path.parents))

    def summarize(self, report: Report) -> None:
        self.add_to_summary(markdown.render(report, MAX_SUMMARY_BYTES))

    def add_to_summary(self, text: str) -> None:
        try:
            self._append("GITHUB_STEP_SUMMARY", f"{text}\n\n")
        except UsageError as error:  # The log has it all too, and the status must still be posted.
            say(f"agent-evals: {error}")

    def hand_over_git(self) -> None:
        """A fetch leaves objects that root owns, which would break the next checkout on a self-hosted runner."""
        if self._is_foreign():
            walk = os.walk(self.workspace / ".git")
            self._hand_over(Path(folder, name) for folder, folders, names in walk for name in (*folders, *names))

    def _is_foreign(self) -> bool:
        return os.geteuid() == 0 and self.workspace.stat().st_uid != 0

    def _hand_over(self, paths: Iterable[Path]) -> None:
        if self._is_foreign():
            owner = self.workspace.stat()
            for path in paths:
                with suppress(FileNotFoundError):
                    if path.lstat().st_uid == 0 and path.resolve().is_relative_to(self.workspace):
                        os.lchown(path, owner.st_uid, owner.st_gid)

    def _append(self, variable: str, text: str) -> None:
        if path := self._env.get(variable):
            try:
                with Path(path).open("a", encoding="utf-8", errors="replace") as file:
                    file.write(text)
            except OSError as error:
                raise UsageError(files.cannot_write(variable, error)) from None


def _with_default_paths(options: Options, report: Report) -> Options:
    """Each agent and each shard has files of its own, so that they can share an artifact."""
    folder = REPORT_FOLDER / re.sub(r"\W+", "-", report.config or "").strip("-")
    part = "-{}-of-{}".format(*options.shard) if options.shard else ""
    defaults = {"output": folder / f"report{part}.json"}
    if not options.shard:
        defaults["html"] = folder / "report.html"
        if report.patch:
            defaults["patch"] = folder / "cases.patch"
    return options.model_copy(update={name: path for name, path in defaults.items() if not getattr(options, name)})
