"""Try each part of a setup once, as a run would use it."""

from collections.abc import AsyncIterator, Mapping

from scanner.cli.doctor.note import Note
from scanner.cli.doctor.running import running
from scanner.cli.doctor.target import TargetCheck
from scanner.cli.project.servers import Project
from scanner.config.load import unset_message
from scanner.config.provider import Provider
from scanner.config.schema import Config
from scanner.config.target import TargetConfig, format_of
from scanner.effects import tally
from scanner.errors import BudgetError, ModelError, TargetError, UsageError
from scanner.extract.contract import extract
from scanner.git import Revision
from scanner.llm.client import open_models
from scanner.llm.trial import try_roles
from scanner.pipeline.agents import is_same_deployment
from scanner.targets import faults
from scanner.targets.detect import Hints


class Doctor:
    def __init__(self, head: Revision, config: Config, env: Mapping[str, str]) -> None:
        self._config, self._env, self._head = config, env, head
        self._contract = extract(head, config)

    async def examine(self) -> AsyncIterator[Note]:
        config, target = self._config, self._config.target
        yield self._tools()
        if config.unset:
            raise UsageError(unset_message(config.path, config.unset))
        if target and not target.is_located:
            raise UsageError("The target has no address here. Give `--start CMD`, or a preview's `--target-url`.")
        async for note in self._keys():
            yield note
        if target is None:
            yield Note("note", "target", "None is set, so runs give only the diff and coverage. Try `--target-url`.")
            return
        yield self._sandbox(target)
        async for note in self._target(target):
            yield note
        if (baseline := config.baseline) and baseline.url and not baseline.runs_own_code:
            yield await self._baseline(baseline, target)

    def _tools(self) -> Note:
        tools, unresolved = self._contract.tools, len(self._contract.unresolved)
        if not tools:
            return Note("note", "tools", "None found in the source. See `agent-evals scan`, and `scan` in the config.")
        unread = f" {unresolved} more could not be resolved: see `agent-evals scan`." if unresolved else ""
        return Note("ok", "tools", f"{len(tools)} found: {tally(tools)}.{unread}")

    async def _keys(self) -> AsyncIterator[Note]:
        config = self._config
        plays_agent = config.target is not None and config.target.type == "simulated"
        if not (config.provider or plays_agent):
            yield Note("note", "models", "No `provider` is set. Personas, rubrics and natural wording need one.")
            return
        provider = config.provider or Provider()
        try:
            async with open_models(config, self._env, needed=True) as models:
                assert models
                async for alike in try_roles(models, provider, plays_agent):
                    yield Note("ok", "models", f"{provider.account(alike[0]).name} answers for: {', '.join(alike)}.")
        except (ModelError, BudgetError) as error:
            yield Note("FIX", "models", str(error))

    def _sandbox(self, target: TargetConfig) -> Note:
        if target.is_sandboxed:
            return Note("ok", "sandbox", "Declared, so cases may ask for writes.")
        held = "writes are recorded and not sent" if target.type == "mcp" else "write cases and attacks are held back"
        if target.is_proxied:
            held = "a write is asked for only where the proxy can hold it"
        return Note(
            "note", "sandbox", f"Not declared, so {held}. If it reaches no real customer, set `target.sandboxed: true`."
        )

    async def _target(self, config: TargetConfig) -> AsyncIterator[Note]:
        if config.type == "simulated":
            yield Note("ok", "target", "Simulated: the simulator model plays the agent, and its calls are visible.")
            return
        hints = Project(self._head, self._contract).hints if config.needs_address else Hints()
        try:
            async with running(config, self._config, self._head, self._contract, self._env) as agent:
                for route in [None, *config.named_routes]:
                    check = TargetCheck(agent, agent.target.on_route(route) if route else agent.target, hints, route)
                    async for note in check.examine():
                        yield note
                    if check.has_written:
                        return
        except TargetError as error:
            yield Note("FIX", "target", str(error))

    async def _baseline(self, baseline: TargetConfig, target: TargetConfig) -> Note:
        """It is often production, so it is only greeted."""
        if is_same_deployment(baseline, target):
            return Note("note", "baseline", "It is the target itself, so it will not be used.")
        try:
            with faults.reading(baseline.type):
                await format_of(baseline.type).greet(baseline, self._env)
        except TargetError as error:
            return Note("FIX", "baseline", str(error))
        return Note("ok", "baseline", "Answers.")
