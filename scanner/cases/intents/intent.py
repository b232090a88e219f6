"""What a customer wants of a tool, as a verb, its object and what follows."""

import re
from dataclasses import dataclass, field, replace

from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of

LEADS = "for|of|in|on|at|from|to|with|within|about|between|near|into|inside|across|over|by|as|under|around|against"
HELP, TALK = "help me with", "speak to"
_SET_ANEW = ("alarm", "timer", "reminder", "appointment", "goal", "meeting", "alert")
_OPENED_ANEW = ("account", "ticket", "case", "issue", "request", "dispute", "claim", "position")


@dataclass(frozen=True)
class Phrase:
    lead: str  # A preposition.
    thing: str
    is_needed: bool = True  # Otherwise it is said only if a value takes its place.

    def __str__(self) -> str:
        return f"{self.lead} {self.thing}".strip()


@dataclass(frozen=True)
class Intent:
    verb: str
    thing: str
    phrases: tuple[Phrase, ...] = ()
    doubt: int = 0  # How likely it is that the name or the description was misread.
    origin: str = field(default="name", compare=False)

    def __str__(self) -> str:
        is_bare = self.thing == bare(self.thing) != "me" and self.verb != HELP
        thing = nouns.indefinite(self.thing) if is_bare else self.thing
        return " ".join(filter(None, [self.verb, thing, *(str(p) for p in self.phrases if p.is_needed)]))

    @property
    def noun(self) -> str:
        """What it is about: `order`, for "the status of an order" as for "the order status"."""
        said = [noun_of(word) for word in bare(self.thing).split()]
        own = next((word for word in reversed(said) if word not in nouns.ASPECTS | nouns.ANYTHING), "")
        for phrase in self.phrases[:1]:
            if (not own and nouns.is_aspect(self.thing)) or (
                nouns.is_indefinite(phrase.thing) and (phrase.lead == "of" or nouns.is_aspect(self.thing))
            ):
                return noun_of(phrase.thing)
        return own or "".join(said[-1:])

    @property
    def action(self) -> str:
        """The verb without what follows it."""
        return self.verb if self.verb == "set up" else self.verb.partition(" ")[0]

    @property
    def is_making(self) -> bool:
        """One sets an alarm anew, and one's email only again."""
        is_new = self.verb == "set" and self.noun in _SET_ANEW and not nouns.is_aspect(self.thing)
        is_new |= self.verb == "open" and self.noun in _OPENED_ANEW
        return self.action in verbs.MAKING or self.verb == "apply for" or is_new

    @property
    def is_changing(self) -> bool:
        return self.action in verbs.CHANGING and not self.is_making

    def doubted(self, more: int) -> "Intent":
        return replace(self, doubt=self.doubt + more)

    def of_speaker(self) -> "Intent":
        """`the address of a user` becomes `my address`."""
        phrases = tuple(phrase for phrase in self.phrases if noun_of(phrase.thing) not in nouns.SPEAKERS)
        said = bare(self.thing).split()
        thing = " ".join(word for word in said if noun_of(word) not in nouns.SPEAKERS) or "account"
        if self.verb == "send" and len(phrases) == len([p for p in phrases if p.lead != "to"]):
            return replace(self, verb="send me", thing=nouns.indefinite(thing), phrases=phrases)
        is_theirs = (
            len(phrases) < len(self.phrases) or thing != " ".join(said) or nouns.definite(thing).startswith("my ")
        )
        if nouns.is_aspect(thing) and phrases and phrases[0].lead == "of":
            owner = phrases[0].thing
            return replace(
                self, phrases=(Phrase("of", f"{'all ' * owner.startswith('all ')}my {bare(owner)}"), *phrases[1:])
            )
        if self.is_making or not is_theirs or not said or re.search("available|recommend", thing):
            return replace(self, thing=self.thing or "me" * (self.verb == "add"), phrases=phrases)
        return replace(self, thing=f"my {bare(self.thing) if thing.lower() == 'id' else thing}", phrases=phrases)
