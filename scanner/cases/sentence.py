"""The main sentence of a request, with each value in the place that its kind has there."""

import re
from dataclasses import replace

from scanner.cases import verbs, words
from scanner.cases.intent import Intent, Phrase, bare, noun_of, with_article
from scanner.cases.values import Value
from scanner.cases.words import label_of, spoken
from scanner.model.words import listed

_IDENTIFYING = ("id", "label", "path", "url", "host", "symbol", "place", "date", "email", "phone", "person", "word")
_ONLY_AN_IDENTIFIER = re.compile(r"(^| )(ids?|uuid|identifier|names?|number|no|num|code|key|path|symbol|address)$")
# What a description calls a value of each kind.
_CALLED = {
    "place": "location city place area region",
    "symbol": "ticker symbol company stock security cryptocurrency asset",
    "path": "file directory folder path",
    "url": "url page webpage website site link",
    "date": "date day",
    "phone": "number",
}
_ALSO_CALLED = {
    "message": ["email", "mail"],
    "document": ["doc"],
    "repo": ["repository"],
    "playlist": ["list"],
    "reservation": ["booking"],
    "booking": ["reservation"],
}
PEOPLE = words.wordset("user customer contact member patient employee client lead person account")
_TEXTS = words.wordset("text message note code snippet command query content reminder task script entry memory comment")
_HOLDERS = words.wordset("chat channel folder playlist project list repository workspace board group calendar cart")
_COUNTED = {"guest": "people", "adult": "adults", "passenger": "passengers", "traveler": "people", "people": "people"}
_COUNTED |= {"party size": "people", "night": "nights"}
_STARTS = re.compile(r"\b(from|start(ing)?|origin|source|departure|pickup|begin|since|after|min|check ?in)\b")
_ENDS = re.compile(r"\b(to|end(ing)?|destination|target|arrival|dropoff|until|stop|before|max|check ?out)\b")
_TYPE = re.compile(r"(^| )(type|kind|period|freq(uency)?|priority|category|cabin|class)$")


def noun_in(name: str) -> str:
    """What a parameter identifies: `order` for `order_id`, and nothing for `id`."""
    return _ONLY_AN_IDENTIFIER.sub("", label_of(name))


def stands_for(name: str, value: Value, thing: str) -> bool:
    """The value is what the description means by "an order" or "a given city"."""
    own = noun_of(noun_in(name))
    nouns = [own, *_ALSO_CALLED.get(own, ()), *_CALLED.get(value.kind, "").split()]
    if value.kind in ("place", "date") and thing != words.singular(thing):
        return False
    return value.kind in _IDENTIFYING and noun_of(re.sub(r"(?i) (id|name)$", "", thing)) in filter(None, nouns)


def other_end(name: str, values: dict[str, Value]) -> list[str]:
    """The destination of an origin, or the last day after a first."""
    ends = [
        other for other, value in values.items() if value.kind == values[name].kind and _ENDS.search(label_of(other))
    ]
    return ends[:1] if _STARTS.search(label_of(name)) else []


class Sentence:
    """A value that finds its place leaves `rest`."""

    def __init__(self, intent: Intent, values: dict[str, Value]) -> None:
        self.verb, self.thing, self.phrases = intent.verb, intent.thing, list(intent.phrases)
        self.rest = dict(values)
        self.quotation = ""
        self._intent = intent
        self._is_creating = intent.verb.partition(" ")[0] in verbs.CREATING and not (
            intent.verb == "set" and (intent.phrases or not re.match("an? ", intent.thing))
        )
        self._is_named = False  # The thing is one in particular.
        self._switch()
        self._identify()
        self._state_change()
        self._pair_ends()
        for name, value in sorted(self.rest.items(), key=lambda item: _rank(item[1])):
            if not value.called and self._attach(label_of(name), value):
                del self.rest[name]
        self._name_operands()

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

    @property
    def _is_a_lookup(self) -> bool:
        """Of somebody who is not named yet."""
        is_reading = self.verb in verbs.READS | verbs.SEARCHING
        return is_reading and self._intent.noun in PEOPLE and not self._is_named and not self.thing.startswith("my ")

    def _add(self, lead: str, said: str, again: bool = False) -> bool:
        """Not twice with one preposition."""
        if not again and any(phrase.is_needed and phrase.lead == lead for phrase in self.phrases):
            return False
        self.phrases.append(Phrase(lead, said))
        return True

    def _switch(self) -> None:
        """`set shuffle`, with a flag, becomes `turn on shuffle`."""
        flags = [name for name, value in self.rest.items() if value.kind == "flag"]
        if self.verb in verbs.SWITCHING and len(flags) == 1:
            self.verb = "turn on" if self.rest.pop(flags[0]).value else "turn off"
            self.thing = re.sub(r"(?i) (on|state|status)$", "", bare(self.thing))

    def _identify(self) -> None:
        """`cancel an order` becomes `cancel order A-1001`."""
        for name, value in list(self.rest.items()):
            label = label_of(name)
            if label.startswith("new ") or value.kind == "date" or (value.kind == "place" and _is_an_end(label)):
                continue
            is_bare = value.kind in ("id", "label", "person") and not noun_in(name)
            if value.kind in ("email", "phone") and self._is_a_lookup:
                continue
            places = [self.thing, *(phrase.thing for phrase in self.phrases)]
            fitting = (
                index
                for index, thing in enumerate(places)
                if (noun_of(thing) == self._intent.noun if is_bare else stands_for(name, value, thing))
            )
            own = (index for index, thing in enumerate(places) if noun_of(thing) == noun_of(noun_in(name)) != "")
            index = next(own if value.kind == "place" else iter(()), None) or next(
                fitting, 0 if value.kind == "path" and self._intent.noun == "file" else None
            )
            if index and bare(self.thing).startswith(
                f"{(owner := bare(places[index]).replace('-', ''))} "
            ):  # "the order status of an order"
                self.thing = "the" + bare(self.thing).removeprefix(owner)
            if index == 0 and value.said.endswith(" folder") and self.verb in ("list", "search"):
                self.thing, index = "the files", None
            if index == 0 and not self._is_named and not self._is_new_value(name, value):
                self.thing, self._is_named = self._named(name, value), True
            elif index and not places[index].endswith(value.said):
                lead = self.phrases[index - 1].lead
                lead = "in" if lead == "at" and value.kind == "place" else lead
                self.phrases[index - 1] = Phrase(lead, _identified(places[index], value))
            elif index == 0 or not self._split_thing(
                noun_of(noun_in(name)) or (self._intent.noun if is_bare else ""), value
            ):
                continue
            del self.rest[name]

    def _is_new_value(self, name: str, value: Value) -> bool:
        is_a_part = any(phrase.lead == "of" for phrase in self.phrases) and bool(noun_in(name))
        is_new = value.kind in ("email", "phone", "date", "place", "word") or noun_of(self.thing) == "name"
        return self.verb in verbs.CHANGING and (is_a_part or is_new)

    def _named(self, name: str, value: Value) -> str:
        if (
            self._is_creating
            and (value.kind in ("label", "path", "person") or name.endswith("name"))
            and self.verb != "write"
        ):
            return f"{with_article(self.verb, words.singular(self.thing))} called {value.said}"
        return _identified(self.thing, value)

    def _split_thing(self, noun: str, value: Value) -> bool:
        """`the order status` becomes `the status of order A-1001`."""
        found = noun and re.fullmatch(rf"(?i)(.*\b{re.escape(noun)})s? (.+)", bare(self.thing))
        if not found or value.kind not in ("id", "label") or self._is_named or self._is_creating:
            return False
        self.thing, self._is_named = f"the {found[2]}", True
        self.phrases.insert(0, Phrase("of", _identified(found[1], value)))
        return True

    def _state_change(self) -> None:
        """One new value: `change the name of tag T-1001 to "Travel"`."""
        old = next((name for name in self.rest if label_of(name).startswith("old ")), None)
        new = next((name for name in self.rest if label_of(name).startswith("new ")), None)
        if old and new:
            self.quotation = f', replacing "{self.rest.pop(old).value}" with "{self.rest.pop(new).value}".'
        changes = {n: v for n, v in self.rest.items() if v.kind != "id" or n == new or stands_for(n, v, self.thing)}
        if self.verb not in verbs.CHANGING or self._is_creating or len(changes) != 1:
            return
        [(name, value)] = changes.items()
        field = spoken(name).removeprefix("new ")
        leads_to = [p for p in self.phrases if p.is_needed and p.lead == "to"]
        if value.kind == "id" and leads_to and noun_of(leads_to[0].thing) == noun_of(noun_in(name)):
            self.phrases[self.phrases.index(leads_to[0])] = Phrase("to", f"{noun_in(field)} {self.rest.pop(name).said}")
        if value.kind in ("flag", "object", "text") or leads_to:
            return
        if value.kind == "number" and self.verb in ("set", "adjust") and not self._is_named:
            self.thing, self.phrases = re.sub(" (up|down)$", "", self.thing), [p for p in self.phrases if p.is_needed]
            amount = self.rest.pop(name).said + "%" * ("percent" in field)
            self._add("by" if re.search("adjust|delta|step|change", field) else "to", amount)
            return
        if (
            self.verb != "rename"
            and name != "address"
            and noun_of(noun_in(field) or field) not in map(noun_of, self.thing.split())
        ):
            is_owner = (self._is_named and not self.thing.startswith("the ")) or self.thing.endswith('"')
            if not is_owner:
                return
            self.phrases.insert(0, Phrase("of", self.thing))
            self.verb, self.thing = "change", f"the {field}"
        del self.rest[name]
        for other, owner in list(self.rest.items()):
            if self._attach(label_of(other), owner):
                del self.rest[other]
        self._add("to", value.said)

    def _pair_ends(self) -> None:
        """From one place, day or currency to another."""
        for kind in ("place", "term", "choice", "id", "path", "date", "time"):
            own = {name: value for name, value in self.rest.items() if value.kind == kind}
            start = next((name for name in own if _STARTS.search(label_of(name))), None)
            end = next((name for name in own if name != start and _ENDS.search(label_of(name))), None)
            if not (start and end):
                continue
            self.phrases = [
                p for p in self.phrases if p.lead not in ("between", "from", "to") and not p.thing.endswith("range")
            ]
            first, last = self.rest.pop(start).said, self.rest.pop(end).said
            (day, _, begins), (same, _, ends) = first.partition(" at "), last.partition(" at ")
            if self.verb in verbs.CHANGING - {"set"} and kind == "date" and not begins:
                self._change_dates(first, last)
            elif begins and day == same:
                self.phrases.append(Phrase("on", f"{day} from {begins} to {ends}"))
            else:
                self.phrases.append(
                    Phrase("from", f"{first.removesuffix(last[-6:]) if kind == 'date' else first} to {last}")
                )

    def _change_dates(self, first: str, last: str) -> None:
        if not self.thing.endswith("dates"):
            self.phrases.insert(0, Phrase("of", self.thing))
        self.verb, self.thing = "change", "the dates"
        self.phrases.append(Phrase("to", f"{first} through {last}"))

    def _attach(self, label: str, value: Value) -> bool:
        verb, said = self.verb.partition(" ")[0], value.said
        is_changing = verb in verbs.CHANGING and not self._is_creating
        match value.kind:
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
            case "place" | "term" if _is_an_end(label):
                return self._add("from" if _STARTS.search(label) else "to", said)
            case "place":
                return " " not in label and self._add("in", said)
            case "date" if not re.search("expir|valid|birth|issue|hire", label):
                leads = {"due": "due", "deadline": "due", "curr": "as of", "since": "since", "until": "until"}
                lead = next((lead for word, lead in leads.items() if word in label), "on")
                return self._add("from" if lead == "on" and re.search("start|from", label) else lead, said)
            case "time":
                return self._add("for" if verb == "set" else "at", said)
            case "email" if re.search(r"attendee|participant|invitee", label):
                return self._add("with", said)
            case "email" | "phone" if (verb in verbs.SENDING or label == "to") and label not in (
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
            case "choice" if label == "status" and not self._is_creating:
                return self._add("with the status", said)
            case "money":
                return self._attach_money(value)
            case "choice" | "word" if said.lower() in (self.verb, noun_of(self.thing)):  # It has been said.
                return True
            case "choice" | "word" if re.search(r"(^| )(method|channel|via)$", label) and "pay" not in label:
                return said in self.thing or self._add("by", said)
            case "choice" | "word" if (
                _TYPE.search(label) and re.fullmatch(r"[A-Za-z]+( [a-z]+)?", said) and not self._is_named
            ):
                return self._qualify(label, said) or (
                    verb in verbs.READS and value.kind == "word" and self._add("for", said)
                )
        return False

    def _attach_id(self, verb: str, label: str, said: str) -> bool:
        """With the preposition that its name, the description or the verb calls for."""
        if _is_an_end(label) and not re.match("min|max|stop|end|start", label):
            return self._add("from" if _STARTS.search(label) else "to", re.sub(r"^\w+ (?=\w+ )", "", said))
        if noun_of(noun_in(label)) not in _HOLDERS:
            return self._add("for", said)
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
        if (owner and noun_of(owner) != noun_of(self.thing)) or (self.thing.startswith("all ") and self.verb != "list"):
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


def _rank(value: Value) -> int:
    """The order in which values follow the object."""
    order = ("money", "choice", "word", "query", "symbol", "id", "email", "title", "person", "place", "date", "time")
    return order.index(value.kind) if value.kind in order else len(order) + (value.kind in ("text", "code"))


def _is_an_end(label: str) -> bool:
    return bool(_STARTS.search(label) or _ENDS.search(label))


def _identified(thing: str, value: Value) -> str:
    if value.kind == "word":
        return f'the {bare(thing)} "{value.said}"'
    if value.kind not in ("id", "label"):
        return value.said
    noun = words.singular(re.sub(r"(?i) (id|name)$|^(new|active) ", "", bare(thing)))
    noun = words.plural(noun) if isinstance(value.value, list) and len(value.value) > 1 else noun
    return f"{'the ' if value.kind == 'label' else ''}{noun} {value.said}"
