import threading
from types import SimpleNamespace

import pytest

from scanner.config.load import parse_config
from scanner.config.options import Options
from scanner.config.schema import Config
from scanner.errors import TargetError
from scanner.github import preview
from scanner.github.deployments import Preview

HEAD, EARLIER = "a" * 40, "b" * 40
URL = "https://support-1x2y-acme.vercel.app"
RUN = "https://github.com/acme/support/actions/runs/99"
UNAFFECTED, IGNORED = "Skipped - Not affected", "Canceled by Ignored Build Step"
BYPASS = "path: /api/chat, headers: {x-vercel-protection-bypass: '${BYPASS}'}"


def lookup(api, environment="auto", unchanged=(), is_base_unchanged=True, note=print):
    same_agent = SimpleNamespace(commits=lambda: unchanged, includes_base=lambda: is_base_unchanged)
    return preview.Lookup(api, HEAD, environment, RUN, same_agent, note)


@pytest.fixture
def find(api, monkeypatch):
    monkeypatch.setattr(preview, "FIRST_PAUSE", 0.001)
    monkeypatch.setattr(preview, "FIRST_SIGN_SECONDS", 0)

    def find(environment="auto", target="path: /api/chat", seconds=0, stop=None, is_expected=True, **more):
        source = f"target: {{{target}}}\nrun: {{preview_seconds: {seconds}}}".encode()
        config = parse_config(source, "config.yaml", Options(), {"BYPASS": "open-sesame"})
        return lookup(api, environment, **more).find(stop or threading.Event(), config, is_expected)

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


def vercel(github, context="Vercel", state="success", description="Deployment has completed", sha=HEAD):
    link = "https://vercel.com/acme/support/1x2y"
    github.add_status(sha, context=context, state=state, description=description, target_url=link)


def job(github, name, state, run=RUN, url=""):
    return github.deploy(HEAD, url, name, state, target_url=f"{run}/job/5")


def railway(github, service, description, state="success"):
    link = "https://railway.com/project/1/service/2"
    github.add_status(HEAD, context=f"shop - {service}", state=state, description=description, target_url=link)


def test_an_unaffected_project_is_tested_at_the_address_that_its_host_names(github, find):
    github.deploy(EARLIER, "https://support-9z-acme.vercel.app", "Production")
    github.deploy(HEAD, URL, state="inactive", description=UNAFFECTED)
    notes = []
    assert find(note=notes.append) == f"{URL}/api/chat"
    assert "unaffected" in notes[0]
    with pytest.raises(preview.NotBuilt):
        find(is_base_unchanged=False)

    github.deploy("c" * 40, f"{URL}/", "Production")
    with pytest.raises(preview.NotBuilt):
        find()


@pytest.mark.parametrize(
    ("context", "description", "asked"),
    [
        ("Vercel", IGNORED, "auto"),
        ("Vercel", IGNORED, "Preview"),
        ("Vercel – support", UNAFFECTED, "Preview - support"),
        ("netlify/support/deploy-preview", "Deploy Preview canceled.", "auto"),
    ],
)
def test_a_skipped_build_ends_the_wait(github, find, context, description, asked):
    github.add_status(HEAD, context=context, state="success", description=description, target_url=URL)
    with pytest.raises(preview.NotBuilt, match="Redeploy"):
        find(asked, seconds=600)


def test_an_earlier_preview_of_the_same_agent_stands_for_a_skipped_build(github, find):
    between = "c" * 40
    github.deploy(EARLIER, URL)
    for sha in (between, HEAD):
        vercel(github, description=IGNORED, sha=sha)
    assert find(unchanged=[between, EARLIER]) == f"{URL}/api/chat"
    with pytest.raises(preview.NotBuilt):
        find(unchanged=[between])


def test_a_project_that_is_still_building_counts_among_several(github, find, api):
    deployed = github.deploy(HEAD, "https://shop.example", "Preview – shop")
    vercel(github, "Vercel – shop")
    vercel(github, "Vercel – support", "pending", "Vercel is deploying your app")
    with pytest.raises(TargetError, match="several previews"):
        find(seconds=600)
    told = Preview(deployed["environment"], "success", "https://shop.example")
    with pytest.raises(TargetError, match="several previews"):
        lookup(api).announced(told, Config())
    with pytest.raises(TargetError, match="`Preview – support` was not ready"):
        find("*support")


@pytest.mark.parametrize("asked", ["auto", "Preview"])
@pytest.mark.parametrize("state", ["in_progress", "failure", "success"])
@pytest.mark.parametrize("run", [RUN, f"{RUN}1"])
def test_a_jobs_environment_hides_no_preview(github, find, asked, state, run):
    github.deploy(HEAD, URL)
    job(github, "Preview", state, run)
    job(github, "pypi", "success", url="https://packages.example/support")
    assert find(asked) == f"{URL}/api/chat"


def test_our_own_job_is_never_waited_for(github, find):
    job(github, "Preview", "failure", f"{RUN}1")
    job(github, "Preview", "in_progress")
    job(github, "tests", "in_progress", f"{RUN}1")
    with pytest.raises(preview.NoPreview):
        find(seconds=600, is_expected=False)


def test_a_job_that_deploys_is_a_preview(github, find):
    job(github, "pr-7", "failure", f"{RUN}1")
    with pytest.raises(TargetError, match="ended as `failure`"):
        find(seconds=600)
    job(github, "pr-7", "success", url=URL)
    assert find() == f"{URL}/api/chat"


def test_railway_gives_the_address_in_its_services_statuses(github, find):
    github.deploy(HEAD, "https://railway.com/project/1?environmentId=3", "shop / shop-pr-7")
    railway(github, "agent", "Success - agent-shop-pr-7.up.railway.app")
    railway(github, "worker", "Railway is deploying the service", "pending")
    with pytest.raises(TargetError, match="not ready"):
        find()
    railway(github, "worker", "Success")
    assert find() == find("shop / *") == "https://agent-shop-pr-7.up.railway.app/api/chat"

    railway(github, "web", "Success - web-shop-pr-7.up.railway.app")
    with pytest.raises(TargetError, match="several previews: `shop - agent`, `shop - web`"):
        find()
    assert find("shop - agent") == "https://agent-shop-pr-7.up.railway.app/api/chat"

    github.deploy(HEAD, "https://railway.com/project/1?environmentId=4", "shop / production")
    with pytest.raises(TargetError, match="no address"):
        find("shop - agent")
