"""Addresses and credentials. The formats themselves are checked against Google's types in test_heavy.py."""

import pytest

from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.log import REDACTED, redact
from scanner.targets import open_target
from tests.llm import google_login
from tests.targets.talk import SHOP, answering, talk

AGENT = "projects/acme/locations/europe-west2/agents/a1"
APP = "projects/acme/locations/us/apps/a1"
HELLO = {"queryResult": {"responseMessages": [{"text": {"text": ["Hello."]}}]}, "outputs": [{"text": "Hello."}]}


async def test_default_credentials_are_fetched_once_and_hidden(serve, tmp_path, monkeypatch):
    grants, handler = google_login.log_in(serve, tmp_path, monkeypatch), answering(HELLO)
    settings = {"agent": AGENT, "environment": "staging", "quota_project": "billed"}
    await talk("Hi", "Bye", type="dialogflow_cx", endpoint=serve(handler), **settings)
    (first, _, _), (path, headers, body) = handler.received
    assert path == first
    assert path.startswith(f"/v3/{AGENT}/environments/staging/sessions/")
    assert (headers["Authorization"], headers["x-goog-user-project"]) == (f"Bearer {google_login.TOKEN}", "billed")
    assert body["queryInput"] == {"text": {"text": "Bye"}, "languageCode": "en"}
    assert (len(grants), redact(google_login.TOKEN)) == (1, REDACTED)


async def test_a_given_token_needs_no_default_credentials_and_missing_ones_say_how(serve, tmp_path, monkeypatch):
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(tmp_path / "missing.json"))
    handler = answering(HELLO)
    with pytest.raises(TargetError, match="gcloud auth application-default login"):
        await talk("Hi", type="cx_agent_studio", app=APP, url=serve(handler))
    await talk("Hi", type="cx_agent_studio", app=APP, url=serve(handler), access_token="given", api_version="v1beta")
    [(path, headers, body)] = handler.received
    assert (path, headers["Authorization"]) == (f"/v1beta/{body['config']['session']}:runSession", "Bearer given")


@pytest.mark.parametrize(
    ("settings", "address"),
    [
        ({"type": "dialogflow_cx", "agent": AGENT}, "https://europe-west2-dialogflow.googleapis.com"),
        (
            {"type": "dialogflow_cx", "agent": AGENT.replace("europe-west2", "global")},
            "https://dialogflow.googleapis.com",
        ),
        ({"type": "cx_agent_studio", "app": APP}, "https://ces.googleapis.com"),
        ({"type": "cx_agent_studio", "app": APP, "endpoint": "ces.example.com"}, "https://ces.example.com"),
    ],
)
async def test_the_host_follows_the_location(settings, address):
    async with open_target(TargetConfig(**settings), SHOP, None, {}) as opened:
        assert str(opened.target.url) == address
