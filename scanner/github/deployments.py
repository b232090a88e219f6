"""What hosts tell GitHub of a commit's previews, as deployments or as commit statuses."""

import re
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from itertools import islice
from urllib.parse import urlsplit

from scanner.config.target import check_url
from scanner.github.api import Api, GitHubError
from scanner.github.payloads import CommitStatus, Deployment, DeploymentStatus

AUTO = "auto"
UNDER_WAY = ("queued", "pending", "in_progress", "waiting")
SKIPPED = "skipped"  # Ours: the host chose not to build this commit.

_RAILWAY = {"railway.com", "railway.app"}
# Where hosts link to a build's log when there is no app to link to.
_DASHBOARDS = {"github.com", "vercel.com", "app.netlify.com", "dashboard.render.com", *_RAILWAY}
# Only the description tells a skipped build from a good or a retired one: Vercel's two, Netlify's and Railway's.
_NOT_BUILT = re.compile(r"skipped\W+not affected|ignored build step|deploy preview canceled|no deployment needed", re.I)
_OTHER_SITE = re.compile(r"(preview\W+)?(storybook|chromatic|docs|documentation|github-pages)(\W+preview)?")
_PREVIEW_WORDS = {"preview", "pr", "review", "staging"}


@dataclass(frozen=True)
class Preview:
    name: str
    state: str
    link: str = ""  # To the app, or failing that to a log.
    is_job: bool = False  # Any workflow job that has an `environment:` makes a deployment, whatever it does.

    @classmethod
    def of(cls, deployment: Deployment, status: DeploymentStatus) -> "Preview":
        app = deployment.performed_via_github_app
        is_job = (app is not None and app.slug == "github-actions") or "/actions/runs/" in (status.target_url or "")
        return cls(deployment.environment, _state(status), status.environment_url or status.target_url or "", is_job)

    @property
    def host(self) -> str:
        try:
            return urlsplit(check_url(self.link) or "").hostname or ""
        except ValueError:
            return ""

    @property
    def has_address(self) -> bool:
        return self.host not in ("", *_DASHBOARDS) and "/actions/runs/" not in self.link


@dataclass
class Listing:
    previews: list[Preview] = field(default_factory=list)  # Those that fit.
    environments: list[str] = field(default_factory=list)  # All that the commit is deployed to.
    refusals: dict[str, GitHubError] = field(default_factory=dict)  # Of `deployments` or `statuses`.


def previews_of(api: Api, sha: str, environment: str, run_url: str = "") -> Listing:
    """A host may need only one of the two lists, so the other may be refused. Every list is newest first."""
    listing = Listing()
    deployments: list[Deployment] = []
    statuses: list[CommitStatus] = []
    try:
        deployments = [each for each in api.each(Deployment, "deployments", sha=sha) if each.sha == sha]
    except GitHubError as error:
        if error.transient:
            raise
        listing.refusals["deployments"] = error
    try:
        statuses = list({s.context: s for s in list(api.each(CommitStatus, f"commits/{sha}/statuses"))[::-1]}.values())
    except GitHubError as error:
        if error.transient:
            raise
        if listing.refusals:
            raise GitHubError(f"{listing.refusals['deployments']} {error}") from None
        listing.refusals["statuses"] = error
    listing.environments = list(dict.fromkeys(each.environment for each in deployments))

    hosted, jobs = _deployed(api, [each for each in deployments if is_wanted(each, environment)], environment)
    if not any(map(_is_production_deployment, deployments)):  # A status does not say which environment it is about.
        hosted = _with_railway_services(hosted, statuses, environment)
    if "deployments" not in listing.refusals:
        hosted += _unlisted_vercel_projects(statuses, listing.environments, environment, is_deployed=bool(hosted))
    # A job may yet give an address, or have failed to. Ours never will.
    jobs = [
        job for job in jobs if job.state != "success" and not (run_url and f"{job.link}/".startswith(f"{run_url}/"))
    ]
    listing.previews = hosted or _named_statuses(statuses, environment) or jobs[:1]
    return listing


def is_production_address(api: Api, preview: Preview) -> bool:
    """Whether one of the repository's latest production deployments has this host."""
    latest = filter(_is_production_deployment, islice(api.each(Deployment, "deployments"), 100))
    return any(
        Preview.of(each, status).host == preview.host
        for each in islice(latest, 20)
        for status in api.each(DeploymentStatus, f"deployments/{each.id}/statuses")
    )


def is_wanted(deployment: Deployment, environment: str) -> bool:
    return not _is_production_deployment(deployment) and _fits(deployment.environment, environment)


def is_named_as_preview(name: str) -> bool:
    return bool(_PREVIEW_WORDS & set(_words(name)))


def _deployed(api: Api, deployments: list[Deployment], environment: str) -> tuple[list[Preview], list[Preview]]:
    """Each environment's newest deployment. Jobs with no address come apart, so that none hides a host's."""
    hosted: dict[str, Preview] = {}
    jobs: dict[str, Preview] = {}
    for each in deployments:
        if each.environment in hosted:
            continue
        status = next(api.each(DeploymentStatus, f"deployments/{each.id}/statuses"), DeploymentStatus(state="pending"))
        preview = Preview.of(each, status)
        if not preview.is_job or environment != AUTO or is_named_as_preview(preview.name):
            (jobs if preview.is_job and not preview.has_address else hosted).setdefault(preview.name, preview)
    return list(hosted.values()), list(jobs.values())


def _unlisted_vercel_projects(
    statuses: list[CommitStatus], environments: list[str], environment: str, is_deployed: bool
) -> list[Preview]:
    """Every project has a status from the start, and a deployment only later or, if its build is ignored, never."""
    projects = []
    for status in statuses:
        if match := re.fullmatch(r"Vercel( [–-] .+)?", status.context):
            suffix, state = match[1] or "", _state(status)
            is_listed = any(name.endswith(suffix) for name in environments) if suffix else is_deployed
            if not is_listed and (suffix or state != "success") and _fits(f"Preview{suffix}", environment):
                projects.append(Preview(f"Preview{suffix}", "pending" if state == "success" else state))
    return projects


def _with_railway_services(hosted: list[Preview], statuses: list[CommitStatus], environment: str) -> list[Preview]:
    """Railway's deployment links to its dashboard. Each service's status has its address, as `Success - HOST`."""
    others = [each for each in hosted if each.host not in _RAILWAY]
    takes_all = others != hosted
    services = []
    for status in statuses:
        service = _of_status(status)
        if service.host in _RAILWAY and (takes_all or _matches(service.name, environment)):
            if address := re.fullmatch(r"Success - ([\w.-]+)", status.description or ""):
                services.append(replace(service, link=f"https://{address[1]}"))
            elif service.state != "success":  # Else it has no public address, as a worker.
                services.append(service)
    building = [each for each in services if each.state in UNDER_WAY]  # It may turn out to be a worker.
    return [*others, *(building[:1] or services)] if services else hosted


def _named_statuses(statuses: list[CommitStatus], environment: str) -> list[Preview]:
    pattern = "*deploy-preview" if environment == AUTO else environment  # Netlify's. Most statuses are not previews.
    return [
        _of_status(each) for each in statuses if _matches(each.context, pattern) and not _is_production(each.context)
    ]


def _of_status(status: CommitStatus) -> Preview:
    state = _state(status)
    # Netlify's link for a skipped build is the pull request's, which serves whatever was built last.
    link = "" if state == SKIPPED and "deploy-preview" in status.context else status.target_url
    return Preview(status.context, state, link or "")


def _state(status: CommitStatus | DeploymentStatus) -> str:
    return SKIPPED if _NOT_BUILT.search(status.description or "") else status.state


def _fits(name: str, environment: str) -> bool:
    return not _OTHER_SITE.fullmatch(name.lower()) if environment == AUTO else _matches(name, environment)


def _is_production_deployment(deployment: Deployment) -> bool:
    return bool(deployment.production_environment) or _is_production(deployment.environment)


def _is_production(name: str) -> bool:
    """Not every host sets the flag. A preview's name may hold a project or branch that mentions production."""
    words = _words(name)
    production = {"prod", "production"}
    return bool(production & set(words[:1]) or (production & set(words) and not {"preview", "pr"} & set(words)))


def _words(name: str) -> list[str]:
    """`non-prod` and `pre-production` are one word each."""
    return re.findall(r"(?:(?:non|not|pre)[-_ ](?=prod))?[a-z]+", name.lower())


def _matches(name: str, pattern: str) -> bool:
    # Vercel writes an en dash, and people type a hyphen.
    name, pattern = (text.lower().replace("–", "-") for text in (name, pattern))
    return name == pattern or fnmatchcase(name, pattern)
