"""Which edits reach which tool's digest."""

import pytest

FILES = {
    "money.ts": """
        const RATE = 100;
        export function cents(amount: number) { const total = amount * RATE; return { total }; }
        export const unused = () => 1;
        export class Api { list() { return get("/orders"); } wipe() { return get("/wipe"); } }
    """,
    "high.ts": """
        import * as money from "./money";
        export function setUp(server, api: money.Api) {
          server.tool("refund", "Refund.", {}, async (input) => { return money.cents(input.amount); });
        }
    """,
    "typed.ts": """
        import { Api } from "./money";
        const add = (server, name, run) => server.tool(name, "Text.", {}, (input) => run(input));
        export function setUp(server, api: Api) {
          add(server, "orders", () => api.list());
          add(server, "hello", () => "hello");
        }
    """,
    "list.ts": """
        const tools = ["pay", "ship", "track"].map((name) => ({ name, inputSchema: { type: "object" } }));
        server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
    """,
    "call.ts": """
        import { cents } from "./money";
        const table = { track: () => "tracked" };
        function route(name, input) {
          switch (name) {
            case "pay": return cents(input.sum);
          }
          if (name === "ship") { return "shipped"; }
          return table[name]();
        }
        server.setRequestHandler(CallToolRequestSchema, ({ params }) => route(params.name, params.arguments));
    """,
}


@pytest.mark.parametrize(
    ("replacements", "reached"),
    [
        ({"RATE = 100": "RATE = 10"}, {"refund", "pay"}),
        ({"amount * RATE": "amount / RATE"}, {"refund", "pay"}),
        ({"/orders": "/all"}, {"orders"}),
        ({'() => "hello"': '() => "hi"'}, {"hello"}),
        ({"shipped": "sent"}, {"ship"}),
        ({"tracked": "lost"}, {"track"}),
        ({"/wipe": "/erase", "() => 1": "() => 2", "Refund.": "Give back."}, set()),
        (
            {'"shipped"': "'shipped'", "RATE;": "RATE /* Why. */\n", ": number": "", "(input) => run": "input => run"},
            set(),
        ),
        ({"const total": "let sum", "{ total }": "{ total: sum, }", "RATE": "FACTOR", "input": "given"}, set()),
        ({"{ return money.cents(input.amount); }": "(money.cents(input.amount))", "./money": "./money.js"}, set()),
    ],
)
def test_an_edit(scan, replacements, reached):
    edited = dict(FILES)
    for old, new in replacements.items():
        assert any(old in source for source in edited.values())
        edited = {path: source.replace(old, new) for path, source in edited.items()}
    before, after = ({tool.name: tool.implementation for tool in scan(files).tools} for files in (FILES, edited))
    assert len(before) == 6 and all(before.values())
    assert {name for name in before if before[name] != after[name]} == reached


def test_moving_a_helper_changes_nothing(scan):
    moved = {path: source.replace("./money", "./lib") for path, source in FILES.items()}
    moved |= {"lib/cash.ts": moved.pop("money.ts"), "lib/index.ts": 'export * from "./cash";'}
    assert [tool.implementation for tool in scan(moved).tools] == [tool.implementation for tool in scan(FILES).tools]
