"""Reach the target, choose the cases, run them, and enter what happened in the Report."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack

from scanner.errors import BudgetError, ModelError, TargetError
from scanner.gate.coverage import measure, shortfalls
from scanner.gate.verdict import blocks, exercised
from scanner.llm.client import open_models
from scanner.log import redact_model
from scanner.model.case import Case, Expect
from scanner.model.report import Baseline, Result
from scanner.pipeline.choice import Choice
from scanner.pipeline.deployments import Deployments
from scanner.pipeline.job import Job
from scanner.run.baseline import Comparison
from scanner.run.deployment import Deployment
from scanner.run.evidence import Evidence, Unjudged
from scanner.run.trials import Trials, shard


def evaluate(job: Job, choice: Choice) -> None:
    asyncio.run(_Evaluation(job, choice).run())
    report, contract = job.report, choice.diff.head
    report.tools, report.unresolved = contract.tools, contract.unresolved
    report.notes += choice.misspelt_tools()
    if report.command == "check" and not (contract.tools or contract.unreadable or job.config.scan.watch):
        report.notes.append(
            "No tool was found, so we cannot tell which changes reach the agent. "
            "List your tools in a JSON or YAML file, or name the agent's source under `scan.watch`."
        )
    report.total_cases = max(len(report.results), sum(case.refreshed != "retired" for case in choice.cases))
    report.coverage.head = measure(contract, choice.cases, report.results)
    if report.command == "run":
        report.coverage.base = (job.stored_baseline or report).coverage.head
    if not (job.options.case or job.options.cases or job.options.suite):
        report.gate.blockers += shortfalls(report.coverage, job.config.run.coverage)
    if any(case.origin == "proposed" or case.refreshed for case in choice.cases):
        from scanner.cases.update import patch

        report.patch = patch(job.head, job.config, choice.cases)


class _Evaluation:
    def __init__(self, job: Job, choice: Choice) -> None:
        self._job, self._choice, self._report = job, choice, job.report
        self._deployments = Deployments(job, choice.diff, choice.effects)
        self._evidence: list[Evidence] = []
        self._done = self._total = 0

    async def run(self) -> None:
        job, deployments = self._job, self._deployments
        deployments.locate()
        async with AsyncExitStack() as stack:
            head = models = None
            try:
                if deployments.is_located:
                    needed = job.config.target is not None and job.config.target.type == "simulated"
                    models = await stack.enter_async_context(open_models(job.config, job.host.env, needed))
                    head = await deployments.open(stack, models)
            except (TargetError, ModelError, BudgetError) as error:
                self._report.gate.obstacles.append(str(error))
            # No token is spent for an agent that is down, nor by shards, which must all choose alike.
            chosen = await self._choice.choose(models if head and not job.options.shard else None, head)
            selected = self._choice.named(chosen)
            if head:
                await self._until_stopped(head, selected)
            deployments.fill_report()
            if models:
                self._report.usage.model_calls, self._report.usage.tokens = models.calls, models.tokens

    async def _until_stopped(self, head: Deployment, selected: list[Case]) -> None:
        meter = head.meter
        work, watch = asyncio.create_task(self._try(head, selected)), asyncio.create_task(meter.watch())
        await asyncio.wait([work, watch], return_when=asyncio.FIRST_COMPLETED)
        watch.cancel()
        work.cancel()
        try:
            await work
        except BudgetError as error:
            meter.stop(str(error))
        except asyncio.CancelledError:
            pass
        self._report.gate.obstacles += filter(None, [meter.stopped, head.outage])
        self._report.results = [self._result(item) for item in self._evidence]

    async def _try(self, head: Deployment, selected: list[Case]) -> None:
        job, base = self._job, self._deployments.base
        stored = job.stored_baseline if job.options.baseline or not (base and base.config.is_sandboxed) else None
        if base:
            self._report.baseline = Baseline(kind="live", commit=self._report.base_commit)
        elif stored:
            self._report.baseline = Baseline(kind="stored", commit=stored.head_commit, created=stored.created)
        comparison = Comparison(self._choice.diff, stored)
        trials = Trials(
            head,
            base,
            job.config.run.concurrency,
            selected,
            controls=self._choice.controls,
            on_settled=self._announce,
            could_block=self._could_block,
            unsteady_share=comparison.unsteady_share,
        )

        async def run(cases: Sequence[Case]) -> None:
            evidence = [_evidence_for(case, head, base, comparison) for case in cases]
            self._evidence += evidence
            runnable = [item for item in evidence if not item.unjudged]
            self._total += len(runnable)
            await trials.run(runnable)

        self._report.consistency = trials.consistency
        await run(shard(selected, *job.options.shard) if job.options.shard else selected)
        if head.shown_call and self._choice.diff.changes:
            await run(self._plainer_requests(selected))
        if trials.base_errors:
            cause = trials.base_errors[0]
            self._report.notes.append(f"The baseline could not be asked, so failures stand uncompared. {cause}")

    def _plainer_requests(self, selected: list[Case]) -> list[Case]:
        """Our own wording may be why a changed tool was never called, so it gets one more, blunter request."""
        committed = {tool for case in selected if case.origin != "proposed" for tool in exercised(case)}
        tried = {item.case.tool for item in self._evidence if item.head and item.case.tool in exercised(item.case)}
        reached = {call.name for item in self._evidence for trial in item.head for call in trial.transcript.calls}
        tools = [c.head for c in self._choice.diff.changes if c.head and c.tool in tried - committed - reached]
        if not tools:
            return []
        from scanner.cases.generate import plain_request

        because = {"origin": "proposed", "selected_because": "no proposed case reached its tool"}
        return [plain_request(tool, self._job.config).model_copy(update=because) for tool in tools]

    def _announce(self, item: Evidence) -> None:
        self._done += 1
        host = self._job.host
        if host.on_progress:
            host.on_progress(self._done, self._total)
        if host.on_result:
            host.on_result(redact_model(self._result(item)))

    def _could_block(self, item: Evidence) -> bool:
        at_worst = {"status": "failed", "regression": bool(item.live or item.stored)}
        return blocks(item.result("").model_copy(update=at_worst), self._job.config.run, self._report.command)

    def _result(self, item: Evidence) -> Result:
        result = item.result(self._deployments.meter.stopped or "The run ended before this case was settled.")
        if result.findings:
            from scanner.gate.remedies import remedy

            result.blocking = blocks(result, self._job.config.run, self._report.command)
            result.fix = remedy(item.case, result.findings)
        return result


def _evidence_for(case: Case, head: Deployment, base: Deployment | None, comparison: Comparison) -> Evidence:
    item = Evidence(case, stored=comparison.stored(case))
    item.live = base is not None and not base.hazard(case) and comparison.is_fair(case)
    if hazard := head.hazard(case):
        item.unjudged = Unjudged("held_back", f"It needs `target.sandboxed: true`, because {hazard}.")
    elif not head.config.tool_calls and head.checkable(case).expect == Expect() and not case.rubric:
        item.unjudged = Unjudged("unobserved", "It checks only tool calls, and `target.tool_calls` is false.")
    return item
