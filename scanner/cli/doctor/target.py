"""Talk to one agent as a run would, and find what to change if that fails."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field, replace

from scanner.cases.generate import plain_request
from scanner.cli.doctor.note import Note
from scanner.cli.doctor.running import Running
from scanner.cli.project.yaml_text import lines_of
from scanner.config.placeholders import names_in
from scanner.config.target import TargetConfig, format_of
from scanner.errors import TargetError
from scanner.log import excerpt, redact_json
from scanner.model.base import Json
from scanner.model.transcript import Turn
from scanner.model.words import backticked
from scanner.proxy.target import BYPASSED, Proxied, heard
from scanner.report.text import count
from scanner.run.controls import MOST_CONTROLS
from scanner.run.safety import why_sandbox_needed
from scanner.targets import detect
from scanner.targets.base import GREETING, Session
from scanner.targets.detect.delivery import REPEAT, is_delivered
from scanner.targets.faults import FormatError
from scanner.targets.mcp import drift

THANKS = "Thank you."
MOST_NAMED = 5


class _WroteError(Exception):
    """A real write: nothing more may be sent."""


@dataclass
class TargetCheck:
    agent: Running
    target: TargetConfig
    hints: detect.Hints
    route: str | None = None  # The one that `target` stands for.

    proposal: Json = field(default_factory=dict)  # Keys of `target` that were seen to work better.
    is_answered: bool = False  # It got the message, and replied.
    is_heard: bool = False  # The proxy saw the message reach its model, whatever came of it.
    has_written: bool = False

    def __post_init__(self) -> None:
        agent = self.agent
        self.config, self.contract, self.env, self._effects = agent.config, agent.contract, agent.env, agent.effects
        self._target = agent.spoken_to_as(self.target)
        self.hints = replace(self.hints, requests=self._requests(), tools={tool.name for tool in self.contract.tools})

    async def examine(self) -> AsyncIterator[Note]:
        subject = "route" if self.route else "target"
        name = f"`{excerpt(self.route)}`: " if self.route else ""
        try:
            async for note in self._listed() if self.target.type == "mcp" else self._converse():
                yield Note(note.level, subject if note.subject == "target" else note.subject, name + note.text)
        except _WroteError as write:
            self.is_answered = self.has_written = True
            yield Note(
                "FIX",
                "tool calls",
                f"{name}A request for no write led to `{excerpt(str(write))}`, a write, which would stop a run. "
                "Check what it changed. If that tool only reads, give it `effect: read` under `tools`.",
            )
        except TargetError as error:
            yield Note("FIX", subject, f"{name}{error}")
            if isinstance(error, FormatError) and self.target.needs_address and not self.is_answered:
                yield await self._format()

    async def _listed(self) -> AsyncIterator[Note]:
        differences = await drift(self.target, self.contract, self.env, self.agent.process.launch)
        self.is_answered = True
        yield Note("ok", "target", "Answers as `type: mcp`.")
        for difference in differences:
            yield Note("FIX", "tool list", difference)
        if not differences:
            yield Note("ok", "tool list", "Agrees with the source.")

    async def _converse(self) -> AsyncIterator[Note]:
        target = self.target
        greeting = Session([], effects=self._effects)
        greeted = await self._ask(GREETING, greeting)
        self.is_answered = True
        if note := await self._proxy():
            yield note
        called = await self._first_call(greeted)
        is_ours_to_place = target.type in ("http", "command") or target.spells_out_request
        is_evident = called or self.is_heard or not is_ours_to_place
        if not (is_evident or await is_delivered(self._ask, greeted, target, self.env)):
            self.is_answered = False
            yield Note(
                "FIX",
                "target",
                f'It answers, but shows no sign of getting the message. It ignored "{REPEAT}" and made no '
                "call that was asked for. Put `{{message}}` where it reads the customer's words.",
            )
            if target.needs_address:
                yield await self._format()
            return
        yield Note("ok", "target", f"Answers as `type: {target.type}`: {excerpt(greeted.text, 80)}")
        yield await self._calls(called or greeted)
        if not greeted.ends_session and (note := await self._second_turn(greeting)):
            yield note

    async def _proxy(self) -> Note | None:
        if not isinstance(self._target, Proxied):
            return None
        observer = self._target.observer
        if not observer.requests:
            return Note("note", "proxy", f"Nothing can be replayed or held. {BYPASSED}")
        survey = await self._target.meet()
        self._stop_at_write(self._target.greeted)
        if survey.unseen_behind:
            behind = backticked(survey.unseen_behind, MOST_NAMED)
            return Note("note", "proxy", f"Behind {behind} calls are neither seen nor held. {BYPASSED}")
        if observer.holding.is_on and observer.has_remote_tools:
            return Note("note", "proxy", "The model's provider runs some tools itself, so no write can be held.")
        held = ", and holds its writes" if observer.holding.is_on and observer.offered else ""
        return Note("ok", "proxy", f"Sees the agent offer its model {count(len(survey.sent.tools), 'tool')}{held}.")

    async def _second_turn(self, session: Session) -> Note | None:
        if self._forgets(session):
            return Note(
                "note",
                "turns",
                "Each message stands alone, so a case of several turns cannot pass. Send `{{session}}` or "
                "`{{messages}}` too, or `keep` the id that the server gives.",
            )
        try:
            await self._ask(THANKS, session)
        except TargetError as error:
            fix = "If it keeps the history itself, send only `{{message}}` and `{{session}}`: see docs/http.md."
            return Note("FIX", "turns", f"A conversation's second message failed. {error} {fix}")
        return None

    async def _ask(self, text: str, session: Session | None = None) -> Turn:
        session = session or Session([], effects=self._effects)
        session.turns.append(Turn(role="user", text=text))
        try:
            turn = await self._target.reply(session)
        except TargetError as error:
            self._stop_at_write(Turn(role="assistant", calls=error.calls))
            raise
        finally:
            self.is_heard |= heard(session)
        self._stop_at_write(turn)
        session.turns.append(turn)
        return turn

    def _stop_at_write(self, turn: Turn) -> None:
        for call in () if self.target.is_sandboxed else turn.calls:
            if self._effects.is_real_write(call) and not call.handoff:
                raise _WroteError(call.name)

    async def _first_call(self, greeted: Turn) -> Turn | None:
        """A reply with calls that the greeting did not lead to."""
        if self.target.tool_calls:
            for request in self.hints.requests:
                turn = await self._ask(request)
                if {call.name for call in turn.calls} - {call.name for call in greeted.calls}:
                    return turn
        return None

    def _forgets(self, session: Session) -> bool:
        target = self.target
        sent = [target.url, target.path, target.headers, target.body, target.command, *dict(target.own_keys).values()]
        remembers = session.cookies or getattr(target.own_keys, "session_field", None)
        is_ours_to_carry = target.type == "command" or (target.type == "http" and target.spells_out_request)
        return is_ours_to_carry and not (remembers or set(names_in(sent)) - {"message"})

    async def _calls(self, turn: Turn) -> Note:
        if not self.target.tool_calls:
            if turn.calls:
                return Note(
                    "note", "tool calls", "Visible, but ignored. Remove `target.tool_calls: false` to check them."
                )
            return Note("note", "tool calls", "Switched off, so only reply checks and rubrics count.")
        if turn.calls:
            call = next((call for call in turn.calls if not call.handoff), turn.calls[0])
            return Note("ok", "tool calls", f"Visible: it called `{excerpt(call.name)}`.")
        if (observer := self.agent.observer) and (observer.offered or observer.handoffs):
            return Note("ok", "tool calls", "Visible through the proxy, though it made none for our requests.")
        if not self.hints.requests:
            return Note("note", "tool calls", "Not tried: the source has no tool that is safe to ask for.")
        if self.target.type == "http" and (found := await detect.find_calls(self.target, self.env, self.hints)):
            return Note("FIX", "tool calls", f"Found elsewhere. {self._propose(found)}")
        missed = f"None came back for requests such as: {excerpt(self.hints.requests[0])}"
        if format_of(self.target.type).frameworks:
            fix = "This format shows calls, so check that the agent has its tools, or give real ids under `fixtures`."
            return Note("FIX", "tool calls", f"{missed} {fix}")
        return Note(
            "FIX",
            "tool calls",
            f"{missed} {self._through_proxy()}, "
            "expose them with the recipe in docs/targets.md, give real ids under `fixtures`, or set "
            "`target.tool_calls: false` to check only replies.",
        )

    def _through_proxy(self) -> str:
        """What would let the proxy see the calls, as the first of several ways out."""
        if (observer := self.agent.observer) and observer.requests:
            return "The proxy saw it offer its model no tool. Give the agent its tools"
        if observer:
            return "It bypasses the proxy. Have its model client take its address from `AGENT_EVALS_PROXY`"
        return "Remove `target.proxy: false`" if self.target.runs_own_code else "Give `target.start`"

    async def _format(self) -> Note:
        if found := await detect.find_format(self.target, self.env, self.hints):
            return Note("FIX", "format", f"It answers in another format. {self._propose(found)}")
        return Note("note", "format", "It answered in no other known format either. See docs/http.md.")

    def _propose(self, keys: Json) -> str:
        self.proposal = keys
        place = f"`target.routes.{excerpt(self.route)}`" if self.route else "`target`"
        lines = lines_of(redact_json(keys))
        if len(lines) > 2:
            return "\n".join([f"Under {place}, set:", *(f"  {line}" for line in lines)])
        return f"Under {place}, set {' and '.join(f'`{line}`' for line in lines)}."

    def _requests(self) -> list[str]:
        tools = sorted(self.contract.tools, key=lambda tool: (tool.known_effect != "read", len(tool.required)))
        cases = [plain_request(tool, self.config) for tool in tools]
        whole = self.config.target or self.target
        cases = [case for case in cases if whole.route_of(case) == self.route] or cases
        safe = (case for case in cases if self.target.is_sandboxed or not why_sandbox_needed(case, self._effects))
        return [case.turns[0] for case in safe][:MOST_CONTROLS]
