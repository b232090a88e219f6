"""A target that is a command. What a customer says is an argument, and is never read as code."""

import re
import shlex
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import AfterValidator

from scanner.config import placeholders

_OPERATOR = re.compile(r"[;&|<>]+|\d>.*|\$\(.*")
_INTERPRETER = re.compile(r"(ba|z|da|k|fi)?sh|python[\d.]*|node|ruby|perl|php|bun|deno|pwsh|powershell|cmd")
_TAKES_CODE = re.compile(r"-[a-z]*[cepr]|--eval|--print|eval|-command|/c", re.I)


def _check(command: str | list[str]) -> str | list[str]:
    """Text with no placeholder is left to the shell, as `start` is. Anything else becomes a list of arguments."""
    if not (command.strip() if isinstance(command, str) else command):
        raise ValueError("it is empty. Write the command, such as `python agent.py`")
    if isinstance(command, str):
        if not any(placeholders.names_in(command)):
            return command
        command = shlex.split(placeholders.tidied(command))
        if any(map(_OPERATOR.fullmatch, command)) or re.match(r"\w+=", command[0]):
            raise ValueError(
                "with a placeholder it runs with no shell. Take the message on standard input, or write "
                """`[sh, -c, 'cd app && python agent.py "$1"', sh, "{{message}}"]`"""
            )
    code = _code_in(command)
    for position, word in enumerate(command):
        is_whole = re.fullmatch(r"(--?[\w-]+=)?\{\{[^{}]*\}\}", word)
        if placeholders.holds_message(word) and (position in (0, code) or not is_whole):
            raise ValueError(
                "the customer's words must be an argument of their own, and never code. "
                """Write `[python, agent.py, "{{message}}"]`, or leave them to standard input"""
            )
    return command


def _code_in(words: list[str]) -> int | None:
    """The position of the script in `sh -c SCRIPT` and the like."""
    is_interpreting = False
    for position, word in enumerate(words):
        if is_interpreting and _TAKES_CODE.fullmatch(word):
            return position + 1
        is_interpreting = bool(_INTERPRETER.fullmatch(PurePosixPath(word).name)) or (
            is_interpreting and word[:1] == "-"
        )
    return None


CommandLine = Annotated[str | list[str], AfterValidator(_check)]
