"""The files that `init` writes, and what it says to do next."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from scanner import files, git, resources
from scanner.cli.init.answers import Answers, is_local, key_in_environment, tell
from scanner.cli.project.yaml_text import lines_of, scalar
from scanner.config.schema import DEFAULT_PATH
from scanner.errors import UsageError
from scanner.model.contract import Contract
from scanner.report.text import count

if TYPE_CHECKING:
    from scanner.cli.project.servers import Project, Server

WORKFLOW = ".github/workflows/agent-evals.yml"
VERCEL_FILES = ("vercel.json", ".vercel")
_OUR_ACTION = re.compile(rb"(org/agent-evals|/agent-evals)(/local)?@")
_FIRST_KEYS = ("type", "start", "command", "url", "path")


def write_config(root: Path, answers: Answers, server: "Server", contract: Contract) -> None:
    from scanner.effects import seems_to_read

    keys = {key: server.keys.get(key) for key in _FIRST_KEYS} | server.keys
    keys = {key: value for key, value in keys.items() if value}
    if "url" in keys:
        keys["url"] = answers.without_secrets(keys["url"])
    baseline_url = answers.without_secrets(answers.baseline_url)
    readers = sorted({scalar(tool.name) for tool in filter(seems_to_read, contract.tools) if tool.name.isprintable()})
    shapes = _guessed_shapes(contract)
    is_placed = answers.is_placed or bool(server.command)
    key = key_in_environment()
    _write(
        root,
        DEFAULT_PATH,
        "config.yaml.j2",
        keys=lines_of(keys),
        is_placed=is_placed,
        is_off=not is_placed and keys["type"] == "http" and not server.untried,
        is_started=bool(server.command),
        untried=server.untried and scalar(server.untried),
        baseline_url=baseline_url and scalar(baseline_url),
        sandboxed=bool(answers.sandboxed),
        is_on_vercel=any((root / name).exists() for name in VERCEL_FILES),
        readers=readers,
        provider=answers.provider,
        offered=key and key[0],
        shapes=shapes,
    )
    if key and not answers.provider:
        tell(f"{key[1]} is set. For more natural cases, remove the `# ` before `provider`: about one call a tool.")
    if shapes:
        tell(f"It lists {count(len(shapes), 'shape')} by which tools were guessed: settle each under `scan.shapes`.")
    if readers:
        tell(f"It lists {count(len(readers), 'tool')} that may only read: confirm those that do, under `tools`.")


def _guessed_shapes(contract: Contract) -> dict[str, str]:
    """Each shape, with some of its tools."""
    names: dict[str, list[str]] = {}
    for tool in contract.tools:
        if tool.guess == "tool" and tool.shape and (tool.shape + tool.name).isprintable():
            names.setdefault(scalar(tool.shape), []).append(tool.name)
    return {shape: f"{count(len(found), 'tool')}, such as {found[0]}" for shape, found in sorted(names.items())}


def write_workflow(root: Path, answers: Answers, server: "Server", project: "Project") -> None:
    for path in sorted((root / WORKFLOW).parent.glob("*.y*ml")):
        if path == root / WORKFLOW or (path.is_file() and _OUR_ACTION.search(files.read(path))):
            tell(f"Kept {path.relative_to(root).as_posix()}.")
            return
    values: dict[str, object] = {"secrets": list(answers.secrets)}
    if server.command and not answers.preview_environment:
        values |= {
            "local": True,
            "toolchain": [server.toolchain] if server.toolchain else [],
            "folder": None if server.folder == "." else scalar(server.folder),
            "extra_packages": server.packages,
            "secrets": [*answers.secrets, *_model_keys(server, project)],
        }
    elif _stores_tallies(answers, server):
        values["push_branch"] = scalar(_default_branch(root))
    environment = answers.preview_environment and scalar(answers.preview_environment)
    _write(root, WORKFLOW, "workflow.yml.j2", preview_environment=environment, **values)


def next_steps(answers: Answers, server: "Server", project: "Project") -> list[str]:
    steps = [
        f"The address's `{name}` was not saved. Set {variable} to it, in your shell and as a repository secret."
        for variable, name in answers.secrets.items()
    ]
    if not (answers.is_placed or server.command):
        return [
            *steps,
            f"No case runs until `target` in {DEFAULT_PATH} says how to start the agent, or where it answers.",
            "Next, commit these files and open a pull request. Once the agent runs:",
            "  agent-evals doctor --target-url URL    check it",
            "  agent-evals update --target-url URL    write cases, and try them there before they can block",
            "Or remove these files, and run `agent-evals init --start CMD` with the command that serves it on $PORT.",
        ]
    if not answers.sandboxed:
        steps.append("The target is not sandboxed, so a change to a tool that writes may be reported as incomplete.")
    if is_local(answers.target_url):
        steps.append("A workflow cannot reach this machine: replace `url` with `start`, or give it a preview.")
    if server.command and (keys := _model_keys(server, project)):
        steps.append(f"The workflow starts the agent, so add its key to the repository's secrets: {', '.join(keys)}.")
    address = " --target-url URL" if answers.preview_environment else ""
    return [
        *steps,
        f"Baseline: {_baseline(answers, server)}",
        "Next:",
        f"  agent-evals doctor{address}    check {'a running preview' if address else 'the agent'}",
        f"  agent-evals update{_update_flags(server) or address}    write cases, and try them before they can block",
        "Then commit these files and open a pull request.",
    ]


def _update_flags(server: "Server") -> str:
    return " --target-url URL" if "url" in server.keys else ""


def _baseline(answers: Answers, server: "Server") -> str:
    if server.command:
        return "the base branch, started beside each pull request when a case fails."
    if answers.baseline_url:
        return "the default branch's own address, which is asked for no write until `baseline.sandboxed` is true."
    if _stores_tallies(answers, server):
        return "how each case did on the default branch, which the workflow runs on each push."
    return "how each case did in `agent-evals update --target-url URL`. For a live one, set `baseline.url`."


def _stores_tallies(answers: Answers, server: "Server") -> bool:
    """Not with previews: what a push to the default branch deploys is production."""
    url = server.keys.get("url")
    return bool(url) and not (is_local(url) or answers.baseline_url or answers.preview_environment)


def _model_keys(server: "Server", project: "Project") -> list[str]:
    return [] if server.keys.get("type") == "mcp" else project.model_keys


def _default_branch(root: Path) -> str:
    for asked in (["symbolic-ref", "--short", "refs/remotes/origin/HEAD"], ["branch", "--list", "main", "master"]):
        try:
            if names := git.git(root, *asked).replace("*", "").replace("+", "").split():
                return names[0].removeprefix("origin/")
        except UsageError:
            continue
    return "main"


def _write(root: Path, path: str, template: str, /, **values: object) -> None:
    files.write(root / path, resources.render(f"starter/{template}", **values))
    tell(f"Wrote {path}.")
