"""Setup steps, placeholders, kept values and routes."""

import json
from itertools import count
from pathlib import Path

import pytest
from aiohttp import web
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from scanner.config.load import parse_config
from scanner.config.options import Options
from scanner.errors import TargetError, UsageError
from scanner.log import redact
from tests.llm.scripted import ScriptedModel
from tests.targets.talk import TOOLS, answering, talk

EXAMPLES = Path(__file__).parents[2] / "examples"
PASSWORD = "correct-horse"
HELLO = {"reply": "Hello."}


def load(text, env=None):
    return parse_config(text.encode(), "config.yaml", Options(), env or {})


def helpdesk():
    """Each login has its own token, and a thread is its creator's."""
    numbers, owners = count(1), {}

    async def login(request):
        if (await request.json())["password"] != PASSWORD or "Authorization" in request.headers:
            raise web.HTTPUnauthorized
        return web.json_response({"data": {"jwt": f"jwt-value-{next(numbers)}"}})

    async def create(request):
        owners[str(id := next(numbers))] = request.headers["Authorization"]
        return web.json_response({"id": id})

    async def message(request):
        assert owners[request.match_info["id"]] == request.headers["Authorization"]
        text = (await request.json())["input"]["text"]
        calls = (
            [{"name": "get_order", "arguments": {"order_id": "A-1"}, "result": "shipped"}] if "order" in text else []
        )
        answer = f"{request.match_info['id']} {request.headers['Authorization']}: {text}"
        return web.json_response({"answer": answer, "tool_calls": calls})

    app = web.Application()
    app.add_routes(
        [web.post("/login", login), web.post("/threads", create), web.post("/threads/{id}/messages", message)]
    )
    return app


def test_an_api_with_a_login_runs_from_the_example_and_no_secret_is_saved(repo, cli, serve, monkeypatch):
    case = "cases: [{id: a, turns: [Hi, Where is order A-1], expect: {calls: [{tool: get_order}]}}]"
    config = (EXAMPLES / "http/login.yaml").read_text()
    repo.commit({"tools.py": TOOLS, ".agent-evals/config.yaml": config, ".agent-evals/cases/get_order.yaml": case})
    monkeypatch.setenv("QA_PASSWORD", PASSWORD)
    address = serve(helpdesk())
    checked = cli("doctor", "--target-url", address)
    done = cli("run", "--target-url", address, "-o", "report.json", "--transcripts", "--sandboxed")
    written = checked.output + done.output + (repo.root / "report.json").read_text()
    assert (checked.exit_code, done.exit_code) == (0, 0)
    assert "Bearer [redacted]" in written and "jwt-value" not in written and PASSWORD not in written

    monkeypatch.setenv("QA_PASSWORD", "wrong-horse")
    refused = cli("run", "--target-url", address)
    assert refused.exit_code == 3 and "Step 1 of" in refused.output


async def test_each_conversation_is_set_up_once(serve):
    keys = load((EXAMPLES / "http/login.yaml").read_text(), {"QA_PASSWORD": PASSWORD}).target.model_dump()
    keys["url"] = serve(helpdesk())
    said = [turn.text for turn in await talk("a", "b", **keys) + await talk("c", **keys)]
    assert said == ["2 Bearer jwt-value-1: a", "2 Bearer jwt-value-1: b", "4 Bearer jwt-value-3: c"]


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.sampled_from([*'"\\/?#&=%+ \n.é', "{{session}}", "${HOME}", "%7B%7Bsession%7D%7D", "\\1"]), max_size=6)
)
async def test_a_customers_words_arrive_unchanged_wherever_they_are_put(serve, pieces):
    async def handler(request):
        got = [request.match_info["said"], request.query["q"], await request.json()]
        return web.json_response({"reply": json.dumps(got)})

    app, text = web.Application(), "x" + "".join(pieces)
    app.router.add_post("/ask/{said:[^/]+}/now", handler)
    body = {"a": ["{{message}}"], "b": "<{{ message }}>", "all": "{{messages}}", "literal": r"\{{name}}"}
    [turn] = await talk(text, url=serve(app), path="/ask/{{message}}/now?q={{ message }}", body=body)
    sent = {"a": [text], "b": f"<{text}>", "all": [{"role": "user", "content": text}], "literal": "{{name}}"}
    assert json.loads(turn.text) == [text, text, sent]


async def test_dots_never_lead_out_of_the_path(serve):
    handler = answering(HELLO)
    with pytest.raises(TargetError, match="only dots"):
        await talk("..", url=serve(handler), path="/ask/{{message}}/now", method="get")
    assert handler.received == []


async def test_an_id_from_the_reply_is_left_out_until_it_is_known_and_keeps_its_type(serve):
    handler = answering(web.json_response(HELLO | {"chat": {"id": 7}}, headers={"X-Turn": "first"}), HELLO)
    keys = {"body": {"q": "{{message}}", "chat": "{{chat}}"}, "headers": {"X-Turn": "{{turn}}"}}
    await talk("a", "b", "c", url=serve(handler), keep={"chat": "chat.id", "turn": "header:x-turn"}, **keys)
    assert [(headers.get("X-Turn"), body) for _, headers, body in handler.received] == [
        (None, {"q": "a"}),
        ("first", {"q": "b", "chat": 7}),
        ("first", {"q": "c", "chat": 7}),
    ]


async def test_the_first_message_may_go_elsewhere(serve):
    handler = answering(HELLO | {"id": "a/b"})
    first = {"path": "/chats", "body": {"title": "{{message}}"}}
    await talk(
        "a", "b", url=serve(handler), path="/chats/{{id}}", body={"q": "{{message}}"}, first=first, keep={"id": "id"}
    )
    assert [(path, body) for path, _, body in handler.received] == [
        ("/chats", {"title": "a"}),
        ("/chats/a%2Fb", {"q": "b"}),
    ]


async def test_a_conversation_does_not_go_on_without_its_id(serve):
    handler = answering(HELLO)
    with pytest.raises(TargetError, match=r"no value at `chat_id`.*It has: reply"):
        await talk(
            "a", "b", url=serve(handler), body={"q": "{{message}}", "chat": "{{chat}}"}, keep={"chat": "chat_id"}
        )
    assert len(handler.received) == 1


async def test_a_wrong_path_to_the_token_shows_fields_and_no_values(serve):
    setup = [{"path": "/login", "keep": {"token": "jwt"}}]
    with pytest.raises(TargetError, match=r"Step 1.*data\.jwt") as raised:
        await talk("a", url=serve(answering({"data": {"jwt": "t0p-secret"}})), setup=setup)
    assert "t0p-secret" not in str(raised.value) and not raised.value.crashed


async def test_a_form_login_that_redirects_with_a_cookie_serves_any_type(serve):
    async def login(request):
        assert dict(await request.post()) == {"user": "q&a"}
        return web.Response(status=303, headers={"Location": "/", "Set-Cookie": "sid=0123456789abcdef0"})

    async def complete(request):
        assert request.cookies["sid"] == "0123456789abcdef0"
        return await model.handle(request)

    app, model = web.Application(), ScriptedModel(["Hello."])
    app.add_routes([web.post("/login", login), web.post("/v1/chat/completions", complete)])
    [turn] = await talk("Hi", type="openai", url=serve(app), setup=[{"path": "/login", "form": {"user": "q&a"}}])
    assert (turn.text, redact("0123456789abcdef0")) == ("Hello.", "[redacted]")


async def test_another_host_gets_none_of_the_targets_credentials(serve):
    issuer, agent = answering({"access_token": "issued-token"}), answering(HELLO)
    setup = [{"url": serve(issuer), "keep": {"pass": "access_token"}}]
    keys = {
        "headers": {"X-Bypass": "ours", "Authorization": "Bearer {{pass}}"},
        "api_key_env": "K",
        "env": {"K": "key"},
    }
    await talk("Hi", url=serve(agent) + "/?code=1", setup=setup, **keys)
    [(path, headers, _)] = issuer.received
    assert (path, "X-Bypass" in headers, "Authorization" in headers) == ("/", False, False)
    assert agent.received[0][1]["Authorization"] == "Bearer issued-token"


async def test_a_kept_value_cannot_add_a_header(serve):
    keys = {"setup": [{"path": "/login", "keep": {"t": "t"}}], "headers": {"X-T": "{{t}}"}}
    with pytest.raises(TargetError, match="line break"):
        await talk("Hi", url=serve(answering({"t": "a\r\nX-Admin: 1"})), **keys)


def test_secrets_in_steps_and_routes_are_hidden():
    text = """
    target:
      setup: [{path: /login, body: {user: {password: typed-in-full}}}, {path: /b, form: {pin: "${PIN}"}}]
      routes: {billing: {headers: {X-Tenant: "${TENANT}"}}}
    """
    assert load(text, {"PIN": "908172", "TENANT": "tenant-9"}).target.carries_secrets
    assert redact("typed-in-full 908172 tenant-9") == " ".join(["[redacted]"] * 3)


@pytest.mark.parametrize(
    ("keys", "told"),
    [
        (
            'body: {q: "{{mesage}}"}',
            r"config.yaml:2: `target.body`: `\{\{mesage}}` is no placeholder. Did you mean `message`",
        ),
        ('body: {q: "{message}"}', "two braces"),
        ("body: {q: {{message}}}", "quote text that holds"),
        ('headers: {A: "{{token}}"}', "no placeholder"),
        ('headers: {A: "{{message}}"}', "customer's words"),
        ('path: "/t/{{id}}"\n  keep: {id: id}', "not known yet"),
        ('setup: [{path: "/t/{{id}}"}, {path: /t, keep: {id: id}}]', r"target.setup.0.path.*not known yet"),
        ("setup: [{path: /t, keep: {session: id}}]", "another name"),
        ("setup: [{path: /t, kept: {a: id}}]", "Did you mean `keep`"),
        ("setup: [{body: {}}]", "either a `path`"),
        ("setup: [{path: 'https://example.com/login'}]", "whole address"),
        ('url: "https://{{session}}.example.com"', "cannot choose the host"),
        ("reply_field: 'a[type=x'", "do not pair"),
        ("routes: {a: {sandboxed: true}}", "target.routes.a.sandboxed.*whole server"),
        ("routes: {a: {replyfield: x}}", "target.routes.a.replyfield.*Did you mean `reply_field`"),
        ('routes: {a: "/{{agent}}/chat"}', "target.routes.a.path.*no placeholder"),
        ("routes: {billing: /b}\ntools: {t: {route: biling}}", "Did you mean `billing`"),
    ],
)
def test_a_mistake_names_its_place_and_fix(keys, told):
    with pytest.raises(UsageError, match=told):
        load(f"target:\n  {keys}")


@pytest.mark.parametrize("path", sorted(EXAMPLES.rglob("*.yaml")), ids=lambda path: path.stem)
def test_the_examples_load(path):
    assert load(path.read_text()).target.is_located


class TestRoutes:
    @pytest.fixture
    def run(self, repo, cli, serve):
        def run(config, route="", *flags):
            async def handler(request):
                run.paths.add(request.path)
                calls = [{"name": "get_order", "arguments": {"order_id": "A-1"}}] * (request.path == "/orders/chat")
                return web.json_response({"reply": "Here.", "tool_calls": calls})

            case = "cases: [{id: a, turns: [Where is order A-1], expect: {calls: [{tool: get_order}]}}]"
            files = {"config.yaml": config, "cases/get_order.yaml": f"tool: get_order\n{route}\n{case}"}
            repo.commit({"tools.py": TOOLS} | {f".agent-evals/{name}": text for name, text in files.items()})
            run.paths = set()
            return cli("run", "--target-url", serve(handler) + "/chat", *flags)

        return run

    @pytest.mark.parametrize(
        ("config", "route"),
        [
            ("tools: {get_order: {route: /orders/chat}}", ""),
            ("target: {routes: {orders: /orders/chat}}\ntools: {get_order: {route: orders}}", ""),
            ("target: {routes: {orders: {path: /orders/chat}}}", "route: orders"),
            ("target: {sandboxed: true}", "route: /orders/chat"),
        ],
    )
    def test_a_tool_or_case_file_names_its_agent(self, run, config, route):
        assert (run(config, route).exit_code, run.paths - {"/chat"}) == (0, {"/orders/chat"})

    @pytest.mark.parametrize("route", ["route: /orders/chat", "route: orders"])
    def test_a_case_file_cannot_choose_a_path_of_its_own_on_a_real_server(self, run, route):
        done = run("", route)
        assert (done.exit_code, run.paths - {"/chat"}, "target.routes" in done.output) == (3, set(), True)

    def test_update_keeps_the_route(self, run, repo, cli):
        run("target: {sandboxed: true}", "route: /orders/chat")
        assert cli("update").exit_code == 0
        assert "route: /orders/chat" in (repo.root / ".agent-evals/cases/get_order.yaml").read_text()
