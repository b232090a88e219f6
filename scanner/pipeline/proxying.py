"""The proxy's part in the pass: put it before each agent, learn the real Contract, and keep recordings."""

from dataclasses import replace

from scanner.config.schema import Config
from scanner.effects import Effects
from scanner.errors import TargetError
from scanner.model.contract import Contract, Diff
from scanner.model.problem import Problem
from scanner.model.recording import Recordings, SentDigest
from scanner.model.words import backticked
from scanner.pipeline.baseline import stored_report
from scanner.pipeline.own_process import OwnProcess
from scanner.pipeline.policy import Policy
from scanner.pipeline.source import Source
from scanner.processes.child import Launch
from scanner.processes.workspace import Workspace
from scanner.proxy import recordings
from scanner.proxy.contract import grown, shows_tools
from scanner.proxy.exchange import Observer
from scanner.proxy.holding import Holding
from scanner.proxy.sent import Sent
from scanner.proxy.server import listen
from scanner.proxy.staleness import staleness
from scanner.proxy.target import BYPASSED, Proxied
from scanner.proxy.upstreams import Upstreams
from scanner.run.agent import Agents
from scanner.run.renames import Renames
from scanner.run.runner import Outcome

MOST_NAMED = 5


async def observe(process: OwnProcess, config: Config, contract: Contract, effects: Effects) -> Observer:
    """Listens for the agent's model requests, and points it here when it starts."""
    target, env = process.target, process.host.env
    port = target.proxy_port if process.is_head else None
    upstreams = Upstreams(target.upstreams, env, port)
    observer = Observer(Holding(contract, effects, config, target.handoffs, is_on=not target.is_sandboxed))
    address = await process.stack.enter_async_context(listen(observer, upstreams, port or 0))

    def redirect(workspace: Workspace) -> Launch:
        upstreams.refuse_misdirection(workspace.dotenv)
        launch = workspace.launch
        observer.own += [str(launch.folder), address]
        observer.raised = workspace.tool_errors
        return replace(
            launch, env=upstreams.redirect(launch.env, address) | workspace.tool_errors.variables(launch.env)
        )

    process.redirect = redirect
    return observer


async def learn(policy: Policy, source: Source, agents: Agents) -> Agents:
    """The agents, with what each sends its model added to the diff."""
    assert agents.head and agents.head.proxy
    head, base, diff = agents.head.proxy, agents.base and agents.base.proxy, agents.diff
    head.recordings, head.base_commit = _stored(policy, source), source.base.commit if source.base else None
    for agent in filter(None, (agents.head, agents.base)):
        if agent.proxy:
            routes = [None, *agent.config.named_routes, *map(agent.config.route_of, source.cases)]
            agent.proxy.routes = list(dict.fromkeys(routes))
    await agents.head.greet()
    survey, problems = await head.meet(), list(agents.problems)
    sent = survey.sent
    known = head.recordings.contracts.get(head.base_commit or "")
    base_sent = sent if known and known.digest == survey.digest else None
    if base:
        base.against, base.head = (diff, sent), head
        base.recordings = recordings.merged(Recordings(conversations=head.recorded()), head.recordings)
        base.observer.use.prompt_tokens = known.prompt_tokens if known else 0
    if agents.base and base and base_sent is None and _needs_base(diff, sent):
        try:
            await agents.base.greet()
        except TargetError as error:
            weigh = Problem.note if shows_tools(diff.head, sent) else Problem.obstacle
            failure = weigh(f"What the base sends its model could not be compared. {error}")
            problems += [] if agents.base.staleness() else [failure]
        base_sent = base.survey.sent if base.survey else None
    elif source.base and not (base or base_sent or shows_tools(diff.head, sent)):
        problems.append(Problem.note("Source does not show every tool, and no started base could be compared with."))
    if not (base and base.survey) and (stale := staleness(diff, base_sent, sent)):
        problems.append(Problem.obstacle(stale))
    diff = grown(diff, base_sent, sent, policy.config)
    agents.effects.learn(diff)
    agents.head.contract, head.contracts = diff.head, [diff.head, diff.base]
    if agents.base:
        renames = Renames(diff)
        agents.base.contract, agents.base.translate = renames.contract, renames.translate
        head.contracts.append(agents.base.contract)
    return replace(agents, diff=diff, problems=problems)


def _stored(policy: Policy, source: Source) -> Recordings:
    """`run` is always live."""
    if policy.command != "check":
        return Recordings()
    file = recordings.cache_file(source.head.root, policy.config.path, policy.host.env)
    cached = Recordings() if policy.options.shard else recordings.load(file)  # Shards must all choose alike.
    stored = stored_report(policy, source)
    return recordings.merged(stored.recordings, cached) if stored and stored.recordings else cached


def _needs_base(diff: Diff, sent: Sent) -> bool:
    """Whether only the running base can tell what changed, or how much larger the request has become."""
    is_explained = shows_tools(diff.head, sent) and not (diff.agent_changes or diff.sampled_files)
    return bool(sent.agents) and (not is_explained or bool(staleness(diff, None, sent)))


def conclude(policy: Policy, source: Source, agents: Agents, outcome: Outcome) -> Outcome:
    """Keeps the recordings, and adds what the proxy could not see or hold."""
    assert agents.head and agents.head.proxy
    head, is_run, results = agents.head.proxy, policy.command == "run", outcome.results
    if not is_run:  # On a pull request, a pass beside a failure may be luck, and a rerun must not inherit it.
        failing = {recordings.key_of(r.definition) for r in results if r.is_judged and r.status != "passed"}
        steady = [result for result in results if recordings.key_of(result.definition) not in failing]
        results = [] if any(result.regression for result in results) else steady
    passed = [result.definition for result in results if result.status in ("passed", "flaky")]
    new = Recordings(conversations=head.recorded(passed, source.head.commit, is_run))
    base = agents.base.proxy if agents.base and not agents.base.staleness() else None
    for revision, side in ((source.base, base), (source.head, head)):
        if revision and revision.commit and side and side.survey:
            tokens = side.observer.use.prompt_tokens
            new.contracts[revision.commit] = SentDigest(digest=side.survey.digest, prompt_tokens=tokens)
    recordings.save(recordings.cache_file(source.head.root, policy.config.path, policy.host.env), new)
    shared = None
    if is_run:
        shared = new if agents.head.config.is_sandboxed else head.without_personal_data(new)
    return replace(outcome, problems=[*outcome.problems, *_limits(policy, head)], recordings=shared)


def _limits(policy: Policy, head: Proxied) -> list[Problem]:
    observer, notes = head.observer, []
    if not observer.requests:
        notes.append(BYPASSED)
    if observer.holding.is_on and observer.has_remote_tools:
        notes.append(
            "The model's provider runs some of the agent's tools itself, where no write can be held, "
            "so none was asked for."
        )
    if head.survey and (names := head.survey.unseen_behind):
        notes.append(
            f"Behind {backticked(names, MOST_NAMED)} no model request came through the proxy, so calls there are "
            "neither seen nor held. Have that model client take its address from `AGENT_EVALS_PROXY`."
        )
    if unsure := sorted(name for name in observer.held if not observer.holding.effects.writes(name)):
        notes.append(
            f"Held only because nothing says what it does: {backticked(unsure, MOST_NAMED)}. If it only reads, give it "
            "`effect: read` under `tools`. If it runs a sub-agent, list it under `target.handoffs`."
        )
    if policy.command == "check" and (late := head.late_tools):
        notes.append(
            f"Met only during the run, and so not compared with the base: {backticked(late, MOST_NAMED)}. "
            "List the tool that leads there under `target.handoffs`."
        )
    if observer.conversations.one_at_a_time:
        notes.append("A model request could not be placed in its conversation, so the rest ran one at a time.")
    return list(map(Problem.note, notes))
