"""An agent that is a command line. Each message is one run of it, and what it prints is the reply."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, NoReturn, Self

from pydantic import Field
from pydantic_core import from_json

from scanner.config import placeholders
from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.llm import Models
from scanner.log import COLOUR
from scanner.model.base import Json
from scanner.model.contract import Contract
from scanner.model.transcript import Turn
from scanner.targets import faults
from scanner.targets.base import Format, Reply, Session
from scanner.targets.http.reading import ReplyFields
from scanner.targets.replies import MAX_REPLY_BYTES

if TYPE_CHECKING:
    from scanner.processes.child import Child, Launch

_SOURCE = "The command"


class Command(Format):
    class Keys(ReplyFields):
        stdin: str | None = Field(None, description="what it is given on standard input. Default: the message.")

    def __init__(self, config: TargetConfig, launch: "Launch") -> None:
        self._config, self._launch = config, launch
        self._keys: Command.Keys = config.own_keys

    @classmethod
    @asynccontextmanager
    async def launch(
        cls, config: TargetConfig, contract: Contract, models: Models | None, launch: "Launch"
    ) -> AsyncIterator[Self]:
        yield cls(config, launch)

    @classmethod
    def open(cls, config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str]) -> NoReturn:
        raise TargetError("`type: command` needs `target.command`.")

    async def reply(self, session: Session) -> Turn:
        from scanner.processes.child import spawn

        values = session.values
        async with spawn(self._arguments(values), self._launch, piped=True) as child:
            try:
                async with asyncio.timeout(self._config.seconds):
                    printed, _ = await asyncio.gather(_printed(child), _give(child, self._input(values)))
                    code = await child.process.wait()
            except TimeoutError:
                raise TargetError(
                    f"The command timed out: it did not end in {self._config.seconds:g} s. "
                    "It must answer once and exit. Raise `target.timeout` if it is slow.",
                    transient=True,
                ) from None
            reply, is_tool = self._as_reply(printed), session.effects.knows
            try:
                if code:
                    raise TargetError(_ended(code, child.log_tail()), crashed=True)
                return self._keys.read(reply, _SOURCE, is_tool) if reply else Turn(role="assistant", text=printed)
            except TargetError as error:
                error.calls = self._keys.calls_so_far([reply.events or reply.body] if reply else [], is_tool)
                raise

    def _arguments(self, values: Json) -> str | list[str]:
        command = self._config.command or ""
        if isinstance(command, str):
            return command  # It holds no placeholder.
        filled = [placeholders.fill_text(word, values) or "" for word in command]
        # A message such as `--help` must not become an option.
        return [
            f" {text}" if text.startswith("-") and word.startswith("{{") and "--" not in command[:position] else text
            for position, (word, text) in enumerate(zip(command, filled, strict=True))
        ]

    def _input(self, values: Json) -> str:
        if self._keys.stdin is not None:
            return placeholders.fill_text(self._keys.stdin, values) or ""
        if self._config.body:
            return json.dumps(placeholders.fill(self._config.body, values)) + "\n"
        return "" if placeholders.holds_message(self._config.command) else f"{values['message']}\n"

    def _as_reply(self, printed: str) -> Reply | None:
        """None for plain text. Lines that are no JSON, such as logs, may stand around those that are."""
        try:
            reply = Reply({}, from_json(printed))
        except ValueError:
            events = []
            for line in printed.split("\n"):
                with suppress(ValueError):
                    events += [from_json(line)] if line.startswith("{") else []
            reply = Reply({}, events=events)
        is_described = self._keys.model_fields_set - {"stdin"}
        return reply if is_described or reply.values_at("reply") or reply.values_at("tool_calls") else None


async def _give(child: "Child", text: str) -> None:
    assert child.process.stdin
    with suppress(ConnectionError):  # It may end without reading.
        child.process.stdin.write(text.encode(errors="replace"))
        await child.process.stdin.drain()
    child.process.stdin.close()


async def _printed(child: "Child") -> str:
    assert child.process.stdout
    data = bytearray()
    while chunk := await child.process.stdout.read(2**16):
        data += chunk
        if len(data) > MAX_REPLY_BYTES:
            raise TargetError(f"The command printed more than the limit of {MAX_REPLY_BYTES // 2**20} MiB.")
    return COLOUR.sub("", data.decode("utf-8-sig", "replace")).strip()


def _ended(code: int, log: str) -> str:
    said = f": {faults.quoted(log.splitlines()[-1])}" if log else ""
    loops = ' If it asks for messages in a loop, end that with `stdin: "{{message}}\\nexit\\n"`.'
    return f"The command ended with exit code {code}{said}.{loops if 'EOF' in said else ''}"


FORMAT = Command
