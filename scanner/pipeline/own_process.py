"""One revision's agent as a process of ours, started when it is first needed."""

import asyncio
import re
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.git import Revision
from scanner.log import excerpt, say
from scanner.model.transcript import Turn
from scanner.pipeline.host import Host
from scanner.targets.base import Session, Target

if TYPE_CHECKING:
    from scanner.processes.child import Child, Launch
    from scanner.processes.workspace import Workspace

QUOTED_LINES = 3
_EXCEPTION = re.compile(r"\b\w*(Error|Exception)\b:|^panic:")


@dataclass
class OwnProcess:
    """For a target that something else runs, `start` does nothing."""

    stack: AsyncExitStack  # Ends it.
    target: TargetConfig  # Once started, it has its address.
    revision: Revision
    host: Host
    seconds: float
    is_head: bool = True
    redirect: "Callable[[Workspace], Launch] | None" = None  # To the proxy.

    launch: "Launch | None" = None  # Once started.
    _failure: str | None = None
    _workspace: "Workspace | None" = None
    _server: "Child | None" = None
    _starting: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def start(self) -> None:
        """Tries once, and gives every later caller the same outcome."""
        async with self._starting:
            if self.target.runs_own_code and not (self.launch or self._failure):
                try:
                    self.launch = await self._start()
                except TargetError as error:
                    self._failure = str(error)
        if self._failure:
            raise TargetError(self._failure)

    async def _start(self) -> "Launch":
        from scanner.processes.server import StartError, start_server
        from scanner.processes.workspace import open_workspace

        if self.host.permit_start:
            self.host.permit_start()
        self._workspace = self.stack.enter_context(open_workspace(self.revision, self.host.env, is_head=self.is_head))
        launch = self.redirect(self._workspace) if self.redirect else self._workspace.launch
        if command := self.target.start:
            try:
                server = await self.stack.enter_async_context(
                    start_server(command, launch, self.seconds, self.host.stop)
                )
            except StartError as error:
                if error.log:
                    say(f"The end of the {'agent' if self.is_head else 'base'}'s log:\n{error.log}")
                raise TargetError(f"{error}{_quoted(error.log.splitlines()[-QUOTED_LINES:])}") from None
            self._server, self.target = server.child, _at(server.address, self.target)
            if not self.is_head:
                self._workspace.note_strays(server.child.places())
        return launch

    async def add_cause(self, error: TargetError) -> None:
        """A server tells its client little of a crash."""
        if self._server and (error.crashed or error.transient):
            await asyncio.sleep(0.05)  # Servers log after they answer.
            lines = self._server.log_tail().splitlines()
            if self._server.has_survivors:
                lines = [line for line in lines if _EXCEPTION.search(line)][-1:]
            error.args = (f"{error}{_quoted(lines[-QUOTED_LINES:])}",)

    @property
    def staleness(self) -> str | None:
        """A base that runs the head's code would excuse every regression."""
        if self.is_head or not (place := self._workspace and self._workspace.stray_import()):
            return None
        return (
            f"The baseline is stale: the base runs the head's code, from `{excerpt(place)}` in the checkout. "
            "Have the `start` command and the agent use paths from their own folder."
        )


@dataclass
class OnDemand:
    """A Target that starts its process when it is first spoken to."""

    process: OwnProcess
    open: Callable[[TargetConfig, "Launch | None"], AbstractAsyncContextManager[Target]]
    _target: Target | None = None
    _opening: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def opened(self) -> Target:
        process = self.process
        async with self._opening:
            if self._target is None:
                await process.start()
                self._target = await process.stack.enter_async_context(self.open(process.target, process.launch))
        return self._target

    async def reply(self, session: Session) -> Turn:
        target = await self.opened()
        try:
            return await target.reply(session)
        except TargetError as error:
            await self.process.add_cause(error)
            raise
        finally:
            if staleness := self.process.staleness:
                raise TargetError(staleness)


def _at(address: str, target: TargetConfig) -> TargetConfig:
    """An address in the config gives the path, and a list of allowed hosts is for deployments."""
    given = urlsplit(target.url or target.base_url or "")._replace(scheme="", netloc="").geturl()
    key = "base_url" if target.base_url and not target.url else "url"
    return target.model_copy(update={key: address + given, "allowed_hosts": []})


def _quoted(lines: list[str]) -> str:
    text = " | ".join(excerpt(line).replace("`", "'") for line in lines)
    return f" Its log ends: `{text}`" if text else ""
