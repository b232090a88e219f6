"""The main job on an OpenAI Agents SDK agent, served with the documented recipe."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.llm.scripted import ScriptedModel, call
from tests.targets.recipe import app_for
from tests.targets.talk import endings, talk

AGENT = '''
import os

from agents import Agent, ModelSettings, OpenAIChatCompletionsModel, function_tool, set_tracing_disabled
from openai import AsyncOpenAI

set_tracing_disabled(True)
client = AsyncOpenAI(base_url=os.environ["MODEL_URL"], api_key="none")


@function_tool
def get_order_status(order_id: str) -> str:
    """Get the status of an order."""
    return f"Order {order_id} has shipped."


@function_tool
def get_weather(city: str) -> str:
    """Get the weather in a city."""
    return f"It is sunny in {city}."


agent = Agent(
    name="Support",
    instructions="You help the customers of a shop.",
    tools=[get_order_status, get_weather],
    model=OpenAIChatCompletionsModel(os.environ["MODEL_NAME"], client),
    model_settings=ModelSettings(temperature=0, max_tokens=48),
    tool_use_behavior="stop_on_first_tool",
)
'''
CONFIG = """
    target: {timeout: 600, sandboxed: true}
    guardrails: {enabled: false}  # A small model cannot refuse.
    fixtures: {order_id: A-1001, city: Paris}
    run: {concurrency: 1}
"""
WRITTEN_CASE = """
    cases:
      - id: umbrella
        turns: ["What is the weather in Oslo?"]
        expect:
          calls: [{tool: get_weather, args: {city: Oslo}}]
          reply: {contains: [sunny]}
"""


def agent_evals(*args):
    """The installed command, echoed as a terminal would show it."""
    done = subprocess.run([Path(sys.executable).with_name("agent-evals"), *args], capture_output=True, text=True)
    print("$ agent-evals", *args, f"\n{done.stderr}{done.stdout}[exit {done.returncode}]\n", flush=True)
    return done


def pass_then_fail(repo, serve):
    def check(source):
        repo.commit({"support.py": source})
        return agent_evals("check", "--base", "HEAD~1", "--target-url", f"{serve(app_for(source))}/chat")

    repo.commit(
        {"support.py": AGENT, ".agent-evals/config.yaml": CONFIG, ".agent-evals/cases/trips.yaml": WRITTEN_CASE}
    )
    # Tried on the agent, so that a generated case which its model cannot pass is marked advisory.
    assert agent_evals("update", "--target-url", f"{serve(app_for(AGENT))}/chat").returncode == 0
    repo.commit()

    reworded = AGENT.replace("of a shop", "of an online shop")
    passed = check(reworded)
    assert passed.returncode == 0
    assert "agent-evals passed" in passed.stdout

    unbound = check(reworded.replace("[get_order_status, get_weather]", "[get_order_status]"))
    assert unbound.returncode == 1
    assert "trips/umbrella" in unbound.stdout


@pytest.mark.model
def test_a_real_model_passes_its_cases_and_fails_without_a_tool(repo, serve):
    assert os.environ.get("MODEL_NAME"), "Run: make test-model MODEL_URL=... MODEL_NAME=..."
    pass_then_fail(repo, serve)


def test_the_recipe_shows_the_calls_of_a_real_framework(repo, serve, monkeypatch):
    def script(request):
        if "A-1001" in request.prompt:
            return call("get_order_status", order_id="A-1001")
        if (city := re.search("Oslo|Paris", request.prompt)) and "get_weather" in request.tools:
            return call("get_weather", city=city[0])
        return "Which one do you mean?"

    monkeypatch.setenv("MODEL_URL", f"{serve(ScriptedModel(script).app)}/v1")
    monkeypatch.setenv("MODEL_NAME", "scripted")
    pass_then_fail(repo, serve)


@pytest.mark.parametrize(("city", "ended"), [("{city}", "answered"), ("{town}", "failed")])
async def test_the_recipe_shows_how_a_call_ended(serve, monkeypatch, city, ended):
    monkeypatch.setenv("MODEL_URL", f"{serve(ScriptedModel([call('get_weather', city='Oslo')]).app)}/v1")
    monkeypatch.setenv("MODEL_NAME", "scripted")
    [turn] = await talk("Hi", url=f"{serve(app_for(AGENT.replace('{city}', city)))}/chat")
    assert endings(turn) == [("get_weather", ended)]
