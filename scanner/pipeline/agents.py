"""From the config's `target` and `baseline` to agents that can be spoken to, until the block ends."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from yarl import URL

from scanner import files
from scanner.config.load import beside, unset_message
from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.effects import Effects
from scanner.errors import BudgetError, ModelError, TargetError, UsageError
from scanner.git import Revision
from scanner.llm import Models
from scanner.llm.client import open_models
from scanner.llm.endpoint import resolve
from scanner.model.contract import Contract, Prompt
from scanner.model.problem import Problem
from scanner.model.report import TargetSummary
from scanner.pipeline.own_process import OnDemand, OwnProcess
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source
from scanner.run.agent import Agents, RunningAgent
from scanner.run.budget import Meter
from scanner.run.renames import Renames
from scanner.targets import open_target
from scanner.targets.faults import is_this_machine


@asynccontextmanager
async def open_agents(policy: Policy, source: Source) -> AsyncIterator[Agents]:
    """What cannot be opened is a problem, not an error: the diff and coverage are still reported."""
    config = policy.config
    target, problems = _locate(policy, source)
    # The meter starts here, for the wait for a preview is no part of the budget.
    agents = Agents(config, source.diff, Effects(source.diff, config), Meter(config.run.budget, policy.host.stop))
    agents = replace(agents, problems=problems, summary=summary_of(target) if target else None)
    async with AsyncExitStack() as stack:
        if target and not problems:
            try:
                models = await stack.enter_async_context(
                    open_models(config, policy.host.env, needed=target.type == "simulated")
                )
                agents = replace(agents, models=models)
                agents = await _open_both(stack, policy, source, target, agents)
            except (TargetError, ModelError, BudgetError) as error:
                agents = replace(agents, problems=[Problem.obstacle(error)])
        yield agents


def _locate(policy: Policy, source: Source) -> tuple[TargetConfig | None, list[Problem]]:
    """The target, if one is configured, and what keeps us from it."""
    config, host, target = policy.config, policy.host, policy.config.target
    if target and source.scope == "sample" and (host.from_fork or host.from_dependabot):
        return None, [Problem(kind="sample_not_tested")]
    if target is None or not (host.find_preview or target.is_located or config.unset):
        missing = Problem(kind="no_address")
        if policy.command == "run" and not host.in_ci:
            raise UsageError(missing.sentence)
        # In CI, most likely the step that was to supply the address gave an empty one.
        return (target, [missing]) if target and host.in_ci else (None, [])
    if config.unset:
        return target, [Problem.obstacle(unset_message(config.path, config.unset))]
    if not host.find_preview or policy.options.target_url or target.runs_own_code:
        return target, []
    try:
        found = host.find_preview(config)
    except TargetError as error:
        return target, [Problem.obstacle(error)]
    if isinstance(found, Problem):
        return (None if found.weight == "explains" else target), [found]
    return target.model_copy(update={"url": found}), []


async def _open_both(
    stack: AsyncExitStack, policy: Policy, source: Source, target: TargetConfig, agents: Agents
) -> Agents:
    diff, problems = agents.diff, []
    own = partial(OwnProcess, stack, host=policy.host, seconds=policy.config.run.start_seconds)
    process = own(target, source.head)
    if target.type == "mcp":
        from scanner.targets.mcp import drift

        await process.start()
        differences = await drift(process.target, diff.head, policy.host.env, process.launch)
        problems = list(map(Problem.note if agents.models else Problem.obstacle, differences))
        if agents.models is None:
            return replace(agents, problems=problems, listed_only=True)

    head, base = await _open(policy, agents, process, diff.head), None
    baseline = _baseline(policy, source, target)
    if baseline and is_same_deployment(baseline, target):
        problems.append(Problem.note("The baseline is the target itself, so it was not used."))
    elif baseline:
        base = await _open(policy, agents, own(baseline, source.base or source.head, is_head=False), diff.base)
        renames = Renames(diff)
        base.contract, base.translate = renames.contract, renames.translate
    agents = replace(agents, head=head, base=base, problems=problems)
    if head.proxy:
        from scanner.pipeline.proxying import learn

        return await learn(policy, source, agents)
    if (agents.models or policy.setup) and target.type not in ("simulated", "mcp"):
        await head.greet()
    return agents


def _baseline(policy: Policy, source: Source, target: TargetConfig) -> TargetConfig | None:
    """The configured one, or else the target itself where we make it from a revision."""
    for baseline in (policy.config.baseline, target):
        if baseline and (baseline.runs_own_code or (baseline is target and target.type == "simulated")):
            return baseline if source.base else None
        if baseline and baseline is not target and baseline.is_located:
            return baseline
    return None


async def _open(policy: Policy, agents: Agents, process: OwnProcess, contract: Contract) -> RunningAgent:
    config = process.target = with_prompt(process.target, policy.config, process.revision, policy.host.in_ci)
    if config.system_prompt:
        contract = contract.model_copy(update={"prompts": [Prompt(text=config.system_prompt)]})
    target = OnDemand(
        process, lambda located, launch: open_target(located, contract, agents.models, policy.host.env, launch)
    )
    proxy = None
    if config.is_proxied and (process.is_head or config.runs_own_code):
        from scanner.pipeline.proxying import observe
        from scanner.proxy.target import Proxied

        observer = await observe(process, policy.config, contract, agents.effects)
        proxy = Proxied(target, observer, is_base=not process.is_head)
    if process.is_head or not config.runs_own_code:
        await target.opened()
    require_models = partial(_require_models, policy, agents.models)
    domain, patience = policy.config.domain, policy.config.run.preflight_seconds
    agent = RunningAgent(
        proxy or target, config, contract, agents.effects, agents.meter, require_models, domain, patience
    )
    agent.proxy, agent.staleness = proxy, lambda: process.staleness or (proxy.staleness if proxy else None)
    agent.changed_bodies = {change.tool for change in agents.diff.changes if change.changes_body}
    return agent


def _require_models(policy: Policy, models: Models | None) -> Models:
    if models is None and policy.config.provider:
        resolve(policy.config.provider, policy.host.env)  # Raises, naming the key that is missing.
    if models is None:
        raise ModelError("A case with a rubric or a persona needs a model. Add a `provider` to the config.")
    return models


def with_prompt(target: TargetConfig, config: Config, revision: Revision, in_ci: bool) -> TargetConfig:
    if not target.system_prompt_file:
        return target
    path = beside(config, target.system_prompt_file)
    if in_ci and path not in revision.paths:  # Only files of the repository: a link could lead to the runner's secrets.
        raise UsageError(f"{config.path}: `{path}` does not exist. Give a path relative to the config.")
    prompt = revision.read(path) if path in revision.paths else files.read(revision.root / path)
    return target.model_copy(update={"system_prompt": prompt.decode("utf-8-sig", "replace")})


def is_same_deployment(one: TargetConfig, other: TargetConfig) -> bool:
    def place(target: TargetConfig) -> tuple[object, ...]:
        url = URL(target.url or "")
        host = "localhost" if is_this_machine(url.host or "") else url.host
        path = url.path.rstrip("/") + (target.path or "").rstrip("/")
        asked = target.model_dump(exclude={"url", "path", "sandboxed", "timeout"})
        return host, url.port if url.explicit_port else None, path, sorted(url.query.items()), asked

    return bool(one.url) and not one.runs_own_code and place(one) == place(other)


def summary_of(target: TargetConfig) -> TargetSummary:
    url = urlsplit("" if target.start else target.url or target.base_url or "")
    address = url._replace(netloc=url.netloc.rpartition("@")[2], query="", fragment="").geturl()
    address = "" if "${" in address else address
    return TargetSummary(type=target.type, sandboxed=target.is_sandboxed, start=target.start, address=address)
