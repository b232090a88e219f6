"""The main clause of a request while it is built: a verb, its object, and the values that have yet to find a place."""

import re
from dataclasses import replace

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of
from scanner.cases.intents.intent import Intent, Phrase
from scanner.cases.values.value import Value

_IN_A_STATE = re.compile(
    r"(?<!schedul)(?<!sav)ed$|^(new|current|active|open|valid|my|pending|upcoming|running|remote)$|'s$"
)


class Clause:
    def __init__(self, intent: Intent, values: dict[str, Value]) -> None:
        self.verb = f"{intent.verb} {verbs.PREPOSITIONS.get(intent.verb, '') if intent.thing else ''}".strip()
        self.thing = re.sub(r"\bdetail$", "details", intent.thing)
        if intent.action in verbs.SENDING | {"create"} and not any(
            isinstance(it.value, list) for it in values.values()
        ):
            self.thing = words.singular(self.thing) if values else self.thing  # It can make several, and is given one.
        # Of "add or remove a product from the wishlist", only one verb is left.
        leads = {"to": "from"} if intent.action in verbs.TAKING else {"from": "to"} if self._adds(intent) else {}
        if intent.action == "create" and all(noun_of(p.thing) in nouns.HOLDERS for p in intent.phrases):
            leads = {"to": "in"}
        self.phrases = [replace(p, lead=leads.get(p.lead, p.lead)) for p in intent.phrases]
        self.action, self.noun = intent.action, intent.noun
        self.is_making, self.is_changing = intent.is_making, intent.is_changing
        self.given = values
        self.rest = dict(values)  # A value that finds its place leaves this.
        self.filled: list[Phrase] = []  # The phrases that hold a value.
        self.ending = ""  # It follows the phrases.
        self.is_named = False  # The thing is one in particular.
        self.is_identified = False  # By an id.
        self.is_sought = False  # The thing is what a search finds, and not where it looks.
        self.has_changed = False
        self.labelled: list[str] = []  # The values that it holds only under their parameters' names.
        self.flaws = 0

    @staticmethod
    def _adds(intent: Intent) -> bool:
        return intent.verb == "add" and len(intent.phrases) == 1 and intent.phrases[0].thing.startswith("my ")

    def find(self, *kinds: str, label: str = "", said: str = ".*") -> str | None:
        """The name of the first such value that has no place yet."""
        fitting = (
            name
            for kind in kinds
            for name, value in self.rest.items()
            if value.kind == kind and re.search(label, value.label) and re.fullmatch(said, value.said)
        )
        return next(fitting, None)

    def take(self, *kinds: str, label: str = "", said: str = ".*") -> Value | None:
        name = self.find(*kinds, label=label, said=said)
        return None if name is None else self.rest.pop(name)

    def is_given(self, *kinds: str) -> bool:
        return any(value.kind in kinds for value in self.given.values())

    def has_filled(self, *leads: str) -> bool:
        return any(phrase.lead in leads for phrase in self.filled)

    def name(self, thing: str) -> bool:
        self.thing, self.is_named = thing, True
        return True

    def restate(self, verb: str, thing: str, *phrases: Phrase) -> bool:
        self.verb, self.phrases = verb, list(phrases)
        return self.name(thing)

    def call(self, value: Value) -> bool:
        """`a playlist called "Road trip"`, `a contact named Dana`, `a reminder to call Sam`."""
        if isinstance(value.value, list) and len(value.value) > 1:
            return self.name(f"{nouns.plural(self.thing)} called {value.said}")
        thing, text = nouns.indefinite(words.singular(self.thing)), value.text
        if self.noun == "reminder" and verbs.is_verb(text.partition(" ")[0].lower()):
            return self.name(f"{thing} to {words.uncapitalized(text)}")
        if value.kind == "person":
            return self.name(f"{thing} {'named' if self.noun in nouns.PEOPLE else 'for'} {text}")
        return self.name(f'{thing} called "{text}"')

    def add(self, lead: str, said: str, again: bool = False) -> bool:
        """Not twice with one preposition."""
        if not again and any(phrase.is_needed and phrase.lead == lead for phrase in self.phrases):
            return False
        self.insert(len(self.phrases), Phrase(lead, said))
        return True

    def insert(self, at: int, phrase: Phrase) -> None:
        self.phrases.insert(at, phrase)
        self.filled.append(phrase)

    def drop_open(self, *leads: str) -> None:
        """The phrases that no value has filled: all, or those with these prepositions."""
        self.phrases = [p for p in self.phrases if p in self.filled or (leads and p.lead not in leads)]

    def referred(self, value: Value, thing: str = "") -> str:
        """`order A-1001`, `the label "Travel"`, `the reports folder`."""
        said = bare(re.sub(r"(?i) (id|name)$", "", thing)).split()
        said = [word for word in said[:-1] if not _IN_A_STATE.search(word)] + said[-1:]
        noun = words.singular(" ".join(said if len(said) < 3 else said[-1:]))
        noun = (value.noun if len(value.noun) > len(noun) or noun in nouns.ANYTHING else noun) or self.noun
        if isinstance(value.value, list) and len(value.value) > 1:
            noun = words.plural(noun)
        is_a_sort = value.noun.endswith(" type") and noun_of(value.noun.removesuffix(" type")) == noun_of(noun)
        match value.kind:
            case "word" | "choice" if is_a_sort and not self.is_making and noun_of(noun) in nouns.OWNED:
                return f"my {value.said} {noun_of(noun)}"
            case "path":
                return value.said if re.search(r"[./]", value.said) else f"the {value.said} folder"
            case "label" | "title":
                return value.said if noun in ("item", "product", "name") else f"the {noun} {value.said}"
            case "word" | "choice" if noun.endswith(" type"):
                return nouns.indefinite(f"{value.said} {noun.removesuffix(' type')}".removesuffix(" service"))
            case "word" | "choice":
                is_a_name = noun_of(noun) in nouns.PEOPLE
                is_titled = value.said.lower().startswith("dr ")
                return (
                    f"{'' if is_titled else f'{noun} '}{value.said.title()}"
                    if is_a_name
                    else f'the "{value.said}" {noun}'
                )
        if value.kind == "id" and noun in ("coin", "cryptocurrency", "token", "asset") and value.said.isalpha():
            return value.said
        if re.fullmatch("(promotion|discount|coupon|voucher) code", value.label):
            return f"the {value.label.replace('promotion', 'promo')} {value.said}"
        if re.search(r"\blast ?(4|four)", value.label):
            return f"the card ending in {value.said}"
        if value.kind == "term" and value.said.isdigit() and thing:
            return f"the {value.label} {value.said}"
        if value.kind not in ("id", "number") and not re.fullmatch(r"\d+[A-Z]", value.said):
            return value.said
        is_a_reference = re.match(r"confirmation|serial|tracking|reference|ID\b", value.label)
        return f"{value.label if is_a_reference and not thing else noun} {value.said}"
