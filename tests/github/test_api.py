import threading
import time

import pytest
from aiohttp import web

from scanner.github.api import Api, GitHubError
from scanner.github.payloads import Pull
from tests.github.server import REPOSITORY, TOKEN

SHA = "a" * 40
STATUS = {"state": "success", "context": "agent-evals", "description": "fine"}
SECONDARY = "You have exceeded a secondary rate limit"


@pytest.fixture(autouse=True)
def sleeps(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


def test_a_read_is_sent_again_after_a_server_error(github, api):
    github.open_pull(SHA, SHA)
    github.fail("GET", "pulls", 502, times=2)
    assert api.get(Pull, "pulls/7").head.sha == SHA


def test_a_write_that_may_have_happened_is_not_sent_again(github, api):
    github.fail("POST", "statuses", 502, times=5)
    with pytest.raises(GitHubError, match="502") as raised:
        api.send("POST", f"statuses/{SHA}", STATUS)
    assert raised.value.transient and len(github.writes) == 1


@pytest.mark.parametrize(
    ("status", "headers", "wait"), [(403, {"Retry-After": "7"}, 7), (429, {"Retry-After": "7"}, 7), (403, {}, 60)]
)
def test_a_short_rate_limit_is_waited_out(github, api, sleeps, status, headers, wait):
    github.fail("POST", "statuses", status, SECONDARY, headers)
    api.send("POST", f"statuses/{SHA}", STATUS)
    assert [seconds for seconds in sleeps if seconds] == [wait] and len(github.statuses) == 1


@pytest.mark.parametrize(
    ("status", "message", "headers"),
    [
        (403, SECONDARY, {"Retry-After": "3000"}),
        (429, SECONDARY, {"Retry-After": "3000"}),
        (403, "API rate limit exceeded for installation", {"X-RateLimit-Reset": str(int(time.time()) + 3000)}),
    ],
)
def test_a_long_rate_limit_is_reported_at_once(github, api, sleeps, status, message, headers):
    github.fail("POST", "statuses", status, message, headers)
    with pytest.raises(GitHubError, match="rate limit"):
        api.send("POST", f"statuses/{SHA}", STATUS)
    assert not any(sleeps)


def test_a_lasting_rate_limit_costs_a_job_two_waits(github, api, sleeps):
    hourly = {"X-RateLimit-Remaining": "900", "X-RateLimit-Reset": str(int(time.time()) + 3000)}
    github.fail("POST", "statuses", 403, SECONDARY, hourly, times=50)
    for _ in range(8):
        with pytest.raises(GitHubError, match="rate limit"):
            api.send("POST", f"statuses/{SHA}", STATUS)
    assert [seconds for seconds in sleeps if seconds] == [60, 60] and len(github.writes) == 10


def test_a_cancelled_job_stops_waiting_for_a_rate_limit(github):
    stop = threading.Event()
    github.before_request = lambda method, path: stop.set()
    github.fail("POST", "statuses", 403, SECONDARY)
    api = Api(github.api_url, REPOSITORY, TOKEN, stop)
    with pytest.raises(GitHubError, match="rate limit"):
        api.send("POST", f"statuses/{SHA}", STATUS)
    api.send("POST", f"statuses/{SHA}", STATUS)  # The last status still gets its try.
    assert len(github.statuses) == 1


def test_a_refusal_names_the_missing_permission(github, api):
    del github.permissions["statuses"]
    with pytest.raises(GitHubError, match="`statuses: write`"):
        api.send("POST", f"statuses/{SHA}", STATUS)


@pytest.mark.parametrize("token", ["", "wrong"])
def test_a_bad_token_names_the_input(github, token):
    with pytest.raises(GitHubError, match="`github-token`"):
        Api(github.api_url, REPOSITORY, token).get(Pull, "pulls/7")


@pytest.mark.parametrize("status", [200, 404])
@pytest.mark.parametrize("text", ["", "{}", "null", "7", "[7]", '{"runs": null}', "{", "<html>Sign in</html>"])
def test_an_odd_answer_is_an_expected_failure(serve, status, text):
    async def answer(request):
        return web.Response(status=status, text=text)

    api = Api(serve(answer), REPOSITORY, "token")
    for under in (None, "runs"):
        with pytest.raises(GitHubError):
            list(api.each(Pull, "pulls", under))
    with pytest.raises(GitHubError):
        api.get(Pull, "pulls/7")


@pytest.mark.action
def test_the_server_holds_requests_to_githubs_description(github, api):
    with pytest.raises(GitHubError, match="422"):
        api.send("POST", f"statuses/{SHA}", {**STATUS, "context": 7})
    assert "InvalidRequestBody" in github.violations.pop()
