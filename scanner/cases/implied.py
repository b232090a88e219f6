"""The optional parameters without which a request would make no sense."""

import re
from collections.abc import Iterable

from scanner.cases import schema, words
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.intent import Intent
from scanner.cases.values.examples import description_of, parameters_of
from scanner.cases.values.value import Value
from scanner.cases.wording.referents import fit
from scanner.model.base import Json
from scanner.model.contract import Tool

_TAKES_TEXT = verbs.SENDING | words.wordset("write append log record remember type translate")
_DATED = words.wordset("request booking reservation appointment event")
_WRITTEN = words.wordset("note comment memory reminder message")
_NARROWING = ("query", "label", "place", "date", "choice", "word", "person", "symbol", "email", "phone")
_ASKED_FOR = ("date", "place", "person")
_SPARED = re.compile(r"(?i)optional|filter|default|omit|restrict|only|leave|if ")
_NEEDS_ONE = re.compile(
    r"(?i)\b(at least one|exactly one|one of .{3,60} (is required|must)|either|provide one|or both)\b"
)


def implied(tool: Tool, intent: Intent, said: dict[str, Value], optional: dict[str, Value]) -> list[str]:
    """`said` are the values that the request carries in any case."""
    choice = _Choice(tool, intent, dict(said), dict(optional))
    for step in (choice.key, choice.objects, choice.complement, choice.text, choice.purpose, choice.first):
        step()
    return [name for name in choice.said if name not in said]


def spares(schemas: Json, optional: dict[str, Value]) -> list[str]:
    """Those that the agent may well ask for, since nothing calls them a filter."""
    shapes = {
        name: schema.plain(schemas[name])
        for name, value in optional.items()
        if value.kind in _ASKED_FOR and not value.is_an_end
    }
    return [name for name, it in shapes.items() if not (it.get("default") or _SPARED.search(description_of(it)))][:2]


class _Choice:
    def __init__(self, tool: Tool, intent: Intent, said: dict[str, Value], optional: dict[str, Value]) -> None:
        self.said, self._optional = said, optional
        self._tool, self._intent, self._verb = tool, intent, intent.action
        self._needs_one = bool(_NEEDS_ONE.search(tool.description))

    def key(self) -> None:
        """`find_by_email` needs the email."""
        by = set(words.label_of(self._tool.name).partition(" by ")[2].split()) - {"id"}
        if not self.said:
            self._take(name for name in self._optional if by.intersection(words.split(name)))

    def objects(self) -> None:
        """The values that say which thing is meant."""
        noun, optional = self._intent.noun, self._optional
        for thing in self._things()[:2]:
            is_any = not thing.startswith(("my ", "all ", "the current")) or self._verb in verbs.TAKING | verbs.CHANGING
            if is_any and not any(fit(value, thing, noun) for value in self.said.values()):
                fits = {name: surely for name, value in optional.items() if (surely := fit(value, thing, noun))}
                best = sorted(fits, key=lambda name: (-fits[name], optional[name].kind != "id"))[:1]
                self._take(name for name in best if optional[name].kind not in ("choice", "word"))

    def _things(self) -> list[str]:
        intent, verb, is_plural = self._intent, self._verb, nouns.is_plural(self._intent.thing)
        is_one = not (intent.is_making or (is_plural and verb in verbs.LOOKING))
        is_one |= verb in ("write", "buy", "book", "purchase")
        is_one |= verb == "add" and any(phrase.lead == "to" and phrase.is_needed for phrase in intent.phrases)
        is_an_aspect = nouns.is_aspect(intent.thing) and intent.noun not in nouns.ASPECTS and verb == "read"
        things = [intent.noun] if is_an_aspect else [intent.thing] * is_one
        things += [p.thing for p in intent.phrases if nouns.is_indefinite(p.thing) and (p.is_needed or not self.said)]
        if not (self.said or (is_plural and verb in {*verbs.SEARCHING, "list"})):  # "For one or more customers."
            things += [p.thing for p in intent.phrases if p.lead in ("for", "of", "about") and nouns.is_plural(p.thing)]
        return things

    def complement(self) -> None:
        """Where to, or for when."""
        is_open = any(it.lead == "to" and nouns.is_indefinite(it.thing) for it in self._intent.phrases)
        if self._verb == "add" and is_open and len(self.said) == 1 and self._has("id"):
            self._take(self._of("id"))
        if self._verb in ("move", "assign", "reschedule", "link") and len(self.said) < 2:
            self._take(self._of("date") if self._verb == "reschedule" else self._of("label", "id", "choice"))
        if self._intent.is_making and self._intent.noun in _DATED and not self._has("date"):
            self._take(self._of("date"))

    def text(self) -> None:
        is_written = self._verb in _TAKES_TEXT or (self._intent.is_making and self._intent.noun in _WRITTEN)
        is_logged = self._verb in ("log", "record") and self._has("label", "number")
        if is_written and not (is_logged or self._has("text", "title", "purpose")):
            self._take(self._of("text", "purpose", *["label"] * (not self.said)))

    def purpose(self) -> None:
        """What to change, search for or make, if nothing says so yet."""
        if self._intent.is_changing and all(map(self._only_identifies, self.said.values())):
            starts = ("old ", "new ", "status", "name")
            likeliest = [name for start in starts for name, it in self._optional.items() if it.label.startswith(start)]
            kinds = ("title", "label", "date", "email", "money", "choice", "person", "term", "text", "number")
            self._take([*likeliest, *self._of(*kinds)])
        elif not self.said:
            self._take(self._subjects())
        elif self._verb == "search" and not self._has(*_NARROWING):
            self._take(self._of("query", "label"))
        elif self._needs_one and not self._has("place", "id"):
            self._take(self._of("place"))

    def first(self) -> None:
        """Where all are optional, one thing still needs what comes first, unless that is called a filter."""
        name, parameter = next(iter(parameters_of(self._tool).items()), ("", {}))
        thing = self._intent.thing
        is_one = nouns.is_aspect(thing) or not (nouns.is_plural(thing) or thing.startswith("my "))
        is_spared = _SPARED.search(description_of(schema.plain(parameter))) or schema.plain(parameter).get("default")
        is_spared = is_spared and not (self._verb == "check" and words.label_of(name).endswith(" id"))
        if (
            is_one
            and not (self.said or is_spared or thing.startswith("my "))
            and self._verb in verbs.EXAMINING | {"score"}
        ):
            self._take({name}.intersection(self._of("id", "place", "label", "symbol")))

    def _only_identifies(self, value: Value) -> bool:
        is_a_name = value.kind in ("id", "path") or (value.kind == "label" and value.label.endswith(" name"))
        is_the_thing = fit(value, self._intent.thing, self._intent.noun)
        return bool(is_a_name or is_the_thing) and value.kind not in ("number", "money", "email", "term")

    def _subjects(self) -> list[str]:
        intent, verb, optional = self._intent, self._verb, self._optional
        if intent.is_making:
            names = self._of("title", "label", "person")[:1]
            names = [name for name in names if fit(optional[name], intent.thing, intent.noun, True)]
            lengths = [name for name, it in optional.items() if re.search("duration|minutes|seconds", it.label)]
            return [*names, *lengths * (intent.noun == "timer"), *self._of("question", "time", "text", "url")]
        if routes := [name for name in self._of("place") if optional[name].is_a_start]:
            return routes
        if verb in verbs.SEARCHING:
            is_one = self._needs_one or (verb == "find" and not nouns.is_plural(intent.thing))
            return self._of("query", "place", "symbol", "person", *["id", "email", "phone"] * is_one)
        if verb in ("scrape", "crawl", "run"):
            is_any = intent.noun in ("command", "code", "script", "query", "shell")  # Not "run the tests".
            return self._of("code") * is_any if verb == "run" else self._of("url", "query")
        if verb == "list" or (nouns.is_plural(intent.thing) and verb in verbs.READS):
            return self._of("id", "place", "symbol") * self._needs_one
        return self._of("symbol", "url", *["place"] * (intent.noun in ("weather", "forecast")))

    def _has(self, *kinds: str) -> bool:
        return any(value.kind in kinds for value in self.said.values())

    def _of(self, *kinds: str) -> list[str]:
        usable = {name: it for name, it in self._optional.items() if not re.search("type|kind|sort", it.label)}
        return [name for kind in kinds for name, value in usable.items() if value.kind == kind]

    def _take(self, names: Iterable[str]) -> None:
        """The first, and its end if it is a start: nobody goes from a place, or a day, to nowhere."""
        if (name := next(iter(names), None)) is not None:
            value = self.said[name] = self._optional.pop(name)
            if value.is_a_start:
                self._take(other for other, it in self._optional.items() if it.kind == value.kind and it.is_an_end)
