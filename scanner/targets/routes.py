"""Several agents behind one server."""

import asyncio
from collections.abc import Awaitable, Callable

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.targets import faults
from scanner.targets.base import Target


class Routes:
    """Opens each agent when a conversation first names it."""

    def __init__(self, config: TargetConfig, open: Callable[[TargetConfig], Awaitable[Target]]) -> None:
        self._config, self._open = config, open
        self._targets: dict[str, Target] = {}
        self._opening = asyncio.Lock()

    async def target_at(self, route: str) -> Target:
        async with self._opening:
            if route not in self._targets:
                self._targets[route] = await self._open(self._on(route))
        return self._targets[route]

    def _on(self, route: str) -> TargetConfig:
        config = self._config
        if problem := config.route_problem(route):
            raise TargetError(f"A case file's `route` is wrong: {problem}")
        if not config.permits_route(route):
            raise TargetError(
                f"The route `{faults.quoted(route)}` is not under `target.routes`. "
                "Add it there: a case file chooses a path freely only on a sandbox."
            )
        return config.on_route(route)
