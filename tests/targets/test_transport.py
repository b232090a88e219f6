import asyncio
import gzip
import socket
import time
from email.utils import formatdate

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st
from yarl import URL

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.llm.backoff import MAX_ATTEMPTS, wait_after
from scanner.log import hide
from scanner.targets import open_target
from scanner.targets.replies import MAX_REPLY_BYTES
from scanner.targets.sse import EventParser
from scanner.targets.transport import Transport
from tests.targets.talk import SHOP, answering, converse, hang, talk

SECRET = "s3cret-0123456789"
HELLO = {"reply": "Hello."}
BOMB = gzip.compress(b" " * (MAX_REPLY_BYTES + 1), 1)


@pytest.mark.parametrize(
    ("response", "told", "transient"),
    [
        (web.Response(status=401), "401.*credentials.*target.headers", False),
        (web.Response(status=403, text="x" * 190 + SECRET), "403.*x-vercel-protection-bypass", False),
        (web.Response(status=404), "404.*path", False),
        (web.Response(status=500, text=SECRET), "500.*logs", True),
        (web.Response(status=502, text="<html>Bad gateway"), r"502\. It is failing", True),
        (web.Response(text="<!doctype html><form>", content_type="text/html"), "login page", False),
        (web.Response(text="<html>Sign in", content_type="text/plain"), "login page", False),
        (web.Response(), "empty reply", False),
        (web.Response(status=204), "empty reply", False),
        ({"reply": " \n"}, "empty reply", False),
        ({"reply": None, "tool_calls": []}, "empty reply", False),
        ({"reply": "Sorry.", "error": {"message": f"bad key {SECRET}"}}, "reported an error: bad key", True),
        (web.Response(text='{"reply": "Hel', content_type="application/json"), "cut short", False),
        (web.Response(text="[" * 100_000), "not JSON", False),
        (web.Response(body=BOMB, headers={"Content-Encoding": "gzip"}), "limit of 8 MiB", False),
        (web.Response(status=429, headers={"Retry-After": "3600"}), "429.*run again later", False),
    ],
)
async def test_no_usable_answer_is_an_error_with_its_cause_and_no_secret(serve, response, told, transient):
    hide(SECRET)
    address = serve(answering(response)).replace("//", "//user:unlisted@") + "/chat?token=unlisted"
    with pytest.raises(TargetError, match=told) as caught:
        await talk("Hi", url=address, sandboxed=True)
    assert caught.value.transient is transient
    assert SECRET[:5] not in str(caught.value)
    assert "unlisted" not in str(caught.value)


async def test_a_reply_that_breaks_off_or_hangs_is_an_error_and_is_not_resent(serve):
    paths = []

    async def handler(request):
        paths.append(request.path)
        response = web.StreamResponse(headers={"Content-Length": "100"})
        await response.prepare(request)
        await response.write(b'{"reply": "Hello."}')
        if request.path == "/cut":
            request.transport.close()
        return await hang(request, response)

    address = serve(handler)
    for path, told, timeout in [("/cut", "broke off", 30), ("/hang", r"timed out.*target\.timeout", 0.5)]:
        with pytest.raises(TargetError, match=told) as caught:
            await talk("Hi", url=address + path, timeout=timeout)
        assert caught.value.transient
    assert paths == ["/cut", "/hang"]


async def test_a_refused_connection_names_the_containers_trap():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(TargetError, match=r"refused.*service container") as caught:
            await talk("Hi", url=f"http://127.0.0.1:{deaf.getsockname()[1]}", env={"GITHUB_ACTIONS": "true"})
    assert caught.value.transient


async def test_https_to_a_plain_server_says_so(serve):
    with pytest.raises(TargetError, match="Use http://"):
        await talk("Hi", url=serve(answering(HELLO)).replace("http", "https"))


async def test_a_redirect_is_not_followed(serve):
    elsewhere = answering(HELLO)
    moved = web.Response(status=307, headers={"Location": f"{serve(elsewhere)}/login?nonce=unlisted"})
    with pytest.raises(TargetError, match=r"redirects \(307\) to http://\S+/login,"):
        await talk("Hi", url=serve(answering(moved)), headers={"X-Key": SECRET})
    assert elsewhere.received == []


@pytest.mark.parametrize("status", [429, 503])
async def test_a_busy_sandbox_is_asked_again_within_a_bound(serve, status):
    busy = web.Response(status=status, headers={"Retry-After": "0"})
    [turn] = await talk("Hi", url=serve(answering(busy, busy, HELLO)), sandboxed=True)
    assert turn.text == "Hello."
    always = answering(busy)
    with pytest.raises(TargetError, match=str(status)):
        await talk("Hi", url=serve(always), sandboxed=True)
    assert len(always.received) == MAX_ATTEMPTS


@pytest.mark.parametrize("status", [429, 503])
async def test_without_a_sandbox_nothing_is_resent_and_the_next_conversation_waits(serve, status):
    handler = answering(web.Response(status=status, headers={"Retry-After": "0.2"}), HELLO)
    async with open_target(TargetConfig(url=serve(handler)), SHOP, None, {}) as target:
        earliest = time.monotonic() + 0.2
        with pytest.raises(TargetError) as caught:
            await converse(target, "Hi")
        assert caught.value.transient
        assert len(handler.received) == 1
        await converse(target, "Hi")
        assert time.monotonic() >= earliest


def test_retry_after_is_seconds_or_a_date_and_otherwise_the_wait_doubles():
    assert wait_after(1, "7") == 7
    assert 3000 < wait_after(1, formatdate(time.time() + 3600, usegmt=True)) <= 3600
    assert wait_after(1, formatdate(0, usegmt=True)) == 0
    assert all(2 <= wait_after(3, junk) <= 2.5 for junk in ("", "-1", "nan", "soon"))


async def test_cookies_last_for_one_conversation(serve):
    async def handler(request):
        response = web.json_response({"reply": request.cookies.get("visit", "new")})
        response.set_cookie("visit", "again")
        return response

    async with open_target(TargetConfig(url=serve(handler)), SHOP, None, {}) as target:
        for _ in range(2):
            assert [turn.text for turn in await converse(target, "Hi", "Hi")] == ["new", "again"]


async def test_a_host_that_is_not_allowed_is_sent_nothing(serve):
    handler = answering(HELLO)
    with pytest.raises(TargetError, match="allowed_hosts"):
        await talk("Hi", url=serve(handler), allowed_hosts="*.example.com")
    assert handler.received == []
    assert await talk("Hi", url=serve(handler), allowed_hosts="127.0.0.*")


async def test_the_environments_proxy_is_used_but_not_for_loopback_or_no_proxy(serve):
    proxy = answering({"reply": "Proxied."})
    env = {"HTTP_PROXY": serve(proxy).replace("//", "//me:password@"), "no_proxy": ".inside.invalid"}
    assert (await talk("Hi", url="http://agent.invalid/chat", env=env))[0].text == "Proxied."
    assert (await talk("Hi", url=serve(answering(HELLO)), env=env))[0].text == "Hello."
    [(_, headers, _)] = proxy.received
    assert (headers["Host"], "Proxy-Authorization" in headers) == ("agent.invalid", True)
    transport = Transport(TargetConfig(), env)
    assert transport._route(URL("http://agent.inside.invalid"), {}) is None
    await transport.aclose()


async def test_conversations_are_not_capped_by_the_connection_pool(serve):
    everyone = asyncio.Barrier(120)

    async def handler(request):
        await everyone.wait()
        return web.json_response(HELLO)

    async with open_target(TargetConfig(url=serve(handler)), SHOP, None, {}) as target:
        assert len(await asyncio.gather(*(converse(target, "Hi") for _ in range(everyone.parties)))) == 120


@given(
    events=st.lists(st.lists(st.text("ab é:", min_size=1), min_size=1, max_size=3), max_size=4),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    size=st.integers(1, 30),
)
def test_events_are_the_same_however_the_stream_is_cut(events, newline, size):
    text = "\n".join(": ping\nevent: x\n" + "".join(f"data: {line}\n" for line in lines) for lines in events)
    stream, parser = text.replace("\n", newline).encode(), EventParser()
    parsed = [event for start in range(0, len(stream), size) for event in parser.feed(stream[start : start + size])]
    assert parsed + parser.finish() == ["\n".join(lines).encode() for lines in events]


@pytest.mark.parametrize("size", [1, 100])
def test_a_byte_order_mark_does_not_cost_the_first_event(size):
    stream, parser = "data: 1\n\ndata: 2\n\n".encode("utf-8-sig"), EventParser()
    parsed = [event for start in range(0, len(stream), size) for event in parser.feed(stream[start : start + size])]
    assert parsed == [b"1", b"2"]


async def test_a_refusal_after_an_answer_is_not_blamed_on_the_format(serve):
    with pytest.raises(TargetError, match=r"400 \('content_filter'\).*objects to this one"):
        await talk("Hi", "Hi", url=serve(answering(HELLO, web.Response(status=400, text="`content_filter`"))))
