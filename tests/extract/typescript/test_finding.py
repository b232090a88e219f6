"""Ways in which real code spells a tool, and things that only look like one."""

import pytest

Z = 'import { z } from "zod";\n'
AI = Z + 'import { tool } from "ai";\n'
SHAPE = 'export const shape = { id: z.string() };\nexport const text = "Get it.";\n'
USE = '\nserver.tool("get", text, shape, handler);'
BODY = '{ description: "Get it.", inputSchema: z.object({ id: z.string() }), execute() {} }'
WRAPPER = "export function add(server, name, text, shape, run) { server.tool(name, text, shape, (a) => run(a)); }"

# Each defines `get(id)`, described as "Get it.", and nothing else.
SPELLINGS = {
    ".js names a .ts": {"a.ts": Z + SHAPE, "b.ts": 'import { shape, text } from "./a.js";' + USE},
    "barrel": {
        "lib/a.ts": Z + SHAPE,
        "lib/index.ts": 'export * from "./index"; export * from "./a"; export { text as words } from "./a";',
        "b.ts": 'import * as lib from "./lib"; const { shape, words: text } = lib;' + USE,
    },
    "tsconfig alias": {
        "base.json": '{ // Comments are allowed.\n "compilerOptions": { "paths": { "@/*": ["./source/*"], }, } }',
        "tsconfig.json": '{"extends": "./base.json"}',
        "source/a.ts": Z + SHAPE,
        "b.ts": 'import { shape, text } from "@/a";' + USE,
    },
    "workspace package": {
        "shared/package.json": '{"name": "@shop/shared", "exports": {".": {"import": "./dist/main.js"}}}',
        "shared/src/main.ts": Z + SHAPE,
        "app/b.ts": 'import { shape, text } from "@shop/shared";' + USE,
    },
    "a NUL in a comment": {"a.ts": Z + "/* Strips `\0`, which Postgres rejects. */\n" + SHAPE + USE},
    "beside an eval's own tool": {"a.ts": Z + SHAPE + USE, "a.eval.ts": Z + SHAPE + USE.replace("get", "fake")},
    "CommonJS": {
        "a.cjs": 'const { z } = require("zod"); module.exports = { shape: { id: z.string() }, text: "Get it." };',
        "b.cjs": 'const { shape, text } = require("./a.cjs");' + USE,
    },
    "tsc output": {
        "a.js": 'const zod_1 = __importDefault(require("zod")); exports.s = void 0;'
        "exports.s = zod_1.default.object({ id: zod_1.default.string() });",
        "b.js": 'const a_1 = require("./a"); var N; (function (N) { N["Get"] = "get"; })(N || (N = {}));'
        'server.tool(N.Get, "Get it.", a_1.s.shape, handler);',
    },
    "esbuild CommonJS": {
        "a.js": 'var import_ai = require("ai"), { z } = __toESM(require("zod"));'
        f"var get = (0, import_ai.tool)({BODY});"
    },
    "esbuild alias": {
        "a.js": Z + f'import {{ tool as tool2 }} from "ai"; var a = tool2({BODY}); export {{ a as get }};'
    },
    "re-exported tool": {
        "ai.ts": 'export { tool } from "ai";',
        "get.ts": Z + f'import {{ tool }} from "./ai"; export default tool({BODY});',
    },
    "private factory": {
        "a.ts": AI + f"function make() {{ const t = tool({BODY}); return t }} export const get = make();"
    },
    "key of a toolset": {
        "a.ts": AI + f"export const getTool = tool({BODY});",
        "b.ts": 'import { getTool } from "./a"; export const shopTools = { get: getTool };',
    },
    "adapter over a list": {
        "a.ts": Z
        + 'export default [{ name: "get", description: "Get it.", parameters: z.object({ id: z.string() }) }];',
        "b.ts": AI + 'import all from "./a"; const tools = {};'
        "for (const { name, description, parameters } of all) tools[name] = tool({ description, parameters });",
    },
    "long chain": {
        "a.ts": Z
        + SHAPE
        + "class Kit { add(name) { server.tool(name, text, shape, run); return this } skip() { return this } }"
        'new Kit().add("get")' + ".skip()" * 300,
    },
    "Gemini": {
        "a.ts": 'import { Type } from "@google/genai"; export const get = { name: "get", description: "Get it.",'
        'parameters: { type: Type.OBJECT, properties: { id: { type: Type.STRING } }, required: ["id"] } };'
    },
    "typed template": {"a.ts": Z + SHAPE + "const rows = await sql<Row[]>`SELECT 1`;" + USE},
    "registry filled by imports": {
        "all.ts": "export const all = [];",
        "get.ts": Z + SHAPE + 'import { all } from "./all"; all.push({ title: "get", text, shape });',
        "index.ts": 'import "./get";',
        "main.ts": 'import "./index"; import { all } from "./all";'
        "for (const t of all) s.tool(t.title, t.text, t.shape, f);",
    },
    "optional prefix": {
        "a.ts": Z + SHAPE + 'const p = process.env.P; server.tool(p ? `${p}_get` : "get", text, shape, handler);'
    },
    "using as a name": {"a.js": Z + SHAPE + "function policy(table, using, check) { return using }" + USE},
    "plain object": {"a.ts": Z + f"export const get = {BODY};"},
    "JSON import": {
        "a.data.json": '{"about": "Get it."}',
        "b.ts": Z + 'import data from "./a.data.json" with { type: "json" };'
        'server.tool("get", data.about, { id: z.string() }, handler);',
    },
    "wrapper in another file": {
        "a.ts": WRAPPER,
        "b.ts": Z
        + 'import { add as put } from "./a"; export default (s) => put(s, "get", "Get it.", { id: z.string() });',
    },
    "base class": {
        "a.ts": "export class Base { register(s) { s.tool(this.name, this.about, this.shape, () => this.run()) } }",
        "b.ts": Z + 'import { Base } from "./a";'
        'class Get extends Base { name = "get"; about = "Get it."; shape = { id: z.string() }; run() {} }',
    },
    "method of a parameter": {
        "a.ts": "export class Ours extends McpServer { addReadTool(...all) { this.tool.apply(this, all) } }",
        "b.ts": Z + 'export function setUp(s) { s.addReadTool("get", "Get it.", { id: z.string() }, () => 1) }',
    },
    "bound method": {"a.ts": Z + SHAPE + 'const add = server.tool.bind(server); add("get", text, shape, handler);'},
    "list passed down": {
        "a.ts": "export const serve = (all) => s.setRequestHandler(ListToolsRequestSchema, () => ({ tools: all }));",
        "b.ts": Z + 'import { serve } from "./a"; async function main() {'
        'serve(Object.entries({ get: "Get it." }).map(([name, description]) =>'
        "({ name, description, inputSchema: z.toJSONSchema(z.object({ id: z.string() })) }))) } main();",
    },
    "behind a flag": {"a.ts": Z + SHAPE + "const on = false; if (on) {" + USE + "}"},
    "default of a setting": {"a.ts": Z + SHAPE + 'server.tool(process.env.NAME ?? "get", text, shape, handler);'},
    "OpenAI": {
        "a.js": 'const tools = [{ type: "function", function: { name: "get", description: "Get it.", parameters:'
        '{ type: "object", properties: { id: { type: "string" } }, required: ["id"] } } }];'
        'client.chat.completions.create({ model: "m", tools });'
    },
    "Anthropic": {
        "a.js": 'export default { "name": "get", "description": "Get\\u0020it.", "input_schema":'
        '{ type: "object", properties: { id: { type: "string" } }, required: ["id"] } };'
    },
    "Claude Agent SDK": {
        "a.ts": Z + SHAPE + 'import { tool } from "@anthropic-ai/claude-agent-sdk"; tool("get", text, shape, () => 1);'
    },
    "newer syntax": {
        "a.ts": Z + SHAPE + 'export type * from "./t"; interface Box<in out T> {} type A = import("a").B<C>[];' + USE
    },
    "saved on Windows": {"a.ts": b"\xef\xbb\xbf" + (Z + "// é\n" + SHAPE + USE).replace("\n", "\r\n").encode()},
    "own rule": {
        ".agent-evals/config.yaml": "scan: {rules: ours.yaml}",
        "ours.yaml": "rules: [{id: ours, languages: [typescript], pattern: action(...)}]",
        "a.ts": Z + SHAPE + 'import { action } from "@ours/kit"; action("get", text, shape, () => 1);',
    },
    "own rule with paths": {
        ".agent-evals/config.yaml": "scan: {rules: ours.yaml}",
        "ours.yaml": "rules: [{id: ours, languages: [typescript], pattern-regex: Skill, metadata:"
        " {markers: Skill, name: 0.slug, description: 0.help, parameters: 0.input}}]",
        "a.ts": Z + SHAPE + 'class A { @Skill({ slug: "get", help: text, input: shape }) get() {} }',
    },
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_spelling(scan, spelling):
    contract = scan(SPELLINGS[spelling])
    schema = {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}
    assert [(tool.name, tool.description, tool.parameters) for tool in contract.tools] == [("get", "Get it.", schema)]
    assert contract.unresolved == []


def test_a_tool_stands_where_it_is_written_not_in_its_wrapper(scan):
    calls = 'import { add } from "./a";\nadd(s, "one", "One.", {}, f);\nadd(s, "two", "Two.", {}, f);'
    tools = scan({"a.ts": WRAPPER, "b.ts": calls}).tools
    assert [(tool.name, tool.file, tool.line) for tool in tools] == [("one", "b.ts", 2), ("two", "b.ts", 3)]


def test_look_alikes(scan):
    source = """
        // server.tool("commented", "Out.", {}, handler);
        const docs = 'server.tool("quoted", "Only text.", {}, handler)';
        const card = { name: "pro", description: "A plan.", parameters: { color: "red" } };
        const command = { name: "build", description: "Build.", parameters: [{ name: "out" }], handler() {} };
        const call = { type: "function", function: { name: "get", arguments: "{}" } };
        const format = { name: "reply", description: "A reply.", schema: z.object({ text: z.string() }) };
        const step = { id: "one", description: "A step.", inputSchema: z.object({}), execute() {} };
        const tool = (options) => options;
        tool({ description: "A hammer." });
        log.tool("called");
        client.callTool({ name: "get", arguments: {} });
        server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [{ name: "p", description: "P." }] }));
    """
    contract = scan({"a.ts": Z + source})
    assert (contract.tools, contract.unresolved) == ([], [])


def test_what_is_unknown_is_listed_and_not_guessed(scan):
    source = """
        import { common } from "elsewhere";
        server.tool(await pickName(), "No name.", {}, handler);
        const shop = process.env.SHOP;
        server.tool("some", `For ${shop}.`, { ...common, id: z.string() }, handler);
    """
    contract = scan({"a.ts": Z + source})
    [tool] = contract.tools
    assert (tool.description, list(tool.properties), tool.partial) == ("For {SHOP}.", ["id"], True)
    assert [(each.file, each.line) for each in contract.unresolved] == [("a.ts", 4), ("a.ts", 6)]


def test_tools_that_only_an_outside_caller_knows_are_unresolved(scan):
    source = """
        const own = { name: "own", inputSchema: { type: "object" } };
        export const serve = (more) => s.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [own, ...more] }));
    """
    contract = scan({"a.ts": source})
    assert [tool.name for tool in contract.tools] == ["own"]
    assert [each.reason for each in contract.unresolved] == ["the tools from `more` are known only at run time"]


def test_a_tool_whose_name_is_partly_computed_is_unresolved_and_an_adapter_is_not(scan):
    source = """
        export const ours = () => [...agents].map(([name, description]) =>
            ({ name: `ask_${name}`, description, input_schema: { type: "object", properties: {} } }));
        export const theirs = (listed) => listed.map((each) =>
            ({ name: `mcp_${each.name}`, description: each.description, input_schema: each.inputSchema }));
    """
    contract = scan({"a.ts": source})
    assert not contract.tools
    assert [(each.line, "`ask_{" in each.reason) for each in contract.unresolved] == [(3, True)]


def test_a_compiled_enum(scan):
    enum = 'export var Size; (function (Size) { Size["S"] = "s"; Size["L"] = "l"; })(Size || (Size = {}));'
    use = 'import { Size } from "./a.js"; server.tool("fit", { size: z.nativeEnum(Size).default(Size.S) }, run);'
    [tool] = scan({"a.js": enum, "b.js": Z + use}).tools
    assert tool.properties == {"size": {"type": "string", "enum": ["s", "l"], "default": "s"}}


def test_annotations(scan):
    source = """
        import { tool } from "ai";
        server.tool("look", "Look.", { readOnlyHint: true }, handler);
        export const pay = tool({ description: "Pay.", needsApproval: async () => true });
    """
    assert [tool.annotations for tool in scan({"a.ts": source}).tools] == [
        {"readOnlyHint": True},
        {"needs_approval": True},
    ]


def test_a_syntax_error_makes_the_file_unreadable(scan):
    assert scan({"a.ts": 'server.tool("get", "Get it.", { id: , handler);'}, unreadable=["a.ts"]).tools == []


def test_a_syntax_error_in_an_import_names_that_file(scan):
    files = {"a.ts": "export const shape = {{ id: ", "b.ts": 'import { shape, text } from "./a";' + USE}
    [tool] = scan(files, unreadable=["a.ts"]).tools
    assert tool.partial


def doubling(first, step):
    return f"const v0 = {first};" + "".join(f"const v{n + 1} = {step.replace('V', f'v{n}')};" for n in range(40))


@pytest.mark.parametrize(
    "source",
    [
        "function v() { return v() + v() } const v40 = v();",
        "const a = v40, v40 = a;",
        "let v40 = 0; for (let i = 0; true; i++) for (let j = 0; true; j++) v40++;",
        "class A { a = new A(); b = new A() } class B extends B {} const v40 = [new A(), new B()];",
        "const v40 = " + "[" * 3000 + "]" * 3000 + ";",
        "const v40 = 9 ** 9 ** 9 ** 9 + 'a'.repeat(1e12) + ('a'.repeat(50) + '!').replace(/(a+)+$/, '');",
        doubling("'ab'", "V + V"),
        doubling("[1]", "[...V, ...V]"),
        doubling("z.string()", "z.object({ a: V, b: V })"),
    ],
    ids=range(9),
)
def test_runaway_code_ends_and_spares_the_other_tools(scan, source):
    uses = '\nserver.tool("wild", v40, { v40 }, () => v40);\nserver.tool("tame", "Tame.", {}, handler);'
    assert scan({"a.ts": Z + source + uses}).tool("tame").description == "Tame."


def test_a_thousand_tools_are_within_the_bounds(scan):
    entry = '{ name: "tN", description: "Tool N.", inputSchema: zodToJsonSchema(z.object({ a: z.string() })) },\n'
    entries = "".join(entry.replace("N", str(number)) for number in range(1000))
    contract = scan({"a.ts": Z + f"s.setRequestHandler(ListToolsRequestSchema, () => ({{ tools: [{entries}] }}));"})
    assert (len(contract.tools), contract.unresolved) == (1000, [])


def test_subclasses_of_a_tool_that_has_a_name_of_its_own(scan):
    files = {
        "base.ts": """import { Tool } from "@langchain/core/tools";
            export class Mail extends Tool { name = "mail"; description = "Mail." }""",
        "send.ts": """import { Mail } from "./base";
            export class Send extends Mail { name = "send"; description = "Send." }""",
        "reply.ts": 'import { Send } from "./send"; export class Reply extends Send { name = "reply" }',
    }
    found = {(tool.name, tool.file) for tool in scan(files).tools}
    assert found == {("mail", "base.ts"), ("send", "send.ts"), ("reply", "reply.ts")}


def test_a_bundled_copy_of_the_mcp_sdk_is_not_read(scan):
    source = """
        class A {
          setToolRequestHandlers() { s.setRequestHandler(ListToolsRequestSchema, () => ({ tools: this.all })) }
          registerTool(name) { this.setToolRequestHandlers() }
        }
        const server = new A();
        server.registerTool("first", { description: "First." }, handler);
    """
    contract = scan({"a.js": source})
    assert ([tool.name for tool in contract.tools], contract.unresolved) == (["first"], [])


@pytest.mark.parametrize(
    "loader",
    [
        "for (const file of readdirSync(folder)) load(file);",
        'import * as t from "./tools/get"; server.tool(t.name, t.description, t.parameters.shape, t.handler);',
    ],
    ids=["from a folder", "imported"],
)
def test_a_module_whose_exports_make_a_tool(scan, loader):
    module = """
        export const name = "get";
        export const description = "Get it.";
        export const parameters = z.object({ id: z.string() });
        export async function handler() {}
    """
    [tool] = scan({"tools/get.ts": Z + module, "main.ts": loader}).tools
    assert (tool.name, tool.description, tool.required) == ("get", "Get it.", ["id"])


def test_a_costly_logger_is_not_followed(scan):
    source = """
        const logger = { info() { for (let i = 0; true; i++) for (let j = 0; true; j++); } };
        function named(name) { logger.info(name); return name }
        server.tool(named("get"), "Get it.", {}, handler);
    """
    assert [tool.name for tool in scan({"a.ts": source}).tools] == ["get"]


TWO_NAMES = AI + f"export const get = tool({BODY}); export const getTool = get; export {{ get as read }};"


def test_a_tool_is_listed_under_each_name_that_exports_it(scan):
    tools = scan({"a.ts": TWO_NAMES + "export default get;"}).tools
    assert sorted(tool.name for tool in tools) == ["get", "getTool", "read"]


def test_an_agents_key_replaces_every_exported_name(scan):
    agent = 'import { streamText } from "ai"; import { getTool } from "./a"; streamText({ tools: { find: getTool } });'
    assert [tool.name for tool in scan({"a.ts": TWO_NAMES, "b.ts": agent}).tools] == ["find"]


def test_a_caller_that_runs_a_whole_program_is_left_for_the_next_and_reported(scan):
    parts = {f"part{number}.ts": f"export const pad = '{'x' * 20_000}';" for number in range(40)}
    files = {
        "add.ts": "export function add(name) { server.registerTool(name, { description: 'Does it.' }, () => 1); }",
        "boot.ts": "".join(f"import {{ pad as p{number} }} from './{path}';" for number, path in enumerate(parts))
        + f"""import {{ add }} from "./add";
            export function boot() {{
              const loaded = [{", ".join(f"p{number}" for number in range(len(parts)))}];
              for (let i = 0; i < 130; i++) for (let j = 0; j < 130; j++) check(i, j);
              add(process.argv[2]);
            }}""",
        "orders.ts": 'import { add } from "./add"; add("get_order");',
    }
    contract = scan(files | parts)
    assert [tool.name for tool in contract.tools] == ["get_order"]
    assert any("too much code" in each.reason for each in contract.unresolved)
