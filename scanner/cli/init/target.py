"""Choose the `target` that `init` writes: guess from the project, then try it and keep what was seen to work."""

import asyncio
import os
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from scanner.cli.doctor.note import Note
from scanner.cli.doctor.running import running
from scanner.cli.doctor.target import TargetCheck
from scanner.cli.init.answers import Answers, is_local, tell
from scanner.cli.project.servers import Project, Server
from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.git import Revision
from scanner.model.base import Json
from scanner.model.contract import Contract
from scanner.targets.detect import with_keys

MOST_COMMANDS = 3
_PROGRAMS = ("langgraph", "adk")  # Types whose server is a program of that name.
MOST_CORRECTIONS = 2  # The format, and then the place of its calls.


def configured_target(config: Config, project: Project) -> Server:
    target = config.target or TargetConfig()
    command = target.start or (target.command if target.runs_command else None)
    keys = {"start": command} if command else {"url": target.url}
    return replace(project.servers[0], keys=keys)


def choose_target(answers: Answers, project: Project, head: Revision, contract: Contract) -> Server:
    given = {key: value for key, value in {"type": answers.type, "path": answers.path}.items() if value}
    servers = [server for server in project.servers if server.keys["type"] == answers.type] or project.servers
    likeliest = servers[0]
    if answers.start:
        named = {PurePosixPath(word).name for word in answers.start.split()}.intersection(_PROGRAMS)
        likeliest = next((each for each in servers if each.keys["type"] in named), likeliest)
    known = likeliest.address_keys if answers.type in (None, likeliest.keys["type"]) else {}
    if urlsplit(answers.target_url or "").path.strip("/"):
        known.pop("path", None)

    def tried(server: Server) -> Server | None:
        keys = asyncio.run(_try(server.keys | {"sandboxed": bool(answers.sandboxed)}, project, head, contract))
        return None if keys is None else replace(server, keys=server.keys | keys)

    if answers.target_url:
        server = replace(likeliest, keys=known | {"url": answers.target_url} | given)
        is_tried = is_local(answers.target_url) if answers.tries is None else answers.tries
        return (is_tried and "${" not in answers.target_url and tried(server)) or server
    if answers.start:
        server = replace(likeliest, keys=known | {"start": answers.start} | given)
        return (answers.may_run(answers.start) and tried(server)) or server
    if not answers.preview_environment:
        # An MCP server's `command` suits no other type.
        usable = (each for each in servers if "command" not in each.keys or answers.type in (None, "mcp"))
        for guess in [server for server in usable if server.command][:MOST_COMMANDS]:
            guess = replace(guess, keys=guess.keys | given)
            if answers.tries is False:
                return guess
            if answers.may_run(guess.command or "") and (working := tried(guess)):
                return working
    return replace(likeliest, keys=known | given, untried=likeliest.keys.get("start"))


async def _try(keys: Json, project: Project, head: Revision, contract: Contract) -> Json | None:
    """The keys to change, or None if the agent never answered."""
    target = TargetConfig.model_validate(keys)
    tell(f"Trying `{command}`." if (command := keys.get("start") or keys.get("command")) else "Greeting the agent.")
    changes: Json = {}
    try:
        async with running(target, Config(target=target), head, contract, os.environ) as agent:
            for _ in range(MOST_CORRECTIONS + 1):
                check = TargetCheck(agent, with_keys(agent.target, changes), project.hints)
                notes = [note async for note in check.examine()]
                if not check.proposal or check.has_written:
                    break
                changes |= check.proposal
    except TargetError as error:
        tell(str(Note("FIX", "target", str(error))))
        return None
    for note in notes:
        tell(str(note))
    # With no key at hand it cannot answer. It is still the agent if it asked its model, or is its framework's server.
    is_own_server = bool(target.start) and target.type in _PROGRAMS
    return changes if check.is_answered or check.is_heard or is_own_server else None
