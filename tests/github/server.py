"""A stateful GitHub on loopback: REST, git over HTTP and artifact storage.

It enforces the limits that GitHub's OpenAPI description leaves out. With OCTOKIT set to the folder of the @octokit
packages, as `make test-action` does, each request is checked against that description too.
"""

import base64
import io
import json
import os
import subprocess
import zipfile
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path

from aiohttp import web

REPOSITORY = "acme/support"
TOKEN = "ghs_loopback0123456789abcdefghij"
BOT = {"login": "github-actions[bot]", "type": "Bot"}
ALL_PERMISSIONS = {
    "actions": "read",
    "checks": "write",
    "contents": "read",
    "deployments": "read",
    "pull-requests": "write",
    "statuses": "write",
}
CONCLUSIONS = {"success", "failure", "neutral", "cancelled", "skipped", "timed_out", "action_required"}


class GitHub:
    def __init__(self, serve, origin=None, prefix=""):
        """`origin` is the repository that git fetches from. Enterprise Server has the prefix /api/v3."""
        self.origin, self.prefix = origin, prefix
        self.permissions, self.user = dict(ALL_PERMISSIONS), BOT
        self.pulls, self.comments, self.events = {}, defaultdict(list), defaultdict(list)
        self.statuses, self.checks, self.deployments, self.runs, self.archives = [], [], [], [], {}
        self.requests, self.violations, self.faults = [], [], []
        self.before_request = lambda method, path: None
        self._ids = count(1)
        self.url = serve(self._app())
        self.api_url = self.url + prefix
        self._storage = serve(self._stored).replace("127.0.0.1", "localhost")

    # What people and other services do.

    def now(self):
        return (datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=next(self._ids))).isoformat()

    def open_pull(self, head, base, number=7, source=REPOSITORY, branch="feature", labels=()):
        self.pulls[number] = {
            "number": number,
            "state": "open",
            "created_at": self.now(),
            "labels": [],
            "head": {"sha": head, "ref": branch, "repo": {"full_name": source}},
            "base": {"sha": base, "ref": "main", "repo": {"full_name": REPOSITORY}},
        }
        for name in labels:
            self._add_label(name, number)
        return self._pull_event(number, "opened")

    def push(self, head, number=7, force=False):
        pull = self.pulls[number]
        pull["head"]["sha"] = head
        if force:
            self.events[number].append({"event": "head_ref_force_pushed", "created_at": self.now()})
        return self._pull_event(number, "synchronize")

    def label(self, name, number=7):
        self._add_label(name, number)
        return self._pull_event(number, "labeled", label={"name": name})

    def _add_label(self, name, number):
        self.pulls[number]["labels"].append({"name": name})
        self.events[number].append({"event": "labeled", "created_at": self.now(), "label": {"name": name}})

    def unlabel(self, name, number=7):
        self.pulls[number]["labels"].remove({"name": name})
        self.events[number].append({"event": "unlabeled", "created_at": self.now(), "label": {"name": name}})
        return self._pull_event(number, "unlabeled", label={"name": name})

    def _pull_event(self, number, action, **more):
        head = self.pulls[number]["head"]
        self.add_run(head["sha"], "pull_request", head["ref"], head["repo"]["full_name"])
        return event(action=action, pull_request=self.pulls[number], **more)

    def add_run(self, sha, trigger="push", branch="main", source=REPOSITORY, artifacts=None):
        """`artifacts` maps a name to its files, or to the bytes of its archive."""
        listed = []
        for name, content in (artifacts or {}).items():
            listed.append({"id": next(self._ids), "name": name, "expired": False})
            self.archives[listed[-1]["id"]] = content if isinstance(content, bytes) else zipped(content)
        run = {"id": next(self._ids), "event": trigger, "head_sha": sha, "head_branch": branch, "artifacts": listed}
        self.runs.insert(0, {**run, "head_repository": {"full_name": source}, "created_at": self.now()})
        return self.runs[0]

    def deploy(self, sha, url, environment="Preview", state="success", production=False, key="environment_url", **more):
        deployment = {"id": next(self._ids), "sha": sha, "environment": environment}
        statuses = [{"state": state, "environment_url": "", key: url, **more}, {"state": "pending"}] if state else []
        self.deployments.insert(0, {**deployment, "production_environment": production, "statuses": statuses})
        return self.deployments[0]

    def add_status(self, sha, **status):
        self.statuses.insert(0, {"sha": sha, **status})

    def add_comment(self, body, user, number=7):
        self.comments[number].append({"id": next(self._ids), "body": body, "user": user})
        return self.comments[number][-1]

    def fail(self, method, path, status, message="Server Error", headers=None, times=1, applied=False):
        """Refuse the next requests whose path holds `path`. An `applied` one takes effect all the same."""
        self.faults += [(method, path, status, message, headers, applied)] * times

    def status(self, sha, context="agent-evals"):
        return next((each for each in self.statuses if (each["sha"], each["context"]) == (sha, context)), None)

    @property
    def writes(self):
        return [request for request in self.requests if request[0] != "GET"]

    # The service.

    def _app(self):
        app = web.Application(client_max_size=2**24)
        for method, path, permission, handler in [
            ("GET", "pulls", "pull-requests", self._list_pulls),
            ("GET", "pulls/{number}", "pull-requests", lambda number, **_: self.pulls.get(int(number))),
            ("GET", "commits/{sha}/pulls", "pull-requests", self._pulls_of_commit),
            ("GET", "issues/{number}/events", "pull-requests", lambda number, **_: self.events[int(number)]),
            ("GET", "issues/{number}/comments", "pull-requests", lambda number, **_: self.comments[int(number)]),
            ("POST", "issues/{number}/comments", "pull-requests", self._create_comment),
            ("PATCH", "issues/comments/{id}", "pull-requests", self._edit_comment),
            ("GET", "commits/{sha}/statuses", "statuses", lambda sha, **_: _where(self.statuses, sha=sha)),
            ("POST", "statuses/{sha}", "statuses", self._create_status),
            ("POST", "check-runs", "checks", self._create_check),
            ("PATCH", "check-runs/{id}", "checks", self._edit_check),
            ("GET", "compare/{range}", "contents", self._compare),
            ("GET", "deployments", "deployments", lambda query, **_: _where(self.deployments, **_only(query, "sha"))),
            ("GET", "deployments/{id}/statuses", "deployments", self._deployment_statuses),
            ("GET", "actions/runs", "actions", self._list_runs),
            ("GET", "actions/runs/{id}/artifacts", "actions", self._list_artifacts),
            ("GET", "actions/artifacts/{id}/zip", "actions", self._redirect_to_storage),
        ]:
            app.router.add_route(method, f"{self.prefix}/repos/{REPOSITORY}/{path}", self._route(permission, handler))
        app.router.add_get(f"{self.prefix}/user", self._route(None, self._whoami))
        app.router.add_route("*", f"/{REPOSITORY}/{{service:info/refs|git-upload-pack}}", self._git)
        app.router.add_route("*", "/{path:.*}", self._unknown)
        return app

    def _route(self, permission, handler):
        async def handle(request):
            data = await request.read()
            self.requests.append((request.method, request.path))
            self.before_request(request.method, request.path)
            if request.headers.get("Authorization", "").split()[-1:] != [TOKEN]:
                return _refusal(401, "Bad credentials")
            enough = ("read", "write") if request.method == "GET" else ("write",)
            if permission and self.permissions.get(permission) not in enough:
                return _refusal(403, "Resource not accessible by integration")
            fault = next((f for f in self.faults if f[0] == request.method and f[1] in request.path), None)
            try:
                _check_against_description(request, data, self.prefix)
                if fault is None or fault[-1]:
                    reply = handler(**request.match_info, query=request.query, body=json.loads(data or "{}"))
            except AssertionError as error:
                self.violations.append(f"{request.method} {request.path}: {error}")
                return _refusal(422, "Validation Failed")
            if fault:
                self.faults.remove(fault)
                return _refusal(*fault[2:5])
            return _response(request, reply)

        return handle

    async def _unknown(self, request):
        self.violations.append(f"{request.method} {request.path}: no such route")
        return _refusal(404, "Not Found")

    def _whoami(self, **_):
        return _refusal(403, "Resource not accessible by integration") if self.user["type"] == "Bot" else self.user

    def _list_pulls(self, query, **_):
        def label(head):
            return f"{head['repo']['full_name'].partition('/')[0]}:{head['ref']}"

        pulls = _where(self.pulls.values(), state=query["state"])
        return [pull for pull in pulls if query.get("head") in (None, label(pull["head"]))]

    def _pulls_of_commit(self, sha, **_):
        """Those that hold the commit anywhere, as GitHub's does."""
        return [pull for pull in self.pulls.values() if self._merge_base(sha, pull["head"]["sha"]) == sha]

    def _create_comment(self, number, body, **_):
        _check_comment(body)
        return self.add_comment(body["body"], self.user, int(number))

    def _edit_comment(self, id, body, **_):
        _check_comment(body)
        [comment] = [each for thread in self.comments.values() for each in _where(thread, id=int(id))]
        comment.update(body)
        return comment

    def _create_status(self, sha, body, **_):
        assert body.keys() <= {"state", "context", "description", "target_url"}, body.keys()
        assert body["state"] in ("error", "failure", "pending", "success"), body["state"]
        assert len(body["description"]) <= 140, "the description is too long"
        assert max(map(ord, body["description"])) <= 0xFFFF, "the description has a four-byte character"
        self.add_status(sha, **body)
        return {**body, "creator": self.user}

    def _create_check(self, body, **_):
        assert body.keys() <= {"name", "head_sha", "details_url", "status", "conclusion", "output"}, body.keys()
        assert body.get("status") != "completed" or body.get("conclusion") in CONCLUSIONS, "no conclusion"
        self.checks.append({**body, "id": next(self._ids), "annotations": _checked_annotations(body["output"])})
        return self.checks[-1]

    def _edit_check(self, id, body, **_):
        [check] = _where(self.checks, id=int(id))
        check["annotations"] += _checked_annotations(body["output"])
        return check

    def _compare(self, range, **_):
        return {"merge_base_commit": {"sha": self._merge_base(*range.split("..."))}}

    def _merge_base(self, one, other):
        return subprocess.check_output(["git", "-C", self.origin, "merge-base", one, other], text=True).strip()

    def _deployment_statuses(self, id, **_):
        return _where(self.deployments, id=int(id))[0]["statuses"]

    def _list_runs(self, query, **_):
        filters = {"head_sha": "head_sha", "branch": "head_branch", "event": "event"}
        return "workflow_runs", _where(
            self.runs, **{key: query[name] for name, key in filters.items() if name in query}
        )

    def _list_artifacts(self, id, **_):
        return "artifacts", _where(self.runs, id=int(id))[0]["artifacts"]

    def _redirect_to_storage(self, id, **_):
        return web.Response(status=302, headers={"Location": f"{self._storage}/{id}?sig=signed"})

    async def _stored(self, request):
        if "Authorization" in request.headers:
            self.violations.append("the token was sent to the storage host")
        return web.Response(body=self.archives[int(request.path[1:])])

    async def _git(self, request):
        login = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        given = request.headers.getall("Authorization", [])
        if len(given) > 1:
            return web.Response(status=400, text='Duplicate header: "Authorization"')
        if not given or given[0].split()[-1] != login or "contents" not in self.permissions:
            return web.Response(status=404, text="Repository not found.")
        is_listing = request.method == "GET"
        command = ["git", "upload-pack", "--stateless-rpc", *["--advertise-refs"] * is_listing, self.origin]
        settings = {"GIT_PROTOCOL": "version=2", "PATH": os.environ["PATH"]}
        done = subprocess.run(command, input=await request.read(), capture_output=True, env=settings)
        kind = "advertisement" if is_listing else "result"
        return web.Response(body=done.stdout, content_type=f"application/x-git-upload-pack-{kind}")


def event(**fields):
    """A payload, frozen as GitHub freezes it for reruns."""
    return json.loads(json.dumps({"repository": {"full_name": REPOSITORY, "default_branch": "main"}, **fields}))


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return archive.getvalue()


def _where(items, **wanted):
    return [item for item in items if wanted.items() <= item.items()]


def _only(query, key):
    return {key: query[key]} if key in query else {}


def _refusal(status, message, headers=None):
    return web.json_response({"message": message}, status=status, headers=headers)


def _response(request, reply):
    if reply is None or isinstance(reply, web.Response):
        return _refusal(404, "Not Found") if reply is None else reply
    if isinstance(reply, dict):
        return web.json_response(reply, status=201 if request.method == "POST" else 200)
    key, items = reply if isinstance(reply, tuple) else (None, reply)
    size, page = min(int(request.query.get("per_page", 30)), 100), int(request.query.get("page", 1))
    more = {"Link": f'<{request.url.update_query(page=page + 1)}>; rel="next"'} if len(items) > size * page else {}
    shown = items[size * (page - 1) : size * page]
    return web.json_response({"total_count": len(items), key: shown} if key else shown, headers=more)


def _check_comment(body):
    assert body.keys() == {"body"}, body.keys()
    assert 0 < len(body["body"].encode()) <= 65_536, "the body is empty or too long"


def _checked_annotations(output):
    assert {"title", "summary"} <= output.keys() <= {"title", "summary", "text", "annotations"}, output.keys()
    assert len(output["summary"].encode()) <= 65_535, "the summary is too long"
    annotations = output.get("annotations", [])
    assert len(annotations) <= 50, "too many annotations"
    for each in annotations:
        assert each.keys() == {"path", "start_line", "end_line", "annotation_level", "title", "message"}, each.keys()
        assert len(each["title"]) <= 255 and 0 < len(each["message"].encode()) <= 65_536, "an annotation is too long"
        assert 1 <= each["start_line"] <= each["end_line"], "an annotation has no line"
    return list(annotations)


def _check_against_description(request, data, prefix):
    if folder := os.environ.get("OCTOKIT"):
        from openapi_core.testing import MockRequest

        path = request.path.removeprefix(prefix)
        mock = MockRequest("http://github.test", request.method, path, args=dict(request.query), data=data or None)
        description = _description(folder, "ghes-3.19.json" if prefix else "api.github.com.json")
        errors = list(description.request_validator.iter_errors(mock))
        assert not errors, f"{errors[0]!r} {errors[0].__cause__!r}"


@cache
def _description(folder, name):
    from openapi_core import Config, OpenAPI

    spec = json.loads(Path(folder, "openapi", "generated", name).read_bytes())
    spec["servers"] = [{"url": "http://github.test"}]
    return OpenAPI.from_dict(spec, config=Config(spec_validator_cls=None))
