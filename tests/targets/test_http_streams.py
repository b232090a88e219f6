"""Replies as events or lines, and how each call in them ended."""

import json

import pytest
from aiohttp import web

from scanner.errors import TargetError
from scanner.model.dotted import values_at
from tests.targets.talk import ORDER, answering, hang, made, talk

CALL = {"type": "call", "id": "1", "name": "get_order", "args": {"order_id": "A-1"}}
EVENTS = [
    CALL,
    {"type": "result", "id": "1", "output": "shipped"},
    *({"type": "token", "text": t} for t in ("It ", "is")),
]
KEYS = {"reply_field": "[type=token].text", "tool_calls_field": "[type=call]", "tool_results_field": "[type=result]"}


def sse(*events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


def lines(*events):
    return "".join(f"{json.dumps(event)}\r\n" for event in events)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        (sse(*EVENTS), "text/event-stream"),
        (sse(*EVENTS), "text/plain"),
        (lines(*EVENTS), "application/x-ndjson"),
        (lines(*EVENTS).strip(), "application/json"),
        ("".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in EVENTS), "text/event-stream"),
    ],
)
async def test_every_framing_gives_the_same_turn(serve, text, label):
    [turn] = await talk("Hi", url=serve(answering(web.Response(text=text, content_type=label))), **KEYS)
    assert (turn.text, made(turn), turn.calls[0].result, turn.calls[0].ended) == (
        "It is",
        [ORDER],
        "shipped",
        "answered",
    )


async def test_events_of_plain_text_are_told_apart_by_name(serve):
    stream = "event: status\ndata: busy\n\n" + "".join(f"event: token\ndata: {t}\n\n" for t in ("Pay", " 42", " true"))
    keys = {"reply_field": "[event=token].text", "stream_end": "[event=end]"}
    [turn] = await talk("Hi", url=serve(answering(stream + "event: end\n\n")), **keys)
    assert turn.text == "Pay 42 true"


async def test_only_the_last_of_growing_snapshots_can_be_read(serve):
    [turn] = await talk(
        "Hi", url=serve(answering(sse({"a": "H"}, {"a": "Hi"}) + "data: [DONE]\n\n")), reply_field="-1.a"
    )
    assert turn.text == "Hi"


@pytest.mark.parametrize(
    ("results", "ended", "result"),
    [
        ([{"id": "1", "error": "boom"}], "failed", "boom"),
        ([{"tool_call_id": "1", "content": "boom", "status": "error"}], "failed", "boom"),
        ([{"id": "event-9", "result": None}], "answered", None),
        ([{"name": "get_order", "output": []}], "answered", []),
        ([{"tool_call_id": "2", "output": "another's"}], "unanswered", None),
        ([], "unanswered", None),
    ],
)
async def test_how_a_call_ended(serve, results, ended, result):
    stream = sse(CALL, *({"type": "result"} | each for each in results), EVENTS[-1])
    [turn] = await talk("Hi", url=serve(answering(stream)), **KEYS)
    assert [(call.ended, call.result) for call in turn.calls] == [(ended, result)]


async def test_results_find_their_calls_in_any_order_and_a_call_told_twice_is_one(serve):
    other = CALL | {"id": "2", "args": {"order_id": "B-2"}}
    results = [{"type": "result", "id": id, "output": f"of {id}"} for id in "21"]
    [turn] = await talk("Hi", url=serve(answering(sse(CALL | {"args": {}}, CALL, other, *results))), **KEYS)
    assert [(call.arguments["order_id"], call.result) for call in turn.calls] == [("A-1", "of 1"), ("B-2", "of 2")]


async def test_a_call_that_waits_for_approval_ends_the_conversation(serve):
    body = {"reply": "May I?", "tool_calls": [{"fn": "cancel_order", "state": "pending"}]}
    [turn] = await talk("Hi", url=serve(answering(body)), call_fields={"name": "fn", "paused": "[state=pending]"})
    assert (turn.calls[0].ended, turn.ends_session) == ("paused", True)


@pytest.mark.parametrize(
    ("ending", "keys", "told"),
    [
        (sse({"type": "error", "content": "Internal"}), {}, "reported an error.*Internal"),
        ("event: error\ndata: Internal\n\n", {}, "reported an error.*Internal"),
        (sse({"fault": "Internal"}), {"error_field": "fault"}, "reported an error.*Internal"),
        ("", {"stream_end": "[DONE]"}, "without its closing event"),
        ("data: [DONE]\n\n", {"stream_end": "[type=end]"}, "without its closing event"),
    ],
)
async def test_a_stream_that_fails_is_an_error_that_keeps_its_calls(serve, ending, keys, told):
    with pytest.raises(TargetError, match=told) as raised:
        await talk("Hi", url=serve(answering(sse(CALL, EVENTS[-1]) + ending)), **KEYS, **keys)
    assert made(raised.value) == [ORDER]


async def test_a_stream_that_stays_open_is_read_to_its_closing_event(serve):
    async def handler(request):
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        await response.prepare(request)
        await response.write(lines({"text": "Hi", "done": False}, {"text": "!", "done": True}).encode())
        return await hang(request, response)

    assert (await talk("Hi", url=serve(handler), reply_field="text", stream_end="done"))[0].text == "Hi!"


@pytest.mark.parametrize(
    ("path", "found"),
    [
        ("items[kind=a.b].n", [1]),
        ("items[kind!='a.b'].n", [2, 3]),
        ("items[more.on=true].n", [2]),
        ("items[more=*][n=2].n", [2]),
        ("$.items[-1][n]", [3]),
        ("items.kind", []),
    ],
)
def test_filters(path, found):
    items = [{"kind": "a.b", "n": 1}, {"more": {"on": True}, "n": 2}, {"more": None, "n": 3}]
    assert values_at({"items": items}, path) == found


async def test_a_hook_listed_among_the_calls_takes_no_result_and_a_tool_without_arguments_is_kept(serve):
    steps = [
        {"type": "call", "name": "on_handoff"},
        {"type": "call", "name": "get_order"},
        {"type": "result", "output": 1},
    ]
    [turn] = await talk("Hi", url=serve(answering(sse(*steps))), call_fields={"arguments": "with"}, **KEYS)
    assert [(call.name, call.result) for call in turn.calls] == [("get_order", 1)]
