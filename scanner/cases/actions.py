"""One tool that does several things, chosen by a parameter such as `action`."""

import re
from dataclasses import dataclass, replace
from typing import Any

from scanner.cases import schema, verbs, words
from scanner.cases.examples import description_of, in_schema, listed_in, parameters_of
from scanner.cases.intent import Intent, bare, intent_in_name, intent_in_sentence, with_article
from scanner.model.base import Json
from scanner.model.contract import Tool

MOST_ACTIONS = 8
MOST_REQUIRED = 5  # With more, a tool has one job, and its `action` is a detail of it.
_SELECTOR = re.compile(r"(\w+ )?(action|operation|command)( type)?|op|cmd|subcommand|method|mode|type")


@dataclass(frozen=True)
class Action:
    parameter: str
    value: str
    intent: Intent | None  # None if its name is no verb, and nothing explains it.
    tool: Tool  # With only the parameters that this action needs.


def actions_of(tool: Tool, whole: Intent | None) -> list[Action]:
    """Empty for a tool that does one thing. `whole` is what the description says of all its actions."""
    if variants := _variants(tool):
        return [Action(name, value, _intent(value, {}, tool, whole), one) for name, value, one in variants]
    parameters = parameters_of(tool)
    for name, parameter in parameters.items() if len(tool.required) <= MOST_REQUIRED else ():
        shape = schema.plain(parameter)
        values = schema.choices(shape) or (in_schema(shape) if shape["type"] == "string" else []) or listed_in(shape)
        if shape["type"] == "string" and _SELECTOR.fullmatch(words.label_of(name)) and _are_actions(name, values):
            return [
                Action(name, value, _intent(value, shape, tool, whole), _narrowed(tool, parameters, name, value))
                for value in values[:MOST_ACTIONS]
            ]
    return []


def _are_actions(name: str, values: list[Any]) -> bool:
    """Not a payment `method` or a travel `mode`, nor the examples of a shell `command`."""
    firsts = [
        words.split(value)[0] for value in values if isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w-]*", value)
    ]
    with_verb = sum(first in verbs.OPENING_VERBS for first in firsts)
    is_named_so = words.label_of(name).endswith(("action", "operation", "command"))
    return len(firsts) == len(values) > 0 and (with_verb > 0 if is_named_so else with_verb == len(values) > 1)


def _variants(tool: Tool) -> list[tuple[str, str, Tool]]:
    """A union of argument objects, told apart by one constant."""
    options = tool.parameters.get("anyOf") or tool.parameters.get("oneOf")
    shapes = [schema.plain(option) for option in options] if isinstance(options, list) else []
    for name in schema.properties(shapes[0]) if shapes else ():
        selectors = [schema.plain(schema.properties(shape).get(name)) for shape in shapes]
        values = [one.get("const", (*schema.choices(one), None)[0]) for one in selectors]
        if _are_actions(name, values) and len(set(values)) == len(values):
            narrowed = (tool.model_copy(update={"parameters": shape}) for shape in shapes)
            return [(name, str(value), one) for value, one in zip(values, narrowed, strict=True)][:MOST_ACTIONS]
    return []


def _intent(value: str, selector: Json, tool: Tool, whole: Intent | None) -> Intent | None:
    verb, *others = words.split(value)
    # As in "profile: get recent tweets from a user".
    explained = re.search(rf"""\b{re.escape(value)}['"`]?(?::| -| \() ?([^;\n.)]+)""", description_of(selector))
    if explained and (intent := intent_in_sentence(explained[1])) and (verb not in verbs.OPENING_VERBS or not whole):
        return replace(intent, phrases=tuple(replace(phrase, is_needed=False) for phrase in intent.phrases))
    if others and others[0] in ("to", "from", "in", "on"):  # Whose object, and where, only a person can tell.
        return None
    if others and others[0] != "and":  # `archive_threads`, or `bulk_archive_senders`.
        parts = [verb, *others]
        at = next((index for index, word in enumerate(parts[:-1]) if word in verbs.OPENING_VERBS), 0)
        return (
            intent_in_name(Tool(name="_".join(parts[at:])))
            if parts[at] in verbs.VERBS
            else Intent(verb, " ".join(others))
        )
    if others:
        return whole and replace(whole, verb=" ".join([verb, *others]))
    if (
        not verbs.is_verb(verb, verbs.OPENING_VERBS)
        and verb not in words.split(tool.description.partition(". ")[0])[:1]
    ):
        return None
    if whole and verb == whole.verb == "search":
        return whole
    thing = bare(whole.thing) if whole else words.spoken(tool.name).removesuffix(" tool")
    if whole and whole.thing.startswith(("the ", "my ")):
        return Intent(verb, whole.thing)
    if verb in ("list", "search"):
        return Intent(verb, f"my {words.plural(thing)}")
    return intent_in_sentence(f"{verb} {with_article('', words.singular(thing))}")


def _narrowed(tool: Tool, parameters: Json, selector: str, action: str) -> Tool:
    """An optional parameter is required by the actions that its description names: "Required for add"."""
    named = re.compile(rf"""\b(?:for|when|if|with)\b[^.:]{{0,40}}\b{re.escape(action)}\b""", re.IGNORECASE)

    def is_needed(name: str) -> bool:
        shape = schema.plain(parameters[name])
        description = description_of(shape)
        if re.search(r"required", description, re.IGNORECASE):
            return bool(named.search(description))
        is_only_for = re.match(rf"""(\w+ )?for ['"`]?{re.escape(action)}\b""", description, re.IGNORECASE)
        return bool(is_only_for and "default" not in shape)

    required = [name for name in parameters if name in tool.required or name == selector or is_needed(name)]
    return tool.model_copy(update={"parameters": {"type": "object", "properties": parameters, "required": required}})
