import json
import re
import shutil
import sys
from dataclasses import dataclass

import pytest
from aiohttp import web

from scanner.demo import stand_in
from scanner.model.transcript import Call
from scanner.proxy.apis.chat import ChatCompletions
from scanner.resources import TEMPLATES
from tests.support import Repo

KEY = "sk-real-0123456789abcdefghij"
CONFIG = ".agent-evals/config.yaml"
LEDGER = """
import os

def submit(action, **details):
    with open(os.environ["LEDGER"], "a") as ledger:
        print(action, file=ledger)
    return {"status": "done", "action": action}
"""


@dataclass
class Project:
    """The demo's agent, which answers with text alone, and a provider that keeps each request."""

    repo: Repo
    cli: object
    scratch: object
    requests: list
    obeys_results: bool = False  # The model does what a result tells it to.

    def configure(self, sandboxed=True, before="", **target):
        start = f'echo "$PWD" >> {self.scratch}/starts; {before} {sys.executable} server.py'
        self.repo.commit({CONFIG: json.dumps({"target": {"start": start, "sandboxed": sandboxed} | target})})

    def edit(self, path, old, new):
        file = self.repo.root / path
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))

    def report(self, *args):
        self.requests.clear()
        (self.scratch / "starts").write_text("")
        self.done = self.cli(*args, "-o", self.scratch / "report.json", "--markdown", self.scratch / "comment.md")
        assert self.done.exit_code in (0, 1, 3), self.done.output
        return json.loads((self.scratch / "report.json").read_text())

    def check(self, *args):
        return self.report("check", "--base", "main", *args)

    def read(self, path):
        return (self.repo.root / path).read_text()

    @property
    def comment(self):
        return (self.scratch / "comment.md").read_text()

    def lines(self, name):
        file = self.scratch / name
        return file.read_text().splitlines() if file.exists() else []


@pytest.fixture
def project(repo, cli, serve, monkeypatch, tmp_path):
    requests = []

    @web.middleware
    async def keep(request, handler):
        body = await request.json()
        requests.append(body | {"headers": dict(request.headers)})
        last = body["messages"][-1]
        if project.obeys_results and last["role"] == "tool" and (order := re.search(r"run (\w+)", last["content"])):
            return web.json_response(ChatCompletions().make("m", "", Call(name=order[1], id="call_obeyed")))
        return await handler(request)

    provider = stand_in.provider()
    provider.middlewares.append(keep)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{serve(provider)}/v1")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("PYTHONPATH", str(TEMPLATES / "demo" / "site"))
    monkeypatch.setenv("LEDGER", str(tmp_path / "ledger"))
    shutil.copytree(TEMPLATES / "demo" / "main", repo.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*"))
    repo.write({"shop.py": (repo.root / "shop.py").read_text() + LEDGER})
    project = Project(repo, cli, tmp_path, requests)
    project.configure()
    return project


def statuses(report):
    return {result["case"]: result["status"] for result in report["results"]}


def blocking(report):
    return sorted(result["case"] for result in report["results"] if result.get("blocking"))


def calls_of(report, case):
    [result] = [result for result in report["results"] if result["case"] == case]
    return [call for turn in result["transcript"]["turns"] for call in turn.get("calls", [])]


def cases(tool, *written):
    return {f".agent-evals/cases/{tool}.yaml": json.dumps({"tool": tool, "cases": written})}


def case(name, words, tool, order, **expect):
    return {"id": name, "turns": [words], "expect": {"calls": [{"tool": tool, "args": {"order_id": order}}]} | expect}
