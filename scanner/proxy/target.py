"""A Target whose turns hold what the proxy saw of them."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from scanner.errors import MixedUpError, TargetError
from scanner.model.case import Case
from scanner.model.contract import Contract, Diff
from scanner.model.recording import Recording, Recordings
from scanner.model.transcript import Call, Turn
from scanner.proxy.apis.base import Request
from scanner.proxy.conversation import Conversation
from scanner.proxy.exchange import Observer
from scanner.proxy.holding import HELD
from scanner.proxy.joining import join
from scanner.proxy.recordings import Playback, holds_secret, key_of
from scanner.proxy.sent import Sent
from scanner.proxy.staleness import staleness
from scanner.proxy.survey import Survey
from scanner.targets.base import GREETING, Session, Target

BYPASSED = (
    "No model request came through the proxy. Have the agent's model client take its address from "
    "`AGENT_EVALS_PROXY`, or set `target.proxy: false`."
)
_STATE = "proxy"  # Where a session keeps its conversation.


def heard(session: Session) -> bool:
    """Whether the customer's words were seen to reach the agent's model."""
    conversation: Conversation | None = session.state.get(_STATE)
    return bool(conversation and any(map(conversation.evidence, conversation.requests)))


@dataclass
class Proxied:
    target: Target
    observer: Observer
    recordings: Recordings = field(default_factory=Recordings)  # To replay.
    base_commit: str | None = None
    routes: Sequence[str | None] = (None,)  # The server's agents.
    is_base: bool = False  # Its trials are further ones, and so are live.
    head: "Proxied | None" = None  # For the base, whose answers it may be given too.
    observed: set[str] = field(default_factory=set)  # Cases that are asked only to see how their calls end.
    against: tuple[Diff, Sent] | None = None  # For the base: the change, and what the head sent.
    contracts: list[Contract] = field(default_factory=list)  # Those to which a tool that is met late is added.

    survey: Survey | None = None
    greeted: Turn = field(default_factory=lambda: Turn(role="assistant"))
    _surveying: asyncio.Lock = field(default_factory=asyncio.Lock)
    _tried: set[tuple[str, str]] = field(default_factory=set)
    _latest: dict[tuple[str, str], Conversation] = field(default_factory=dict)  # By case, whose trials take turns.
    _greetings: dict[str, Conversation] = field(default_factory=dict)  # By recording key,
    _passed: dict[str, Conversation] = field(default_factory=dict)  # as these are.

    @property
    def sees_calls(self) -> bool:
        return bool(self.observer.offered or self.observer.handoffs)

    @property
    def staleness(self) -> str | None:
        return staleness(self.against[0], self.survey.sent, self.against[1]) if self.against and self.survey else None

    def can_hold(self, case: Case) -> bool:
        """Whether the writes that the case may lead to are known to come through us."""
        observer, rules = self.observer, self.observer.holding
        if self.survey is None:
            return self.is_base  # It is asked again once it has started.
        if not self.sees_calls or observer.has_remote_tools or self.survey.unseen_behind:
            return False
        former = {c.tool: c.previous_name or c.tool for c in self.against[0].changes} if self.against else {}
        defined = {tool.name for tool in rules.contract.tools}
        expected, named = ({former.get(it, it) for it in names} for names in (case.expected_tools, case.named_tools))
        at_stake = expected | (named & defined)
        if case.is_simulated or all(map(rules.effects.reads, at_stake)):  # It names no write, so any may come.
            at_stake |= defined - self.survey.renamed(rules.contract)
        return all(map(rules.effects.reads, at_stake - observer.offered.keys() - observer.handoffs))

    def begin(self, session: Session, case: Case) -> None:
        """Before a case's first message. Only its first trial, or the base's first look at it, may be replayed."""
        conversation = session.state[_STATE] = Conversation(planted=case.planted, planted_in=case.planted_in)
        self._latest[trial := (case.name, case.origin)] = conversation
        is_first = trial not in self._tried
        self._tried.add(trial)
        if is_first and (not self.is_base or case.name in self.observed):
            conversation.playback = self._playback(case)
            conversation.on_void = partial(self._tried.discard, trial)

    def note_pass(self, case: Case) -> None:
        conversation = self._passed[key_of(case)] = self._latest[case.name, case.origin]
        conversation.requests, conversation.exchanges = [], []  # Each holds every prompt and tool.

    def went_as_on_base(self, case: Case) -> bool:
        """The model was sent just what the base once sent it, so each tool gave the base's result."""
        latest = self._latest.get((case.name, case.origin))
        return bool(latest and self.base_commit and latest.playback.repeats(self.base_commit))

    def has_recording(self, case: Case) -> bool:
        """One that was made with the prompts and tools that the agent now sends, so that it should cost nothing."""
        recordings = self.recordings.conversations.get(key_of(case), [])
        return self.survey is not None and any(recording.sent == self.survey.digest for recording in recordings)

    def _playback(self, case: Case) -> Playback:
        heads = self.head._latest.get((case.name, case.origin)) if self.head else None
        just_given = [Recording(answers=heads.recorded)] if heads and heads.recorded else []
        return Playback([*just_given, *self.recordings.conversations.get(key_of(case), [])])

    async def reply(self, session: Session) -> Turn:
        try:
            return await self._turn(session.state.setdefault(_STATE, Conversation()), session)
        finally:
            self._add_late_tools()

    async def _turn(self, conversation: Conversation, session: Session) -> Turn:
        conversation.said.append(session.turns[-1].text)
        earlier, fault = len(conversation.calls), None
        async with self.observer.conversations.turn(conversation):
            try:
                turn = await self.target.reply(session)
            except TargetError as error:
                fault, turn = error, Turn(role="assistant", calls=error.calls)
        if conversation.is_mixed_up or (fault and not conversation.requests):
            conversation.on_void()
        if conversation.is_mixed_up:
            raise MixedUpError("A model request could not be told from another conversation's.")
        calls = conversation.settled(earlier)
        turn = turn.model_copy(update={"calls": join(calls, turn.calls)})
        if any(call.ended == "held" for call in calls):
            # What follows is the agent's answer to our words, or its crash on them.
            return turn.model_copy(update={"text": turn.text or HELD, "ends_session": True, "error": None})
        if conversation.outage:
            fault = TargetError(f"The agent's model could not be asked: {conversation.outage}.")
        elif fault and fault.crashed and not self.observer.is_reached:
            fault.args = (f"{fault} {BYPASSED}",)
        if fault:
            conversation.recorded.clear()
            fault.calls = turn.calls
            raise fault
        return turn

    async def meet(self) -> Survey:
        """Greets the agent and its sub-agents, once."""
        async with self._surveying:
            if self.survey is None:
                survey = Survey()
                for route in self.routes:
                    await self._survey(survey, route)
                self.survey = survey
        if stale := self.staleness:
            raise TargetError(stale)
        return self.survey

    async def _survey(self, survey: Survey, route: str | None) -> None:
        case = Case(id="greeting", group="preflight", turns=[GREETING], route=route)
        greeting = self._greetings[key_of(case)] = Conversation(playback=self._playback(case))

        async def greet(conversation: Conversation) -> Turn:
            session = Session.opened_with(GREETING, self.observer.holding.effects)
            session.route = route
            return await self._turn(conversation, session)

        async def probe(handoffs: list[Call]) -> list[Request]:
            conversation = Conversation(handoffs=handoffs, playback=Playback([Recording(answers=greeting.recorded)]))
            with suppress(TargetError):  # Our made-up answers need not please it.
                await greet(conversation)
            return conversation.requests

        try:
            turn = await greet(greeting)
        except TargetError as error:
            # A tool that the greeting happens to reach, or another route, is for cases to judge.
            if route is None and not (error.crashed and error.calls):
                raise
            turn = Turn(role="assistant", calls=error.calls)
        if route is None:
            self.greeted, self.observer.use.prompt_tokens = turn, greeting.first_input_tokens
        await survey.explore(greeting.requests, self.observer, probe)

    def _add_late_tools(self) -> None:
        for contract in self.contracts:
            known = {tool.name for tool in contract.tools}
            contract.tools += [self.observer.offered[name] for name in self.late_tools if name not in known]

    @property
    def late_tools(self) -> list[str]:
        """Those that neither source nor the survey showed, and that were therefore not compared with the base's."""
        met = self.survey.sent.tools if self.survey else {}
        return [name for name, tool in self.observer.offered.items() if not tool.file and name not in met]

    def recorded(
        self, cases: Iterable[Case] = (), commit: str | None = None, from_run: bool = False
    ) -> dict[str, list[Recording]]:
        kept = self._greetings | {key: self._passed[key] for key in map(key_of, cases) if key in self._passed}
        sent = self.survey.digest if self.survey else ""
        made = {
            key: Recording(
                answers=each.recorded, sent=sent, commit=commit if each.is_told_whole else None, from_run=from_run
            )
            for key, each in kept.items()
        }
        return {key: [each] for key, each in made.items() if each.answers and not holds_secret(each)}

    def without_personal_data(self, recordings: Recordings) -> Recordings:
        """A masked answer could not be replayed, so one that would need a mask is left out."""
        held = self._greetings | self._passed
        kept = {key: each for key, each in recordings.conversations.items() if not held[key].has_personal_data}
        return recordings.model_copy(update={"conversations": kept})
