"""The ways in which a project may be served. They are guesses from its files, so each is tried before it counts."""

import json
import os
import re
import shlex
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import get_args

from scanner.config.target import AddressedType, format_of
from scanner.git import Revision
from scanner.model.base import Json
from scanner.model.contract import Contract
from scanner.targets.detect import Hints, converses

MOST_FILES = 3000  # Searched for a server, the shallowest first.
COMPILE_SECONDS = 180  # Next.js compiles a route while its first request waits.
_ASIDE = re.compile(r"(^|/)(\.[^/]+|tests?|__tests__|e2e|docs?|benchmarks?|node_modules)/|(^|/)test_|\.(test|spec)\.")
_APP = r"(\w+)(?:: *[\w.]+)? *= *(?:\w+\.)?(FastAPI|Starlette|Quart|Litestar|Flask)\("
_PYTHON_APP = re.compile(f"^{_APP}", re.M)
_APP_FACTORY = re.compile(rf"^def (\w+)\((?:.*\n(?=[\s)]))*?.*\n[ \t]+{_APP}", re.M)
# Made by a factory or a framework, and handed to uvicorn further down.
_SERVED_APP = re.compile(
    r"^(\w+)(?:: *[\w.]+)? *= *([\w.]+)\((?=(?s:.*?)uvicorn\.run\(\s*[\"']?(?:[\w.]+:)?\1\b)", re.M
)
_POST = re.compile(r"""\.(?:post|route|add_post|HandleFunc)\(\s*["'`](?:POST )?(/[^"'`]*)""")
_READS_PORT = re.compile(r"""env\.PORT\b|(?:environ|[gG]etenv)\b[^\n]{0,8}["']PORT["']""")
_NEXT_ROUTE = re.compile(r"(?:^|/)app(/[^\[\]]+)/route\.[jt]s$|(?:^|/)pages(/api/[^\[\]]+?)(?:/index)?\.[jt]s$")
_PYTHON_PROJECT = ("pyproject.toml", "requirements.txt", "setup.py")
_MODEL_KEYS = {
    "OPENAI_API_KEY": r"openai|\bgpt-|^o\d",
    "ANTHROPIC_API_KEY": r"anthropic|claude",
    "GOOGLE_API_KEY": r"gemini|google-(adk|genai)",
}
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "package-lock.json": "npm"}


@dataclass
class Server:
    keys: Json  # Of `target`: its type, and `start` or `command` if one is known.
    toolchain: str | None = None  # What installs its dependencies.
    folder: str = "."  # Where that runs.
    packages: list[str] = field(default_factory=list)  # That its command needs, and the project may not list.
    paths: list[str] = field(default_factory=list)
    untried: str | None = None  # A `start` command that is only a suggestion.

    @property
    def command(self) -> str | None:
        command: str | None = self.keys.get("start") or self.keys.get("command")
        return command

    @property
    def address_keys(self) -> Json:
        """Those that hold when something else starts it."""
        return {key: value for key, value in self.keys.items() if key not in ("start", "command", "timeout")}


class Project:
    def __init__(self, revision: Revision, contract: Contract) -> None:
        self._revision, self._contract = revision, contract
        paths = (path for path in revision.paths if not _ASIDE.search(path) and path.isprintable())
        self._paths = sorted(paths, key=lambda path: (path.count("/"), path))
        self._routes: dict[str, list[str]] = {}  # By folder, which many servers may share.

    @cached_property
    def servers(self) -> list[Server]:
        """The likeliest first: one with a route to converse on, then a framework's own, then any other."""
        own = [*self._next(), *self._procfile(), *self._python_apps(), *self._scripts()]
        likely = [server for server in own if any(map(converses, server.paths))]
        rest = [server for server in own if server not in likely]
        if self._type == "mcp":
            return [*self._mcp(), Server({"type": "mcp", "path": "/mcp"})]
        return [*likely, *self._langgraph(), *self._adk(), *rest, Server(self._keys([]))]

    @property
    def hints(self) -> Hints:
        typed = (server.address_keys for server in self.servers if server.keys["type"] != "http")
        keys = {key: value for key, value in next(typed, {}).items() if key != "path"}
        return Hints(keys, [path for server in self.servers for path in server.paths])

    @cached_property
    def model_keys(self) -> list[str]:
        """The variables of the providers that its models name, or failing that its dependencies."""
        manifests = " ".join(map(self._text, self._named(*_PYTHON_PROJECT, "package.json", "go.mod")))
        for text in (" ".join(self._contract.models), manifests):
            if found := [variable for variable, words in _MODEL_KEYS.items() if re.search(words, text)]:
                return [variable for variable in found if os.environ.get(variable)] or found
        return []

    def _langgraph(self) -> Iterator[Server]:
        for path in self._named("langgraph.json"):
            graphs = self._json(path).get("graphs")
            if isinstance(graphs, dict) and graphs:
                main = self._main_agent_file
                name = next((name for name, at in graphs.items() if main and PurePosixPath(main).name in str(at)), None)
                keys = {"type": "langgraph"} | ({} if "agent" in graphs else {"agent": name or next(iter(graphs))})
                options = "dev --no-browser --no-reload --port $PORT"
                if self._beside(path, "package.json") and not self._beside(path, *_PYTHON_PROJECT):
                    yield self._node(
                        path, "npx --no-install @langchain/langgraph-cli dev --no-browser --port $PORT", keys
                    )
                else:
                    yield self._python(path, f"langgraph {options}", keys, also="langgraph-cli[inmem]")

    def _adk(self) -> Iterator[Server]:
        for path in self._named("agent.py", "root_agent.yaml"):
            app = PurePosixPath(path).parent
            if app.name and (path.endswith(".yaml") or re.search(r"\broot_agent\b", self._text(path))):
                agents = app.parent.relative_to(self._home(path, _PYTHON_PROJECT, above=True))
                command = f"adk api_server --port $PORT {shlex.quote(str(agents))}"
                yield self._python(str(app), command, {"type": "adk", "app": app.name})

    def _next(self) -> Iterator[Server]:
        for path in self._named("package.json"):
            if isinstance(needs := self._json(path).get("dependencies"), dict) and "next" in needs:
                routes = self._next_routes(str(PurePosixPath(path).parent))
                keys = self._keys(routes) | ({"type": "vercel_ai"} if "ai" in needs else {})
                # Turbopack refuses packages that are links to another folder, as a revision's are.
                server = self._node(path, f"npx --no-install next dev{self._webpack_flag(path)} --port $PORT", keys)
                server.paths = routes
                server.keys["timeout"] = COMPILE_SECONDS
                yield server

    def _webpack_flag(self, manifest: str) -> str:
        version = re.search(r"\d+", str(self._json(manifest)["dependencies"]["next"]))
        return "" if version and int(version[0]) < 16 else " --webpack"

    def _next_routes(self, folder: str) -> list[str]:
        """In Next.js a file's place is its address. That of the agent with the most tools comes first."""
        files = sorted(self._paths, key=lambda path: path != self._main_agent_file)
        found = (_NEXT_ROUTE.search(path) for path in files if PurePosixPath(path).is_relative_to(folder))
        return [re.sub(r"/\([^/]*\)", "", route[1] or route[2]) for route in found if route]

    def _procfile(self) -> Iterator[Server]:
        for path in self._named("Procfile"):
            if web := re.search(r"^web: *(\S.*?)\s*$", self._text(path), re.M):
                make = self._node if self._beside(path, "package.json") else self._python
                yield self._with_routes(make(path, web[1], {}))

    def _python_apps(self) -> Iterator[Server]:
        for path in self._ending(".py"):
            if app := _python_app(self._text(path)):
                variable, framework = app
                home = self._home(path, _PYTHON_PROJECT)
                top = PurePosixPath(path).parent
                while top != home and str(top / "__init__.py") in self._revision.paths:
                    top = top.parent
                module = ".".join(PurePosixPath(path).relative_to(top).with_suffix("").parts).removesuffix(".__init__")
                if framework == "Flask":
                    command = f"flask --app {shlex.quote(f'{PurePosixPath(path).relative_to(home)}:{variable}')} run"
                else:
                    inner = "" if top == home else f" --app-dir {shlex.quote(str(top.relative_to(home)))}"
                    command = f"uvicorn {shlex.quote(f'{module}:{variable}')}{inner}"
                yield self._with_routes(self._python(path, f"{command} --port $PORT", {}))

    def _scripts(self) -> Iterator[Server]:
        """Programs that read PORT for themselves."""
        for path in self._ending(".py", ".js", ".mjs", ".ts", ".go"):
            text = self._text(path)
            if not _READS_PORT.search(text):
                continue
            if path.endswith(".py"):
                yield self._with_routes(self._python(path, f"python {self._from_home(path, _PYTHON_PROJECT)}", {}))
            elif path.endswith(".go"):
                home = self._home(path, ("go.mod",))
                command = f"go run {shlex.quote(f'./{PurePosixPath(path).parent.relative_to(home)}')}"
                yield self._with_routes(Server({"start": _inside(home, command)}, None, str(home)))
            else:
                yield self._with_routes(self._node(path, self._node_command(path), {}))

    def _mcp(self) -> Iterator[Server]:
        for path in self._ending(".py", ".js", ".mjs", ".ts"):
            text = self._text(path)
            if (
                path.endswith(".py")
                and "mcp" in text
                and re.search(r"""\.run\(\s*(transport=)?(["']stdio["'])?\s*\)""", text)
            ):
                server = self._python(path, f"python {self._from_home(path, _PYTHON_PROJECT)}", {})
            elif "StdioServerTransport(" in text:
                server = self._node(path, self._node_command(path), {})
            else:
                continue
            server.keys = {"type": "mcp", "command": server.command}
            yield server

    def _node_command(self, path: str) -> str:
        return (
            f"{'npx --no-install tsx' if path.endswith('.ts') else 'node'} {self._from_home(path, ('package.json',))}"
        )

    def _python(self, path: str, command: str, keys: Json, also: str = "") -> Server:
        home = self._home(path, _PYTHON_PROJECT)
        toolchain = "pip"
        if self._has(home, "uv.lock") and shutil.which("uv"):
            is_listed = not also or also.partition("[")[0] in self._text(str(home / "pyproject.toml"))
            toolchain, command = "uv", f"uv run {'' if is_listed else f'--with {shlex.quote(also)} '}{command}"
        elif self._has(home, "poetry.lock") and shutil.which("poetry"):
            toolchain, command = "poetry", f"poetry run {command}"
        else:
            if (self._revision.root / home / ".venv/bin" / command.split()[0]).exists():
                command = f".venv/bin/{command}"
            if keys.get("type") == "langgraph" and (self._revision.root / home / "src").is_dir():
                command = f"PYTHONPATH=src:$PYTHONPATH {command}"  # Its server adds only the project's root.
        return Server(keys | {"start": _inside(home, command)}, toolchain, str(home), [also] if also else [])

    def _node(self, path: str, command: str, keys: Json) -> Server:
        home = self._home(path, ("package.json",))
        installs = self._home(path, tuple(_NODE_LOCKS))
        toolchain = next((tool for lock, tool in _NODE_LOCKS.items() if self._has(installs, lock)), "npm")
        folder = installs if self._has(installs, *_NODE_LOCKS) else home
        return Server(keys | {"start": _inside(home, command)}, toolchain, str(folder))

    def _with_routes(self, server: Server) -> Server:
        server.paths = list(self._routes_in(server.folder))
        keys = self._keys([route for route in server.paths if converses(route)])
        # Beside a framework that has a server, a web app of the project's own has its own format.
        server.keys = keys | ({"type": "http"} if keys["type"] == "adk" else {}) | server.keys
        return server

    def _routes_in(self, folder: str) -> list[str]:
        if folder not in self._routes:
            sources = self._ending(".py", ".js", ".mjs", ".ts", ".go")
            inside = (path for path in sources if PurePosixPath(path).is_relative_to(folder))
            found = (route for path in inside for route in _POST.findall(self._text(path)))
            self._routes[folder] = list(dict.fromkeys(found))
        return self._routes[folder]

    def _keys(self, routes: list[str]) -> Json:
        main = _NEXT_ROUTE.search(self._main_agent_file or "")
        own = self._next_routes(".")[:1] if main else [route for route in routes if converses(route)]
        path = next(iter(own), "/chat" if self._type == "http" else None)
        return {"type": self._type} | ({"path": path} if path else {})

    @cached_property
    def _type(self) -> str:
        """By the frameworks of the tools."""
        types = {word: kind for kind in get_args(AddressedType) for word in format_of(kind).frameworks}
        tools = self._contract.tools
        kinds = [next((types[word] for word in types if word in tool.framework), "http") for tool in tools]
        # Beside an agent, an MCP server only supplies its tools.
        agents = Counter([kind for kind in kinds if kind != "mcp"] or kinds)
        return next((kind for kind, count in agents.items() if count > agents.total() / 2), "http")

    @cached_property
    def _main_agent_file(self) -> str | None:
        agent = max(self._contract.agents, key=lambda agent: len(agent.tools), default=None)
        return agent.file if agent else None

    def _home(self, path: str, marks: tuple[str, ...], above: bool = False) -> PurePosixPath:
        """The nearest folder with one of these files, else the root."""
        folders = list(PurePosixPath(path).parents)[above:]
        return next((folder for folder in folders if self._has(folder, *marks)), PurePosixPath())

    def _from_home(self, path: str, marks: tuple[str, ...]) -> str:
        return shlex.quote(str(PurePosixPath(path).relative_to(self._home(path, marks))))

    def _has(self, folder: PurePosixPath, *names: str) -> bool:
        return any(str(folder / name) in self._revision.paths for name in names)

    def _beside(self, path: str, *names: str) -> bool:
        return self._has(PurePosixPath(path).parent, *names)

    def _named(self, *names: str) -> list[str]:
        return [path for path in self._paths if path.rpartition("/")[2] in names]

    def _ending(self, *suffixes: str) -> list[str]:
        return [path for path in self._paths if path.endswith(suffixes)][:MOST_FILES]

    def _text(self, path: str) -> str:
        return self._revision.read(path).decode("utf-8-sig", "replace") if path in self._revision.paths else ""

    def _json(self, path: str) -> Json:
        with suppress(ValueError):
            if isinstance(value := json.loads(self._text(path)), dict):
                return value
        return {}


def _inside(folder: PurePosixPath, command: str) -> str:
    return f"cd {shlex.quote(str(folder))} && {command}" if folder.parts else command


def _python_app(text: str) -> tuple[str, str] | None:
    """The variable that holds it, and what made it."""
    if app := _PYTHON_APP.search(text) or _SERVED_APP.search(text):
        return app[1], app[2]
    factory = _APP_FACTORY.search(text)
    made = factory and re.search(rf"^(\w+)(?:: *[\w.]+)? *= *{factory[1]}\(", text, re.M)
    return (made[1], factory[3]) if factory and made else None
