"""One tool that does several things, chosen by a parameter such as `action`."""

import re
from dataclasses import dataclass, replace
from typing import Any

from scanner.cases import schema, words
from scanner.cases.english import nouns, verbs
from scanner.cases.english.nouns import bare, noun_of
from scanner.cases.intents.descriptions import intent_in_sentence
from scanner.cases.intents.intent import Intent, Phrase
from scanner.cases.intents.names import intent_in_name, name_words
from scanner.cases.values.examples import description_of, in_schema, listed_in, parameters_of, said_of
from scanner.model.base import Json
from scanner.model.contract import Tool

MOST_ACTIONS = 8
MOST_REQUIRED = 5  # With more, a tool has one job, and its `action` is a detail of it.
_SELECTOR = re.compile(r"(\w+ )?(action|operation|command)( type)?|op|cmd|subcommand|method|mode|type")
_FOR_ACTIONS = re.compile(r"(?i)(?:\b(?:for|when|if|with)\b|\()([^.]{0,200})")
_OPENS_WITH_FOR = re.compile(r"(?i)(\w+ )?for ")


@dataclass(frozen=True)
class Action:
    parameter: str
    value: str
    readings: tuple[Intent, ...]  # None if its name is no verb, and nothing explains it.
    tool: Tool  # With only the parameters that this action needs.


def actions_of(tool: Tool, wholes: list[Intent]) -> list[Action]:
    """Empty for a tool that does one thing. `wholes` are the readings of all its actions together."""
    if variants := _variants(tool):
        return [Action(name, value, _readings(value, {}, tool, wholes), one) for name, value, one in variants]
    parameters = parameters_of(tool)
    for name, parameter in parameters.items() if len(tool.required) <= MOST_REQUIRED else ():
        shape = schema.plain(parameter)
        values = schema.choices(shape) or (in_schema(shape) if shape["type"] == "string" else []) or listed_in(shape)
        values = values or listed_in(said_of(name, tool))
        values = schema.choices(shape) if name in ("command", "cmd") else values  # A shell takes any.
        if shape["type"] == "string" and _SELECTOR.fullmatch(words.label_of(name)) and _are_actions(name, values):
            return [
                Action(
                    name, value, _readings(value, shape, tool, wholes), _narrowed(tool, parameters, name, value, values)
                )
                for value in values[:MOST_ACTIONS]
                if value != "help"  # It tells the agent how to use the tool.
            ]
    return []


def _are_actions(name: str, values: list[Any]) -> bool:
    """Not a payment `method` or a travel `mode`, nor the examples of a shell `command`."""
    firsts = [
        words.split(value)[0] for value in values if isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w-]*", value)
    ]
    with_verb = sum(first in verbs.OPENING_VERBS for first in firsts)
    if name == "method" and {"get", "post"} <= {*firsts}:
        return False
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


def _readings(value: str, selector: Json, tool: Tool, wholes: list[Intent]) -> tuple[Intent, ...]:
    """By its name, with the tool's object if it has none, and by what the parameter's description says of it."""
    parts = words.split(value)
    found: list[Intent] = []
    explained = re.search(
        rf"""\b{re.escape(value)}['"`]?(?::| -| \(| (?=\w+s )) ?([^;\n.)]+)""", description_of(selector)
    )
    if explained and (intent := intent_in_sentence(explained[1], parts)):
        found.append(intent.doubted(1))
    used = re.search(rf"""['"`]{re.escape(value)}['"`] ([^;\n.,)'"`]+)""", description_of(selector))
    if not found and used and (intent := intent_in_sentence(" ".join([*parts, used[1]]), parts)):
        found.append(intent)  # "'cancel' an event"
    named, own = intent_in_name(Tool(name=value)), " ".join(name_words(tool.name))
    if len(parts) == 1 and nouns.is_aspect(value) and " " not in own:  # The `status` of `git`.
        found.insert(0, Intent("get", f"{own} {parts[0]}"))
    if not named or named.thing:
        return (*found, replace(named, doubt=0)) if named else tuple(found)
    things = [whole.thing for whole in wholes if bare(whole.thing)]
    things += [own] * (not things or (nouns.is_common(own) and noun_of(own) not in nouns.HOLDERS and " " not in own))
    named = replace(named, phrases=_where(named.verb, tool, wholes), doubt=0)
    return (*found, *(replace(named, thing=_as_object(named, thing)) for thing in things))


def _as_object(action: Intent, thing: str) -> str:
    is_many = action.verb in ("list", "search", "find") or (action.verb in verbs.READS and action.phrases)
    if is_many and noun_of(thing) not in nouns.NOT_COUNTED and thing.islower():
        return nouns.plural(thing)
    return nouns.indefinite(words.singular(bare(thing))) if thing == bare(thing) or action.is_making else thing


def _where(verb: str, tool: Tool, wholes: list[Intent]) -> tuple[Phrase, ...]:
    """Of "add, remove or view items on the wishlist", the wishlist, if the tool is named after it."""
    lead = "to" if verb in verbs.GIVING else "from" if verb in verbs.TAKING else ""
    phrases = [it for whole in wholes for it in whole.phrases if words.mentions(tool.name, noun_of(it.thing))]
    return tuple(Phrase(lead or it.lead, it.thing) for it in phrases[:1])


def _narrowed(tool: Tool, parameters: Json, selector: str, action: str, actions: list[str]) -> Tool:
    """An optional parameter belongs to the actions that its description names: "Required for add"."""
    kept, required = {}, []
    for name, parameter in parameters.items():
        shape = schema.plain(parameter)
        description = description_of(shape)
        named = {word for found in _FOR_ACTIONS.findall(description) for word in re.findall(r"[\w-]+", found)}
        is_wanted = "required" in description.lower() or (_OPENS_WITH_FOR.match(description) and "default" not in shape)
        if name in tool.required or name == selector or (action in named and is_wanted):
            required.append(name)
        if name in required or action in named or named.isdisjoint(actions):
            kept[name] = parameter
    return tool.model_copy(update={"parameters": {"type": "object", "properties": kept, "required": required}})
