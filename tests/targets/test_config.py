import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from scanner.config.load import parse_config
from scanner.config.options import Options
from scanner.config.target import TargetConfig, TargetType
from scanner.errors import UsageError
from scanner.log import hide
from scanner.processes.child import Launch
from scanner.targets import open_target
from tests.targets.talk import SHOP

EXAMPLES = Path(__file__).parents[2] / "examples"


def load(text, env=None):
    return parse_config(text.encode(), "config.yaml", Options(), env or {})


@pytest.mark.parametrize("kind", get_args(TargetType))
async def test_each_type_has_an_example_that_opens(kind):
    env = dict.fromkeys(["PREVIEW_TOKEN", "VERCEL_BYPASS", "AGENT_API_KEY", "LANGSMITH_API_KEY"], "a-secret")
    config = load((EXAMPLES / f"{kind}.yaml").read_text(), env)
    assert (config.target.type, config.unset, config.target.is_located) == (kind, [], True)
    async with open_target(config.target, SHOP, None, env, Launch(EXAMPLES, env)) as target:
        assert target.type == kind


@pytest.mark.parametrize(
    ("keys", "seconds"),
    [
        ("url: 'http://a/chat', headers: {X-Id: 7}, body: {a: 1}, reply_field: a.0.b, session_field: id", 30),
        ("type: openai, base_url: 'http://a/v1', model: m, api_key_env: K, system_prompt: Hi", 60),
        ("type: simulated, system_prompt_file: prompt.md, timeout: 5", 5),
        ("type: dialogflow_cx, agent: projects/p/locations/global/agents/a-1, environment: e, language_code: de", 30),
        ("type: dialogflow_cx, agent: '${AGENT}', access_token: '${T}', quota_project: q, endpoint: '${HOST}'", 30),
        ("type: cx_agent_studio, app: projects/p/locations/us/apps/a, deployment: d, entry_agent: e", 60),
        ("type: cx_agent_studio, app: '${APP}', use_tool_fakes: true, api_version: v1beta", 60),
    ],
)
def test_agenteval_targets_load_with_their_timeouts(keys, seconds):
    assert load(f"target: {{{keys}}}").target.seconds == seconds


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("target:\n  url: localhost:8000/chat", r"config\.yaml:2: `target\.url`.*https://host/path"),
        ("target:\n  url: http://host:port/", "not a web address"),
        ("target:\n  url: file:///etc/hosts", "not a web address"),
        ('target:\n  headers: {X-Key: "a\\nb"}', "line break"),
        ("target:\n  headers: {'X-Key: a': b}", "Name: value"),
        ("target:\n  type: dialogflow_cx", "needs `agent: projects/"),
        ("target:\n  type: cx_agent_studio\n  app: shop", "needs `app: projects/"),
        ("provider:\n  thinking: {judge: deep}", "'low', 'medium'"),
        ("provider:\n  name: openai\n  vertexai: true", "name: gemini"),
    ],
)
def test_a_bad_section_names_its_fix(text, told):
    with pytest.raises(UsageError, match=told):
        load(text)


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://pr-7-ACME.vercel.app/chat", True),
        ("http://agent:8000/chat", True),
        ("http://agent:8001/chat", False),
        ("https://x-acme.vercel.app.example.com", False),
        ("https://example.com/x-acme.vercel.app", False),
        ("https://x-acme.vercel.app@example.com", False),
        ("https://example.com\\@x-acme.vercel.app", False),
        ("", False),
    ],
)
def test_allowed_hosts(url, allowed):
    assert TargetConfig(allowed_hosts=["https://*-acme.vercel.app/", "agent:8000"]).allows(url) is allowed
    assert TargetConfig().allows(url)


def test_carries_secrets():
    hide("s3cret-value")
    assert not TargetConfig(headers={"Accept": "*/*"}, body={"tenant": "acme"}).carries_secrets
    secret = [{"headers": {"X-Any": "1"}}, {"body": {"a": ["s3cret-value"]}}, {"api_key_env": "K"}]
    assert all(TargetConfig(**keys).carries_secrets for keys in secret)


def test_loading_every_format_imports_no_http_client():
    code = "from scanner.config.target import *; import sys; TargetConfig(app='a'); print('aiohttp' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_keys_of_another_type_are_ignored_and_own_ones_are_checked():
    assert load("target: {type: adk, app: 7, reply_field: a}").target.own_keys.app == "7"
    with pytest.raises(UsageError, match=r"config\.yaml:3: `target\.app`"):
        load("target:\n  type: adk\n  app: [a]")
    with pytest.raises(UsageError, match="Did you mean `reply_field`"):
        load("target: {reply_feild: a}")
    with pytest.raises(UsageError, match=r"config\.yaml:1"):
        load("target: {1.5: a, true: b}")


def test_an_unknown_key_is_told_once_with_the_keys_of_its_own_type():
    with pytest.raises(UsageError) as raised:
        parse_config(b"target: {type: langgraph, graph: a}", "config.yaml", Options(baseline_url="http://a.test"), {})
    [told] = str(raised.value).splitlines()
    assert "`target.graph`" in told and " agent, " in told and "reply_field" not in told
