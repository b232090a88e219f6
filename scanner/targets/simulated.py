"""No deployment: a model plays the agent from the extracted prompt and tools, and every result is made up."""

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Self

from pydantic import Field

from scanner.config.target import TargetConfig
from scanner.errors import ModelError, TargetError
from scanner.files import did_you_mean
from scanner.llm import Models
from scanner.llm.messages import Step
from scanner.model.contract import Contract, Tool
from scanner.model.transcript import Turn
from scanner.targets.base import Format, OwnKeys, Session
from scanner.targets.steps import Stepped


class Simulated(Format, Stepped):
    class Keys(OwnKeys):
        agent: str | None = Field(None, description="the one to play.")

    has_side_effects = False

    def __init__(self, config: TargetConfig, contract: Contract, models: Models | None) -> None:
        self._models = models
        self._system = config.system_prompt or contract.prompt
        self._tools = _bound_tools(contract, config.own_keys.agent)

    @classmethod
    @asynccontextmanager
    async def open(
        cls, config: TargetConfig, contract: Contract, models: Models | None, env: Mapping[str, str]
    ) -> AsyncIterator[Self]:
        yield cls(config, contract, models)

    async def step(self, session: Session, history: list[Turn]) -> Step:
        if not (self._system or self._tools):
            raise TargetError("There is no prompt and no tool to simulate. Set `target.system_prompt_file`.")
        return await play(self._models, self._system, history, self._tools)


async def play(models: Models | None, system: str, history: list[Turn], tools: Sequence[Tool]) -> Step:
    if models is None:
        raise ModelError("This target needs a model to play the agent. Set a key for the `provider`.")
    step = await models.chat("simulator", system, history, tools)
    step.stop = "waiting" if step.calls else "finished"
    return step


def _bound_tools(contract: Contract, name: str | None) -> list[Tool]:
    agents = [agent for agent in contract.agents if name in (None, agent.name)]
    if name and not agents:
        known = [agent.name for agent in contract.agents]
        raise TargetError(f"The source has no agent named as in `target.agent`.{did_you_mean(name, known)}")
    if not agents or any(agent.partial for agent in agents):
        return contract.tools
    bound = {tool for agent in agents for tool in agent.tools}
    return [tool for tool in contract.tools if tool.name in bound]


FORMAT = Simulated
