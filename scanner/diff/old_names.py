"""Where the model is still told of a tool by a name that it has lost."""

import re
from collections.abc import Iterator

from scanner.model.contract import Change, Contract, Prompt, Tool
from scanner.model.words import words_of


def places_naming(change: Change, head: Contract) -> Iterator[str]:
    name = change.previous_name or (change.tool if change.head is None else None)
    if name is None or head.tool(name):
        return
    word = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
    # A name such as `search` is also an ordinary word.
    pattern = word if len(words_of(name)) > 1 else rf"[`'\"*]{word}[`'\"*]|{word}(\(| tool\b)|\b(tool|[Cc]all) {word}"
    texts: list[tuple[Prompt | Tool, str]] = [
        *((prompt, prompt.text) for prompt in head.prompts if name in prompt.text),
        *((tool, tool.description) for tool in head.tools if name in tool.description),
    ]
    yield from dict.fromkeys(f"{at.file}:{at.line}" for at, text in texts if re.search(pattern, text))
