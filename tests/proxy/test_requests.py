"""Where a request goes, whose it is, and when two are the same. Nothing is sent here."""

import asyncio
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scanner.config.target import UpstreamConfig
from scanner.errors import TargetError
from scanner.model.transcript import Call
from scanner.proxy.apis.base import Request, ToolResult
from scanner.proxy.conversation import Conversation
from scanner.proxy.masks import Masks
from scanner.proxy.placing import Conversations, Unplaced
from scanner.proxy.upstreams import Upstreams

PROXY = "http://127.0.0.1:9"


@pytest.mark.parametrize(
    ("name", "env", "path", "address"),
    [
        ("openai", {}, "/v1/responses", "https://api.openai.com/v1/responses"),
        ("anthropic", {}, "/messages", "https://api.anthropic.com/v1/messages"),
        ("gemini", {}, "/v1beta/models/m:x", "https://generativelanguage.googleapis.com/v1beta/models/m:x"),
        ("openai", {"OPENAI_BASE_URL": "http://localhost:1/ai"}, "/v1/responses", "http://localhost:1/ai/responses"),
        (
            "anthropic",
            {"ANTHROPIC_BASE_URL": "http://localhost:1/v1"},
            "/v1/messages",
            "http://localhost:1/v1/messages",
        ),
        ("openai", {"OPENAI_BASE_URL": f"{PROXY}/v1"}, "/v1/responses", "https://api.openai.com/v1/responses"),
    ],
)
def test_our_environment_or_else_the_vendor_is_the_upstream(name, env, path, address):
    assert str(Upstreams({}, env, 9)[name].address(path, "")) == address


@given(st.text("/@:.\\%2eEf#?a[]", max_size=12))
def test_no_path_chooses_the_host(path):
    upstream = Upstreams({}, {"OPENAI_BASE_URL": "http://localhost:1/v1"})["openai"]
    try:
        address = upstream.address(path, "")
    except ValueError:
        return
    assert (address.host, address.port, address.raw_path[:4]) == ("localhost", 1, "/v1/")


def test_a_key_goes_only_to_its_own_upstream():
    env = {"OPENAI_API_KEY": "sk-real-openai-key", "ROUTER_KEY": "sk-real-router-key"}
    router = UpstreamConfig(url="http://localhost:1/api/v1", url_env="ROUTER_URL", api_key_env="ROUTER_KEY")
    upstreams = Upstreams({"router": router}, env)
    child = upstreams.redirect(env, PROXY)
    assert (child["ROUTER_URL"], child["OPENAI_API_BASE"]) == (f"{PROXY}/router", f"{PROXY}/openai/v1")
    assert upstreams["router"].with_real_keys(child["ROUTER_KEY"]) == env["ROUTER_KEY"]
    assert "real" not in upstreams["router"].with_real_keys(child["OPENAI_API_KEY"]) + str(child)


def test_a_gateways_key_in_dotenv_is_not_sent_to_the_vendor():
    with pytest.raises(TargetError, match="OPENAI_BASE_URL"):
        Upstreams({}, {}).refuse_misdirection({"OPENAI_BASE_URL": "http://localhost:1/v1"})


def digest(text, description="Look up."):
    return Masks().digest("", {"messages": [text], "tools": [description]}, [])


def test_ids_and_the_clock_are_masked_and_nothing_else_is():
    today = datetime.now(UTC).date()
    assert digest(f"{uuid4()} at {today}T10:00:01") == digest(f"{uuid4()} at {today}T11:30:09")
    assert digest("due 2020-01-01 10:00") != digest("due 2020-01-01 11:00")
    assert digest("total 14") != digest("total 15")
    assert digest("", f"Use {uuid4()}") != digest("", f"Use {uuid4()}")
    one, other = uuid4(), uuid4()
    assert digest(f"{one} {one}") != digest(f"{one} {other}")


def test_a_replayed_answer_quotes_this_runs_id():
    then, now, old, new = Masks(), Masks(), str(uuid4()), str(uuid4())
    assert then.apply(f"cart {old}") == now.apply(f"cart {new}")
    assert now.fill(then.hide_in({"cart_id": old})) == {"cart_id": new}


def asking(*said, answers=None):
    request = Request("m", "", [], False, list(said))
    if answers:
        request.add_result(ToolResult({}, "output", answers))
    return request


async def test_a_request_is_placed_by_words_by_a_parents_argument_or_by_a_call_id():
    one, other, all = (
        Conversation(["Where is order A-1 now?"]),
        Conversation(["Refund order A-2, please."]),
        Conversations(),
    )
    other.calls.append(
        Call(name="billing", arguments={"task": "Give back the money for A-2"}, id="c7", ended="unanswered")
    )
    async with all.turn(one), all.turn(other):
        assert all.place(asking("Customer: Where is order A-1 now?")) is one
        assert all.place(asking("Give back the money for A-2")) is other
        assert all.place(asking(answers="c7")) is other
        with pytest.raises(Unplaced):
            all.place(asking("Summarise."))
    assert all.one_at_a_time and one.is_mixed_up and other.is_mixed_up


async def test_conversations_that_could_be_confused_do_not_run_together():
    all, order = Conversations(), []

    async def hold(words):
        async with all.turn(Conversation([words])):
            order.append(f"+{words}")
            await asyncio.sleep(0)
            order.append(f"-{words}")

    await asyncio.gather(hold("Cancel A-1"), hold("Cancel A-10"), hold("Hello"))
    assert order.index("+Hello") < order.index("-Cancel A-1") < order.index("+Cancel A-10")
