import pytest

BUILT = 'import { tool } from "ai"; export const NAME = tool({ description: "Do it." });'
REGISTERED = 'export function NAMETool(server) { server.tool("NAME", "Do it.", {}, handler) }'
MAIN = 'import { wanted, wantedTool } from "./tools/first"; start(wanted, wantedTool);'


def project(template, others):
    names = {"tools/first.ts": "wanted", "tools/second.ts": "spare"}
    return {path: template.replace("NAME", name) for path, name in names.items()} | others


@pytest.mark.parametrize("template", [BUILT, REGISTERED], ids=["built", "registered"])
def test_a_tool_that_nothing_uses_is_left_out(scan, template):
    main = MAIN + '\nimport { spare, spareTool } from "./tools/second";\n// start(spare, spareTool);'
    assert [tool.name for tool in scan(project(template, {"main.ts": main})).tools] == ["wanted"]


@pytest.mark.parametrize(
    "others",
    [
        {},
        {"main.ts": MAIN + '\nimport { spare as other } from "./tools/second"; start(other);'},
        {"main.ts": MAIN + 'export * from "./tools/second.js";'},
        {"main.ts": MAIN + 'load(await import("./tools/second"));'},
        {"main.ts": MAIN, "package.json": '{"exports": {"./second": "./dist/second.js"}}'},
        {"main.ts": MAIN, "tools/second.ts": 'export const made = server.tool("spare", "Do it.", {}, handler);'},
    ],
    ids=["none is used by name", "alias", "star", "dynamic", "entry point", "registers on import"],
)
def test_a_tool_that_may_be_reached_stays(scan, others):
    assert [tool.name for tool in scan(project(BUILT, others)).tools] == ["wanted", "spare"]
