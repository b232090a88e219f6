"""From the config's `target` and `baseline` to agents that can be spoken to."""

from contextlib import AsyncExitStack
from typing import Literal
from urllib.parse import urlsplit

from scanner import files
from scanner.config.load import beside, unset_message
from scanner.config.target import TargetConfig
from scanner.effects import Effects
from scanner.errors import ModelError, TargetError, UsageError
from scanner.git import Revision
from scanner.llm import Models
from scanner.llm.endpoint import resolve
from scanner.model.contract import Contract, Diff, Prompt
from scanner.model.report import TargetSummary
from scanner.pipeline.job import Job
from scanner.run.baseline import Comparison
from scanner.run.budget import Meter
from scanner.run.deployment import Deployment
from scanner.targets import open_target


class Deployments:
    def __init__(self, job: Job, diff: Diff, effects: Effects) -> None:
        self._job, self._diff, self._effects = job, diff, effects
        self.meter = Meter(job.config.run.budget, job.host.stop)
        self.head: Deployment | None = None
        self.base: Deployment | None = None
        self.is_located = False

    def locate(self) -> None:
        """Sets `report.target` if one is configured, whether or not it can be reached."""
        job, config = self._job, self._job.config
        if job.host.find_preview:
            config.target = config.target or TargetConfig()
        elif config.target is None or not (config.target.is_located or config.unset):
            self._without_address()
            return
        job.report.target = TargetSummary(type=config.target.type, sandboxed=config.target.is_sandboxed)
        if config.unset:
            job.report.gate.obstacles.append(unset_message(config.path, config.unset))
            return
        try:
            if job.host.find_preview and not job.options.target_url:
                config.target = config.target.model_copy(update={"url": job.host.find_preview(config)})
        except TargetError as error:
            job.report.gate.obstacles.append(str(error))
            return
        job.report.target.address = _address(config.target)
        self.meter = Meter(config.run.budget, job.host.stop)  # Waiting for the preview is not part of the budget.
        self.is_located = True

    def _without_address(self) -> None:
        report, target = self._job.report, self._job.config.target
        missing = "The target has no address. Give `--target-url` (`target-url` in a workflow), or set `target.url`."
        if report.command == "run" and not self._job.host.in_ci:
            raise UsageError(missing)
        if target and self._job.host.in_ci:  # Most likely the step that was to supply the address gave an empty one.
            report.target = TargetSummary(type=target.type, sandboxed=target.is_sandboxed)
            report.gate.obstacles.append(missing)

    async def open(self, stack: AsyncExitStack, models: Models | None) -> Deployment | None:
        """None if there is nothing to converse with. Raises TargetError if the preflight fails."""
        job, diff = self._job, self._diff
        target = job.config.target
        assert target
        if target.type == "mcp":
            from scanner.targets.mcp import drift

            differences = await drift(target, diff.head, job.host.env)
            (job.report.notes if models else job.report.gate.obstacles).extend(differences)
            if models is None:
                job.report.listed_only = True
                return None

        head = self.head = await self._open(stack, target, diff.head, job.head, models)
        baseline = job.config.baseline or (target if target.type == "simulated" and job.base else None)
        if baseline and baseline.is_located:
            self.base = await self._open(stack, baseline, diff.base, job.base or job.head, models)
            if _is_same_deployment(baseline, target):
                job.report.notes.append("The baseline is the target itself, so it cannot show a regression.")
            comparison = Comparison(diff, None)
            self.base.contract, self.base.translate = comparison.contract, comparison.translate
        if (models or job.report.setup) and target.type not in ("simulated", "mcp"):
            await head.greet()
        return head

    async def _open(
        self, stack: AsyncExitStack, config: TargetConfig, contract: Contract, revision: Revision, models: Models | None
    ) -> Deployment:
        job = self._job
        if config.system_prompt_file:
            path = beside(job.config, config.system_prompt_file)
            config = config.model_copy(update={"system_prompt": self._prompt(revision, path)})
        own = [Prompt(text=config.system_prompt)] if config.system_prompt else []
        tools = [
            tool.model_copy(update={"effect": "write"}) if self._effects.writes(tool.name) else tool
            for tool in contract.tools
        ]
        contract = contract.model_copy(update={"tools": tools, "prompts": own or contract.prompts})
        target = await stack.enter_async_context(open_target(config, contract, models, job.host.env))

        def require_models() -> Models:
            if models is None and job.config.provider:
                resolve(job.config.provider, job.host.env)  # Raises, naming the key that is missing.
            if models is None:
                raise ModelError("A case with a rubric or a persona needs a model. Add a `provider` to the config.")
            return models

        patience = job.config.run.preflight_seconds
        return Deployment(
            target, config, contract, self._effects, self.meter, require_models, job.config.domain, patience
        )

    def _prompt(self, revision: Revision, path: str) -> str:
        if path in revision.paths:
            return revision.read(path).decode("utf-8-sig", "replace")
        if self._job.host.in_ci:  # Only files of the repository: a link could lead to the runner's secrets.
            raise UsageError(f"{self._job.config.path}: `{path}` does not exist. Give a path relative to the config.")
        return files.read(revision.root / path).decode("utf-8-sig", "replace")

    def fill_report(self) -> None:
        report = self._job.report
        report.usage.conversations = self.meter.conversations
        if report.target and self.head:
            shown: Literal["visible", "unseen"] = "visible" if self.head.shown_call else "unseen"
            report.target.tool_calls = shown if self.head.config.tool_calls else "off"


def _is_same_deployment(one: TargetConfig, other: TargetConfig) -> bool:
    return bool(one.url) and (one.url, one.headers, one.body) == (other.url, other.headers, other.body)


def _address(target: TargetConfig) -> str:
    url = urlsplit(target.url or target.base_url or "")
    return url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="").geturl()
