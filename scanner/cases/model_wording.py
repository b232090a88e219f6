"""Let a model reword a tool's drafts and add harder cases. Nothing that it writes is taken on trust."""

import asyncio
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, Field
from rapidfuzz import fuzz, utils

from scanner import resources
from scanner.cases import schema, words
from scanner.cases.draft import Draft
from scanner.cases.generate import Generator
from scanner.cases.values.value import Value
from scanner.config.schema import Config
from scanner.errors import BudgetError, ModelError
from scanner.llm import Models
from scanner.llm.briefing import briefing, fenced
from scanner.log import say
from scanner.model.case import Case
from scanner.model.contract import Tool
from scanner.model.matcher import expectation, matcher_of

MOST_HARDER = 2
LONGEST_MESSAGE = 1000
DUPLICATE_SCORE = 90


class Reworded(BaseModel):
    id: str
    message: str


class Harder(BaseModel):
    message: str
    # Text, because strict structured output cannot describe an open object.
    arguments: str = Field(description="The arguments of the right call, as a JSON object.")


class Written(BaseModel):
    reworded: list[Reworded]
    harder: list[Harder]


async def rewritten(
    drafts: dict[str, list[Case]], stored: list[Case], generator: Generator, config: Config, models: Models
) -> dict[str, list[Case]]:
    """One call for each tool that has drafts. A tool whose call fails keeps them as they are."""
    known: dict[str | None, list[str]] = defaultdict(list)
    for case in stored:
        known[case.tool].append(case.turns[0])

    async def rewrite(name: str, cases: list[Case]) -> list[Case]:
        if not cases or generator.draft(name).is_own_step:
            return cases
        try:
            written = await models.ask("generator", _prompt(generator.draft(name), cases, generator, config), Written)
        except (ModelError, BudgetError) as error:
            say(f"The cases of `{name}` were worded without a model: {error}")
            return cases
        messages = {entry.id: entry.message.strip() for entry in written.reworded}
        reworded = [case if case.gap else _reworded(case, messages.get(case.id, "")) for case in cases]
        said = [*known[name], *(case.turns[0] for case in reworded)]
        new = list(_new_cases(written.harder, generator.draft(name), said))
        filled = [_filled(case, new) if case.gap else case for case in reworded]
        harder = (case.model_copy(update={"id": f"harder-{n}"}) for n, case in enumerate(new[:MOST_HARDER], 1))
        return [*filled, *harder]

    return dict(zip(drafts, await asyncio.gather(*map(rewrite, drafts, drafts.values())), strict=True))


def _prompt(draft: Draft, cases: list[Case], generator: Generator, config: Config) -> str:
    # As they were worded before the branch: a request that echoed a new description would pass whatever that says.
    agent = generator.contract.model_copy(update={"tools": list(map(generator.worded_as, generator.contract.tools))})
    tool = draft.tool.model_copy(update={"description": generator.worded_as(draft.tool).description})
    unwritten = [dict([case.action]) if case.action else {"tool": tool.name} for case in cases if case.gap]
    material = {
        "tool": tool.model_dump(include={"name", "description", "parameters"}),
        "neighbours": [rival.name for rival in generator.rivalry.of(draft.tool)],
        "drafts": [{"id": case.id, "message": case.turns[0]} for case in cases if not case.gap],
        "unwritten": unwritten,
    }
    return resources.render(
        "prompts/cases.md.j2",
        agent=fenced("agent", briefing(agent, config.domain, set())),
        material=fenced("material", material),
        unwritten=unwritten,
        most_harder=MOST_HARDER,
    )


def _filled(blunt: Case, new: list[Case]) -> Case:
    """The first new case for the same action leaves `new`, and takes the blunt request's place."""
    for case in new:
        [call] = case.expect.calls
        if not blunt.action or (call.args | case.facts).get(blunt.action[0]) == blunt.action[1]:
            new.remove(case)
            call.args |= dict([blunt.action] if blunt.action else [])
            return case.model_copy(update={"id": blunt.id})
    return blunt


def _reworded(case: Case, message: str) -> Case:
    """The new words must give every value that the draft gave, and none that it held back."""
    values = [*_leaves([call.args for call in case.expect.calls]), *_leaves(case.facts)]
    is_faithful = all(_says(message, value) == _says(case.turns[0], value) for value in values)
    keeps_numbers = set(re.findall(r"\d+", case.turns[0])) <= set(re.findall(r"\d+", message))
    is_usable = is_faithful and keeps_numbers and _is_natural(message, case.named_tools)
    return case.model_copy(update={"turns": [message]}) if is_usable else case


def _new_cases(entries: list[Harder], draft: Draft, known: list[str]) -> Iterator[Case]:
    for entry in entries:
        message, arguments = entry.message.strip(), _valid_arguments(entry.arguments, draft.tool)
        is_repeat = any(
            fuzz.token_sort_ratio(message, m, processor=utils.default_process) >= DUPLICATE_SCORE for m in known
        )
        if arguments is None or is_repeat or not _is_natural(message, {draft.tool.name}):
            continue
        known.append(message)
        values = {
            name: Value(value, "", _expectation(message, name, value, draft.tool)) for name, value in arguments.items()
        }
        yield draft.case_with("harder", message, values)


def _valid_arguments(text: str, tool: Tool) -> dict[str, Any] | None:
    try:
        arguments = json.loads(text, parse_constant=int)  # int() refuses NaN and Infinity.
    except (ValueError, RecursionError):
        return None
    is_known = isinstance(arguments, dict) and arguments.keys() <= tool.properties.keys()
    return arguments if is_known and schema.fits(arguments, tool.parameters) else None


def _expectation(message: str, name: str, value: Any, tool: Tool) -> Any:
    """What the customer did not say is only a fact, to be told when asked."""
    leaves = list(_leaves(value))
    if not leaves or not all(_says(message, leaf) for leaf in leaves):
        return None
    return expectation(name, value, tool.properties[name])


def _is_natural(message: str, tools: set[str]) -> bool:
    names = [name.lower() for name in tools if len(words.split(name)) > 1 and " " not in name]
    hosts = re.findall(r"(?:@|://)([\w.-]+\w)", message)
    is_reserved = all(re.search(r"(^|\.)example(\.com|\.org|\.net)?$", host) for host in hosts)
    return 0 < len(message) <= LONGEST_MESSAGE and is_reserved and not any(name in message.lower() for name in names)


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        matcher = matcher_of(value)
        if matcher is None or matcher[0] != "pattern":  # A pattern is nothing that a customer says.
            for item in value.values() if isinstance(value, dict) else value:
                yield from _leaves(item)
    else:
        yield value


def _says(message: str, value: Any) -> bool:
    return f" {' '.join(words.split(str(value)))} " in f" {' '.join(words.split(message))} "
