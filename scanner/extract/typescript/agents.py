"""What a site says about an agent: the tools that it lists or binds, its prompts and its model."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from scanner.extract.typescript import members, reach
from scanner.extract.typescript.operations import (
    is_known_text,
    is_open,
    options,
    origin_of,
)
from scanner.extract.typescript.paths import candidates, is_text, pick
from scanner.extract.typescript.sites import Api, Site
from scanner.extract.typescript.syntax import CLASSES, FUNCTIONS, ancestors, own_name
from scanner.extract.typescript.tools import ToolResult, read_tool
from scanner.extract.typescript.values import Hit, Obj, Unknown, Value
from scanner.model.contract import Prompt

# For an entry of a list of tools that no other rule has read.
_ENTRY = {
    "name": ["0.name", "0.function.name", "0.toolSpec.name"],
    "description": ["0.description", "0.function.description", "0.toolSpec.description"],
    "parameters": [
        *("0.inputSchema", "0.input_schema", "0.parameters", "0.schema"),
        *("0.function.parameters", "0.toolSpec.inputSchema.json"),
    ],
    "handler": ["0.execute", "0.handler"],
}


@dataclass
class Definitions:
    found: list[ToolResult] = field(default_factory=list)
    prompts: list[Prompt] = field(default_factory=list)
    models: list[str] = field(default_factory=list)
    open: bool = False  # A caller of the function around the site may know more.

    @property
    def tells_something(self) -> bool:
        return not self.open and bool(self.prompts or any(each.tool for each in self.found))


def merged(readings: Iterable[Definitions]) -> Definitions:
    whole = Definitions()
    for reading in readings:
        whole.found += reading.found
        whole.prompts += reading.prompts
        whole.models += reading.models
    return whole


def read_hit(hit: Hit) -> Definitions:
    rule = hit.site.rule
    if rule.kind == "tool":
        found = read_tool(hit)
        return Definitions([found], open=found.open) if found else Definitions()
    if rule.kind in ("list", "toolset"):
        listed = _listed(hit)
        return Definitions(listed, open=rule.kind == "list" and (not listed or any(each.open for each in listed)))
    prompts = [reach.result_of(value, hit.scope) for value in candidates(hit, rule.prompt)]
    listed = _listed(hit) if rule.kind == "agent" else []
    texts, models = _prompt_texts(prompts), _models(hit)
    reading = Definitions(listed, [_prompt(each, hit) for each in texts], list(map(str, models)))
    reading.open = any(each.open and not each.tool for each in reading.found) or (
        not reading.prompts and any(map(is_open, prompts))
    )
    return reading


def _listed(hit: Hit) -> list[ToolResult]:
    hit = replace(hit, arguments=[reach.result_of(argument, hit.scope) for argument in hit.arguments])
    found: list[ToolResult | None] = []
    for given in list(candidates(hit, hit.site.rule.tools))[:1]:
        for value in options(reach.result_of(given, hit.scope)):
            if isinstance(value, Obj) and not value.is_map:
                for pair in members.pairs(value):
                    key, tool = (None, pair) if isinstance(pair, Unknown) else pair
                    found += (_entry(each, key, hit) for each in options(tool))
            else:
                found += (_entry(each, None, hit) for item in members.items(value, hit.scope) for each in options(item))
    return [_bound(each) for each in found if each]


def _bound(found: ToolResult) -> ToolResult:
    return replace(found, bound=True, tool=found.tool and found.tool.model_copy(update={"guess": None}))


def _entry(value: Value, key: str | None, hit: Hit) -> ToolResult | None:
    rule = hit.site.rule
    if isinstance(value, Obj) and value.hit:
        made = value.hit.site.rule
        found = read_tool(value.hit, key if made.named_by_key else None)
        if found or not made.is_guess:
            return found
    if rule.kind == "toolset":
        return None
    if isinstance(value, Obj) and (key is None or "description" in value.props):
        entry_rule: Api = rule.model_copy(update={**_ENTRY, "named_by_key": key is not None})
        place = value.place if value.place and value.place.node else hit.site.place
        site = Site(entry_rule, place.path, place.node or hit.site.node)
        return read_tool(Hit(site, [value], hit.scope, ()), key)
    if isinstance(value, Unknown):
        what = f"`{key}` is" if key else f"the tools from `{value.label}` are"
        return ToolResult(hit.site.place, problem=f"{what} known only at run time", open=value.open)
    return None


def _prompt_texts(values: list[Value]) -> list[str]:
    texts = []
    for value in (option for each in values for option in options(each)):
        if isinstance(value, Obj | list):
            texts += _prompt_texts(_message_texts(value))
        elif isinstance(value, Unknown):
            texts += _prompt_texts([each for each in value.arguments[:1] if "System" in value.label])
        elif isinstance(value, str) and value.strip():
            texts.append(value)
    return texts


def _prompt(content: str, hit: Hit) -> Prompt:
    place = origin_of(content) or hit.site.place
    return Prompt(text=str(content), file=place.path, line=place.line)


def _message_texts(value: Obj | list[Value]) -> list[Value]:
    """A prompt may be given as messages, or as blocks of text."""
    texts = []
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, Obj) and item.props.get("role", "system") in ("system", "developer"):
            texts.append(item.props.get("content") or item.props.get("text"))
        elif isinstance(item, list) and item[:1] == ["system"]:
            texts += item[1:2]
        else:
            texts.append(item)
    return [each for each in texts if not isinstance(each, Obj | list)]


def _models(hit: Hit) -> list[str]:
    given = (reach.result_of(value, hit.scope) for value in candidates(hit, hit.site.rule.model))
    return list(dict.fromkeys(name for value in given for name in _model_ids(value, 3)))


def _model_ids(value: Value, levels: int) -> list[str]:
    """`"gpt-4o"`, `openai("gpt-4o")` or `new ChatOpenAI({ model: "gpt-4o" })`."""
    ids = []
    for option in options(value) if levels else ():
        if is_known_text(option) and option:
            ids.append(option)
        elif isinstance(option, Unknown) and option.arguments:
            ids += _model_ids(option.arguments[0], levels - 1)
        elif isinstance(option, Obj):
            ids += (name for key in ("model", "modelName") for name in _model_ids(option.props.get(key), levels - 1))
    return ids


def is_forced(hit: Hit) -> bool:
    given = candidates(hit, ["*.tool_choice", "*.toolChoice", "*.function_call"])
    choices = [option for value in given for option in options(value)]
    naming = {"name", "toolName", "function"}
    return bool(choices) and all(isinstance(one, Obj) and naming & one.props.keys() for one in choices)


def agent_name(hit: Hit) -> str:
    given = pick(hit, ["*.name", "*.id"], is_text)
    if is_known_text(given):
        return str(given)
    holders = list(ancestors(hit.site.node))
    # Moving the code or renaming a local variable keeps the name of the outermost declaration.
    names = [name for holder in holders if (name := own_name(holder)) and holder.type not in CLASSES]
    functions = [name for holder in holders if holder.type in FUNCTIONS and (name := own_name(holder))]
    return (functions or names or [PurePosixPath(hit.site.path).stem])[-1]
