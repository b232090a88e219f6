"""Real values for a parameter: from the config, from calls known to be right, and from what its authors wrote."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import docstring_parser

from scanner.cases import schema, topics, words
from scanner.log import redact_json
from scanner.model.base import Json
from scanner.model.contract import Contract, Tool

LONGEST = 4000  # Characters of a description that are searched.
MOST_USED = 3  # Values of one parameter that are taken from calls.

_CUE = re.compile(r"\b(?:e\.? ?g\b\.?|examples?\b|for instance|such as|like|one of|either|can be|options|values)", re.I)
_SHOWS = re.compile(r"e\.? ?g|example|instance|such as|like", re.I)
_QUOTED = re.compile(r"""(?<!\w)(['"`])([^'"`\n]{1,60})\1(?!\w)""")
_BARE = re.compile(
    r"^[\s,:]*([\w#][\w #/+-]{0,30}?(?:\.\w+)*)(?=\s*(?:[,;)\n]|\.(?:\s|$)|$| or | and | etc|(?<=[A-Z]{2}) for ))"
)
# "One of create, patch or edit", "the button (left, right, middle)" and "frequency: annual/quarterly".
_LISTED = re.compile(
    r"(?:\bone of:? |\beither |: |\()([\w-]+(?:(?:, | ?[/|] ?|,? or )[\w-]+)+)(?=[.,)]|$| \()", re.IGNORECASE
)
# A layout, a placeholder or an operator is no value, and an address may be somebody's own.
_UNUSABLE = re.compile(
    r"@|://|www\.|\w\.(com|org|net|io)\b|\d{3}[ .-]\d{4}\b|[<>{}\[\]]|\.\.\.|…|yyyy|hh:mm|xxx|:$"
    r"|^(none|null|all|any|n/a|string|true|false|optional|required|etc|\W*)$",
    re.IGNORECASE,
)


class Examples:
    def __init__(self, contract: Contract, fixtures: Json, calls: Iterable[tuple[str, Json]] = ()) -> None:
        """`calls` are pairs of a tool and arguments that people wrote: in cases, or in the repository's eval sets."""
        self._contract, self._fixtures, self._calls = contract, fixtures, list(calls)

    @cached_property
    def topic(self) -> str:
        return topics.shared_by([words.label_of(tool.name) for tool in self._contract.tools])

    @cached_property
    def knows_customer(self) -> bool:
        """The prompt is filled in with who the customer is."""
        return bool(re.search(r"\{\w*(user|customer)\w*\}|\bprofile\b.{0,60}\{", self._contract.prompt, re.DOTALL))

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

    def of(self, tool: Tool, name: str, shape: Json) -> list[Any]:
        """The best first. Another tool's value serves only under a name that means one thing, such as `order_id`."""
        own = [*self._used.get((tool.name, name), ()), *in_schema(shape), *_assigned(name, tool.description)]
        found = own or (self._shared.get(name, []) if len(words.split(name)) > 1 else [])
        return [value for value in found if not isinstance(value, str) or self._is_a_value(value, tool)]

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
    documented = _documented(tool.description[:LONGEST])
    found: Json = {name: {} for name in schema.required(shape)} | schema.properties(shape)
    return {
        name: {"description": documented[name]} | one if name in documented and isinstance(one, dict) else one
        for name, one in found.items()
    }


@lru_cache(maxsize=1024)
def _documented(docstring: str) -> dict[str, str]:
    with suppress(docstring_parser.ParseError, IndexError, ValueError):
        parsed = docstring_parser.parse(f"\n{docstring}").params if ":" in docstring else []
        return {one.arg_name: " ".join(one.description.split()) for one in parsed if one.description}
    return {}


def description_of(shape: Json) -> str:
    return str(shape.get("description") or "")[:1000]


def in_schema(shape: Json) -> list[Any]:
    """What the schema offers, or its description after words like "such as", or as a list of allowed values."""
    offered = shape.get("examples", [shape.get("example")])
    if found := [item for item in (offered if isinstance(offered, list) else []) if item is not None]:
        return found
    description = description_of(shape)
    for cue in _CUE.finditer(description):
        rest = description[cue.end() :]
        if quoted := _quoted(re.split(r"\.\s+[A-Z]", rest)[0]):
            return quoted
        if _SHOWS.match(cue[0]) and (bare := _BARE.match(rest)) and len(bare[1].split()) <= 3:
            return [bare[1]]
    if len(quoted := _quoted(description)) > 1 and re.search(r"""['"`](?: \([^()]*\))?(?:,| or) """, description):
        return quoted
    default = shape.get("default")
    return [default] if isinstance(default, str) and default.strip() else []


def listed_in(shape: Json) -> list[str]:
    """Bare words that a description lists. They may as well be the parts of the value, so they count least."""
    listed = _LISTED.search(description_of(shape))
    return [word for word in re.split(r",? or |, | ?[/|] ?", listed[1]) if not _UNUSABLE.search(word)] if listed else []


def _quoted(text: str) -> list[str]:
    return [match[2] for match in _QUOTED.finditer(text) if match[2].strip()]


def _assigned(name: str, text: str) -> list[str]:
    """As in `ticker: "AAPL"`."""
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
