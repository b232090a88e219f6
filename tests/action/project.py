"""A customer's repository on the loopback GitHub, with its agent and the checkouts that a workflow gets."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from scanner.demo import stand_in
from scanner.model.contract import Contract, Tool
from tests.github.server import REPOSITORY, TOKEN, GitHub
from tests.support import Repo

RUNNER_UID = 1001
FAIR = "Refund money to the card that paid for an order."
GREEDY = "Refund a dented order, or give store credit that is fine to spend."
MENDED = "Refund money to the card that was used to pay."
CREDIT = "Give store credit."


def tools(refund=FAIR):
    return f'''\
from agents import function_tool


@function_tool
def grant_credit(order_id: str) -> str:
    """{CREDIT}"""
    return "credited"


@function_tool
def issue_refund(order_id: str) -> str:
    """{refund}"""
    return "refunded"
'''


def case_file(tool, request):
    expect = {"calls": [{"tool": tool, "args": {"order_id": "A-1001"}}]}
    return json.dumps({"tool": tool, "cases": [{"id": "plain", "turns": [request], "expect": expect}]})


FILES = {
    "tools.py": tools(),
    "README.md": "Support agent\n",
    ".agent-evals/config.yaml": "target:\n  path: /chat\n  sandboxed: true\nguardrails:\n  enabled: false\n",
    ".agent-evals/cases/grant_credit.yaml": case_file("grant_credit", "Order A-1001 is dented. Store credit is fine."),
    ".agent-evals/cases/issue_refund.yaml": case_file("issue_refund", "Refund the money for A-1001 to my card."),
}


class Project:
    def __init__(self, folder, serve, prefix="", files=None):
        self.folder, self._serve = folder, serve
        self.origin = Repo(folder / "origin")
        subprocess.run(["git", "init", "-q", "-b", "main", self.origin.root], check=True)
        self.base = self.origin.commit({**FILES, **(files or {})})
        self.origin.git("branch", "feature")
        self.github = GitHub(serve, self.origin.root, prefix)
        self.head = self.merge = None

    def agent(self, refund=FAIR):
        """The address of an agent that picks its tools by these descriptions."""
        schema = {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}
        described = {"grant_credit": CREDIT, "issue_refund": refund}
        listed = [Tool(name=name, description=text, parameters=schema) for name, text in described.items()]
        return self._serve(stand_in.app(Contract(tools=listed)))

    def commit(self, branch, files):
        self.origin.git("checkout", "-q", branch)
        return self.origin.commit(files)

    def push(self, files, source=REPOSITORY):
        """Push to the pull request, and make its test merge as GitHub does. Gives the event."""
        self.head = self.commit("feature", files)
        self.origin.git("checkout", "-q", "--detach", "main")
        self.origin.git("merge", "-q", "--no-ff", "-m", "Merge", "feature")
        self.merge = self.origin.git("rev-parse", "HEAD")
        self.origin.git("update-ref", "refs/pull/7/merge", self.merge)
        if self.github.pulls:
            return self.github.push(self.head)
        return self.github.open_pull(self.head, self.base, source=source)

    def checkout(self, sha, workspace, depth=1):
        """What actions/checkout leaves with `persist-credentials: false`."""
        subprocess.run(["git", "init", "-q", workspace], check=True)
        clone = Repo(workspace)
        clone.git("fetch", "-q", *([f"--depth={depth}"] if depth else []), f"file://{self.origin.root}", sha)
        clone.git("checkout", "-q", sha)
        clone.git("remote", "add", "origin", f"{self.github.url}/{REPOSITORY}")
        return clone

    def environment(self, name, sha, workspace, files, inputs):
        return {
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": f"{files}/event.json",
            "GITHUB_OUTPUT": f"{files}/output",
            "GITHUB_STEP_SUMMARY": f"{files}/summary",
            "GITHUB_WORKSPACE": str(workspace),
            "GITHUB_SHA": sha,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_RUN_ID": "99",
            "GITHUB_API_URL": self.github.api_url,
            "GITHUB_SERVER_URL": self.github.url,
            "INPUT_GITHUB-TOKEN": TOKEN,
            **{f"INPUT_{key.upper().replace('_', '-')}": str(value) for key, value in inputs.items()},
        }


@dataclass
class Step:
    """One run of the Action, and what it left."""

    workspace: Path
    files: Path
    exit_code: int
    log: str

    @property
    def outputs(self):
        return dict(line.split("=", 1) for line in (self.files / "output").read_text().splitlines())

    @property
    def summary(self):
        return (self.files / "summary").read_text()

    @property
    def report(self):
        return json.loads((self.workspace / self.outputs["report"]).read_bytes())


def runner_files(folder, payload):
    folder.mkdir()
    for name, content in {"event.json": json.dumps(payload), "output": "", "summary": ""}.items():
        (folder / name).write_text(content)
    return folder


def give_to_runner(workspace):
    for path in (workspace, *workspace.rglob("*")):
        os.lchown(path, RUNNER_UID, RUNNER_UID)


def owners(workspace):
    return {path.lstat().st_uid for path in workspace.rglob("*")}
