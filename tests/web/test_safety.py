"""Whose keys go where, and who may drive the server."""

import base64
import json

import pytest

from scanner import log
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.targets import wire
from scanner.web.access import Access
from scanner.web.run_request import RunRequest
from tests.llm.scripted import ScriptedModel

TOKEN, PUBLIC = "a-long-enough-token", "https://evals.test"
RUBRIC = (
    "cases: [{id: polite, turns: ['Where is order A-1?'], rubric: It is polite., expect: {calls: {tool: get_order}}}]"
)


@pytest.fixture
def secretive(project, repo, agent, monkeypatch):
    """A server whose environment and config are full of secrets."""
    for name in ("BYPASS", "AGENT_KEY", "TENANT_TOKEN", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, f"server-secret-{name}")
    target = {"url": agent.url, "sandboxed": True, "api_key_env": "AGENT_KEY"}
    target |= {"headers": {"X-Bypass": "${BYPASS}"}, "body": {"tenant": "${TENANT_TOKEN}"}}
    repo.write(
        {".agent-evals/config.yaml": json.dumps({"target": target, "fixtures": {"order_id": "${TENANT_TOKEN}"}})}
    )


def test_the_configured_target_gets_its_secrets_and_the_pages_do_not(secretive, client, agent):
    agent.reply = "You sent {authorization}."
    report = client.run()
    assert "server-secret-BYPASS" in agent.received[0]
    assert "server-secret" not in json.dumps(report) + client.events + client.send("/")[1]


@pytest.mark.parametrize("has_cases", [True, False])
def test_a_typed_address_gets_nothing_of_the_servers(secretive, client, stranger, repo, has_cases):
    if not has_cases:  # Proposed cases use the fixtures.
        repo.write({f".agent-evals/cases/{tool}.yaml": None for tool in ("get_order", "issue_refund")})
    client.run(target={"url": stranger.url + "?q=${BYPASS}", "headers": {"X-Try": "${OPENAI_API_KEY}"}})
    assert "${OPENAI_API_KEY}" in stranger.received[0]
    assert "server-secret" not in str(stranger.received)


def test_a_typed_address_is_sandboxed_only_when_ticked(client, stranger):
    results = client.run(target={"url": stranger.url})["results"]
    assert [result["status"] for result in results] == ["passed", "held_back"]
    assert "refund" not in str(stranger.received)
    assert client.run(target={"url": stranger.url, "sandboxed": True})["gate"]["status"] == "passed"


def test_a_typed_address_needs_none_of_the_configured_targets_variables(client, repo, stranger):
    repo.write({".agent-evals/config.yaml": "target: {url: '${PREVIEW_URL}', headers: {X-Bypass: '${NOT_SET}'}}"})
    assert client.send("/")[0] == 200
    assert client.run(target={"url": stranger.url, "sandboxed": True})["gate"]["status"] == "passed"


def test_a_typed_address_obeys_allowed_hosts(client, repo, stranger):
    repo.write({".agent-evals/config.yaml": "target: {allowed_hosts: previews.test}"})
    assert "allowed_hosts" in json.dumps(client.run(target={"url": stranger.url}))
    assert stranger.received == []


def test_a_typed_key_serves_one_run_and_is_shown_nowhere(client, stranger):
    stranger.reply = "You sent {authorization}."
    report = client.run(target={"url": stranger.url, "key": "typed-key-123"})
    assert "Bearer typed-key-123" in stranger.received[0]
    assert "typed-key-123" not in json.dumps(report) + client.events
    assert log.redact("typed-key-123") == "typed-key-123"
    stranger.received.clear()
    client.run(target={"url": stranger.url})
    assert "typed-key-123" not in stranger.received[0]


def test_typing_the_servers_own_secret_does_not_unhide_it(secretive, client, stranger):
    client.run(target={"url": stranger.url, "key": "server-secret-BYPASS"})
    assert log.redact("server-secret-BYPASS") == log.REDACTED


@pytest.mark.parametrize("key", ["", "typed-model-key"])
def test_a_typed_model_server_gets_only_the_typed_key(secretive, client, serve, repo, monkeypatch, key):
    model = ScriptedModel(["{}"])
    address = serve(model.app) + "/v1"
    monkeypatch.setenv("OPENAI_BASE_URL", address)  # Where the server's key would otherwise be welcome.
    repo.write({".agent-evals/cases/get_order.yaml": RUBRIC})
    client.run(case="get_order", provider={"name": "openai", "base_url": address, "model": "m", "key": key})
    assert {request.headers["Authorization"] for request in model.requests} == {f"Bearer {key or 'no-key'}"}


@pytest.mark.parametrize("host", wire._VENDOR_KEYS)
def test_a_vendors_own_host_needs_a_typed_key(host):
    """Settled before anything is sent."""
    with pytest.raises(UsageError, match="Type a key"):
        RunRequest(target={"url": f"https://{host.upper()}/v1", "type": "openai"}).over(Config())


def test_a_type_that_signs_with_the_servers_credentials_cannot_be_typed(client, stranger):
    assert client.send("/api/runs", {"target": {"url": stranger.url, "type": "dialogflow_cx"}})[0] == 400


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1234", "Origin": "http://localhost:1234"}, 202),
        ({"Host": "rebound.test"}, 403),
        ({"Host": "127.0.0.1.rebound.test"}, 403),
        ({"Host": "[oops"}, 403),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_only_its_own_pages_may_start_a_run(client, headers, status):
    answer = client.send("/api/runs", {}, headers)
    assert answer[0] == status
    if status == 202:
        client.finish(json.loads(answer[1]))


def test_every_answer_carries_a_strict_policy(client):
    for path in ("/", "/api/runs", "/missing"):
        policy = client.send(path)[2]["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy


@pytest.mark.parametrize(
    "access",
    [
        ("0.0.0.0",),
        ("0.0.0.0", TOKEN),
        ("0.0.0.0", "", [PUBLIC]),
        ("127.0.0.1", "", [PUBLIC]),
        ("0.0.0.0", "short", [PUBLIC]),
        ("0.0.0.0", TOKEN, ["*"]),
    ],
)
def test_hosting_takes_a_token_and_origins(access):
    with pytest.raises(UsageError):
        Access(*access)


def test_a_hosted_server_checks_token_host_and_origin(start):
    client = start("0.0.0.0", TOKEN, [PUBLIC + "/"])  # The test's own socket is on loopback all the same.
    good = {"Host": "evals.test", "Origin": PUBLIC, "Authorization": f"Bearer {TOKEN}"}
    basic = "Basic " + base64.b64encode(f"anyone:{TOKEN}".encode()).decode()
    changes = [{}, {"Authorization": basic}, {"Authorization": ""}, {"Authorization": "Bearer wrong"}]
    changes += [{"Host": "other.test"}, {"Origin": "http://evals.test"}]
    assert [client.send("/api/runs", None, good | change)[0] for change in changes] == [200, 200, 401, 401, 403, 403]
