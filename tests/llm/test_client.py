"""Both real SDKs against a loopback server."""

import asyncio
import subprocess
import sys

import pytest
from aiohttp import web
from pydantic import BaseModel

from scanner.config.provider import Provider
from scanner.config.schema import Config
from scanner.errors import BudgetError, ModelError
from scanner.llm import backoff
from scanner.llm.client import open_models
from scanner.llm.endpoint import NO_KEY, Endpoint, resolve
from scanner.llm.sdks import OpenAiSdk, Request
from scanner.llm.trial import try_roles
from scanner.log import redact
from scanner.model.contract import Tool
from scanner.model.transcript import Call, Turn
from tests.llm import google_login
from tests.llm.scripted import TOKENS_IN, TOKENS_OUT, Answer, ScriptedModel, call, provider

KEY = "sk-test-0123456789"
HELLO = [Turn(role="user", text="Hello")]
NOW = {"Retry-After": "0.001"}


class Verdict(BaseModel):
    passed: bool


@pytest.fixture(params=["openai", "anthropic"])
def family(request):
    return request.param


@pytest.fixture
def scripted(serve, family):
    def start(script, run=None, **settings):
        model = ScriptedModel(script)
        section = provider(serve(model.app), family) | {"api_key_env": "KEY"} | settings
        return model, open_models(Config(provider=section, run=run or {}), {"KEY": KEY}, needed=True)

    return start


async def test_a_structured_answer_is_validated_and_counted(scripted, family):
    model, opened = scripted([{"passed": True}], thinking={"judge": "High"})
    async with opened as models:
        assert await models.ask("judge", "Well?", Verdict) == Verdict(passed=True)
    assert (models.calls, models.tokens) == (1, TOKENS_IN + TOKENS_OUT)
    [request] = model.requests
    assert (request.model, request.prompt, request.headers["Authorization"]) == ("judge", "Well?", f"Bearer {KEY}")
    if family == "openai":
        assert request.body["reasoning_effort"] == "high"
        assert request.body["response_format"]["json_schema"]["schema"]["required"] == ["passed"]
    else:
        assert request.body["output_config"]["effort"] == "high"
        assert request.body["output_config"]["format"]["schema"]["required"] == ["passed"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Answer('{"passed": true}', stop="cut"), "cut short"),
        (Answer('{"passed": true}', stop="refusal"), "refusal"),
        ("It went well.", "not the JSON asked for"),
        ({"fine": True}, "not the JSON asked for"),
        ("", "not the JSON asked for"),
    ],
)
async def test_an_unusable_answer_is_asked_for_once_more_then_is_an_error(scripted, answer, cause):
    model, opened = scripted([answer, '```json\n{"passed": false}\n```', answer])
    async with opened as models:
        assert await models.ask("judge", "Well?", Verdict) == Verdict(passed=False)
        with pytest.raises(ModelError, match=cause):
            await models.ask("judge", "Well?", Verdict)
    assert len(model.requests) == models.calls == 4
    assert models.tokens == 4 * (TOKENS_IN + TOKENS_OUT)


@pytest.mark.parametrize("answer", [Answer("Half", stop="cut"), Answer("No.", stop="refusal"), ""])
async def test_an_unusable_turn_is_an_error(scripted, answer):
    async with scripted([answer])[1] as models:
        with pytest.raises(ModelError, match=r"provider\.models\.simulator"):
            await models.chat("simulator", "", HELLO)


@pytest.mark.parametrize(
    ("response", "cause", "requests"),
    [
        (web.Response(status=429, headers=NOW), "429.*concurrency", backoff.MAX_ATTEMPTS),
        (web.Response(status=500, headers=NOW), "500.*later", backoff.MAX_ATTEMPTS),
        (web.Response(status=429, headers={"Retry-After": "86400"}), "429", 1),
        (web.Response(status=401, text="x" * 190 + KEY), "401.*`KEY`", 1),
        (web.Response(status=404, text="no such model"), "404.*no such model.*provider.models", 1),
        (web.Response(status=307, headers={"Location": "/elsewhere/messages"}), "307", 1),
        (web.Response(text="<html>Log in</html>", content_type="text/html"), "did not answer as", 1),
        (web.json_response({"choices": []}), "did not answer as", 1),
    ],
)
async def test_a_failing_provider_ends_in_a_clear_error(scripted, response, cause, requests):
    model, opened = scripted([response])
    async with opened as models:
        with pytest.raises(ModelError, match=cause) as caught:
            await models.ask("judge", "Well?", Verdict)
    assert len(model.requests) == requests
    assert KEY[:7] not in str(caught.value)


async def test_a_busy_provider_is_asked_again(scripted):
    async with scripted([web.Response(status=529, headers=NOW), "Hi."])[1] as models:
        assert (await models.chat("simulator", "", HELLO)).text == "Hi."


async def test_the_budget_stops_calls_that_were_queued(scripted):
    model, opened = scripted(["Hi."], run={"concurrency": 1, "budget": {"tokens": 20}})
    async with opened as models:
        turns = await asyncio.gather(*(models.chat("simulator", "", HELLO) for _ in range(5)), return_exceptions=True)
    assert [isinstance(turn, BudgetError) for turn in turns] == [False, False, True, True, True]
    assert len(model.requests) == 2


async def test_calls_go_back_with_their_results_under_a_name_that_the_api_allows(scripted, family):
    model, opened = scripted(lambda request: request.result or call(request.tools[0], id="A-1"))
    tools = [Tool(name="orders.get"), Tool(name="orders.get"), Tool(name="orders_get")]
    async with opened as models:
        step = await models.chat("simulator", "Be brief.", HELLO, tools)
        assert [(made.name, made.arguments) for made in step.calls] == [("orders.get", {"id": "A-1"})]
        step.calls[0].result = {"late": True}
        assert (await models.chat("simulator", "", [*HELLO, step], tools)).text == '{"late": true}'
        plain = Turn(role="assistant", calls=[Call(name="orders.get", result="early")])
        assert (await models.chat("simulator", "", [*HELLO, plain], tools)).text == "early"
    assert model.requests[0].system == "Be brief."
    assert len(set(model.requests[0].tools)) == len(model.requests[0].tools) == 2
    assert not any("orders.get" in str(request.body) for request in model.requests)
    if family == "anthropic":
        assert model.requests[1].messages[1]["content"][0]["signature"] == "signed"


@pytest.fixture
def gateway(serve):
    """Passes on what OpenAI says of tools on Chat Completions."""

    def start(answer):
        advice = "Function tools with reasoning_effort are not supported. To use function tools, use /v1/responses."
        refusal = web.json_response({"error": {"message": advice}}, status=400)
        model = ScriptedModel(lambda request: answer(request) if request.path == "/v1/responses" else refusal)
        return model, open_models(
            Config(provider=provider(serve(model.app)) | {"thinking": {"judge": "low"}}), {}, True
        )

    return start


@pytest.mark.parametrize(
    ("address", "path"),
    [
        ("https://api.openai.com/v1", "/v1/responses"),
        ("https://eu.api.openai.com/v1", "/v1/responses"),
        ("https://models.example/v1", "/v1/chat/completions"),
    ],
)
async def test_openai_itself_is_asked_through_responses(serve, address, path):
    model, sdk = ScriptedModel(["Hi."]), OpenAiSdk(Endpoint("openai", address))
    sdk.client.base_url = f"{serve(model.app)}/v1"
    async with sdk.client:
        await sdk.send(Request("m", None, "", HELLO), 100)
    assert [request.path for request in model.requests] == [path]


async def test_responses_carries_calls_results_and_structured_answers(gateway):
    model, opened = gateway(lambda asked: asked.result or call("get", id="A-1") if asked.tools else {"passed": True})
    async with opened as models:
        step = await models.chat("simulator", "Be brief.", HELLO, [Tool(name="get")])
        assert [(made.name, made.arguments) for made in step.calls] == [("get", {"id": "A-1"})]
        step.calls[0].answer("late")
        assert (await models.chat("simulator", "", [*HELLO, step], [Tool(name="get")])).text == "late"
        plain = Turn(role="assistant", calls=[Call(name="get", result="early")])
        assert (await models.chat("simulator", "", [*HELLO, plain], [Tool(name="get")])).text == "early"
        assert await models.ask("judge", "Well?", Verdict) == Verdict(passed=True)
    _, first, *later = model.requests
    assert (first.system, first.body["store"], first.body["tools"][0]["strict"]) == ("Be brief.", False, False)
    assert len(later) == 3 and later[-1].body["reasoning"] == {"effort": "low"}
    assert later[-1].body["text"]["format"]["schema"]["required"] == ["passed"]


@pytest.mark.parametrize(("stop", "cause"), [("cut", "cut short"), ("refusal", "refusal")])
async def test_a_cut_or_refused_response_is_an_error(gateway, stop, cause):
    async with gateway(lambda _: Answer('{"passed": true}', stop=stop))[1] as models:
        with pytest.raises(ModelError, match=cause):
            await models.ask("judge", "Well?", Verdict)


@pytest.mark.parametrize(("taken", "refusals"), [("disabled", 0), ("between_tools", 1), ("adaptive", 2)])
async def test_no_thinking_is_the_least_that_the_model_takes(serve, taken, refusals):
    refusal = web.json_response({"error": {"message": "thinking.type is not supported for this model."}}, status=400)
    model = ScriptedModel(lambda request: "Hi." if request.body["thinking"]["type"] == taken else refusal)
    section = provider(serve(model.app), "anthropic") | {"thinking": {"simulator": "none"}}
    async with open_models(Config(provider=section), {}, True) as models:
        for _ in range(2):
            assert (await models.chat("simulator", "", HELLO)).text == "Hi."
    assert len(model.requests) == refusals + 2
    assert model.requests[-1].body.get("output_config") == ({"effort": "low"} if taken == "adaptive" else None)


async def test_a_trial_sends_what_a_run_would(serve, family):
    model = ScriptedModel(lambda asked: asked.result or call(asked.tools[0]) if asked.tools else {"present": True})
    section = provider(serve(model.app), family) | {"models": {"judge": "m"}, "thinking": {"judge": "high"}}
    config = Config(provider=section)
    async with open_models(config, {}, True) as models:
        tried = [roles async for roles in try_roles(models, config.provider, plays_agent=True)]
    assert tried == [["generator", "simulator"], ["judge"]]
    sent = [(bool(each.tools), each.result, "high" in str(each.body)) for each in model.requests]
    assert sent == [(False, None, False), (True, None, False), (True, "12:00", False), (False, None, True)]


async def test_a_judge_of_another_family_has_its_own_address_and_key(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_ORG_ID", "org-private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer org-private\nX-Gateway: org-private")
    main, judge = ScriptedModel(["Hi."]), ScriptedModel([{"passed": True}])
    section = {
        "models": {"judge": "claude"},
        "judge": {"name": "gemini", "base_url": serve(judge.app), "api_key_env": "G"},
    }
    env = {"ANTHROPIC_BASE_URL": serve(main.app), "ANTHROPIC_API_KEY": KEY, "G": "gemini-key"}
    async with open_models(Config(provider=section), env, needed=False) as models:
        await models.chat("simulator", "", HELLO)
        await models.ask("judge", "Well?", Verdict)
    assert main.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert judge.requests[0].headers["Authorization"] == "Bearer gemini-key"
    assert "org-private" not in str(judge.requests[0].headers)
    assert judge.requests[0].model.startswith("gemini")
    assert redact(f"{KEY} gemini-key") == "[redacted] [redacted]"


@pytest.mark.parametrize(
    ("section", "host", "key"),
    [
        ({}, "api.anthropic.com", "anthropic-key"),
        ({"name": "openai"}, "api.openai.com", "openai-key"),
        ({"name": "openai", "base_url": "https://api.openai.com/v1/"}, "api.openai.com", "openai-key"),
        ({"name": "openai", "base_url": "http://api.openai.com/v1"}, "api.openai.com", NO_KEY),
        ({"base_url": "https://models.example/v1"}, "models.example", NO_KEY),
        ({"name": "gemini"}, "generativelanguage.googleapis.com", "google-key"),
        ({"api_key_env": "OWN", "judge": {"model": "other"}}, "api.anthropic.com", "own-key"),
        ({"api_key_env": "OWN", "judge": {"name": "openai"}}, "api.openai.com", "openai-key"),
        ({"api_key_env": "OWN", "judge": {"base_url": "https://models.example"}}, "models.example", NO_KEY),
        ({"vertexai": True, "project": "p", "location": "us-east1"}, "us-east1-aiplatform.googleapis.com", NO_KEY),
    ],
)
def test_a_key_goes_only_to_its_own_address(section, host, key):
    env = {f"{name.upper()}_API_KEY": f"{name}-key" for name in ("anthropic", "openai", "google")}
    endpoint = resolve(Provider(**section).account("judge"), env | {"OWN": "own-key", "OPENAI_BASE_URL": ""})
    assert (endpoint.host, endpoint.key) == (host, key)


def test_the_sdks_address_variable_allows_a_key_and_demands_none():
    account = Provider(name="openai", base_url="http://localhost:11434/v1").account("judge")
    env = {"OPENAI_BASE_URL": "http://localhost:11434/v1"}
    assert (resolve(account, env).key, resolve(account, env | {"OPENAI_API_KEY": KEY}).key) == (NO_KEY, KEY)


async def test_vertex_uses_application_default_credentials(serve, tmp_path, monkeypatch):
    grants, model = google_login.log_in(serve, tmp_path, monkeypatch), ScriptedModel(["Hi."])
    async with open_models(Config(provider={"vertexai": True, "base_url": serve(model.app)}), {}, True) as models:
        await asyncio.gather(*(models.chat("simulator", "", HELLO) for _ in range(3)))
    assert model.requests[0].headers["Authorization"] == f"Bearer {google_login.TOKEN}"
    assert model.requests[0].model.startswith("google/gemini")
    assert len(grants) == 1


async def test_no_provider_is_used_unless_chosen_or_needed(family):
    async with open_models(Config(), {"ANTHROPIC_API_KEY": KEY}, needed=False) as models:
        assert models is None
    async with open_models(Config(), {"ANTHROPIC_API_KEY": KEY}, needed=True) as models:
        assert models.calls == 0
    async with open_models(Config(provider={"name": family}), {}, needed=False) as models:
        assert models is None
    with pytest.raises(ModelError, match=f"`{family.upper()}_API_KEY` is unset"):
        async with open_models(Config(provider={"name": family}), {f"{family.upper()}_API_KEY": " "}, needed=True):
            pass


async def test_a_judge_without_its_key_is_an_error():
    async with open_models(Config(provider={"judge": {"name": "openai"}}), {"ANTHROPIC_API_KEY": KEY}, False) as models:
        with pytest.raises(ModelError, match="OPENAI_API_KEY"):
            await models.ask("judge", "Well?", Verdict)


def test_opening_imports_no_sdk():
    code = """
import asyncio, sys
from scanner.config.schema import Config
from scanner.llm.client import open_models
async def main():
    async with open_models(Config(), {"ANTHROPIC_API_KEY": "key"}, True) as models:
        assert models and not {"openai", "anthropic", "aiohttp"} & set(sys.modules)
asyncio.run(main())
"""
    subprocess.run([sys.executable, "-c", code], check=True)
