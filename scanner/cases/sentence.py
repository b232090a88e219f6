"""The main sentence of a request. Values that name or change its object come first."""

import re

from scanner.cases import verbs, words
from scanner.cases.clause import Clause
from scanner.cases.intent import Intent, Phrase, bare, noun_of, with_article
from scanner.cases.referents import ENDS, STARTS, identified, is_an_end, noun_in, stands_for
from scanner.cases.values import Value
from scanner.cases.words import label_of, spoken

_ANYTHING = words.wordset("object entity resource thing")


class Sentence(Clause):
    def __init__(self, intent: Intent, values: dict[str, Value]) -> None:
        super().__init__(intent, values)
        self._switch()
        self._specify()
        self._identify()
        self._state_change()
        self._pair_ends()
        self._attach_all()

    def _switch(self) -> None:
        """`set shuffle`, with a flag, becomes `turn on shuffle`."""
        flags = [name for name, value in self.rest.items() if value.kind == "flag"]
        if self.verb in verbs.SWITCHING and len(flags) == 1:
            self.verb = "turn on" if self.rest.pop(flags[0]).value else "turn off"
            self.thing = re.sub(r"(?i) (on|state|status)$", "", bare(self.thing))

    def _specify(self) -> None:
        """`delete an object`, of the type "project", becomes `delete a project`."""
        for name, value in list(self.rest.items()):
            if value.kind == "choice" and name.lower().endswith(("type", "kind")) and self._noun in _ANYTHING:
                self.thing, self._noun = with_article("", self.rest.pop(name).said), noun_of(value.said)

    def _identify(self) -> None:
        """`cancel an order` becomes `cancel order A-1001`."""
        for name, value in list(self.rest.items()):
            label = label_of(name)
            if label.startswith("new ") or value.kind == "date" or (value.kind == "place" and is_an_end(label)):
                continue
            is_bare = value.kind in ("id", "label", "person") and not noun_in(name)
            if value.kind in ("email", "phone") and self._is_a_lookup:
                continue
            places = [self.thing, *(phrase.thing for phrase in self.phrases)]
            fitting = (
                index
                for index, thing in enumerate(places)
                if (noun_of(thing) == self._noun if is_bare else stands_for(name, value, thing))
            )
            own = (index for index, thing in enumerate(places) if noun_of(thing) == noun_of(noun_in(name)) != "")
            index = next(own if value.kind == "place" else iter(()), None) or next(
                fitting, 0 if value.kind == "path" and self._noun == "file" else None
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
                self.phrases[index - 1] = Phrase(lead, identified(places[index], value))
            elif index == 0 or not self._split_thing(noun_of(noun_in(name)) or (self._noun if is_bare else ""), value):
                continue
            del self.rest[name]

    def _is_new_value(self, name: str, value: Value) -> bool:
        is_a_part = any(phrase.lead == "of" for phrase in self.phrases) and bool(noun_in(name))
        is_new = value.kind in ("email", "phone", "date", "place", "word", "term") or noun_of(self.thing) == "name"
        return self.verb in verbs.CHANGING and (is_a_part or is_new)

    def _named(self, name: str, value: Value) -> str:
        if (
            self._is_creating
            and (value.kind in ("label", "path", "person") or name.endswith("name"))
            and self.verb != "write"
        ):
            return f"{with_article(self.verb, words.singular(self.thing))} called {value.said}"
        return identified(self.thing, value)

    def _split_thing(self, noun: str, value: Value) -> bool:
        """`the order status` becomes `the status of order A-1001`."""
        found = noun and re.fullmatch(rf"(?i)(.*\b{re.escape(noun)})s? (.+)", bare(self.thing))
        if not found or value.kind not in ("id", "label") or self._is_named or self._is_creating:
            return False
        self.thing, self._is_named = f"the {found[2]}", True
        self.phrases.insert(0, Phrase("of", identified(found[1], value)))
        return True

    def _state_change(self) -> None:
        """One new value: `change the name of tag T-1001 to "Travel"`."""
        old = next((name for name in self.rest if label_of(name).startswith("old ")), None)
        new = next((name for name in self.rest if label_of(name).startswith("new ")), None)
        if old and new and self.rest[old].kind != "word":
            self._add("from", f"{self.rest.pop(old).said} to {self.rest.pop(new).said}")
        elif old and new:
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
        self.thing = re.sub("^an? (?=.* name$)", "the ", self.thing)
        for other, owner in list(self.rest.items()):
            if self._attach(label_of(other), owner):
                del self.rest[other]
        self._add("to", value.said)

    def _pair_ends(self) -> None:
        """From one place, day or currency to another."""
        for kind in ("place", "term", "choice", "id", "path", "date", "time"):
            own = {name: value for name, value in self.rest.items() if value.kind == kind}
            start = next((name for name in own if STARTS.search(label_of(name))), None)
            end = next((name for name in own if name != start and ENDS.search(label_of(name))), None)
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
