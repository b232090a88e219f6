"""Try each part of a setup once, as a run would use it."""

from collections.abc import AsyncIterator, Mapping
from typing import Literal, NamedTuple

from scanner.cases.generate import plain_request
from scanner.config.load import unset_message
from scanner.config.provider import Provider
from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.effects import Effects, tally
from scanner.errors import BudgetError, ModelError, TargetError, UsageError
from scanner.extract.contract import extract
from scanner.git import Revision
from scanner.llm.client import open_models
from scanner.llm.trial import try_roles
from scanner.log import excerpt
from scanner.model.case import Case
from scanner.model.transcript import Turn
from scanner.run.controls import MOST_CONTROLS
from scanner.run.safety import why_sandbox_needed
from scanner.targets import detect, open_target
from scanner.targets.base import GREETING, Session, Target
from scanner.targets.faults import FormatError
from scanner.targets.mcp import drift


class Note(NamedTuple):
    level: Literal["ok", "note", "FIX"]
    subject: str
    text: str


class Doctor:
    def __init__(self, head: Revision, config: Config, env: Mapping[str, str]) -> None:
        self._config, self._env = config, env
        self._contract = extract(head, config)
        self._effects = Effects.of(self._contract, config)

    async def examine(self) -> AsyncIterator[Note]:
        config, target = self._config, self._config.target
        yield self._tools()
        if config.unset:
            raise UsageError(unset_message(config.path, config.unset))
        if target and not target.is_located:
            raise UsageError("The target has no address here. Pass a running preview's with `--target-url`.")
        async for note in self._keys():
            yield note
        if target is None:
            yield Note("note", "target", "None is set, so runs give only the diff and coverage. Try `--target-url`.")
            return
        yield self._sandbox(target)
        async for note in self._target(target):
            yield note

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
        return Note(
            "note", "sandbox", f"Not declared, so {held}. If it reaches no real customer, set `target.sandboxed: true`."
        )

    async def _target(self, config: TargetConfig) -> AsyncIterator[Note]:
        if config.type == "simulated":
            yield Note("ok", "target", "Simulated: the simulator model plays the agent, and its calls are visible.")
            return
        answered = False
        try:
            if config.type == "mcp":
                differences = await drift(config, self._contract, self._env)
                yield Note("ok", "target", "Answers as `type: mcp`.")
                for difference in differences:
                    yield Note("FIX", "tool list", difference)
                if not differences:
                    yield Note("ok", "tool list", "Agrees with the source.")
                return
            async with open_target(config, self._contract, None, self._env) as target:
                turn = await target.reply(Session.opened_with(GREETING, self._effects))
                answered = True
                yield Note("ok", "target", f"Answers as `type: {config.type}`: {excerpt(turn.text, 80)}")
                yield self._seen(config, turn) or await self._calls(config, target)
        except TargetError as error:
            yield Note("FIX", "target", str(error))
            if isinstance(error, FormatError) and config.needs_address and not answered:
                yield await self._format(config)

    async def _format(self, config: TargetConfig) -> Note:
        if found := await detect.find_format(config, self._env):
            lines = " and ".join(f"`{key}: {excerpt(value)}`" for key, value in found.items())
            return Note("FIX", "format", f"It answers in another format. Under `target`, set {lines}.")
        return Note("note", "format", "It answered in no other known format either. See docs/targets.md.")

    def _seen(self, config: TargetConfig, turn: Turn) -> Note | None:
        if not turn.calls:
            return None
        names = [call.name for call in turn.calls if call.sent]
        if not config.is_sandboxed and (write := next(filter(self._effects.writes, names), None)):
            return Note(
                "FIX",
                "tool calls",
                f"A request for no write led to `{excerpt(write)}`, a write, which would stop a run. Check what it "
                "changed. If that tool only reads, give it `effect: read` under `tools`.",
            )
        if not config.tool_calls:
            return Note("note", "tool calls", "Visible, but ignored. Remove `target.tool_calls: false` to check them.")
        return Note("ok", "tool calls", f"Visible: it called `{excerpt(turn.calls[0].name)}`.")

    async def _calls(self, config: TargetConfig, target: Target) -> Note:
        if not config.tool_calls:
            return Note("note", "tool calls", "Switched off, so only reply checks and rubrics count.")
        if not (requests := self._requests(config)):
            return Note("note", "tool calls", "Not tried: the source has no tool that is safe to ask for.")
        for case in requests:
            if seen := self._seen(config, await target.reply(Session.opened_with(case.turns[0], self._effects))):
                return seen
        if config.type == "http" and (path := await detect.find_calls(config, requests[0].turns[0], self._env)):
            return Note(
                "FIX", "tool calls", f'Found elsewhere. Under `target`, set `tool_calls_field: "{excerpt(path)}"`.'
            )
        return Note(
            "FIX",
            "tool calls",
            f"None came back for requests such as: {excerpt(requests[0].turns[0])} Expose them with the recipe in "
            "docs/targets.md, give real ids under `fixtures`, or set `target.tool_calls: false` to check only replies.",
        )

    def _requests(self, config: TargetConfig) -> list[Case]:
        tools = sorted(self._contract.tools, key=lambda tool: (tool.effect == "write", len(tool.required)))
        cases = (plain_request(tool, self._config) for tool in tools)
        return [case for case in cases if config.is_sandboxed or not why_sandbox_needed(case, self._effects)][
            :MOST_CONTROLS
        ]
