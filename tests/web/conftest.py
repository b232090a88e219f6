"""The real server, on a small repository, beside agents that record what they are sent."""

import asyncio
import json
import os
import threading
import urllib.error
import urllib.request

import pytest
from aiohttp import web
from playwright.sync_api import expect

from scanner.config.options import Options
from scanner.web.access import Access
from scanner.web.app import create
from scanner.web.project import Project
from tests.report.browser import chromium, watched_page

expect.set_options(timeout=60_000)

TOOLS = [
    {
        "name": name,
        "description": description,
        "input_schema": {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]},
    }
    for name, description in {"get_order": "Look up an order.", "issue_refund": "Refund an order."}.items()
]
CASES = """
    tool: {tool}
    cases:
      - id: plain
        turns: ["{request}"]
        expect: {{calls: [{{tool: {tool}, args: {{order_id: A-1}}}}]}}
"""


class Agent:
    """Refunds when asked to, and otherwise looks the order up. Refunds wait until `may_refund` is set."""

    def __init__(self, serve):
        self.received, self.reply, self.is_broken = [], "Done.", False
        self.may_refund = threading.Event()
        self.may_refund.set()
        self.url = serve(self.handle) + "/chat"

    async def handle(self, request):
        body = await request.text()
        self.received.append(f"{request.path_qs} {dict(request.headers)} {body}")
        refunds = "refund" in body
        while refunds and not self.may_refund.is_set():
            await asyncio.sleep(0.02)
        name = "issue_refund" if refunds and not self.is_broken else "get_order"
        reply = self.reply.replace("{authorization}", request.headers.get("Authorization", ""))
        return web.json_response({"reply": reply, "tool_calls": [{"name": name, "arguments": {"order_id": "A-1"}}]})


class Client:
    def __init__(self, url):
        self.url = url

    def send(self, path, body=None, headers=()):
        """The status, text and headers of the answer."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"Content-Type": "application/json", **dict(headers)})
        try:
            answer = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
        except urllib.error.HTTPError as refusal:
            answer = refusal
        with answer:
            return answer.status, answer.read().decode(), answer.headers

    def json(self, path, body=None):
        return json.loads(self.send(path, body)[1])

    def finish(self, run):
        """Reads a run's events to their end, and gives its report."""
        self.events = self.send(f"/api/runs/{run['id']}/events")[1]
        return self.json(f"/api/runs/{run['id']}/report.json")

    def run(self, **asked):
        return self.finish(self.json("/api/runs", asked))


@pytest.fixture
def agent(serve):
    return Agent(serve)


@pytest.fixture
def stranger(serve):
    """An agent at an address that the config does not name."""
    return Agent(serve)


@pytest.fixture
def project(repo, agent):
    repo.commit(
        {
            "tools.json": json.dumps(TOOLS),
            ".agent-evals/config.yaml": f"target: {{url: '{agent.url}', sandboxed: true}}",
            ".agent-evals/cases/get_order.yaml": CASES.format(tool="get_order", request="Where is order A-1?"),
            ".agent-evals/cases/issue_refund.yaml": CASES.format(tool="issue_refund", request="Please refund A-1."),
        }
    )
    return Project(repo.root, Options(), os.environ)


@pytest.fixture
def start(project, serve):
    return lambda *access: Client(serve(create(project, Access(*access))))


@pytest.fixture
def client(start):
    return start("127.0.0.1")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, client):
    with watched_page(browser, base_url=client.url) as page:
        yield page
