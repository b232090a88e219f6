"""How well a request reads: its flaws, and whether it is worth storing."""

import re
from functools import cached_property

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.descriptions import first_sentence
from scanner.cases.intents.intent import HELP, TALK
from scanner.cases.intents.names import subject_words
from scanner.cases.sketch import Omission, Sketch
from scanner.cases.unsaid import is_own_step, may_be_volunteered
from scanner.cases.values.value import Value
from scanner.cases.wording.request import BROKEN
from scanner.cases.words import label_of
from scanner.model.words import backticked

MOST_GUESSWORK = 5
_TOPICS = ("id", "label", "title", "query", "question", "path", "symbol", "person")
_DETAILS = ("word", "choice", "label", "term", "number", "money")
# A value of one of these kinds says as much as these words would.
_GOES_WITHOUT_SAYING = {
    "url": "web page website URL link",
    "path": "file",
    "code": "code Python",
    "query": "search",
    "number": "two numbers",
    "money": "money funds",
    "label": "product item",
}
_DEPRECATED = re.compile(r"(?i)(?:^|[\[(]|\. )\W*deprecated\b(?! \w+s\b)|^(an )?alias (for|of) ")


class Draft(Sketch):
    @cached_property
    def is_own_step(self) -> bool:
        return is_own_step(self.tool)

    @property
    def omissions(self) -> list[Omission]:
        """Ways to say less: without what found no place in the sentence, or with the first value alone."""
        awkward = tuple(name for name in self.about if name in self._request(self.said(self.needed)).unplaced)
        details = tuple(filter(self._is_a_detail, awkward))
        ids = sorted(self.about, key=lambda name: self.about[name].kind not in _TOPICS)
        prices = {tuple(ids[1:]) * bool(self.flaws(self.needed)): 2, awkward: 2} | {details: 0}
        return [Omission(names, price) for names, price in reversed(prices.items()) if names]

    def _is_a_detail(self, name: str) -> bool:
        """A customer would sooner be asked for it than say it under its parameter's name."""
        is_fixed = self._examples.fixture(self.tool.name, name) is not None
        return self.needed[name].kind in _DETAILS and not is_fixed

    @property
    def _asked_for(self) -> set[str]:
        return self.unsaid - self._agents

    @cached_property
    def subject(self) -> list[str]:
        return subject_words(self.action.value if self.action else self.tool.name, self.tool.description)

    @property
    def why_unasked(self) -> str | None:
        """Why no words would make a request for it."""
        if self.is_own_step:
            return "it is a step of the agent's own, which no customer asks for"
        if _DEPRECATED.search(self.tool.description[:300]):
            return "it is deprecated or an alias, so a good agent may call another"
        return None

    @cached_property
    def gap(self) -> str | None:
        """Why no natural request can be made without a model."""
        if self.why_unasked:
            return self.why_unasked
        if not self._is_understood or (
            self.intent.verb == HELP and not self.about and (self.intent.doubt > 1 or "task" in self.required)
        ):
            return f"nothing says what {f'the action `{self.action.value}`' if self.action else 'it'} does"
        intent = self.intent
        if self._unknown:
            return f"no example shows what to give as {backticked(self._unknown)}"
        is_all_said = len(self.about) == len(self.schemas) > 1  # "Set primary variant 2 in project 1."
        if (
            self._request(self.said(self.needed)).changes_nothing
            and (self.schemas or self.tool.partial)
            and not is_all_said
        ):
            return "no example shows what to change"
        is_sweeping = self.tool.known_effect == "write" and nouns.is_plural(intent.thing)
        is_sweeping &= not intent.is_making and intent.action not in {*verbs.LOOKING, "push", "pull", "sync"}
        others = self.schemas.keys() - self.needed.keys() - self.optional.keys()
        if is_sweeping and not self.about and any(map(may_be_volunteered, others)):
            return "no example shows what to apply it to"
        if self.tool.partial and not self.about and self.tool.known_effect == "write" and not self.schemas:
            return "its parameters cannot be read from source"
        flaws = self.flaws(self.needed)
        if flaws >= (1 if self.action else 2) or flaws + max(0, intent.doubt - 2) >= (1 if self.action else BROKEN):
            return "its name, description and values make no plain sentence"
        if (len(self._lost) > 1 or self._is_anothers) and intent.verb not in (HELP, TALK):
            return "no plain sentence tells it from other tools"
        return "too much of its request would be guessed" if self._guesswork > MOST_GUESSWORK else None

    @property
    def _guesswork(self) -> int:
        """Weaknesses that each leave a request usable, and together seldom do. Weighted by reviewers' verdicts."""
        has_filler = any(
            value.source in ("any", "unknown") or (value.kind == "object" and value.source != "real")
            for value in self.needed.values()
        )
        crowding = min(3, 2 * max(0, len(self.said(self.needed)) - 2)) + (len(self.unsaid) > 1)
        return 4 * self.flaws(self.needed) + 2 * len(self._lost) + min(2, self.intent.doubt) + 3 * has_filler + crowding

    def flaws(self, values: dict[str, Value]) -> int:
        """What a reader would stumble over."""
        said = self.said(values)
        is_a_sum = self.intent.action == "calculate" or nouns.noun_of(self.intent.thing) in ("number", "integer")
        arbitrary = sum(value.source == "any" and not is_a_sum for value in said.values())
        # What the call is about, and the customer never says.
        is_withheld = any(value.records and value.value for name, value in values.items() if name in self._asked_for)
        is_definite = nouns.is_plural(self.intent.thing) or self.intent.thing.startswith("my ")
        is_definite |= nouns.is_aspect(self.intent.thing)
        is_vague = bool(self.action and self.optional and not (said or is_definite))
        is_vague |= self._is_off_topic(said)
        return self._request(said).flaws + is_vague + arbitrary + BROKEN * (is_withheld and not said)

    def _is_off_topic(self, said: dict[str, Value]) -> bool:
        """An action's words alone, as in "show me the summary", would suit any of the agent's tools."""
        is_concrete = nouns.is_common(self.intent.noun) and self.intent.noun not in {*nouns.ASPECTS, "query"}
        if not self.action or is_concrete or any(value.kind == "id" for value in said.values()):
            return False
        about = {*words.terms(f"{label_of(self.tool.name)} {first_sentence(self.tool.description)}")}
        about -= {*words.terms(self.action.value), *nouns.ASPECTS, *verbs.VERBS - verbs.NOUNS_TOO}
        return bool(about) and about.isdisjoint(words.terms(self._request(said).text))

    @cached_property
    def _lost(self) -> list[str]:
        """The words of the name that the request leaves out, though they tell this tool from the next."""
        return self.lost_with(self.needed)

    def lost_with(self, values: dict[str, Value]) -> list[str]:
        said = self.said(values)
        text = " ".join([self._request(said).text, *(_GOES_WITHOUT_SAYING.get(it.kind, "") for it in said.values())])
        return [word for word in self.subject if not words.mentions(text, word)]

    @property
    def _is_anothers(self) -> bool:
        """Without the word that it lost, it says all of another tool's name: `get_orders` beside `get_late_orders`."""
        kept = frozenset(map(words.root, {*self.subject} - {*self._lost}))
        is_read = self.intent.action in verbs.LOOKING
        return bool(self._lost and kept and is_read and not self.action) and kept in self._examples.read_subjects

    def _is_meant(self, word: str) -> bool:
        return nouns.is_common(word) or words.mentions(self.tool.description[:600], word) or not self.tool.description

    @cached_property
    def cost(self) -> tuple[bool, int]:
        """Of several drafts for one tool, the cheapest is kept."""
        # A word of the name that the description never uses matters less: it may be the authors' shorthand.
        lost = sum(1 + self._is_meant(word) for word in self._lost)
        is_vague = (
            not (self.about or self.intent.phrases)
            and " " not in nouns.bare(self.intent.thing)
            and not nouns.is_plural(self.intent.thing)
        )
        return self.gap is not None, self.intent.doubt + self._price + self.flaws(self.needed) + min(3, lost) + is_vague
