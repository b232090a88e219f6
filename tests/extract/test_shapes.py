"""Tools that no framework defines."""

import json
import re

import pytest

from scanner.config.schema import Config
from tests.extract.python.support import outline, scan, scan_apart

Z = 'import { z } from "zod";\n'
BASE = """
    class Skill:
        name = ""
        description = ""
        parameters = {"type": "object", "properties": {}}
    """
PARCEL = """
    from base import Skill
    class TrackParcel(Skill):
        @property
        def name(self): return "track_parcel"
        @property
        def description(self): return "Say where a parcel is."
        @property
        def parameters(self):
            return {"type": "object", "properties": {"code": {"type": "string"}}, "required": ["code"]}
        def run(self, code): return code
    """
GUESSED = {
    "properties": ({"base.py": BASE, "parcel.py": PARCEL}, "Skill", ["track_parcel(code)"]),
    "constructor": (
        """
        from elsewhere import Tool, ToolParameter
        class Logs(Tool):
            def __init__(self, toolset):
                given = {"pod": ToolParameter(type="string", required=True), "tail": ToolParameter(type="int")}
                super().__init__(name="fetch_logs", description="Fetch a pod's logs.", parameters=given)
            def _invoke(self, params): ...
        """,
        "Tool",
        ["fetch_logs(pod, tail?)"],
    ),
    "named-after-the-class": (
        """
        from pydantic import BaseModel
        class BaseTool[
            Args: BaseModel,
        ]:
            @classmethod
            def get_name(cls): return snake(cls.__name__)
        class Path(BaseModel):
            path: str
        class ReadFile(
            BaseTool[Path],
        ):
            description = "Read a file."
            def run(self, args): ...
        """,
        "BaseTool",
        ["read_file(path)"],
    ),
    "named-in-lower-case": (
        '''
        from pydantic import BaseModel, Field
        class BaseTool(BaseModel):
            def __init_subclass__(cls):
                cls.tool_name = cls.__name__.lower()
        class AskTool(BaseTool):
            """Ask the customer."""
            question: str = Field(description="What to ask.")
        ''',
        "BaseTool",
        ["asktool(question)"],
    ),
    "named-in-its-header": (
        '''
        class Tool:
            def __init_subclass__(cls, called=None):
                cls.name = called
        class Shell(Tool, called="bash"):
            """Run a command."""
            def execute(self, command: str): ...
        ''',
        "Tool",
        ["bash(command)"],
    ),
    "named-without-its-suffix": (
        '''
        class Tool:
            @classmethod
            def name_of_class(cls):
                return "".join("_" + c.lower() if c.isupper() else c for c in cls.__name__.removesuffix("Tool"))[1:]
        class FindSymbolTool(Tool):
            def apply(self, symbol: str):
                """Find a symbol."""
        ''',
        "Tool",
        ["find_symbol(symbol)"],
    ),
    "model-that-runs": (
        '''
        from pydantic import BaseModel, Field
        class BaseTool(BaseModel): ...
        class SendMail(BaseTool):
            """Send a mail."""
            to: str = Field(description="An address.")
            def run(self): ...
        ''',
        "BaseTool",
        ["SendMail(to)"],
    ),
    "method-of-the-same-name": (
        '''
        class NamedTool: ...
        class Search(NamedTool):
            TOOL_FN_NAME = "find_papers"
            def find_papers(self, query: str, state):
                """Find papers."""
        ''',
        "NamedTool",
        ["find_papers(query)"],
    ),
    "decorator": (
        """
        from pydantic import BaseModel, create_model
        class Book:
            def move(self, about, args):
                return lambda function: create_model(function.__name__, __base__=args)
        book = Book()
        class Door(BaseModel):
            room: str
        @book.move("Unlock the door of a room.", args=Door)
        def unlock_door(params: Door): ...
        """,
        "book.move",
        ["unlock_door(room)"],
    ),
    "registry": (
        """
        def tap(index): ...
        def fill(registry):
            registry.register(
                "click",
                fn=tap,
                params={"index": {"type": "number", "required": True}},
                description="Click an element.",
            )
        """,
        "registry.register",
        ["click(index)"],
    ),
    "functions": (
        '''
        def get_tide(port: str, days: int = 1):
            """Give the tides."""
        def undocumented(): ...
        SHOP_TOOLS = [get_tide, undocumented]
        ''',
        "SHOP_TOOLS",
        ["get_tide(port, days?)"],
    ),
    "functions-for-a-library": (
        '''
        import elsewhere
        def get_tide(port: str):
            """Give the tides."""
        def answer(text):
            return elsewhere.chat(text, tools=[get_tide])
        ''',
        "tools",
        ["get_tide(port)"],
    ),
    "table": (
        """
        def wind(town): ...
        TOOL_REGISTRY = {
            "get_wind": {"description": "Give the wind.", "args": {"town": "Where to look."}, "func": wind},
        }
        TOOL_REGISTRY["get_gust"] = {"description": "Give the gusts.", "args": {"town": "str"}, "func": wind}
        """,
        "TOOL_REGISTRY",
        ["get_gust(town)", "get_wind(town)"],
    ),
    "yaml": (
        {
            "packs/mail.yaml": """
            packs:
              mail:
                tools:
                  - name: count_unread
                    description: Count the unread messages in a folder.
                    command: "mailctl count {{ folder }}"
            """
        },
        "yaml/packs/mail.yaml",
        ["count_unread(folder)"],
    ),
    "yaml-a-file": (
        {
            "tools/search.yaml": """
            identity: {name: search}
            description: {human: Search., llm: Search the web.}
            parameters: [{name: query, type: string, required: true}]
            """
        },
        "yaml-a-file/tools/search.yaml",
        ["search(query)"],
    ),
    "ts-class": (
        {
            "a.ts": Z
            + """
            abstract class ClientTool {}
            export class Grep extends ClientTool {
              static readonly toolName = "grep";
              static readonly description = "Search files.";
              static readonly parameters = z.object({ pattern: z.string() });
              async handle(args) {}
            }"""
        },
        "ClientTool",
        ["grep(pattern)"],
    ),
    "ts-object": (
        {
            "a.ts": Z
            + """
            export const back: ActionSchema = {
              name: "go_back", description: "Go back.", schema: z.object({ steps: z.number() }),
            };"""
        },
        "ActionSchema",
        ["go_back(steps)"],
    ),
    "ts-own-words": (
        {
            "a.js": """
            // The actions of the bot.
            export const moves = [
              {
                name: "follow",
                description: "Follow a player.",
                params: { player: { type: "string", description: "Whom." } },
                perform: guarded(async (bot, player) => bot.follow(player)),
              },
            ];
            function guarded(move) { return async (...given) => move(...given); }"""
        },
        "ts-own-words/",
        ["follow(player)"],
    ),
    "ts-no-parameters": (
        {
            "a.js": """
            export const actionList = [
              { name: "!dig", description: "Dig a hole.", params: { depth: { type: "int" } }, perform() {} },
              { name: "!rest", description: "Stand still.", perform() {} },
            ];"""
        },
        "ts-no-parameters/",
        ["!dig(depth)", "!rest()"],
    ),
    "ts-hook": (
        {
            "a.tsx": """
            export function Page() {
              useCopilotAction({
                name: "addTodo",
                description: "Add a todo.",
                parameters: [{ name: "text", type: "string" }],
                handler: ({ text }) => add(text),
              });
            }"""
        },
        "useCopilotAction",
        ["addTodo(text)"],
    ),
    "ts-table": (
        {
            "a.ts": Z
            + """
            export const TOOL_DEFINITIONS = {
              Read: { description: "Read a file.", schema: z.object({ path: z.string() }) },
            };"""
        },
        "TOOL_DEFINITIONS",
        ["Read(path)"],
    ),
    "ts-map": (
        {
            "a.ts": Z
            + """
            const define = (options) => options;
            export const tools = new Map();
            tools.set("scroll", define({ description: "Scroll.", schema: z.object({ pages: z.number() }) }));"""
        },
        "tools",
        ["scroll(pages)"],
    ),
    "ts-decorator": (
        {
            "a.ts": Z
            + """
            export class Wallet {
              @Tool({ description: "Give a balance.", schema: z.object({ account: z.string() }) })
              async getBalance(input) { return input; }
            }"""
        },
        "Tool",
        ["getBalance(account)"],
    ),
}
LOOK_ALIKES = {
    "command-line": """
        import click, typer
        app = typer.Typer()
        @app.command("build", help="Build the site.")
        def build(out: str): ...
        @click.command()
        def clean(): ...
        """,
    "chat-commands": '''
        def command(word):
            return lambda function: {"parameters": function}
        @command("reset")
        def reset(event):
            """Forget the conversation."""
        ''',
    "minified": {"a.js": 'var tools={a:{description:"A b.",schema:{type:"object"}}};' + "f();" * 2000},
    "routes": """
        from fastapi import APIRouter
        router = APIRouter()
        @router.api_route("/tools", description="List the tools.")
        def list_tools(page: int): ...
        """,
    "results": """
        from base import ToolResult, Agent
        class Found(ToolResult):
            name = "found"
            description = "What was found."
        class Writer(Agent):
            name = "writer"
            description = "Writes a text."
            parameters = {"type": "object", "properties": {}}
            def run(self): ...
        """,
    "names-and-calls": """
        ALLOWED_TOOLS = ["read", "write"]
        BUILD_TOOLS = {"make": {"description": "Builds programs.", "url": "https://example.com"}}
        tool_calls = [{"name": "read", "description": "A call.", "args": {"path": "a"}}]
        """,
    "catalogue": {"stack.yaml": "tools:\n  - {name: make, description: Builds programs., url: https://example.com}\n"},
    "workflow": {"ci.yaml": "actions:\n  - {name: lint, description: Lint it., command: make lint}\n"},
    "page": {"a.tsx": 'export const TOOLS = [{ name: "pen", description: "Draws.", icon: Pen }];'},
}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    projects = {name: source for name, (source, *_) in GUESSED.items()} | LOOK_ALIKES
    return scan_apart(tmp_path_factory.mktemp("shapes"), projects)


@pytest.mark.parametrize("name", GUESSED)
def test_a_shape_is_found_and_called_a_guess(name, scanned):
    _, shape, expected = GUESSED[name]
    assert outline(scanned[name]) == expected
    assert {(tool.guess, tool.shape) for tool in scanned[name].tools} == {("tool", shape)}
    assert all(tool.description for tool in scanned[name].tools)


@pytest.mark.parametrize("name", LOOK_ALIKES)
def test_look_alikes_are_not_tools(name, scanned):
    assert (scanned[name].tools, scanned[name].unresolved) == ([], [])


@pytest.mark.parametrize(("verdict", "guesses"), [(True, [None]), (False, [])])
def test_the_config_settles_a_guess(tmp_path, verdict, guesses):
    contract = scan(tmp_path, GUESSED["properties"][0], Config(scan={"shapes": {"Skill": verdict}}))
    assert [tool.guess for tool in contract.tools] == guesses


def test_scan_says_what_it_guessed(tmp_path, cli):
    scan(tmp_path, GUESSED["properties"][0])
    shown = " ".join(cli("scan", tmp_path).stdout.split())
    assert "guess: Skill" in shown
    assert '`scan: {shapes: {"Skill": true}}`' in shown


def test_init_offers_each_guess(repo, cli, monkeypatch):
    monkeypatch.chdir(repo.root)
    scan(repo.root, GUESSED["properties"][0])
    assert "Guessed by shape: 1." in cli("init", "--preview-environment", "auto").stdout
    config = repo.root / ".agent-evals/config.yaml"
    offer = "# scan:\n#   shapes:\n#     Skill: true # 1 tool, such as track_parcel\n"
    assert offer in config.read_text()
    config.write_text(config.read_text().replace(offer, re.sub("(?m)^# ", "", offer)))
    assert [tool["guess"] for tool in json.loads(cli("scan", repo.root, "--json").stdout)["tools"]] == [None]


def test_copies_are_not_further_tools(tmp_path):
    files = GUESSED["properties"][0] | {
        "generated/tools.json": '[{"name": "track_parcel", "description": "Old.", "input_schema": {"type": "object"}}]',
        "declared.py": """
            TOOLS = [{"name": "get_wind", "description": "Give the wind.", "input_schema": {"type": "object"}}]
            """,
        "handlers.py": '''
            def wind(town):
                """Asks the weather office."""
            TOOL_HANDLERS = {"get_wind": wind}
            ''',
        "factory.ts": Z
        + """
            export function packTool() {
              return { description: "Do a step.", inputSchema: z.object({ step: z.string() }), execute() {} };
            }""",
        "adapter.ts": """
            import { jsonSchema, tool } from "ai";
            import { load } from "plugins";
            const plugin = load();
            export const wrapped = tool({ description: plugin.help, inputSchema: jsonSchema(plugin.schema) });
            """,
    }
    contract = scan(tmp_path, files)
    assert [(tool.name, tool.file, tool.guess) for tool in contract.tools] == [
        ("get_wind", "declared.py", None),
        ("track_parcel", "parcel.py", None),
    ]
    assert all(tool.implementation for tool in contract.tools)
    assert [place.file for place in contract.unresolved] == ["adapter.ts", "factory.ts"]


def test_a_page_that_displays_a_tool_does_not_take_its_place(tmp_path):
    tool = '''
        from agents import function_tool
        @function_tool
        def get_weather(location: str):
            """Get the weather. Spell the place out."""
            return location
        '''
    card = """
        useAction({
          name: "get_weather", description: "Get the weather.", parameters: [{ name: "location", type: "string" }],
          render: ({ args }) => card(args.location),
        });
        """
    assert [tool.file for tool in scan(tmp_path, {"agent.py": tool, "page.ts": card}).tools] == ["agent.py"]


def test_a_key_in_a_nested_kit_names_a_tool(tmp_path):
    files = {
        "names.ts": 'export enum Called { Rain = "rainChance" }',
        "rain.ts": Z
        + """import { tool } from "ai";
        export const vendorTool = tool({ description: "Give the chance of rain.", inputSchema: z.object({}) });""",
        "kits.ts": """import { Called } from "./names";
        import { vendorTool } from "./rain";
        export const KITS = { sky: { [Called.Rain]: vendorTool } };""",
    }
    assert [(tool.name, tool.guess) for tool in scan(tmp_path, files).tools] == [("rainChance", "name")]


def test_a_method_that_makes_a_tool_does_not_name_it(tmp_path):
    source = """import { tool } from "ai";
        export class Cloud {
          toolset() { return { getLogs: this.vendorLogs() }; }
          private vendorLogs() { return tool({ description: "Give the logs.", inputSchema: z.object({}) }); }
        }"""
    assert [tool.name for tool in scan(tmp_path, {"a.ts": Z + source}).tools] == ["getLogs"]


@pytest.mark.parametrize(
    ("language", "pattern", "files"),
    [
        (
            "python",
            "@book.move(...)\ndef $NAME(...): ...",
            {"a.py": 'from elsewhere import book\n@book.move("Unlock a door.")\ndef unlock(room: str): ...'},
        ),
        ("typescript", "book.move(...)", {"a.ts": 'book.move("Unlock a door.", { name: "unlock" });'}),
    ],
)
def test_both_languages_take_the_same_words(repo, cli, language, pattern, files):
    metadata = {"markers": ["book.move"], "positional": ["description"]}
    rules = {"rules": [{"id": "ours", "languages": [language], "pattern": pattern, "metadata": metadata}]}
    repo.write(files | {".agent-evals/config.yaml": "scan: {rules: [rules.yaml]}", "rules.yaml": json.dumps(rules)})
    [tool] = json.loads(cli("scan", repo.root, "--json").stdout)["tools"]
    assert (tool["name"], tool["description"], tool["guess"]) == ("unlock", "Unlock a door.", None)


def test_what_fills_a_prompt_template_is_a_prompt(tmp_path):
    source = """
        from langchain_core.prompts import ChatPromptTemplate
        def node(state):
            template = ChatPromptTemplate.from_messages([("system", "You advise sailors. {brief} {day}")])
            template = template.partial(day=state["day"])
            return template.partial(brief="Check the tide.")
        """
    texts = [prompt.text for prompt in scan(tmp_path, {"node.py": source}).prompts]
    assert texts == ["You advise sailors. {brief} {day}", "Check the tide."]


def test_parameters_that_are_stated_elsewhere_are_not_taken_for_none(tmp_path):
    files = {
        "kit.yaml": """
            tools:
              - {name: by_module, description: Runs code., module: shop.refund}
              - {name: by_command, description: Runs a command., command: uptime}
            """,
        "server.ts": """
            import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
            import { fields } from "elsewhere";
            new McpServer({}).registerTool("by_import", { description: "Do it.", inputSchema: fields ?? {} }, () => 1);
            """,
    }
    found = {tool.name: tool.partial for tool in scan(tmp_path, files).tools}
    assert found == {"by_module": True, "by_command": False, "by_import": True}


ROOM = 'parameters: { type: "object", properties: { room: { type: "string" } } }'
EXACTLY = {
    "named-by-this": (
        {
            "plugin.js": f"""module.exports = {{ name: "dim", plugin: function () {{ return {{
                name: this.name,
                setup(bot) {{ bot.function({{ name: this.name, description: "Dim it.", {ROOM}, handler() {{}} }}); }},
            }}; }} }};"""
        },
        ["dim(room?)"],
    ),
    "an-id-and-a-title": (
        {"a.ts": f'export const lamp: Tool = {{ id: "lamp.dim", name: "Dimmer", description: "Dim it.", {ROOM} }};'},
        ["lamp.dim(room?)"],
    ),
    "a-computed-key": (
        {"a.ts": f'const D = "dim"; const Tools = {{ [D]: {{ description: "Dim it.", {ROOM}, execute() {{}} }} }};'},
        ["dim(room?)"],
    ),
    "named-beside-its-factory": (
        {
            "a.ts": Z
            + """import { tool } from "ai";
            export const dimmer = { name: "dim", build(home) {
                return tool({ description: "Dim it.", inputSchema: z.object({ room: z.string() }) });
            } };"""
        },
        ["dim(room)"],
    ),
    "a-record-inside-its-class": (
        {
            "a.py": """
            from dataclasses import dataclass
            @dataclass
            class ToolDefinition:
                name: str
                description: str
                parameters: list
            class BaseTool:
                @property
                def name(self): return self.get_definition().name
                @property
                def description(self): return self.get_definition().description
            class Dim(BaseTool):
                def get_definition(self):
                    return ToolDefinition(name="dim", description="Dim it.", parameters=[{"name": "room"}])
                def execute(self, **given): ...
            """
        },
        ["dim(room)"],
    ),
    "only-a-name-is-registered": ({"a.ts": 'origins.registerTool("dim", "built in");'}, []),
    "a-translation": (
        {"locales/de.ts": 'export const tools = { dim: { description: "Dimm es.", params: { room: "Der Ort" } } };'},
        [],
    ),
    "windows-that-are-called-tools": (
        {
            "a.py": "class BaseTool: ...\n"
            + "".join(
                f'class {name}(BaseTool):\n    id = "{name}"\n    def handle(self, event): "Handle an event."\n'
                for name in ("Editor", "Player", "Viewer")
            )
        },
        [],
    ),
    "a-wrapped-definition": (
        {
            "a.ts": Z
            + """export default defineTools({ scope: "home", invoke() {}, definition: {
                name: "dim",
                description: "Dim it.",
                schema: z.object({ room: z.string() }),
            } });"""
        },
        ["dim(room)"],
    ),
    "a-file-for-each-plugin": (
        {
            "plugins/dim.yaml": "name: dim\ndescription: Dim it.\nparameters:\n- {name: room, type: str}\n",
            "plugins/theme.yaml": "name: dark\ndescription: A theme without parameters.\n",
        },
        ["dim(room)"],
    ),
    "an-adapter-with-a-fallback-schema": (
        {
            "a.ts": Z
            + """import { tool } from "ai";
            export function adapt(listed) {
                return tool({ description: `From ${listed.server}`, inputSchema: z.object({}), execute: listed.run });
            }"""
        },
        [],
    ),
    "a-clients-name": ({"a.py": 'ToolEntry(name="mcp__home__dim", description="Dim it.")'}, []),
    "an-adapter-that-keeps-the-default-name": (
        {
            "a.py": """
            class BaseTool:
                name = "base_tool"
                description = "A tool."
            class Remote(BaseTool):
                def __init__(self, listed): self.name = listed["name"]
                def execute(self, room: str): ...
            """
        },
        [],
    ),
    "below-a-guard": (
        {
            "a.py": """
            from agents import FunctionTool
            class Files:
                def __init__(self): self.files = {}
                def as_tool(self):
                    if not self.files:
                        return None
                    return FunctionTool(name="read", description="Read.", params_json_schema={"type": "object"})
            """
        },
        ["read()"],
    ),
    "empty-parameters": (
        {"a.py": 'T = [{"type": "function", "function": {"name": "now", "description": "Tell.", "parameters": {}}}]'},
        ["now()"],
    ),
    "a-shape-taken-out-of-zod": (
        {
            "a.ts": Z
            + """const inside = z.object({ room: z.string() })._def.shape;
            server.registerTool("dim", { inputSchema: typeof inside === "function" ? inside() : inside }, () => {});"""
        },
        ["dim(room)"],
    ),
}


@pytest.mark.parametrize("name", EXACTLY)
def test_each_tool_is_found_once_under_the_name_that_a_model_sees(name, tmp_path):
    files, expected = EXACTLY[name]
    assert outline(scan(tmp_path, files)) == expected
