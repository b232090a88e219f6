"""Run the pipeline on an event's commits, with what GitHub knows: the preview, the baseline and the label."""

import os
import threading
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from scanner import git, pipeline
from scanner.action.earlier_builds import EarlierBuilds
from scanner.action.inputs import Inputs
from scanner.action.runner import Runner
from scanner.config.load import config_at, find_config, load_config
from scanner.config.options import Options
from scanner.config.schema import Config
from scanner.errors import TargetError, UsageError
from scanner.github import baseline, checkout, deployments, label, preview, queue
from scanner.github.api import Api, GitHubError
from scanner.github.payloads import DEPENDABOT, Event, Pull
from scanner.github.subject import Subject
from scanner.model.problem import Problem
from scanner.model.report import Report
from scanner.report import saved, terminal

_NO_FORK_CODE = (
    "The agent was not started: that would run a fork's code, and a `{}` job has the repository's secrets. "
    "Once you have read the change, push it to a branch of this repository, or add the label `agent-evals: accept`."
)


@dataclass
class Evaluation:
    runner: Runner
    inputs: Inputs
    api: Api
    event: Event
    subject: Subject
    status_name: str
    copies: dict[str, Path]  # Filled in with where the config wants the report too, by format.
    notes: list[str] = field(default_factory=list)
    _found: dict[str, Report | None] = field(default_factory=dict)  # Baselines, by their agent's digest.

    def report(self, options: Options, stop: threading.Event) -> Report:
        root, subject = self.runner.workspace, self.subject
        if git.top_level(root) is None:
            raise UsageError("The workspace holds no git checkout. Run actions/checkout first, without `path`.")
        with terminal.progress() as on_progress:
            host = pipeline.Host(env=self.runner.variables(), in_ci=True, on_progress=on_progress, stop=stop)
            if subject.base is None:
                return self._run(options, host)
            return self._check(subject.base, options, host)

    def _run(self, options: Options, host: pipeline.Host) -> Report:
        [head] = checkout.commits(self.runner.workspace, self.subject.head)
        config = load_config(head, options, host.env)
        report = pipeline.run(head, options, replace(host, config=config, find_baseline=partial(self._baseline, None)))
        report.notes += self.notes
        for name in ("output", "html"):
            written = getattr(config.run, name) if name in config.run.model_fields_set else None
            if not written or getattr(options, name) or options.shard:
                continue
            if self.runner.holds(Path(written)):
                self.copies[name] = Path(written)
            else:
                report.notes.append(f"`run.{name}` was not written. Give a path in the workspace, outside `.git`.")
        return report

    def _check(self, base_sha: str, options: Options, host: pipeline.Host) -> Report:
        root, subject = self.runner.workspace, self.subject
        base, head = checkout.base_and_head(root, subject, base_sha, self.api)
        branch = git.Commit(root, subject.head)
        has_preview = subject.deployed or self.inputs.preview_environment
        host = replace(
            host,
            config=self._newer_config(base, base_sha, options) if head.commit == subject.head else None,
            branch=branch,
            from_fork=subject.pull is not None and subject.pull.is_from_fork,
            from_dependabot=subject.pull is not None
            and (subject.pull.is_from_dependabot or self.runner.actor == DEPENDABOT),
            permit_start=self._permit_start,
            find_preview=partial(self._preview, host.stop, base, head) if has_preview else None,
            find_baseline=partial(self._baseline, base.commit),
        )
        is_accepted, advice = self._acceptance()
        options = options.model_copy(update={"accept": options.accept or is_accepted})
        if options.baseline and (path := os.path.relpath(options.baseline)) in head.paths:
            # A committed baseline says which failures are known, so the pull request's copy does not count.
            options.baseline = None
            host = replace(
                host, find_baseline=lambda *_: saved.parse(base.read(path), path) if path in base.paths else None
            )

        report = pipeline.check(base, head, options, host)
        checkout.move_to_head(report, head, branch)
        report.notes += self.notes + (advice if report.gate.status in ("failed", "incomplete") else [])
        return report

    def _permit_start(self) -> None:
        """Only `pull_request` withholds the secrets from a fork."""
        pull, event = self.subject.pull, self.runner.event_name
        try:
            pull = self.api.get(Pull, f"pulls/{self.subject.queued}") if self.subject.queued else pull
        except GitHubError as error:
            raise TargetError(f"The agent was not started, because its code may be a fork's. {error}") from None
        if event != "pull_request" and (pull is None or pull.is_from_fork):
            raise TargetError(_NO_FORK_CODE.format(event))

    def _preview(self, stop: threading.Event, base: git.Commit, head: git.Commit, config: Config) -> str | Problem:
        subject, builds = self.subject, EarlierBuilds(self.runner.workspace, base, head, self.subject.head, config)
        environment = self.inputs.preview_environment or deployments.AUTO
        lookup = preview.Lookup(self.api, subject.head, environment, self.runner.run_url, builds, self.notes.append)
        if subject.deployed:
            return lookup.announced(subject.deployed, config)
        try:
            return lookup.find(stop, config, is_expected=not subject.queued)
        except preview.NoPreview:
            if subject.queued:
                return queue.verdict_on_head(self.api, subject.queued, self.status_name)
            raise

    def _newer_config(self, merge_base: git.Commit, tip_sha: str, options: Options) -> Config | None:
        """The base branch's, if it has changed since: branching from an old commit must not bring old rules back."""
        [tip] = checkout.commits(self.runner.workspace, tip_sha)
        path = find_config(tip, options.config)
        if path is None or (path in merge_base.paths and merge_base.blob_id(path) == tip.blob_id(path)):
            return None
        return config_at(tip, options, self.runner.variables())

    def _baseline(self, commit: str | None, config: Config, agent: str) -> Report | None:
        if self.event.repository is None:
            return None
        if agent not in self._found:
            try:
                where = self.api, self.event.repository, commit
                self._found[agent] = baseline.find(*where, config.name, self.inputs.config, agent)
            except GitHubError as error:
                self.notes.append(f"The default branch's report could not be looked up. {error}")
                self._found[agent] = None
        return self._found[agent]

    def _acceptance(self) -> tuple[bool, list[str]]:
        """Whether the label accepts this commit, and what to tell someone who expects it to."""
        try:
            state = label.state(self.api, self.subject, self.event)
        except GitHubError as error:
            return False, [f"The label `{label.ACCEPT}` could not be checked. {error}"]
        advice = (
            f"The label `{label.ACCEPT}` was applied to another commit, as far as GitHub's records show. "
            "Remove it and add it again to accept this one."
        )
        return state == "accepted", [advice] if state == "outdated" else []
