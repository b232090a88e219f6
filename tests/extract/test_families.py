"""Tools that are known by their like, where little else is found."""

import pytest

from scanner.config.schema import Config
from scanner.diff import compare
from scanner.extract import families
from scanner.extract.contract import extract_both
from scanner.git import Folder
from tests.extract.python.support import outline, scan

NAMES = ["dim_lamp", "lock_door", "open_blind"]
MODEL = {"llm.py": "import openai\n"}
EXPLAINED = '"""Work the device.\n\n{0}Args:\n{0}    room: Where it is.\n{0}"""'
FUNCTION = "def NAME(room: str):\n    " + EXPLAINED.format(" " * 4) + "\n"
METHOD = "    def NAME(self, room: str):\n        " + EXPLAINED.format(" " * 8) + "\n"
REGISTRY = "class Hub:\n    def expose(self, *given, **more):\n        return lambda f: f\nhub = Hub()\n"
SKILL = 'class CLASS(Skill):\n    name = "NAME"\n    description = "Work it."\n    def run(self, room: str): ...\n'
SKILLS = "class Skill: ...\n"


def each(template, names=NAMES):
    return "".join(template.replace("NAME", name).replace("CLASS", name.title().replace("_", "")) for name in names)


def apart(path, template):
    return {path.replace("NAME", name): each(template, [name]) for name in NAMES}


FAMILIES = {
    "decorator-that-describes": (
        {"hub.py": REGISTRY}
        | {"home.py": "from hub import hub\n" + each('@hub.expose("A title", description="Work it.")\n' + FUNCTION)},
        "hub.expose",
    ),
    "decorator-found-through-one-member": (
        {"hub.py": REGISTRY}
        | {"a.py": "from hub import hub\n" + each('@hub.expose(description="Work it.")\n' + FUNCTION, NAMES[:1])}
        | {"b.py": "from hub import hub\n" + each('@hub.expose("Work the thing.")\n' + FUNCTION, NAMES[1:])},
        "hub.expose",
    ),
    "bare-decorator": (
        {"home.py": "def ai_function(f): return f\n" + each("@ai_function\n" + FUNCTION)},
        "ai_function",
    ),
    "a-library's-registry": (
        {
            "home.py": "import driver\nbook = driver.Book()\n"
            + each('@book.action("Work it.")\ndef NAME(room: str): ...\n')
        },
        "book.action",
    ),
    "subclass-without-a-schema": ({"home.py": SKILLS + each(SKILL)}, "Skill"),
    "named-by-its-file": (
        {"base.py": "class Tool: ...\n"}
        | apart("tools/NAME.py", "from base import Tool\nclass Main(Tool):\n    def execute(self, room: str): ...\n"),
        "Tool",
    ),
    "records": (
        {
            "home.py": each(FUNCTION)
            + "ACTIONS = ["
            + each('{"name": "NAME", "description": "Work it.", "fn": NAME},')
            + "]"
        },
        "./",
    ),
    "listed-in-a-setting": (
        {"home.py": each(FUNCTION), "crew.py": "import home\nCREW = [{'toolkits': [" + each("home.NAME, ") + "]}]"},
        "tools",
    ),
    "appended": (
        {"home.py": each(FUNCTION) + "def load():\n    functions = []\n" + each("    functions.append(NAME)\n")},
        "functions",
    ),
    "methods-by-reflection": (
        {
            "base.py": "class Kit:\n    def all(self): return [f.__doc__ for _, f in getmembers(self)]",
            "llm_tools.py": "from base import Kit\nclass Home(Kit):\n" + each(METHOD),
        },
        "Kit",
    ),
    "module-by-reflection": (
        {"load.py": "def load(m): return [getattr(m, n).__doc__ for n in dir(m)]", "tools/home.py": each(FUNCTION)},
        "tools/",
    ),
    "named-by-its-first-field": (
        {
            "home.py": each(FUNCTION)
            + "ACTIONS = ["
            + each('{"type": "NAME", "description": "Work it.", "fn": NAME},')
            + "]"
        },
        "./",
    ),
    "registered-under-another-name": (
        {
            "home.py": each(FUNCTION).replace("def ", "def do_")
            + "def register_tool(*given): ...\n"
            + each('register_tool("NAME", {}, do_NAME)\n')
        },
        "tools",
    ),
    "described-in-its-constructor": (
        {
            "home.py": SKILLS
            + each(SKILL)
            .replace("    name =", "    def __init__(self):\n        self.name =")
            .replace("    description", "        self.description")
        },
        "Skill",
    ),
    "ts-named-by-its-first-field": (
        {
            "home.ts": each(
                'export const CLASS: Action = { type: "NAME", description: "Work it.", '
                'args: { room: "Where it is." }, execute() {} };\n'
            )
        },
        "Action",
    ),
    "ts-documented-methods": (
        {
            "home.ts": "export class Home {\n"
            + each("/**\n * Work it.\n * @param {string} room Where.\n */\n@aiFunction()\nNAME(room: string) {}\n")
            + "}"
        },
        "aiFunction",
    ),
    "ts-table": (
        {
            "home.ts": "export default defineModule({ actions: {\n"
            + each(
                'NAME: { description: "Work it.", parameters: { room: { description: "Where." } }, execute() {} },\n'
            )
            + "} });"
        },
        "./",
    ),
}
NOT_TOOLS = {
    "slash-commands": {
        "commands.ts": "export const commands: Command[] = ["
        + each('{ name: "NAME", description: "Work it.", handler() {} },\n')
        + "];"
    },
    "catalogue-of-models": {
        "models.ts": "export const models: Model[] = ["
        + each('{ id: "NAME", description: "Quick and cheap.", toolCall: true, input: { image: false } },\n')
        + "];"
    },
    "catalogue-of-models-in-python": {
        "tools/models.py": "MODELS = ["
        + each('{"id": "NAME", "description": "Quick and cheap.", "tool_call": True},\n')
        + "]"
    },
    "chat-commands": {"bot.py": REGISTRY + each('@hub.slash_command(description="Work it.")\n' + FUNCTION)},
    "buttons": {
        "actions/menu.ts": "export const actions: Action[] = ["
        + each('{ id: "NAME", description: "Work it.", icon: "bolt", run() {} },\n')
        + "];"
    },
    "routes": {"api.py": REGISTRY + each('@hub.expose("/NAME", description="Work it.")\n' + FUNCTION)},
    "admin-actions": {
        "admin.py": "from django.contrib import admin\n" + each('@admin.action(description="Work it.")\n' + FUNCTION)
    },
    "agents": {"actions/crew.py": "class Agent: ...\n" + each(SKILL).replace("Skill", "Agent")},
    "workflow-nodes": {"actions/flow.py": "class Node: ...\n" + each(SKILL).replace("Skill", "Node")},
    "helpers": {"tools/text.py": each(FUNCTION)},
    "wrapped-helpers": {"tools/text.py": "def retry(f): return f\n" + each("@retry\n" + FUNCTION)},
    "too-few": {"home.py": SKILLS + each(SKILL, NAMES[:2])},
    "migrations": {"migrations/home.py": SKILLS + each(SKILL)},
    "examples": {"examples/home.py": SKILLS + each(SKILL)},
}
OTHER_TOOLS = {"shop.py": "from agents import function_tool\n" + each("@function_tool\ndef NAME(): ...\n", "abc")}


@pytest.mark.parametrize("name", FAMILIES)
def test_a_family_is_found_and_called_a_guess(name, tmp_path):
    files, shape = FAMILIES[name]
    contract = scan(tmp_path, MODEL | files)
    assert outline(contract) == [f"{name}(room)" for name in NAMES]
    assert {(tool.guess, tool.shape) for tool in contract.tools} == {("tool", shape)}
    assert all(tool.implementation for tool in contract.tools)


@pytest.mark.parametrize("name", NOT_TOOLS)
def test_other_families_are_not_tools(name, tmp_path):
    assert scan(tmp_path, MODEL | NOT_TOOLS[name]).tools == []


def test_a_program_that_calls_no_model_has_no_family(tmp_path):
    assert scan(tmp_path, {"home.py": SKILLS + each(SKILL)}).tools == []


def test_a_family_gives_way_to_as_many_known_tools_until_the_config_confirms_it(tmp_path):
    files = MODEL | OTHER_TOOLS | {"home.py": SKILLS + each(SKILL)}
    assert [tool.name for tool in scan(tmp_path, files).tools] == ["a", "b", "c"]
    confirmed = scan(tmp_path, files, Config(scan={"shapes": {"Skill": True}}))
    assert [(tool.name, tool.guess) for tool in confirmed.tools] == [(name, None) for name in [*NAMES, *"abc"]]


def test_the_config_drops_a_family(tmp_path):
    files = MODEL | {"home.py": SKILLS + each(SKILL)}
    assert scan(tmp_path, files, Config(scan={"shapes": {"Skill": False}})).tools == []


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"home.py": SKILLS + each(SKILL, NAMES[1:])}, [("dim_lamp", ["removed"])]),
        (OTHER_TOOLS, [(name, ["added"]) for name in "abc"]),
        ({"home.py": SKILLS + each(SKILL).replace("str): ...", "str): off()", 1)}, [("dim_lamp", ["implementation"])]),
    ],
)
def test_a_family_counts_in_both_revisions(tmp_path, edit, expected):
    files = MODEL | {"home.py": SKILLS + each(SKILL)}
    scan(tmp_path / "base", files)
    scan(tmp_path / "head", files | edit)
    changes = compare(*extract_both(Folder(tmp_path / "base"), Folder(tmp_path / "head"), Config())).changes
    assert [(change.tool, change.kinds) for change in changes] == expected


def test_a_second_scan_parses_nothing_and_sees_a_family_form(tmp_path, monkeypatch):
    assert scan(tmp_path, MODEL | {"home.py": SKILLS + each(SKILL, NAMES[:2])}).tools == []
    whole = scan(tmp_path, {"more.py": "from home import Skill\n" + each(SKILL, NAMES[2:])})
    assert len(whole.tools) == 3
    monkeypatch.setattr(families, "siblings_in", None)
    monkeypatch.setattr("scanner.extract.code.reader_for", None)
    assert scan(tmp_path, {}) == whole


@pytest.mark.parametrize(
    ("files", "place"),
    [
        (
            {"a.py": "import openai\ndef ask(client):\n    client.chat.completions.create(model='m', tools=load())"},
            ("a.py", 3),
        ),
        ({"a.go": "package a\n// Tools: none\nvar r = Request{\n\tTools: all(),\n\tToolChoice: auto,\n}"}, ("a.go", 4)),
        ({"a.py": "def step(reply):\n    for call in reply['tool_calls']: ..."}, ("a.py", 2)),
    ],
)
def test_tools_that_cannot_be_named_are_unresolved(tmp_path, files, place):
    assert [(item.file, item.line) for item in scan(tmp_path, files).unresolved] == [place]


def test_a_request_without_tools_leaves_nothing_unresolved(tmp_path):
    source = "import openai\ndef ask(client):\n    client.chat.completions.create(model='m', messages=[])"
    assert scan(tmp_path, {"a.py": source}).unresolved == []


def test_an_eliza_action_is_a_tool_and_an_evaluator_is_not(tmp_path):
    source = """import type { Action, Evaluator } from "@elizaos/core";
        export const swap: Action = { name: "SWAP", description: "Swap coins.", handler: async () => {} };
        export default { name: "SEND", description: "Send coins.", handler: async () => {} } as Action;
        export const facts: Evaluator = { name: "FACTS", description: "Note facts.", handler: async () => {} };"""
    tools = scan(tmp_path, {"index.ts": source}).tools
    assert [(tool.name, tool.framework, tool.guess) for tool in tools] == [
        ("SWAP", "eliza", None),
        ("SEND", "eliza", None),
    ]


BRANCHES = "def act(kind):\n" + each("    if kind == 'NAME': return 1\n")
LISTS = {
    "signatures": ("- NAME(room, level?): Work the device.\n", "(room, level?)"),
    "numbered": ("1. **NAME** - Work the device.\n", "()"),
    "headings": ("## NAME\nDescription: Work the device.\n\n", "()"),
}


def prompt(entry, heading="You can use these commands:"):
    return MODEL | {"bot.py": f'PROMPT = """You are a butler. {heading}\n{each(entry)}"""\n' + BRANCHES}


@pytest.mark.parametrize("name", LISTS)
def test_a_prompts_list_counts_where_the_code_branches_on_it(name, tmp_path):
    entry, parameters = LISTS[name]
    contract = scan(tmp_path, prompt(entry))
    assert outline(contract) == [name + parameters for name in NAMES]
    tool = contract.tools[0]
    assert (tool.description, tool.line, tool.guess, tool.partial) == (
        "Work the device.",
        2,
        "tool",
        parameters == "()",
    )


def test_other_lists_in_a_prompt_are_not_tools(tmp_path):
    entry = LISTS["numbered"][0]
    assert scan(tmp_path / "a", prompt(entry, "Classify the request:")).tools == []
    assert (
        scan(tmp_path / "b", {path: text.replace("kind ==", "kind is") for path, text in prompt(entry).items()}).tools
        == []
    )


def test_to_reword_a_prompts_list_removes_only_what_it_drops(tmp_path):
    scan(tmp_path / "base", prompt(LISTS["signatures"][0]))
    scan(tmp_path / "head", prompt("", "Say dim_lamp or lock_door."))
    changes = compare(*extract_both(Folder(tmp_path / "base"), Folder(tmp_path / "head"), Config())).changes
    assert [(change.tool, change.kinds) for change in changes] == [("open_blind", ["removed"])]


def test_records_without_code_count_where_the_code_branches_on_them(tmp_path):
    listed = "export const TOOLS = [" + each('{ name: "NAME", description: "Work it." },\n') + "];"
    assert scan(tmp_path / "shown", MODEL | {"list.ts": listed}).tools == []
    tools = scan(tmp_path / "run", MODEL | {"list.ts": listed, "act.py": BRANCHES}).tools
    assert [(tool.name, tool.partial) for tool in tools] == [(name, True) for name in NAMES]


def test_described_parameters_count_where_the_code_branches_on_the_names(tmp_path):
    added = each('    plugin.add_cmd("NAME", description="Work it.", params=[{"name": "room"}])\n')
    files = MODEL | {"home.py": "def set_up(plugin):\n" + added}
    assert scan(tmp_path / "shown", files).tools == []
    assert outline(scan(tmp_path / "run", files | {"act.py": BRANCHES})) == [f"{name}(room)" for name in NAMES]


RECORD = '{"name": "NAME", "description": "Work it.", "parameters": {"room": "Where it is."}}'


def test_a_family_that_calls_itself_tools_counts_beside_as_many_others(tmp_path):
    others = "ROOMS = [" + each('{"name": "NAME", "description": "A room."},', "uvwxyz") + "]\n"
    source = others + "def define_tools():\n    return [" + each(RECORD + ",") + "]\n"
    contract = scan(tmp_path, MODEL | OTHER_TOOLS | {"home.py": source})
    assert outline(contract) == ["a()", "b()", "c()", *(f"{name}(room)" for name in NAMES)]


def test_a_record_beside_a_class_names_the_tool(tmp_path):
    settings = f"class CLASSSettings:\n    def __init__(self):\n        self.meta: ToolMeta = {RECORD}\n"
    runner = "class CLASS(ToolBase):\n    def invoke(self, **given): ...\n"
    files = {
        f"tools/part{at}.py": "from base import ToolBase\n" + each(settings + runner, [name])
        for at, name in enumerate(NAMES)
    }
    contract = scan(tmp_path, MODEL | files | {"base.py": "class ToolBase: ...\n"})
    assert outline(contract) == [f"{name}(room)" for name in NAMES]


def test_an_action_without_parameters_is_a_tool_where_its_like_are(tmp_path):
    action = 'defineAction({ name: "NAME", description: "Work it.", SCHEMA call() {} });\n'
    source = 'import { z } from "zod";\n' + each(action).replace(
        "SCHEMA", "paramSchema: z.object({ room: z.string() }),"
    )
    contract = scan(tmp_path, {"home.ts": source + each(action, ["go_back"]).replace("SCHEMA", "")})
    assert [tool.name for tool in contract.tools] == [*NAMES, "go_back"]


def test_to_confirm_a_base_class_makes_no_tools_of_its_methods(tmp_path):
    source = "class Skill:\n" + each(METHOD, ["log", "reply", "wait"]) + each(SKILL)
    contract = scan(tmp_path, MODEL | {"home.py": source}, Config(scan={"shapes": {"Skill": True}}))
    assert [tool.name for tool in contract.tools] == NAMES


def test_an_oversized_file_does_not_stop_the_search_for_a_family(tmp_path):
    files, _ = FAMILIES["module-by-reflection"]
    oversized = {"generated.py": "x = dir(1)\n" + "# pad\n" * 3_000_000}
    assert outline(scan(tmp_path, MODEL | files | oversized)) == [f"{name}(room)" for name in NAMES]
