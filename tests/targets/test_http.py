import json
from contextlib import suppress
from typing import get_args

import pytest
from aiohttp import web
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scanner.config.target import TargetType
from scanner.errors import TargetError
from tests.targets.talk import ORDER, answering, made, talk


async def test_it_posts_the_whole_conversation_with_the_extras(serve):
    handler = answering({"reply": "Which one?"})
    extras = {"headers": {"X-Eval": True}, "body": {"meta": {"tenant": 7}}, "session_field": "meta.session"}
    await talk("Hi", "A-1", url=serve(handler), path="chat?v=2", **extras)
    await talk("Hi", url=serve(handler), **extras)
    (_, _, first), (path, headers, second), (_, _, other) = handler.received
    assert (path, headers["X-Eval"]) == ("/chat?v=2", "true")
    assert [(message["role"], message["content"]) for message in second["messages"]] == [
        ("user", "Hi"),
        ("assistant", "Which one?"),
        ("user", "A-1"),
    ]
    assert first["meta"] == second["meta"] != other["meta"]
    assert first["meta"]["tenant"] == 7


@pytest.mark.parametrize(
    "call",
    [
        {"name": "get_order", "arguments": {"order_id": "A-1"}},
        {"id": 1, "type": "function", "function": {"name": "get_order", "arguments": '{"order_id": "A-1"}'}},
        {"name": "get_order", "args": {"order_id": "A-1"}, "error": None},
        {"toolName": "get_order", "input": {"order_id": "A-1"}},
    ],
)
async def test_calls_are_read_as_frameworks_write_them(serve, call):
    [turn] = await talk("Hi", url=serve(answering({"tool_calls": [call]})))
    assert made(turn) == [ORDER]
    assert not turn.calls[0].failed


async def test_results_failures_and_malformed_arguments_are_kept(serve):
    calls = [{"name": "a", "result": 0}, {"name": "b", "error": "no"}, {"name": "c", "arguments": '{"x'}, "d"]
    body = b"\xef\xbb\xbf" + json.dumps({"reply": "", "tool_calls": calls}).encode()
    [turn] = await talk("Hi", url=serve(answering(web.Response(body=body))))
    assert [(call.result, call.failed, call.malformed) for call in turn.calls] == [
        (0, False, None),
        ("no", True, None),
        (None, False, '{"x'),
        (None, False, None),
    ]


@pytest.mark.parametrize("path", ["data.1.text", "data[1].text", "data.-1.text"])
async def test_dotted_paths(serve, path):
    body = {"data": [{"calls": [{"name": "a"}]}, {"calls": [{"name": "b"}], "text": "Done."}]}
    [turn] = await talk("Hi", url=serve(answering(body)), reply_field=path, tool_calls_field="data.*.calls")
    assert (turn.text, made(turn)) == ("Done.", [("a", {}), ("b", {})])


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ({"answer": "Hi", "tool_calls": [{"name": "a"}]}, "no text at `reply`.*reply_field"),
        ({"reply": {"text": "Hi"}}, "no text at `reply`"),
        ({"reply": "Hi", "tool_calls": [{"arguments": {}}]}, "no tool call"),
    ],
)
async def test_a_reply_of_another_shape_names_the_key_to_set(serve, body, told):
    with pytest.raises(TargetError, match=told):
        await talk("Hi", url=serve(answering(body)))


WORDS = [
    *("reply", "tool_calls", "name", "arguments", "choices", "message", "delta", "content", "output", "type", "text"),
    *("status", "messages", "ai", "id", "error", "queryResult", "responseMessages", "outputs", "response.completed"),
    *("message_stop", "RUN_FINISHED", "TOOL_CALL_START"),
]
ANY_JSON = st.recursive(
    st.none() | st.integers(0, 2) | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(WORDS), inner, max_size=4),
    max_leaves=10,
)


@pytest.mark.parametrize("kind", sorted(set(get_args(TargetType)) - {"simulated", "command"}))
@settings(max_examples=20, suppress_health_check=list(HealthCheck))
@given(body=ANY_JSON, streamed=st.booleans())
async def test_any_reply_in_any_format_is_a_turn_or_a_target_error(serve, kind, body, streamed):
    address = serve(answering(f"data: {json.dumps(body)}\n\ndata: [DONE]\n\n" if streamed else body))
    google = {"agent": "projects/p/locations/us/agents/a", "app": "projects/p/locations/us/apps/a", "access_token": "t"}
    with suppress(TargetError):
        [turn] = await talk("Hi", type=kind, url=address, **google)
        assert turn.text or turn.calls
