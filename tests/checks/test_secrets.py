import json
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scanner import log
from scanner.config.load import parse_config
from scanner.config.options import Options
from scanner.model.transcript import Call, Turn
from tests.checks.spell import ECHOES, ENCODINGS, traces

RANDOM = "q7Zk2Lm9Xw4Rb8Tn3Vc6Hd1Js5Fg0PyAe2Ui7Oo4Kx9Nq3Wz8"
SECRETS = st.text(string.ascii_letters + string.digits + "/+=&<>.:_-'\"\\% é", min_size=8, max_size=30).map(
    lambda middle: f"Zq7{middle}9Kx"
)


@settings(max_examples=500)
@given(SECRETS, st.lists(st.sampled_from(sorted(ECHOES)), max_size=2))
def test_an_echo_is_hidden_under_any_escapes(secret, layers):
    echo = secret
    for layer in layers:
        echo = ECHOES[layer](echo)
    log.hide(secret)
    try:
        assert log.redact(f"bad key ({echo}), sorry") == "bad key ([redacted]), sorry"
    finally:
        log.forget(secret)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_an_encoded_echo_is_hidden(encoding):
    log.hide(secret := "Zq7?/~Lm9>Xw4&Rb8Tn3")
    echo = ENCODINGS[encoding](secret)
    assert not traces(echo, log.redact(f"bad key {echo}"))


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("could not connect to postgres://app:{}@db:5432/shop", "hunter"),
        ("redis://:{}@cache", "p@ss/w0rd"),
        ('{{"dsn":"postgres:\\/\\/app:{}@db"}}', "hunter"),
        ("postgres://app:{}@db", "$ecret12"),
        ("https://{}@git.example.com/shop", RANDOM),
        ("DB_PASSWORD: {}\nport: 1", "hunter2"),
        ("Invalid API key {}.", RANDOM),
        ("Client(api_key='{}')", "opensesame"),
        ("Cookie: session={}", RANDOM),
        ("Server=db;User Id=app;Password={};", "hunter"),
        ("{{'user': 'app', 'password': '{}'}}", "correct horse"),
        ("Incorrect API key provided: {}.", f"sk-{RANDOM[:20]}"),
        ("密钥{}无效", f"sk-proj-{RANDOM}"),
        ("Traceback:\\n{}", f"sk-ant-api03-{RANDOM}"),
        ("GET /v1/models?key={} 400", f"AIza{RANDOM[:35]}"),
        ("as {}", "AKIA" + RANDOM[:16].upper()),
        ("{} expired", f"ghp_{RANDOM[:36]}"),
        ("{} expired", f"glpat-{RANDOM[:20]}"),
        ("{} expired", f"xoxb-1234567890-1234567890123-{RANDOM[:24]}"),
        ("{} expired", f"SG.{RANDOM[:22]}.{RANDOM[:43]}"),
        ("{} expired", f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.{RANDOM[:43]}"),
        ("Authorization: Bearer {}", RANDOM[:16]),
        ("STRIPE_SECRET={} PORT=80", RANDOM[:16]),
        ("-----BEGIN RSA PRIVATE KEY-----{}-----END RSA PRIVATE KEY-----", f"\n{RANDOM}\n{RANDOM}\n"),
    ],
)
def test_the_agents_own_secrets_are_known_by_their_shape(text, secret):
    assert log.redact(text.format(secret)) == text.format(log.REDACTED)


@pytest.mark.parametrize(
    "text",
    [
        "http://localhost:8000/users/ann@example.com",
        "https://app:${PASSWORD}@host and password=${PASSWORD}",
        "password: the new password, of 12 characters",
        "Your password is too short. Ask-me-anything-about-returns, or use task_12345678901234567890.",
        f'{{"max_tokens": 100000, "next_page_token": "{RANDOM}", "customer": "cus_{RANDOM[:24]}"}}',
        "commit 9f8e7d6c5b4a39281706f5e4d3c2b1a098765432, id 123e4567-e89b-12d3-a456-426614174000",
        "src/components/CustomerSupportAgent/useConversationHistory.tsx",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert log.redact(text) == text


def test_a_call_gives_up_what_its_keys_name_and_a_secret_number():
    log.hide("918273645546")
    call = Call(name="whoami", result={"password": "hunter", "pin": 918273645546, "orders": 3})
    [clean] = log.redact_model(Turn(role="assistant", calls=[call])).calls
    assert clean.result == {"password": log.REDACTED, "pin": log.REDACTED, "orders": 3}


@pytest.mark.parametrize(
    ("target", "secret"),
    [
        ({"url": "https://host/bot123456:{}/chat"}, RANDOM[:20]),
        ({"url": "https://host/hooks/{}"}, f"{RANDOM[:11]}.{RANDOM[11:22]}"),
        ({"url": "https://host/api?code={}"}, "abcdefghijkl"),
        ({"url": "https://host/api?x={}"}, RANDOM[:8]),
        ({"url": "https://{}@host/api"}, RANDOM[:20]),
        ({"path": "/api?code={}"}, RANDOM[:12]),
        ({"headers": {"Cookie": "theme=dark; sid={}"}}, RANDOM[:12]),
        ({"headers": {"X-Tenant": "{}"}}, RANDOM[:12]),
        ({"body": {"user": {"token": "{}"}}}, "opensesame"),
    ],
)
def test_a_secret_in_the_config_is_hidden_wherever_it_is_echoed(target, secret):
    parse_config(json.dumps({"target": target}).replace("{}", secret).encode(), "config.yaml", Options(), {})
    assert log.redact(f"No route for {secret}") == "No route for [redacted]"


def test_the_readable_parts_of_an_address_are_no_secret():
    url = "https://host/deployments/gpt-4o-mini-2024/customerSupportAgent.invoke?api-version=2024-10-21&model=gpt-4o"
    config = {"target": {"url": url, "body": {"max_tokens": 100000}}}
    parse_config(json.dumps(config).encode(), "config.yaml", Options(), {})
    assert log.redact(f"{url} 100000") == f"{url} 100000"


def test_an_echo_that_was_cut_short_is_hidden():
    log.hide(RANDOM)
    assert log.redact(f"bad token {RANDOM[:18]}...") == "bad token [redacted]..."
