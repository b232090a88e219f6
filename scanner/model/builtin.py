"""Calls that frameworks and model hosts make possible, told by name."""

import re
from collections.abc import Callable

_HANDOFF = re.compile(
    r"transfer_?(back_?)?to(?!_?(account|bank|saving|wallet|card))|hand_?(off|over)|delegate_|escalate", re.I
)
_SEPARATOR = re.compile(r"[-_.:/]")
# Tools that a framework or a model's host supplies, so that no source file defines them.
_SUPPLIED = re.compile(
    r"(web_search|web_fetch|file_search|tool_search|code_interpreter|code_execution|bash|text_editor|str_replace"
    r"|computer|image_generation|local_shell|shell|apply_patch|mcp_list_tools|mcp_approval|google_search|url_context"
    r"|final_answer|final_result|set_model_response|load_memory|load_artifacts|memory|exit_loop|write_todos|adk)(_|$)"
)


def is_handoff(tool: str) -> bool:
    """It passes the conversation on, to a person or another agent."""
    return bool(_HANDOFF.match(tool))


def is_builtin(tool: str) -> bool:
    """Ask this only of a name that the contract lacks: a tool of the user's own may be called anything."""
    return is_handoff(tool) or bool(_SUPPLIED.match(tool))


def plain_name(called: str, is_known: Callable[[str], bool]) -> str:
    """Clients put a server's name before a tool's, each in its own way: `mcp__shop__refund`, `shop-refund`."""
    if is_known(called):
        return called
    return next((name for cut in _SEPARATOR.finditer(called) if is_known(name := called[cut.end() :])), called)
