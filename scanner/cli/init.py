"""`agent-evals init`"""

import os
import re
import sys
from collections import Counter
from pathlib import Path
from typing import get_args
from urllib.parse import urlsplit

import click
import yaml

from scanner import files, git, resources
from scanner.config.load import USUAL_PATHS, load_config
from scanner.config.options import Options
from scanner.config.schema import DEFAULT_PATH
from scanner.config.secrets import SECRET_NAME
from scanner.config.target import AddressedType, check_url, format_of
from scanner.errors import UsageError
from scanner.log import say
from scanner.model.contract import Contract
from scanner.report.text import count

WORKFLOW = ".github/workflows/agent-evals.yml"
PATHS = {"http": "/chat", "mcp": "/mcp"}  # The other formats know theirs.
SHORTEST_KEY = 20  # A query value this long counts as a key, whatever its name.
VERCEL_FILES = ("vercel.json", ".vercel")
PREVIEW_HOST_FILES = (*VERCEL_FILES, "netlify.toml", "render.yaml")

SANDBOX_QUESTION = (
    "Cases ask the agent to act: to refund, cancel or send. Previews often share the production database.\n"
    "Is yours sandboxed, so that nothing it does reaches a real customer?"
)


def _url(context: click.Context | None, parameter: click.Parameter | None, value: str | None) -> str | None:
    try:
        url = check_url(value)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    if url and urlsplit(url).password:
        raise click.BadParameter("the config gets committed. Leave the password out, and send it as a header.")
    return url


@click.command()
@click.option("--sandboxed/--no-sandboxed", default=None, help="Whether the agent's writes reach no real customer.")
@click.option("--target-url", metavar="URL", callback=_url, help="Where the agent answers, if that never changes.")
@click.option("--preview-environment", metavar="NAME", help="Test each pull request's preview; `auto` finds it.")
@click.option("--type", "kind", type=click.Choice(get_args(AddressedType)), help="Default: by framework.")
@click.option("--path", help="The agent's path on that host, such as /api/chat.")
def command(
    sandboxed: bool | None, target_url: str | None, preview_environment: str | None, kind: str | None, path: str | None
) -> None:
    """Find the tools, and write a config and a workflow. No file is ever overwritten.

    Without a terminal it asks nothing, and the agent counts as not sandboxed unless a flag says so.

    \b
    Examples:
      agent-evals init
      agent-evals init --preview-environment auto --sandboxed
      agent-evals init --target-url https://staging.example.com/chat --no-sandboxed
    """
    from scanner.effects import seems_to_read
    from scanner.extract.contract import extract

    root = git.project_root()
    has_config = any(os.path.lexists(root / name) for name in USUAL_PATHS)
    asks = sys.stdin.isatty() and not has_config
    if sandboxed is None:
        sandboxed = asks and click.confirm(SANDBOX_QUESTION, default=False)
    if not (target_url or preview_environment or has_config):
        if _has_any(root, PREVIEW_HOST_FILES):
            preview_environment = "auto"
        elif asks:
            target_url, preview_environment = _ask_for_address()

    folder = git.Folder(root)
    contract = extract(folder, load_config(folder, Options()))
    _tell(_found(contract))
    kind = kind or _type_for(contract)
    if path is None and not urlsplit(target_url or "").path.strip("/"):
        path = _route_of(contract) or PATHS.get(kind)
    target_url, secrets = _without_secrets(target_url)
    values = {"url": target_url, "path": path, "preview_environment": preview_environment}
    values = {name: value and _scalar(value) for name, value in values.items()}

    if has_config:
        _tell("Kept the config that is already there.")
    else:
        readers = sorted(
            {_scalar(tool.name) for tool in filter(seems_to_read, contract.tools) if tool.name.isprintable()}
        )
        facts = {"type": kind, "sandboxed": sandboxed, "is_on_vercel": _has_any(root, VERCEL_FILES), "readers": readers}
        _write(root, DEFAULT_PATH, "config.yaml.j2", **facts, **values)
        if readers:
            _tell(f"It lists {count(len(readers), 'tool')} that may only read: confirm those that do, under `tools`.")
    if workflow := _existing_workflow(root):
        _tell(f"Kept {workflow}.")
    else:
        _write(root, WORKFLOW, "workflow.yml.j2", secrets=secrets, **values)
    if not has_config:
        _tell("\n".join(["", *_next_steps(target_url, preview_environment, sandboxed, secrets)]))


def _ask_for_address() -> tuple[str | None, str | None]:
    def parse(answer: str) -> tuple[str | None, str | None]:
        return (None, "auto") if answer.strip().lower() == "preview" else (_url(None, None, answer), None)

    question = "Where does it answer? A URL, `preview` if each pull request is deployed, or nothing for now"
    address: tuple[str | None, str | None] = click.prompt(question, "", value_proc=parse, show_default=False)
    return address


def _has_any(root: Path, names: tuple[str, ...]) -> bool:
    return any((root / name).exists() for name in names)


def _found(contract: Contract) -> str:
    if not contract.tools:
        return "Found no tool. `agent-evals scan` shows what could not be read; `scan.rules` adds your own framework."
    frameworks = ", ".join(name for name, _ in Counter(tool.framework for tool in contract.tools).most_common())
    writes = sum(tool.effect == "write" for tool in contract.tools)
    return f"Found {count(len(contract.tools), 'tool')} ({frameworks}), of which {writes} may write."


def _type_for(contract: Contract) -> str:
    types = {word: kind for kind in get_args(AddressedType) for word in format_of(kind).frameworks}
    kinds = [next((types[word] for word in types if word in tool.framework), "http") for tool in contract.tools]
    # Beside an agent, an MCP server only supplies its tools.
    agents = Counter([kind for kind in kinds if kind != "mcp"] or kinds)
    return next((kind for kind, tools in agents.items() if tools > agents.total() / 2), "http")


def _route_of(contract: Contract) -> str | None:
    """In Next.js a file's place is its address. Of several agents, the one with the most tools is meant."""
    agent = max(contract.agents, key=lambda agent: len(agent.tools), default=None)
    route = agent and re.search(r"(?:^|/)app(/[^\[\]]+)/route\.[jt]s$", agent.file)
    return re.sub(r"/\([^/]*\)", "", route[1]) if route else None


def _without_secrets(url: str | None) -> tuple[str | None, dict[str, str]]:
    """The address with a variable for each key in its query, and the parameter that each variable stands for."""
    secrets: dict[str, str] = {}

    def replace(match: re.Match[str]) -> str:
        name, value = match.groups()
        if "${" in value or not (SECRET_NAME.search(name) or len(value) >= SHORTEST_KEY):
            return match[0]
        variable = f"AGENT_SECRET_{len(secrets) + 1}" if secrets else "AGENT_SECRET"
        secrets[variable] = name
        return f"{name}=${{{variable}}}"

    return url and re.sub(r"(?<=[?&])([^=&#]+)=([^&#]+)", replace, url), secrets


def _scalar(text: str) -> str:
    """As one YAML value, quoted if it must be."""
    if not text.isprintable():
        raise UsageError(f"{text!r} holds a line break or control character. Remove it.")
    return yaml.safe_dump(text, allow_unicode=True, width=len(text) * 10).splitlines()[0]


def _existing_workflow(root: Path) -> str | None:
    for path in sorted((root / WORKFLOW).parent.glob("*.y*ml")):
        if path == root / WORKFLOW or (path.is_file() and b"/agent-evals@" in files.read(path)):
            return path.relative_to(root).as_posix()
    return None


def _write(root: Path, path: str, template: str, /, **values: object) -> None:
    files.write(root / path, resources.render(f"starter/{template}", **values))
    _tell(f"Wrote {path}.")


def _next_steps(
    url: str | None, preview_environment: str | None, sandboxed: bool, secrets: dict[str, str]
) -> list[str]:
    steps = [
        f"The address's `{name}` was not saved. Set {variable} to it, in your shell and as a repository secret."
        for variable, name in secrets.items()
    ]
    if not (url or preview_environment):
        steps.append(f"No case runs until `target` in {DEFAULT_PATH} says where the agent answers.")
    elif not sandboxed:
        steps.append("The target is not sandboxed, so a change to a tool that writes will be reported as incomplete.")
    if urlsplit(url or "").hostname in ("localhost", "127.0.0.1", "::1"):
        steps.append("A workflow cannot reach this machine: give it `target-url` or `preview-environment`.")
    return [
        *steps,
        "Next, commit these files and open a pull request. Once the agent answers at a URL:",
        "  agent-evals doctor --target-url URL    check it",
        "  agent-evals update --target-url URL    write cases, and try them there before they can block",
    ]


def _tell(text: str) -> None:
    say(text, sys.stdout)
