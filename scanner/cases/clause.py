"""A verb and its object, to which each value is attached in the place that its kind has."""

import re
from dataclasses import replace

from scanner.cases import verbs, words
from scanner.cases.intent import Intent, Phrase, bare, noun_of, with_article
from scanner.cases.referents import STARTS, is_an_end, noun_in
from scanner.cases.statements import is_the_customers
from scanner.cases.values import Value
from scanner.cases.words import label_of, spoken
from scanner.model.words import listed

PEOPLE = words.wordset("user customer contact member patient employee client lead person account")
_PLAIN = ("label", "word", "term", "choice", "email", "phone", "number", "money", "person")
_TEXTS = words.wordset("text message note code snippet command query content reminder task script entry memory comment")
_HOLDERS = words.wordset("chat channel folder playlist project list repository workspace board group calendar cart")
_COUNTED = {"guest": "people", "adult": "adults", "passenger": "passengers", "traveler": "people", "people": "people"}
_COUNTED |= {"party size": "people", "night": "nights"}
_TYPE = re.compile(r"(^| )(type|kind|period|freq(uency)?|priority|category|cabin|class|side|service)$")


class Clause:
    """A value that finds its place leaves `rest`."""

    def __init__(self, intent: Intent, values: dict[str, Value]) -> None:
        self.verb, self.thing, self.phrases = intent.verb, intent.thing, list(intent.phrases)
        self.rest = dict(values)
        self.quotation = ""
        self._intent, self._noun = intent, intent.noun
        self._is_creating = intent.verb.partition(" ")[0] in verbs.CREATING and not (
            intent.verb == "set" and (intent.phrases or not re.match("an? (?!.* name$)", intent.thing))
        )
        self._is_named = False  # The thing is one in particular.

    def text(self, without_verb: bool) -> str:
        thing = self.thing
        if without_verb:
            thing = thing if self._is_named else re.sub(r"^an? ", "the ", with_article("get", thing))
        elif self.verb in verbs.OWNING and not (self._is_named or self._is_creating):
            thing = re.sub(r"^an? ", "the " if any(p.is_needed for p in self.phrases) else "my ", thing)
        elif self.verb == "list" and bare(thing) == thing:
            thing = f"all {thing}"
        has_query = any(phrase.is_needed and phrase.lead == "for" for phrase in self.phrases)
        verb = "search for" if self.verb == "search" and not has_query else self.verb
        said = Intent("" if without_verb else verb, thing, tuple(self.phrases))
        return str(said)

    def _attach_all(self) -> None:
        for name, value in sorted(self.rest.items(), key=lambda item: (_rank(item[1]), item[0].startswith("order"))):
            if not value.called and self._attach(label_of(name), value):
                del self.rest[name]
        self._name_operands()
        self._take_the_rest()

    def _attach(self, label: str, value: Value) -> bool:
        verb, said = self.verb.partition(" ")[0], value.said
        is_changing = verb in verbs.CHANGING and not self._is_creating
        match value.kind:
            case "purpose" if isinstance(value.value, list):
                lead = {"add": "add", "remove": "remove"}.get(label.rpartition(" ")[2])
                if lead and self.verb != lead:
                    return self._add(
                        f"{'and' if any(p.lead[:3] == 'to ' for p in self.phrases) else 'to'} {lead}", said
                    )
                return self._add("for", said) or self._add("with", said)
            case "purpose":
                return self._add("for", said) or self._add("with the description", f'"{said}"')
            case "number" if unit := _COUNTED.get(
                words.singular(re.sub(r"^(num|number|no)( of)? | count$", "", label))
            ):
                return self._add("for", f"{said} {unit}", again=True)
            case "number" if re.fullmatch(r"duration( \w+)?", label) and not is_changing:
                return bool(unit := said.partition(" ")[2] or label.partition(" ")[2]) and self._add(
                    "for", f"{value.value} {unit}", again=True
                )
            case "email" | "phone" | "person" if self._is_a_lookup:
                self.thing = re.sub("^an? ", "the ", self.thing)
                self.phrases = [replace(p, thing=re.sub("^an? ", "the ", p.thing)) for p in self.phrases]
                return self._add("called" if value.kind == "person" else f"with the {spoken(label)}", said)
            case "person" if re.match("recipient|payee|beneficiary", label):
                return self._add("to", said)
            case "query":
                return self._attach_query(verb, value)
            case "text" if verb in verbs.SEARCHING:
                return self._attach_query(verb, value)
            case "text" if label in ("details", "notes"):
                return False
            case "question" if value.value.endswith("?"):
                return False
            case "text" | "code" | "question" if not self.quotation:
                return self._quote(verb, value)
            case "id" if not label.startswith("new ") and (noun := noun_in(label)):
                called = spoken(label if label.endswith("number") and noun != "flight" else noun)
                return "payment" not in label and self._attach_id(verb, label, f"{called} {said}")
            case _ if is_changing:
                return False
            case "term" if label == "coordinates":
                return self._add("at", said)
            case "date" | "time" if verb in ("reschedule", "move", "postpone"):
                return self._add("to", said)
            case "symbol":
                return self._add("for", said)
            case "term" if said.endswith("day"):
                return self._add("on", said)
            case "term" if "address" in label:
                return self._add("to" if re.match("(ship|deliver)", label) else "at", said)
            case "place" | "term" if is_an_end(label):
                return self._add("from" if STARTS.search(label) else "to", said)
            case "place":
                return " " not in label and self._add("in", said)
            case "date" if not re.search("expir|valid|birth|issue|hire", label):
                self.phrases = [phrase for phrase in self.phrases if noun_of(phrase.thing) not in ("day", "date")]
                leads = {"due": "due", "deadline": "due", "curr": "as of", "since": "since", "until": "until"}
                lead = next((lead for word, lead in leads.items() if word in label), "on")
                return self._add("from" if lead == "on" and re.search("start|from", label) else lead, said)
            case "time":
                return self._add("for" if verb == "set" else "at", said)
            case "email" if re.search(r"attendee|participant|invitee", label):
                return self._add("with", said)
            case "email" | "phone" if (verb in verbs.SENDING or re.search(r"^to$|recipient", label)) and label not in (
                "cc",
                "bcc",
                "from",
                "sender",
            ):
                self.verb = self.verb.removesuffix(" me")
                return self._add("to", said)
            case "email" if re.search(r"\b(from|sender)", label):
                return self._add("from", said)
            case "flag":
                return label in str(self._intent).split() and value.value
            case "url" if self.verb.endswith(" to"):
                self.thing, self.phrases = said, []
                return True
            case "url":
                return self._add("from" if verb in verbs.READS else "for" if verb in verbs.MAKING else "at", said)
            case "path" if verb == "set":
                return self._add("to", said)
            case "path":
                return self._add("from" if verb in {*verbs.SENDING, "upload", "import"} else "in", said)
            case "title" if label == "subject":
                return self._add("with the subject", said)
            case "title" if noun_of(self.thing) in ("reminder", "todo", "goal") and not self.quotation:
                self.quotation = f": {said}."
                return True
            case "title" if not self._is_named:
                self.thing, self._is_named = f"{self.thing} called {said}", True
                return True
            case "choice" if label.endswith(" name") and noun_in(label) not in self.thing:
                return self._add("for", f"{noun_in(label)} {said.title() if said.islower() else said}")
            case "choice" if label == "status" and not self._is_creating:
                return self._add("with the status", said)
            case "money":
                return self._attach_money(value)
            case "choice" | "word" if said.lower() in (self.verb, noun_of(self.thing)):  # It has been said.
                return True
            case "choice" | "word" if re.search(r"(^| )(method|channel|via)$", label) and "pay" not in label:
                return said in self.thing or self._add("by", said)
            case "choice" | "word" if label in ("unit", "units"):
                return self._add("in", said, again=True)
            case "choice" | "word" if noun_of(label) == noun_of(self.thing) and not self._is_named:
                return self._qualify("", said)
            case "choice" | "word" if (
                _TYPE.search(label) and re.fullmatch(r"[A-Za-z]+( [a-z]+(?<!ed)){0,2}", said) and not self._is_named
            ):
                return self._qualify(label, said) or (
                    verb in verbs.READS and value.kind == "word" and self._add("for", said)
                )
        return False

    def _attach_id(self, verb: str, label: str, said: str) -> bool:
        """With the preposition that its name, the description or the verb calls for."""
        if is_an_end(label) and not re.match("min|max|stop|end|start", label):
            return self._add("from" if STARTS.search(label) else "to", re.sub(r"^\w+ (?=\w+ )", "", said))
        self.phrases = [phrase for phrase in self.phrases if phrase.lead != "by" or phrase.thing != label]
        if verb in verbs.NAMING_OTHERS and label.startswith("user"):
            return self._add("from" if verb.startswith("un") else "with" if verb == "share" else "to", said)
        if noun_of(noun_in(label)) not in _HOLDERS:
            return self._add("for", said) or (
                label.startswith(("order", "account", "booking", "reservation"))
                and self._add("in" if label.startswith("order") else "on", said)
            )
        spare = [
            p.lead for p in self.phrases if not p.is_needed and p.lead in ("in", "from", "to") and p.thing[:1] == "a"
        ]
        usual = "to" if verb in ("add", "send", "move", "invite") else "from" if verb in ("remove", "delete") else "in"
        return self._add((*spare, usual)[0], said, again=True)

    def _attach_query(self, verb: str, value: Value) -> bool:
        found = str(value.value)
        if (
            value.source == "typical"
            and words.singular(found.split()[0]) in map(noun_of, self.thing.split())
            and " " in found
        ):
            self.thing, self.phrases = found, []  # "hotels in Chicago"
            return True
        if self._is_creating and self._is_named:
            return self._add("with the query", value.said)
        if verb not in verbs.SEARCHING and self.verb != "query":
            return self._add("about", value.said)
        if self.verb != "search":  # What is looked for is the query, and the things are where to look.
            self.verb, self.thing = "search", self.thing and words.plural(bare(self.thing))
        self.thing = re.sub("^an? ", "the ", re.sub(r"^(keywords?|information|regex patterns?)$", "", self.thing))
        if re.fullmatch(r"(?!the |my |all )[a-z ]*(base|catalog|inventory|memory|library)", self.thing):
            self.thing = f"the {self.thing}"
        self.phrases = [phrase for phrase in self.phrases if phrase.lead != "for"]
        return self._add("for", value.said)

    def _attach_money(self, value: Value) -> bool:
        if bare(self.thing) in ("money", "funds", "currency"):
            self.thing = value.said
            self.phrases = [phrase for phrase in self.phrases if phrase.lead != "between"]
        elif self._is_named:
            return self._add("for", value.said)
        else:
            self.thing = (
                f"{self.thing} of {value.said}"
                if re.match("an? ", self.thing)
                else f"{value.said} in {bare(self.thing)}"
            )
        self._is_named = True
        return True

    def _qualify(self, label: str, said: str) -> bool:
        """`the income statements` becomes `the annual income statements`."""
        owner = _TYPE.sub("", label)
        if self.verb in verbs.SEARCHING and label == "type" and bare(self.thing).istitle():  # A service.
            self.thing = f"{words.plural(said)} on {bare(self.thing)}"
            return True
        is_anothers = owner and noun_of(owner) != noun_of(self.thing) and self.verb != "book"
        if is_anothers or (self.thing.startswith("all ") and self.verb != "list"):
            return False
        article = self.thing.removesuffix(bare(self.thing))
        said = f"{said}-priority" if label == "priority" else said
        thing = re.sub("^new ", "", bare(self.thing))
        thing = thing if said.lower() in thing.lower() else f"{said} {thing}"
        self.thing = with_article("", thing) if article in ("a ", "an ") else article + thing
        return True

    def _quote(self, verb: str, value: Value) -> bool:
        if verb in ("calculate", "evaluate", "compute", "solve"):
            self.thing, self.phrases, self._is_named = value.value, [], True
        elif value.kind == "question" and verb not in verbs.CHANGING:
            self.phrases = [phrase for phrase in self.phrases if phrase.lead != "of"]
            return self._add("of", value.value)
        elif value.kind == "text" and verb in verbs.SENDING:
            self.quotation = f", saying {value.said}"
        elif verb in ("write", "append") and self._is_named:
            self.thing = f"{value.said} to {self.thing}"
        elif self._is_named:
            self.quotation = f"{':' if verb in verbs.CHANGING else ', with the text'} {value.said}"
        elif self.thing and noun_of(self.thing) not in _TEXTS:
            is_measured = verb in ("count", "analyze", "detect", "find", "extract")
            self.thing = with_article("get", self.thing) if is_measured else self.thing
            self.quotation = f"{' in this text' if is_measured else ''}: {value.said}"
        else:
            self.thing = f"this {words.singular(re.sub('^new ', '', bare(self.thing)))}".strip()
            self.quotation = f": {value.said}"
        if self.quotation and not self.quotation.endswith(('."', '?"')):
            self.quotation += "."
        return True

    def _name_operands(self) -> None:
        """`add two numbers` becomes `add 6 and 8`."""
        numbers = [name for name, value in self.rest.items() if value.kind == "number"]
        sign = next((name for name, value in self.rest.items() if value.said in ("+", "-", "*", "/")), None)
        if sign and len(numbers) == 2:
            self.verb, self.phrases = "calculate", []
            self.thing = " ".join(self.rest.pop(name).said for name in (numbers[0], sign, numbers[1]))
        elif len(numbers) == 2 and all(re.match("min|max", name) for name in numbers):
            self._add("between", " and ".join(self.rest.pop(name).said for name in numbers))
        elif noun_of(self.thing) in ("number", "integer") and len(numbers) > 1:
            self.thing = listed([self.rest.pop(name).said for name in numbers])
        elif self.phrases and noun_of(self.phrases[0].thing) in ("number", "integer") and len(numbers) > 1:
            self.phrases[0] = Phrase(self.phrases[0].lead, listed([self.rest.pop(name).said for name in numbers]))

    def _take_the_rest(self) -> None:
        """One or two plain values still fit: `with the tag "Travel"`."""
        plain = {name: value for name, value in self.rest.items() if value.kind in _PLAIN and not value.called}
        plain = {name: value for name, value in plain.items() if noun_of(label_of(name)) not in self.thing.split()}
        plain = {name: value for name, value in plain.items() if not is_the_customers(name) or self._is_creating}
        is_taken = any(phrase.is_needed and phrase.lead.startswith("with") for phrase in self.phrases)
        if not 0 < len(plain) <= 2 or is_taken or self.verb in verbs.CHANGING or re.search("[a-z]\\d", " ".join(plain)):
            return
        if len(plain) == 1 and label_of(reason := next(iter(plain))).endswith("reason") and not self.quotation:
            self.quotation = f": {self.rest.pop(reason).said}."
        else:
            self._add("with", listed([_as_detail(name, self.rest.pop(name)) for name in plain]))

    @property
    def _is_a_lookup(self) -> bool:
        """Of somebody who is not named yet."""
        is_reading = self.verb in verbs.READS | verbs.SEARCHING
        return is_reading and self._noun in PEOPLE and not self._is_named and not self.thing.startswith("my ")

    def _add(self, lead: str, said: str, again: bool = False) -> bool:
        """Not twice with one preposition."""
        if not again and any(phrase.is_needed and phrase.lead == lead for phrase in self.phrases):
            return False
        self.phrases.append(Phrase(lead, said))
        return True


def _as_detail(name: str, value: Value) -> str:
    label = re.sub("^(number of|total) ", "", spoken(name))
    if value.kind == "number" and label != words.singular(label) and " " not in value.said:
        return f"{value.said} {label}"
    if value.kind in ("number", "money"):
        return f"{with_article('', label)} of {value.said}"
    is_one_of_many = isinstance(value.value, list) and len(value.value) == 1
    said = f'"{value.said}"' if value.kind in ("choice", "word") else value.said
    return f"the {words.singular(label) if is_one_of_many else label} {said}"


def _rank(value: Value) -> int:
    """The order in which values follow the object."""
    order = ("money", "choice", "word", "query", "symbol", "id", "email", "title", "person", "place", "date", "time")
    return order.index(value.kind) if value.kind in order else len(order) + (value.kind in ("text", "code"))
