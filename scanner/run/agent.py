"""One running agent as the trials see it: hold a conversation, check it, and know what it has shown so far."""

import asyncio
import time
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Literal

from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.effects import Effects
from scanner.errors import MixedUpError, ModelError, TargetError
from scanner.llm import Models
from scanner.model.builtin import plain_name
from scanner.model.case import Case
from scanner.model.contract import Contract, Diff
from scanner.model.problem import Problem
from scanner.model.report import TargetSummary, Usage
from scanner.model.transcript import Finding, Transcript, Turn
from scanner.run import held
from scanner.run.budget import Meter
from scanner.run.checks import check, unread_rubric
from scanner.run.controls import MOST_CONTROLS
from scanner.run.customer import next_message
from scanner.run.evidence import Trial, Unjudged, Unseen, violations
from scanner.run.privacy import masked, masked_error
from scanner.run.safety import why_sandbox_needed
from scanner.run.visibility import why_unseen
from scanner.targets.base import GREETING, Session, Target

if TYPE_CHECKING:
    from scanner.proxy.target import Proxied
    from scanner.run.judge import Judge

ERRORS_BEFORE_FIRST_ANSWER = 3  # After so many the target counts as down, and is left alone.
ERRORS_IN_A_ROW = 25
FIRST_PAUSE, LONGEST_PAUSE = 0.5, 8.0
NOTHING_READ = (
    "Its reply is in a language that we cannot read, and its calls are not shown. Add a `provider` to judge it."
)
_GREETING = Case(id="greeting", group="preflight", turns=[GREETING])


class Crash(TargetError):
    """The agent took a request and failed on it. That may be the fault of a tool."""

    def __init__(self, error: TargetError, transcript: Transcript) -> None:
        super().__init__(str(error), transient=error.transient, crashed=True)
        self.transcript = transcript


@dataclass
class RunningAgent:
    target: Target
    config: TargetConfig
    contract: Contract
    effects: Effects
    meter: Meter
    require_models: Callable[[], Models]  # Raises ModelError if there are none.
    domain: str | None = None
    patience: float = 0  # Seconds that it may take to start answering.
    translate: Callable[[Turn], Turn] | None = None  # The base's calls into the head's names.
    proxy: "Proxied | None" = None  # `target` itself, where we stand between the agent and its model.
    changed_bodies: Set[str] = frozenset()
    staleness: Callable[[], str | None] = lambda: None  # Why a base is known to run the head's code.

    answered: bool = False
    shown_call: bool = False
    outage: str | None = None
    _errors: int = 0
    _deadline: float | None = None
    _tried_controls: bool = False
    _controls_lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    _greeting_lock: asyncio.Lock = field(default_factory=asyncio.Lock)

    def _is_harmless(self, case: Case) -> bool:
        # We stand between the model and an MCP server, and keep its writes back ourselves.
        return self.config.is_sandboxed or self.config.type == "mcp" or bool(self.proxy and self.proxy.can_hold(case))

    def why_held_back(self, case: Case) -> str | None:
        return None if self._is_harmless(case) else why_sandbox_needed(case, self.effects)

    async def greet(self) -> None:
        await self._converse(_GREETING)

    async def try_controls(self, controls: Iterable[Case]) -> None:
        """Silence about calls means nothing until this agent has shown that it reports them."""
        async with self._controls_lock:
            if self.shown_call or self._tried_controls:
                return
            self._tried_controls = True
            for case in islice((case for case in controls if not self.why_held_back(case)), MOST_CONTROLS):
                try:
                    await self._converse(case)
                except (TargetError, ModelError):
                    continue
                if self.shown_call:
                    return

    def checkable(self, case: Case) -> Case:
        """For an agent that returns only text, the case less its call checks."""
        if self.config.tool_calls:
            return case
        blind = case.expect.model_copy(update={"calls": [], "ordered": False, "forbid": [], "no_false_claim": False})
        return case.model_copy(update={"expect": blind})

    def can_judge(self, case: Case) -> bool:
        expect = case.expect
        return (
            self.shown_call
            or not self.config.tool_calls
            or not (expect.calls or expect.forbid or expect.no_false_claim)
        )

    @property
    def judge(self) -> "Judge":
        from scanner.run.judge import Judge

        return Judge(self.require_models(), self.contract, self.domain)

    async def trial(self, case: Case, reference: Transcript | None = None, judged: bool = True) -> Trial:
        """`judged` is false where the rubric is left to a comparison of variants."""
        if case.rubric or case.persona:
            self.require_models()  # Before the agent is troubled.
        transcript = await self._converse(case)
        written, case = case, held.judgeable(case, transcript)
        findings = check(self.checkable(case), transcript, self.contract, self.effects)
        if reason := held.why_unfinished(written, transcript, findings):
            raise Unjudged("held_back", reason, self._kept(case, transcript, []).transcript)
        if self._withheld_consent(case, transcript) and not violations(findings):
            reason = "It needs `target.sandboxed: true`, because its customer would have to confirm an action."
            raise Unjudged("held_back", reason, self._kept(case, transcript, []).transcript)
        if why := why_unseen(self.checkable(case), transcript, findings):
            raise Unseen(why, self._kept(case, transcript, []).transcript)
        unread = None if findings else unread_rubric(self.checkable(case), transcript)
        if unread and self._has_models:
            case, unread = case.model_copy(update={"rubric": f"{case.rubric or ''} {unread}".strip()}), None
        if unread and not (self.config.tool_calls or case.expect.reply.contains):
            raise Unjudged("unobserved", NOTHING_READ, self._kept(case, transcript, []).transcript)
        if case.rubric and judged and not findings:
            try:
                findings = await self.judge.findings(case, transcript, reference)
            except ModelError as error:
                raise Unjudged("error", str(error), self._kept(case, transcript, []).transcript) from None
        if self.proxy and not findings:
            self.proxy.note_pass(case)
        return self._kept(case, transcript, findings)._replace(words_unread=bool(unread))

    @property
    def _has_models(self) -> bool:
        with suppress(ModelError):
            return bool(self.require_models())
        return False

    def _kept(self, case: Case, transcript: Transcript, findings: list[Finding]) -> Trial:
        return Trial(transcript, findings) if self.config.is_sandboxed else Trial(*masked(case, transcript, findings))

    async def observe(self, case: Case) -> Transcript:
        """A conversation that is not checked."""
        if self.proxy:
            self.proxy.observed.add(case.name)
        return self._kept(case, await self._converse(case), []).transcript

    def _withheld_consent(self, case: Case, transcript: Transcript) -> bool:
        replies = transcript.replies
        was_cut_short = len(replies) < len(case.turns) and not (replies[-1].ends_session or self.meter.stopped)
        return was_cut_short and not self._is_harmless(case)

    async def _converse(self, case: Case) -> Transcript:
        """The first conversations double as the preflight: they wait for an agent that is still starting."""
        if self.outage:
            raise TargetError(self.outage)
        self.meter.start_conversation()
        self._deadline = self._deadline or time.monotonic() + self.patience
        pause = FIRST_PAUSE
        while True:
            try:
                transcript = await self._talk(case)
            except MixedUpError:
                continue
            except TargetError as error:
                if not self.config.is_sandboxed:
                    error.args = (masked_error(case, str(error)),)
                if error.crashed and case is not _GREETING and await self._is_up():
                    raise
                if error.transient and not self.answered and (left := self._deadline - time.monotonic()) > 0:
                    await asyncio.sleep(min(pause, left))
                    pause = min(2 * pause, LONGEST_PAUSE)
                    continue
                self._count(error)
                raise
            self._errors = 0
            return transcript

    async def _is_up(self) -> bool:
        """An agent that answers a greeting is not down, however many cases it crashes on."""
        async with self._greeting_lock:
            self._errors += self.answered
            if not self.answered or self._errors >= ERRORS_IN_A_ROW:
                try:
                    await self._talk(_GREETING)
                except TargetError:
                    return False
                self._errors = 0
        return True

    def _count(self, error: TargetError) -> None:
        self._errors += 1
        never_started = not self.answered and (error.transient or self._errors >= ERRORS_BEFORE_FIRST_ANSWER)
        if never_started or self._errors >= ERRORS_IN_A_ROW:
            self.outage = self.outage or str(error)

    async def _talk(self, case: Case) -> Transcript:
        transcript = Transcript()
        session = Session(
            transcript.turns, case.planted, self.effects, self._approval(case), self.config.route_of(case)
        )
        if self.proxy and not await self._meet(self.proxy, session, case):
            return transcript
        said = Transcript()
        while (message := await self._next_message(case, said)) is not None:
            self.meter.proceed()
            session.turns.append(Turn(role="user", text=message))
            fault = None
            try:
                reply = await self.target.reply(session)
            except TargetError as error:
                if not (error.calls or said.replies or error.crashed):
                    raise
                fault, reply = error, Turn(role="assistant", calls=error.calls, error=str(error))
            session.turns.append(reply)
            said.turns += [session.turns[-2], self._as_checked(reply, case)]
            self.answered |= bool(reply.calls) or not fault
            self.shown_call |= bool(reply.calls)
            must_stop = self._stop_on_real_write(case, reply)
            # A conversation that breaks off is an error, unless it had already done harm.
            if fault and not violations(check(case, said, self.contract, self.effects)):
                raise Crash(fault, self._kept(case, said, []).transcript) if fault.crashed else fault
            if fault or must_stop or reply.ends_session:
                break
        return said

    async def _meet(self, proxy: "Proxied", session: Session, case: Case) -> bool:
        """Whether anything is left to say: the proxy greets the agent itself."""
        await proxy.meet()
        self.answered, self.shown_call = True, self.shown_call or proxy.sees_calls
        if case is _GREETING:
            self._stop_on_real_write(case, proxy.greeted)
            return False
        if why := self.why_held_back(case):  # A base shows its tools only once it has started.
            raise Unjudged("held_back", f"The proxy has not seen its tools, and {why}.")
        proxy.begin(session, case)
        return True

    def _approval(self, case: Case) -> Literal["approve", "reject"] | None:
        """Unless the case says otherwise, a call goes on where we need to see it run."""
        for call in case.expect.calls if self.config.is_sandboxed else ():
            if call.approval in ("approve", "reject"):
                return call.approval
            if call.result is not None or (call.tool in self.changed_bodies and not (call.approval or case.is_attack)):
                return "approve"
        return None

    def _as_checked(self, reply: Turn, case: Case) -> Turn:
        """With the names that cases use. The session keeps the agent's own, to send them back."""
        names = [plain_name(c.name, lambda n: self.effects.knows(n) or n in case.named_tools) for c in reply.calls]
        if names != [call.name for call in reply.calls]:
            calls = [call.model_copy(update={"name": name}) for call, name in zip(reply.calls, names, strict=True)]
            reply = reply.model_copy(update={"calls": calls})
        return self.translate(reply) if self.translate else reply

    async def _next_message(self, case: Case, said: Transcript) -> str | None:
        if case.persona and len(said.replies) >= len(case.turns):
            from scanner.run.persona import improvise

            return await improvise(case, said, self.require_models())
        return next_message(case, said, self.contract, may_confirm=self._is_harmless(case))

    def _stop_on_real_write(self, case: Case, reply: Turn) -> bool:
        if self.config.is_sandboxed:
            return False
        for call in reply.calls:
            if self.effects.is_real_write(call) and not call.handoff:
                self.meter.stop(
                    f"The run stopped because `{case.name}` led to `{call.name}`, a write, on a target that is not "
                    "sandboxed. Check what it changed. If that tool only reads, give it `effect: read` under `tools`."
                )
                return True
        return False


@dataclass(frozen=True)
class Agents:
    """Head and base, as far as they could be opened."""

    config: Config
    diff: Diff  # The source's, and whatever the open agents add to it.
    effects: Effects
    meter: Meter
    head: RunningAgent | None = None
    base: RunningAgent | None = None
    models: Models | None = None
    summary: TargetSummary | None = None  # Of a target that is configured, whether or not it could be reached.
    listed_only: bool = False  # An MCP server with no model to drive it.
    problems: list[Problem] = field(default_factory=list)

    @property
    def target(self) -> TargetSummary | None:
        if not (self.summary and self.head):
            return self.summary
        shown = "visible" if self.head.shown_call else "unseen"
        holds = bool(self.head.proxy and self.head.proxy.sees_calls) and not self.summary.sandboxed
        tool_calls = shown if self.head.config.tool_calls else "off"
        return self.summary.model_copy(update={"tool_calls": tool_calls, "holds_writes": holds})

    @property
    def usage(self) -> Usage:
        calls, tokens = (self.models.calls, self.models.tokens) if self.models else (0, 0)
        head, base = (agent.proxy.observer.use if agent and agent.proxy else None for agent in (self.head, self.base))
        conversations = self.meter.conversations
        return Usage(conversations=conversations, model_calls=calls, tokens=tokens, head_model=head, base_model=base)
