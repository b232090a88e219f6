"""The same cases through pydantic-evals, at its fastest: one aiohttp session, no progress bar, no file to parse.

Usage: speed_peer.py URL CASES
"""

import asyncio
import sys
from dataclasses import dataclass

import aiohttp
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import Evaluator


@dataclass
class CallsAndSays(Evaluator):
    def evaluate(self, ctx):
        calls, reply = ctx.output["tool_calls"], ctx.output["reply"]
        return {"tool": [call["name"] for call in calls] == ["get_order"], "text": "shipped" in reply}


async def main(url, count):
    cases = [Case(name=f"case-{n}", inputs=f"Where is order A-{n}?") for n in range(count)]
    async with aiohttp.ClientSession() as session:

        async def task(message):
            async with session.post(url, json={"messages": [{"role": "user", "content": message}]}) as response:
                return await response.json()

        dataset = Dataset(name="speed", cases=cases, evaluators=[CallsAndSays()])
        report = await dataset.evaluate(task, max_concurrency=50, progress=False)
    assert len(report.cases) == count
    assert report.averages().assertions == 1


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
