"""Make a case of an excerpt."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from scanner.cases import store
from scanner.cases.propose import holds_secret
from scanner.cases.words import slug
from scanner.config.placeholders import as_text
from scanner.config.schema import Config
from scanner.importer import privacy
from scanner.importer.conversation import Why
from scanner.importer.excerpts import Excerpt, Tools
from scanner.importer.grounds import Grounds
from scanner.model.arguments import coerced
from scanner.model.base import Json
from scanner.model.builtin import is_builtin
from scanner.model.case import Case, Expect, ExpectedCall, ExpectedReply
from scanner.model.results import leaves
from scanner.model.transcript import Call, Transcript, Turn
from scanner.run.checks import check
from scanner.run.safety import NEEDS_SANDBOX

PREFIX = "imported"  # Of each id, and the file of the cases that have no tool.


@dataclass
class Draft:
    case: Case
    has_stand_ins: bool
    has_named_id: bool  # An id such as `mia_li_3668` is kept, since the preview knows it by that.


class Drafter:
    def __init__(self, tools: Tools, config: Config, keeps_personal: bool) -> None:
        self._tools, self._keeps_personal, self._has_judge = tools, keeps_personal, config.provider is not None
        self._public = "\n".join(str(value) for _, value in leaves(config.fixtures))

    def draft(self, excerpt: Excerpt) -> Draft | Why:
        conversation = excerpt.conversation
        words = [exchange.said for exchange in excerpt.exchanges]
        if privacy.says_secret(conversation, words):
            return "secret"
        mask, names = (None, set()) if self._keeps_personal else privacy.stand_ins(conversation, self._public)

        def replace(value: Any) -> Any:
            return mask.replace(privacy.composed(value)) if mask else privacy.composed(value)

        said = replace(words)
        calls = [call for exchange in excerpt.exchanges for call in exchange.calls]
        told = {id(call): call.model_copy(update={"arguments": replace(call.arguments)}) for call in calls}
        given = conversation.expect or Expect()
        expect = given.model_copy(
            update={
                "calls": [self._expected(told[id(call)], call, calls, said, excerpt) for call in excerpt.expected],
                "reply": ExpectedReply(**{side: replace(texts) for side, texts in given.reply}),
            }
        )
        case = Case(
            id="-".join(filter(None, [PREFIX, slug(replace(conversation.title.replace("_", " "))), excerpt.key])),
            group=excerpt.tool or PREFIX,
            tool=excerpt.tool,
            origin="proposed",
            turns=said,
            facts=_facts([told[id(call)] for call in calls if not call.failed], said),
            expect=expect,
            rubric=replace(conversation.rubric) if self._has_judge else None,
            tags=[NEEDS_SANDBOX] if self._goes_on_to_act(excerpt) else [],
        )
        if holds_secret(case):
            return "secret"
        if expect == Expect() and not case.rubric:
            return "no_check"
        if not excerpt.is_test and check(case, _transcript(excerpt, said, told), self._tools.contract):
            return "misfit"
        written = as_text(store.as_written(case))
        ids = " ".join(re.findall(r"\b\w*[_\d]\w*", written.lower()))
        has_named_id = any(len(name) > 2 and name in re.split(r"[\W_\d]+", ids) for name in names)
        return Draft(case, said != words, has_named_id)

    def _expected(self, told: Call, call: Call, calls: list[Call], said: list[str], excerpt: Excerpt) -> ExpectedCall:
        reads = self._tools.effects.reads
        earlier = calls[: next(place for place, other in enumerate(calls) if other is call)]
        looked_up = [other.result for other in earlier if reads(other.name)]
        created = [other.result for other in earlier if self._tools.effects.writes(other.name)]
        grounds = Grounds(said, looked_up, created, excerpt.is_test)
        arguments = {
            name: _as_told(value, privacy.composed(call.arguments.get(name)), grounds)
            for name, value in privacy.without_secrets(told.arguments).items()
        }
        tool = self._tools.fitting(call, is_partial=True)
        schema = tool.parameters if tool else {}
        checked = grounds.arguments(coerced(schema, arguments), schema, decides=not reads(call.name))
        return ExpectedCall(tool=call.name, args=checked)

    def _goes_on_to_act(self, excerpt: Excerpt) -> bool:
        """The case expects only reads, but these words led a real agent to more."""
        reads = self._tools.effects.reads
        made = (call.name for call in excerpt.conversation.calls)
        acts = any(not reads(name) and (self._tools.has(name) or not is_builtin(name)) for name in made)
        return acts and all(reads(call.name) for call in excerpt.expected)


def _as_told(value: Any, original: Any, grounds: Grounds) -> Any:
    """None for a person whom the agent looked up: a preview would find the real one, and not the stand-in."""
    if isinstance(value, list) and isinstance(original, list):
        return [_as_told(*pair, grounds) for pair in zip(value, original, strict=True)]
    replaced = (new for (_, new), (_, old) in zip(leaves(value), leaves(original), strict=False) if new != old)
    return value if all(map(grounds.was_said, replaced)) else None


def _facts(calls: list[Call], said: list[str]) -> Json:
    """What the customer told, by parameter, for an agent that asks again or in another order."""
    grounds = Grounds(said, [], [], is_test=False)
    given: dict[str, list[Any]] = defaultdict(list)
    for call in calls:
        for name, value in privacy.without_secrets(call.arguments).items():
            given[name] += [] if value in given[name] else [value]
    return {name: values[0] for name, values in given.items() if len(values) == 1 and grounds.was_said(values[0])}


def _transcript(excerpt: Excerpt, said: list[str], told: dict[int, Call]) -> Transcript:
    turns = []
    for words, exchange in zip(said, excerpt.exchanges, strict=True):
        calls = [told[id(call)] for call in exchange.calls]
        turns += [Turn(role="user", text=words), Turn(role="assistant", text=exchange.reply, calls=calls)]
    return Transcript(turns=turns)
