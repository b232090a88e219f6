"""The configured agent, reached as a run reaches it: started if it is ours to start, and behind the proxy."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.effects import Effects
from scanner.git import Revision
from scanner.model.contract import Contract
from scanner.pipeline.agents import with_prompt
from scanner.pipeline.host import Host
from scanner.pipeline.own_process import OnDemand, OwnProcess
from scanner.pipeline.proxying import observe
from scanner.proxy.exchange import Observer
from scanner.proxy.target import Proxied
from scanner.targets import open_target
from scanner.targets.base import Target


@dataclass
class Running:
    process: OwnProcess
    config: Config
    contract: Contract
    effects: Effects
    observer: Observer | None

    @property
    def target(self) -> TargetConfig:
        """With its address."""
        return self.process.target

    @property
    def env(self) -> Mapping[str, str]:
        return self.process.host.env

    def spoken_to_as(self, config: TargetConfig) -> Target:
        target = OnDemand(self.process, lambda _, launch: open_target(config, self.contract, None, self.env, launch))
        return Proxied(target, self.observer) if self.observer else target


@asynccontextmanager
async def running(
    target: TargetConfig, config: Config, head: Revision, contract: Contract, env: Mapping[str, str]
) -> AsyncIterator[Running]:
    effects = Effects.of(contract, config)
    async with AsyncExitStack() as stack:
        target = with_prompt(target, config, head, in_ci=False)
        process = OwnProcess(stack, target, head, Host(env=env), config.run.start_seconds)
        observer = await observe(process, config, contract, effects) if target.is_proxied else None
        await process.start()
        yield Running(process, config, contract, effects, observer)
