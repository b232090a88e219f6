import pytest
from aiohttp import web

from tests.llm.scripted import ScriptedModel, provider
from tests.targets.talk import answering

CALLS = [{"name": "get_order", "arguments": {"order_id": "A-1"}}]


def echoing():
    async def handler(request):
        handler.received.append(await request.json())
        return web.json_response({"reply": f"You said: {handler.received[-1]['messages'][-1]['content']}"})

    handler.received = []
    return handler


def test_a_ready_target(doctor):
    result = doctor(answering({"reply": "Hello."}, {"reply": "Shipped.", "tool_calls": CALLS}), "", "--sandboxed")
    assert result.exit_code == 0
    assert result.output.splitlines() == [
        "ok   tools      2 found: 1 read, 1 write.",
        "note models     No `provider` is set. Personas, rubrics and natural wording need one.",
        "ok   sandbox    Declared, so cases may ask for writes.",
        "ok   target     Answers as `type: http`: Hello.",
        "ok   tool calls Visible: it called `get_order`.",
    ]


def test_invisible_calls_need_a_fix_and_no_write_is_asked_for(doctor):
    handler = echoing()
    result = doctor(handler)
    assert (result.exit_code, "target.tool_calls: false" in result.output) == (3, True)
    assert "order" in str(handler.received)
    assert "cancel" not in str(handler.received).lower()
    assert doctor(handler, "target: {tool_calls: false}").exit_code == 0


def test_a_write_on_a_real_target_stops_it(doctor):
    handler = answering({"reply": "Done.", "tool_calls": [{"name": "cancel_order"}]})
    result = doctor(handler)
    assert (result.exit_code, len(handler.received)) == (3, 1)
    assert "`cancel_order`, a write" in result.output


def test_it_finds_the_fields_of_an_http_agent(doctor):
    handler = answering({"data": {"id": "1", "answer": "Hello.", "steps": [{"used": CALLS}]}})
    assert "`reply_field: data.answer`" in doctor(handler).output
    assert '`tool_calls_field: "data.steps.*.used"`' in doctor(handler, "target: {reply_field: data.answer}").output


@pytest.mark.parametrize(
    ("kind", "path"),
    [("openai", "/v1/chat/completions"), ("anthropic", "/v1/messages"), ("openai_responses", "/v1/responses")],
)
def test_it_finds_the_format(doctor, kind, path):
    app = web.Application()
    app.router.add_post(path, ScriptedModel(["Hello."]).handle)
    result = doctor(app)
    assert (result.exit_code, f"set `type: {kind}`" in result.output) == (3, True)


def test_refused_credentials_are_reported_without_the_secret(doctor, monkeypatch):
    monkeypatch.setenv("TOKEN", "s3cret-token")
    handler = answering(web.Response(status=401, text="Who is s3cret-token?"))
    result = doctor(handler, 'target: {headers: {Authorization: "Bearer ${TOKEN}"}}')
    assert (result.exit_code, len(handler.received)) == (3, 1)
    assert "401 (Who is [redacted]?)" in result.output


def test_it_tries_the_keys(doctor, serve):
    model = ScriptedModel([{"present": True}])
    section = provider(serve(model.app)) | {"models": {"generator": "m"}}
    assert "openai answers for: generator, simulator, judge" in doctor(None, f"provider: {section}").output
    assert len(model.requests) == 1
    result = doctor(None, "target: {type: simulated}")
    assert (result.exit_code, "`ANTHROPIC_API_KEY` is unset" in result.output) == (3, True)


@pytest.mark.parametrize(
    ("config", "told"),
    [
        ("target: {type: openai}", "--target-url"),
        ("target: {url: '${NOT_SET}'}", "NOT_SET"),
        ("targett: {url: x}", "mean"),
    ],
)
def test_bad_configuration_exits_2(doctor, config, told):
    result = doctor(None, config)
    assert (result.exit_code, told in result.output) == (2, True)


@pytest.mark.parametrize("key", ["sk-typed-0123456789", "hf_typed0123456789", "AKIA0123456789ABCDEF"])
@pytest.mark.parametrize("section", ["target", "provider"])
def test_a_key_pasted_in_place_of_its_variable_is_not_printed(doctor, section, key):
    result = doctor(answering({"reply": "Hello."}), f"{section}: {{api_key_env: {key}}}")
    assert result.exit_code in (2, 3)
    assert "api_key_env" in result.output
    assert "0123456789" not in result.output
