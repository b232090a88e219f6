"""The Action from start to exit code."""

import os
import threading
import traceback
from collections.abc import Callable
from contextlib import chdir, suppress
from functools import partial
from pathlib import Path

from scanner.action import relay
from scanner.action.evaluate import Evaluation
from scanner.action.inputs import Inputs
from scanner.action.runner import Runner
from scanner.cli.outcome import interruptible
from scanner.config.options import Options
from scanner.errors import AgentEvalsError, UsageError
from scanner.github import checkout
from scanner.github.api import Api, GitHubError
from scanner.github.publish import Publisher
from scanner.github.subject import NothingToDo, subject_of
from scanner.log import hide, redact, say
from scanner.model.problem import Problem
from scanner.model.report import Gate, Report
from scanner.report import summary, terminal
from scanner.report.text import prose


def run_job() -> int:
    runner = Runner(os.environ)
    try:
        with chdir(runner.workspace), interruptible() as stop:
            return Job(runner, stop).run()
    except NothingToDo as reason:
        _tell(runner, f"Nothing to evaluate. {reason}")
        return 0
    except AgentEvalsError as error:  # Before there was a commit to report on.
        _tell(runner, str(error))
        return 2 if isinstance(error, UsageError) else 3
    except Exception:
        say(traceback.format_exc())  # Python's own printing would neither redact it nor defuse workflow commands.
        return 3
    finally:
        runner.hand_over_git()


def _tell(runner: Runner, message: str) -> None:
    say(f"agent-evals: {message}")
    runner.add_to_summary(f"agent-evals: {prose(message, 2000)}")


class Job:
    def __init__(self, runner: Runner, stop: threading.Event) -> None:
        self.runner, self.stop, self.inputs, self.options = runner, stop, Inputs(os.environ), Options()
        self.copies: dict[str, Path] = {}
        hide(self.inputs.token)
        os.environ.update(checkout.credentials(runner.server_url, self.inputs.token))
        self.api = Api(runner.api_url, runner.repository, self.inputs.token, stop)
        self.event = runner.event()
        self.subject = subject_of(runner.event_name, self.event, runner.sha, self.api, self.inputs.preview_environment)
        # A fork wrote that report. It may be shown, but must not decide a status.
        self.only_comments = runner.event_name == "workflow_run"
        if self.only_comments and not self.inputs.reports:
            raise UsageError("On `workflow_run`, give the finished run's report as the `reports` input.")

        # A push or a manual run on a pull request's commit must not overwrite that pull request's verdict.
        name = "agent-evals" if self.subject.base else "agent-evals suite"
        name += f" ({self.inputs.config})" if self.inputs.config else ""
        self.publisher = Publisher(self.api, name, self.subject.head, runner.run_url)

    def run(self) -> int:
        try:
            report = self._report()
            headline = summary.headline(report)
            exit_code = 0 if self.only_comments else report.gate.exit_code
        except Exception as error:
            if self.only_comments and isinstance(error, AgentEvalsError):
                raise
            report = self._report_of(error)
            is_usage = isinstance(error, UsageError)
            headline = "configuration error" if is_usage else summary.headline(report)
            exit_code = 2 if is_usage else report.gate.exit_code

        try:
            self.runner.save(report, self.options, self.copies)
        except UsageError as error:
            _tell(self.runner, str(error))
            exit_code = 2
        terminal.show(report, self.options.transcripts)
        if not self.inputs.is_shard:
            self.runner.summarize(report)
            self._publish(report, headline)
        return exit_code

    def _report(self) -> Report:
        self.options = self.inputs.options()
        if self.inputs.reports:
            report = relay.joined(self.inputs.reports, self.inputs.config, self.subject.head)
            if self.options.fail_on == "none":
                report.gate.fail_on = "none"
            if self.only_comments:
                report.notes.insert(0, "The pull request's own run wrote this report, and its author can alter that.")
            return report
        if not self.inputs.is_shard:
            with suppress(GitHubError):  # The final status will meet the same refusal, and say so.
                self.publisher.pending()
        name = self.publisher.name
        evaluation = Evaluation(self.runner, self.inputs, self.api, self.event, self.subject, name, self.copies)
        return evaluation.report(self.options, self.stop)

    def _report_of(self, error: Exception) -> Report:
        """Whatever went wrong, the commit must not keep a pending status or an earlier pass."""
        if isinstance(error, UsageError):
            lines = redact(f"Configuration error: {error}").splitlines()
            gate = Gate(status="incomplete", problems=list(map(Problem.obstacle, lines)))
        else:
            reason = str(error)
            if not isinstance(error, AgentEvalsError):
                say(traceback.format_exc())
                reason = f"agent-evals crashed (`{type(error).__name__}`). Please report it, with the job's log."
            problems = [Problem.obstacle(redact(reason))]
            gate = Gate(status="incomplete", problems=problems, fail_on=self.options.fail_on or "high")
        return Report(gate=gate, config=self.inputs.config, head_commit=self.subject.head)

    def _publish(self, report: Report, headline: str) -> None:
        """Each part stands alone, and none changes the exit code."""
        parts: dict[str, Callable[[], None]] = {}
        if not self.only_comments:
            parts["commit status"] = partial(self.publisher.status, report, headline)
            parts["check run"] = partial(self.publisher.check_run, report, headline)
        if pull := self.subject.pull:
            parts["comment"] = partial(self.publisher.comment, report, pull.number)
        is_read_only = pull is not None and pull.is_from_fork and self.runner.event_name == "pull_request"
        for name, publish in parts.items():
            try:
                _with_second_try(publish)
            except GitHubError as error:
                if is_read_only and not error.transient:
                    _tell(self.runner, "A fork's token is read-only, so this job alone shows the result.")
                    return
                _tell(self.runner, f"The {name} was not posted. {error}")


def _with_second_try(publish: Callable[[], None]) -> None:
    try:
        publish()
    except GitHubError as error:
        if not error.transient:
            raise
        publish()
