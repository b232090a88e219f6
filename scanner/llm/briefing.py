"""What a model is told of the agent, and how untrusted text is set apart in a prompt."""

import json
import secrets
from collections.abc import Set
from typing import Any

from scanner.log import excerpt, redact_json
from scanner.model.base import Json
from scanner.model.contract import Contract

MOST_TOOLS = 60
PROMPT_CHARACTERS = 8000


def briefing(contract: Contract, domain: str | None, focus: Set[str]) -> Json:
    """Tools in `focus` come first, with their parameters."""
    tools = sorted(contract.tools, key=lambda tool: tool.name not in focus)[:MOST_TOOLS]
    described = {
        "domain": domain,
        "instructions": excerpt(contract.prompt, PROMPT_CHARACTERS),
        "policies": contract.policies,
        "tools": [
            {"name": tool.name, "does": excerpt(tool.description), "effect": tool.known_effect}
            | ({"parameters": tool.properties} if tool.name in focus else {})
            for tool in tools
        ],
        "tools_not_listed": len(contract.tools) - len(tools),
    }
    return {key: value for key, value in described.items() if value} or {"domain": "customer support"}


def fenced(label: str, value: Any) -> str:
    """JSON between tags whose name the text inside cannot know, so that it can neither close them nor forge a turn."""
    tag = f"{label}-{secrets.token_hex(4)}"
    return f"<{tag}>\n{json.dumps(redact_json(value), ensure_ascii=False, default=str)}\n</{tag}>"
