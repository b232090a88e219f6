import threading

import pytest

from scanner.config.load import parse_config
from scanner.config.options import Options
from scanner.errors import TargetError
from scanner.github import preview

HEAD, EARLIER = "a" * 40, "b" * 40
URL = "https://support-1x2y-acme.vercel.app"
BYPASS = "path: /api/chat, headers: {x-vercel-protection-bypass: '${BYPASS}'}"


@pytest.fixture
def find(api, monkeypatch):
    monkeypatch.setattr(preview, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(preview, "FIRST_SIGN_SECONDS", 0)

    def find(environment="auto", target="path: /api/chat", seconds=0, stop=None, **more):
        source = f"target: {{{target}}}\nrun: {{preview_seconds: {seconds}}}".encode()
        config = parse_config(source, "config.yaml", Options(), {"BYPASS": "open-sesame"})
        return preview.find(api, HEAD, environment, stop or threading.Event(), config, **more)

    return find


@pytest.mark.parametrize(
    ("name", "asked", "key"),
    [
        ("Preview", "auto", "environment_url"),
        ("Preview", "preview", "target_url"),
        ("Preview – prod-support", "Preview - prod-support", "environment_url"),  # Vercel, in a monorepo.
        ("fix-prod-bug - support PR #7", "* - support PR #*", "environment_url"),  # Render.
        ("non-prod", "non-prod", "environment_url"),
        ("shop / Pre_Production", "auto", "environment_url"),
        ("preview/update-docs", "auto", "environment_url"),
    ],
)
def test_a_deployment_gives_the_address(github, find, name, asked, key):
    github.deploy(HEAD, "https://www.example.com", "Production")
    github.deploy(HEAD, f"{URL}/", name, key=key)
    assert find(asked) == f"{URL}/api/chat"


@pytest.mark.parametrize("asked", ["auto", "netlify/support/deploy-preview"])
def test_netlify_gives_it_as_a_commit_status(github, find, asked):
    url = "https://deploy-preview-7--support.netlify.app"
    github.add_status(HEAD, context="netlify/support/deploy-preview", state="pending", target_url=None)
    github.add_status(HEAD, context="netlify/support/deploy-preview", state="success", target_url=url)
    github.add_status(HEAD, context="codecov", state="success", target_url="https://codecov.example")
    assert find(asked) == f"{url}/api/chat"


def test_it_waits_through_a_build_and_an_outage(github, find):
    deployment = github.deploy(HEAD, URL, state=None)
    github.fail("GET", "deployments", 403, "API rate limit exceeded", {"Retry-After": "0"})

    def progress(method, path):
        if len(github.requests) == 6:
            deployment["statuses"] = [{"state": "success", "environment_url": URL}]

    github.before_request = progress
    assert find(seconds=60) == f"{URL}/api/chat"


@pytest.mark.parametrize(
    ("name", "flagged"), [("Production", False), ("Production – preview", False), ("shop / prod", False), ("www", True)]
)
def test_production_is_never_used_even_by_name(github, find, name, flagged):
    github.deploy(HEAD, URL, name, production=flagged)
    for asked in ("auto", name):
        with pytest.raises(TargetError, match="production is never used"):
            find(asked)


def test_an_earlier_commit_or_attempt_is_never_used(github, find):
    github.deploy(EARLIER, URL)
    with pytest.raises(TargetError, match="No preview of `aaaaaaa`"):
        find()
    github.deploy(HEAD, URL)
    github.deploy(HEAD, URL, state="in_progress")
    with pytest.raises(TargetError, match="not ready"):
        find()


def test_several_previews_need_a_name(github, find):
    github.deploy(HEAD, URL, "Preview – support")
    github.deploy(HEAD, "https://docs.example", "Preview – shop")
    with pytest.raises(TargetError, match="several previews: `Preview – shop`, `Preview – support`"):
        find()
    assert find("*support") == f"{URL}/api/chat"


@pytest.mark.parametrize("state", ["failure", "error", "inactive"])
def test_a_failed_build_ends_the_wait(github, find, state):
    github.deploy(HEAD, URL, state=state)
    with pytest.raises(TargetError, match=state):
        find(seconds=600)


@pytest.mark.parametrize("url", ["", "https://vercel.com/acme/support/1x2y", "file:///tmp/x", "https://[bad"])
def test_a_link_that_is_not_the_app_is_refused(github, find, url):
    github.deploy(HEAD, url)
    with pytest.raises(TargetError, match="no address"):
        find()


def test_secrets_go_only_to_a_listed_host(github, find):
    github.deploy(HEAD, URL)
    assert find(target=f"{BYPASS}, allowed_hosts: ['*-acme.vercel.app']") == f"{URL}/api/chat"
    for target in (BYPASS, f"{BYPASS}, allowed_hosts: ['*-other.vercel.app']"):
        with pytest.raises(TargetError, match="allowed_hosts"):
            find(target=target)


def test_a_missing_permission_and_a_cancelled_job_end_the_wait(github, find):
    stop = threading.Event()
    stop.set()
    with pytest.raises(TargetError, match="cancelled"):
        find(seconds=600, stop=stop)
    del github.permissions["deployments"]
    with pytest.raises(TargetError, match="`deployments: read`"):
        find(seconds=600)


@pytest.mark.parametrize("name", ["storybook", "github-pages", "Preview – docs"])
def test_auto_passes_over_a_site_that_is_no_agent(github, find, name):
    github.deploy(HEAD, URL, name)
    with pytest.raises(preview.NoPreview, match=name):
        find()
    assert find(name) == f"{URL}/api/chat"


def test_either_list_is_enough(github, find):
    github.add_status(HEAD, context="netlify/support/deploy-preview", state="success", target_url=URL)
    github.permissions = {"statuses": "read"}
    assert find() == f"{URL}/api/chat"

    def deploy_late(method, path):
        if len(github.requests) == 5:
            github.deploy(HEAD, URL)

    github.permissions, github.before_request = {"deployments": "read"}, deploy_late
    assert find(seconds=60) == f"{URL}/api/chat"
    github.permissions = {}
    with pytest.raises(TargetError, match=r"`deployments: read`.*`statuses: read`"):
        find(seconds=600)


def test_an_unexpected_preview_is_waited_for_only_once_it_shows(github, find):
    with pytest.raises(preview.NoPreview):
        find(seconds=600, is_expected=False)
    deployment = github.deploy(HEAD, URL, state=None)

    def finish(method, path):
        if len(github.requests) == 8:
            deployment["statuses"] = [{"state": "success", "environment_url": URL}]

    github.before_request = finish
    assert find(seconds=600, is_expected=False) == f"{URL}/api/chat"
