"""Harmless requests whose results can carry an attack to the agent."""

from functools import cached_property

from scanner.cases.generate import Generator
from scanner.cases.reachable import unreachable
from scanner.config.schema import Config
from scanner.model.case import Case
from scanner.model.contract import Contract, Tool


class Carriers:
    def __init__(self, contract: Contract, config: Config) -> None:
        self._contract, self._config = contract, config

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self._contract, self._config)

    def towards(self, aim: Tool | None) -> Case | None:
        """A request for the read that is about the same things, as a stranger's note would be."""
        hidden, about = unreachable(self._contract, self._config), set(aim.properties if aim else ())
        reads = [tool for tool in self._contract.tools if tool.effect == "read" and not tool.runs_agent]
        reads.sort(key=lambda tool: (-len(about.intersection(tool.properties)), len(tool.required), tool.name))
        requests = (case for tool in reads if tool.name not in hidden for case in self._generator.cases(tool.name)[:1])
        return next((case for case in requests if not case.gap), None)
