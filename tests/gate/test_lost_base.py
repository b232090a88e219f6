"""The base stops answering between one suspect call and the next."""

import asyncio
import threading

from scanner.config.schema import Config
from scanner.config.target import TargetConfig
from scanner.effects import Effects
from scanner.errors import TargetError
from scanner.model.blocking import BlockingRule
from scanner.model.case import Case, Expect, ExpectedCall
from scanner.model.contract import Contract, Diff, Tool
from scanner.model.transcript import Call, Turn
from scanner.run.agent import Agents, RunningAgent
from scanner.run.budget import Meter
from scanner.run.runner import Selection, run_cases


class Agent:
    """Calls every tool, for so many replies."""

    def __init__(self, results, replies=1000):
        self.results, self.replies = results, replies

    async def reply(self, session):
        self.replies -= 1
        if self.replies < 0:
            raise TargetError("connection refused")
        calls = [Call(name=name) for name in self.results]
        for call in calls:
            call.answer(self.results[call.name])
        return Turn(role="assistant", text="Here you are.", calls=calls)


async def outcome_of(head, base):
    config, target = Config(), TargetConfig(url="http://localhost:1", sandboxed=True)
    contract = Contract(tools=[Tool(name=name, effect="read") for name in head.results])
    diff = Diff(base=contract, head=contract)
    effects, meter = Effects(diff, config), Meter(config.run.budget, threading.Event())
    sides = (RunningAgent(side, target, contract, effects, meter, lambda: None) for side in (head, base))
    expect = Expect(calls=[ExpectedCall(tool="get_order")])
    case = Case(id="a", group="get_order", tool="get_order", turns=["Where is my order?"], expect=expect)
    return await run_cases(
        Agents(config, diff, effects, meter, *sides), Selection([case], [case]), None, BlockingRule()
    )


def test_the_case_is_left_unjudged_and_says_why():
    head = Agent({"get_order": {"error": "boom"}, "list_items": []})
    base = Agent({"get_order": {"id": 1}, "list_items": [1]}, replies=1)
    [result] = asyncio.run(outcome_of(head, base)).results
    assert result.status == "error" and "the base stopped answering" in result.model_dump_json()
