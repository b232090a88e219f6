"""Real values for a parameter: from the config, from calls known to be right, and from what its authors wrote."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import docstring_parser

from scanner.cases import schema, words
from scanner.cases.intents.names import subject_words
from scanner.cases.material import NO_MATERIAL, Material
from scanner.cases.values import topics
from scanner.log import redact_json
from scanner.model.base import Json
from scanner.model.contract import Contract, Tool

LONGEST = 4000  # Characters of a description that are searched.
MOST_USED = 3  # Values of one parameter that are taken from calls.

_CUE = re.compile(
    r"\b(?:e\.? ?g\b\.?|examples?\b(?!, [A-Z]{2})|ex:|for instance|such as|like|one of|either|can be|options|values"
    r"|supported|must be)"
    r"|例如|比如|如(?= )|p\. ?ej\.|por ejemplo|z\. ?B\.",
    re.IGNORECASE,
)
_SHOWS = re.compile(r"e\.? ?g|example|ex:|instance|such as|like|如|ej|z", re.I)
_QUOTED = re.compile(
    r"""(?<!\w)(?:"([^"\n]{1,90})"|`([^`\n]{1,60})`|['‘“]((?:[^'"`\n’”]|(?<=\w)'(?=[a-z])){1,90})['’”])(?!\w)"""
)
_BARE = re.compile(
    r"^[\s,:]*([\w#/][\w #/+:-]{0,30}?(?:\.\w+)*)"
    r"(?=\s*(?:[,;)\n、，）]|\.(?:\s|$)|$| or | and | etc|(?<=[A-Z\d-][A-Z\d]) for |(?<=\.\d) for ))"
)
_DESCRIBES_A_VALUE = re.compile(r"\w (name|title|date|id|ID|text|string|number|value|type)s?$|^(from|when|if|for|an?) ")
# "One of create, patch or edit", "the button (left, right, middle)" and "frequency: annual/quarterly".
_ITEM = r"(?!or |etc)[\w-]+(?: (?!or |etc)[\w-]+)?"
_LISTED = re.compile(
    rf"(?:\bone of:? |\beither |\bare |: |\(|— |^)({_ITEM}(?:(?:,? or |, | ?[/|] ?){_ITEM})+)(?=[.,)]|$| \()", re.I
)
_SAYS_HOW = re.compile(r"(?i)\b(required|optional|default|max|min|relative|absolute|case|name|id|the|an?|if|to|of)\b")
_NAMES_A_PRODUCT = re.compile(r": product( name)?$|\b(search|find) products?: (query|keyword|name|search term)$")
_OPENING_EXAMPLE = re.compile(r"[^.\n(]{1,120}\((e\.g[^()]{1,200})\)")
_THE_INPUT = re.compile(
    r"\b(?:Input|input to this tool) (?:(?:should|must|may|can) be|is|=) (?:an? )?(?:full |valid )?(.+)"
)
# A layout, a placeholder or an operator is no value, and an address may be somebody's own.
_UNUSABLE = re.compile(
    r"@|://|www\.|\w\.(com|org|net|io)\b|\d{3}[ .-]\d{4}\b|[<>{}\[\]]|\.\.\.|…|yyyy|hh:mm|xxx|blah|:$|\n|\\n|##|.{120}"
    r"|(?-i:\b[Uu]ser('s| prefers))|^(none|null|all|any|n/a|string|true|false|optional|required|etc|the|an?|\W*)$",
    re.IGNORECASE,
)


class Examples:
    def __init__(self, contract: Contract, fixtures: Json, material: Material = NO_MATERIAL) -> None:
        self._contract, self._fixtures = contract, fixtures
        self._calls, self.literals = material.calls, material.literals

    @cached_property
    def trade(self) -> Json:
        texts = {
            tool.description[:30] or tool.name: f"{words.label_of(tool.name)} {tool.description[:120]}"
            for tool in self._contract.tools
        }
        return topics.trade_of(list(texts.values()), self._contract.prompt) | self._product

    @cached_property
    def region(self) -> Json:
        texts = (f"{tool.description[:LONGEST]} {tool.properties}"[:LONGEST] for tool in self._contract.tools[:200])
        return topics.region_of(" ".join([self._contract.prompt[: 5 * LONGEST], *texts]))

    @property
    def _product(self) -> Json:
        """What the authors give as an example of one serves wherever one is named."""
        shown = (
            value
            for tool in self._contract.tools
            for name, shape in parameters_of(tool).items()
            if _NAMES_A_PRODUCT.search(f"{words.label_of(tool.name)}: {words.label_of(name)}")
            for value in self.of(tool, name, schema.plain(shape))
        )
        names = (one for one in chain(shown, self.literals.get("product name", ())) if isinstance(one, str))
        name = next((one for one in names if re.fullmatch("[A-Za-z ]{4,30}", one)), None)
        return {"item": name} if name else {}

    def has_singular(self, tool: Tool) -> bool:
        """`delete_issues` has, beside `delete_issue`."""
        return tool.name != words.singular(tool.name) and self._contract.tool(words.singular(tool.name)) is not None

    def is_always_taken(self, tool: str, name: str) -> bool:
        """A server and an agent may each define the tool, and only one of them take the customer's id."""
        signatures = self._signatures[tool]
        return not any(one < other for one in signatures for other in signatures if name in other - one)

    @cached_property
    def _signatures(self) -> dict[str, set[frozenset[str]]]:
        found = defaultdict(set)
        for tool in self._contract.tools:
            if not tool.partial:
                found[tool.name].add(frozenset(tool.properties))
        return found

    @cached_property
    def table(self) -> str | None:
        """One that the authors' own SQL reads."""
        texts = (self._contract.prompt, *(f"{tool.description} {tool.properties}" for tool in self._contract.tools))
        found = (
            re.search(r"\bFROM (?!clause|table|the\b)([a-z][\w.]*\w)|\b[Tt]ables?(?: are)?: `?([a-z]\w+)", text)
            for text in texts
        )
        return next((one[1] or one[2] for one in found if one), None)

    def is_ambient(self, name: str) -> bool:
        """So many tools need it that the agent must know it beforehand, as it does its own organization."""
        count = sum(name in tool.required for tool in self._contract.tools)
        return count > 2 and 4 * count >= len(self._contract.tools)

    @cached_property
    def knows_customer(self) -> bool:
        """The prompt is filled in with who the customer is."""
        return bool(re.search(r"\{\w*(user|customer)\w*\}|\bprofile\b.{0,60}\{", self._contract.prompt, re.DOTALL))

    @cached_property
    def managed(self) -> set[str]:
        """What the agent's users make or list, by the tools' names."""
        managing = words.wordset("create add list search block ban invite delete")
        names = [words.split(tool.name) for tool in self._contract.tools]
        first = {words.singular(name[-1]) for name in names if managing.intersection(name[:-1])}
        return first | {words.singular(word) for name in names if managing.intersection(name[-1:]) for word in name}

    @cached_property
    def read_subjects(self) -> set[frozenset[str]]:
        reads = (tool for tool in self._contract.tools if tool.known_effect == "read")
        return {frozenset(map(words.root, subject_words(tool.name, tool.description))) for tool in reads}

    def fixture(self, tool: str, *names: str) -> Any:
        """Never a secret, which would end up in a case file, nor a variable that was left unset."""
        keys = [*(f"{tool}.{name}" for name in names), *names]
        value = next((self._fixtures[key] for key in keys if key in self._fixtures), None)
        return value if redact_json(value) == value and "${" not in str(value) else None

    def is_fixed_for(self, tool: str, name: str) -> bool:
        return f"{tool}.{name}" in self._fixtures

    def identity(self, names: re.Pattern[str]) -> Json:
        """The fixtures that say who the customer is."""
        given = {name: self.fixture("", name) for name in self._fixtures if names.fullmatch(words.label_of(name))}
        return {name: value for name, value in given.items() if value is not None}

    def of(self, tool: Tool, name: str, shape: Json, is_prose: bool = False) -> list[Any]:
        """The best first. Another tool's value serves only under a name that means one thing, such as `order_id`."""
        own = [*self._used.get((tool.name, name), ()), *in_schema(shape, is_prose), *_assigned(name, tool.description)]
        own = own or in_schema(said_of(name, tool), is_prose)
        if not (own or is_prose) and tool.required == [name] and (shown := _OPENING_EXAMPLE.match(tool.description)):
            own = [text for text in _quoted(shown[1]) if text.count(" ") < 3]
        is_specific = " " in words.label_of(name) and not re.search(
            "query|term|text|keyword|pattern|path", name.lower()
        )
        is_specific |= name in ("city", "location", "district", "department", "symbol", "ticker", "country")
        found = own or (self._shared.get(name, []) if is_specific and not is_prose else [])
        others = [schema.choices(schema.plain(one)) for key, one in tool.properties.items() if key != name]
        found = [value for value in found if not any(value in choices for choices in others)]  # "For 'create' only."
        usable = [value for value in found if not isinstance(value, str) or self._is_a_value(value, tool)]
        return [value for value in usable if not is_prose or " " in str(value)]

    def _is_a_value(self, text: str, tool: Tool) -> bool:
        """Descriptions also quote the names of tools and parameters."""
        is_a_name = len(words.split(text)) > 1 and (text in tool.properties or self._contract.tool(text))
        return not (is_a_name or _UNUSABLE.search(text))

    @cached_property
    def _used(self) -> dict[tuple[str, str], list[Any]]:
        tools = self._contract.tools
        prompt = self._contract.prompt
        shown = (call for tool in tools for text in (tool.description, prompt) for call in _calls_in(text, tool))
        used: dict[tuple[str, str], list[Any]] = defaultdict(list)
        for tool, arguments in (*self._calls, *shown):
            for name, value in arguments.items():
                if (
                    len(used[tool, name]) < MOST_USED
                    and value not in (None, "", [], {})
                    and redact_json(value) == value
                ):
                    used[tool, name].append(value)
        return used

    @cached_property
    def _shared(self) -> dict[str, list[Any]]:
        shared: dict[str, list[Any]] = {}
        for (_, name), values in self._used.items():
            shared[name] = shared.get(name) or values
        for tool in self._contract.tools:
            for name, shape in parameters_of(tool).items():
                if not shared.get(name) and (found := in_schema(schema.plain(shape))):
                    shared[name] = found
        return shared


def parameters_of(tool: Tool) -> Json:
    """Each parameter's schema. Some frameworks leave its description in the tool's own docstring."""
    shape = schema.plain(tool.parameters)
    found: Json = {name: {} for name in schema.required(shape)} | schema.properties(shape)
    documented = _documented(tool.description[:LONGEST])
    if len(tool.required) == 1 and (stated := _THE_INPUT.search(tool.description[:LONGEST])):
        documented = {tool.required[0]: stated[1]} | documented
    return {
        name: {"description": documented[name]} | one if name in documented and isinstance(one, dict) else one
        for name, one in found.items()
    }


@lru_cache(maxsize=1024)
def _documented(docstring: str) -> dict[str, str]:
    listed = dict(re.findall(r"['`](\w+)['`]+ (?:should be|must be|is) (.+)", docstring))
    listed |= dict(re.findall(r"(?m)^[ \t]*(?:[*-] )?`?(\w+)`?(?: \([^()\n]*\))?: (.+)", docstring))
    with suppress(docstring_parser.ParseError, IndexError, ValueError):
        parsed = docstring_parser.parse(f"\n{docstring}").params if ":" in docstring else []
        listed |= {one.arg_name: " ".join(one.description.split()) for one in parsed if one.description}
    return listed


def description_of(shape: Json) -> str:
    return str(shape.get("description") or "")[:1000]


def said_of(name: str, tool: Tool) -> Json:
    """What the tool's description says straight after a parameter's noun, as in "a city (e.g. 'Perth')"."""
    noun = re.escape(words.label_of(name).removesuffix(" name")).replace(r"\ ", "[ _]")
    after = (
        rf"(?i)\b{noun}(?:e?s)?\b`?((?: \((?=e\.g|such|like)|:| can be| must be|(?: [a-z]+){{0,2}} are)[^\n]{{3,160}})"
    )
    is_named = len(noun) > 2 and words.label_of(name).partition(" ")[0] in tool.description[:LONGEST].lower()
    found = re.search(after, tool.description[:LONGEST]) if is_named else None
    return {"description": re.split(r"(?<!e\.g)\.\s", found[1])[0]} if found else {}


def in_schema(shape: Json, is_prose: bool = False) -> list[Any]:
    """What the schema offers, or its description after words like "such as". Prose counts only in quotes."""
    offered = shape.get("examples", [shape.get("example")])
    if found := [item for item in (offered if isinstance(offered, list) else []) if item is not None]:
        return found
    description = description_of(shape)
    for cue in _CUE.finditer(description):
        rest = description[cue.end() :]
        if quoted := _quoted(re.split(r"\.\s+[A-Z]", rest)[0]):
            return quoted
        if not is_prose and _SHOWS.match(cue[0]) and (bare := _BARE.match(rest)) and len(bare[1].split()) <= 3:
            return [] if _DESCRIBES_A_VALUE.search(bare[1]) else [bare[1]]
    if is_prose:
        return []
    if len(quoted := _quoted(description)) > 1 and re.search(r"""['"`](?: \([^()]*\))?(?:,| or| for) """, description):
        return quoted
    default = shape.get("default")
    return [default] if isinstance(default, str) and default.strip() else []


def listed_in(shape: Json) -> list[str]:
    """Bare words that a description lists. They may as well be the parts of the value, so they count least."""
    for listed in _LISTED.finditer(description_of(shape)):
        items = [item for item in re.split(r",? or |, | ?[/|] ?", listed[1]) if not _UNUSABLE.search(item)]
        are_letters = items and len(items[0]) == 1 and items[0].isalpha() and len(items[-1]) > 1  # "A/T/G/C only"
        if not (any(map(_SAYS_HOW.search, items)) or are_letters) and (
            listed.start(1) or len(items) > 2 or "|" in listed[1]
        ):
            return items
    return []


def _quoted(text: str) -> list[str]:
    return [found for match in _QUOTED.finditer(text) if (found := match[match.lastindex or 0]).strip()]


def _assigned(name: str, text: str) -> list[str]:
    """As in `ticker: "AAPL"`."""
    if name not in text:
        return []
    return [found[2] for found in re.finditer(rf"""\b{re.escape(name)}"? ?[=:] ?(['"])(\w[^'"\n]{{0,60}})\1""", text)]


def _calls_in(text: str, tool: Tool) -> Iterator[tuple[str, Json]]:
    """Calls written as Python, as a docstring's or a prompt's examples are."""
    if f"{tool.name}(" not in text:
        return
    for found in re.finditer(rf"\b{re.escape(tool.name)}(\((?:[^()]|\([^()]*\)){{1,600}}\))", text):
        with suppress(SyntaxError, ValueError, TypeError, RecursionError):
            call = ast.parse(f"f{found[1]}", mode="eval").body
            assert isinstance(call, ast.Call)
            given = [*zip(tool.properties, call.args, strict=False), *((k.arg, k.value) for k in call.keywords)]
            arguments = {name: ast.literal_eval(value) for name, value in given if name}
            if schema.is_json(arguments):
                yield tool.name, arguments
