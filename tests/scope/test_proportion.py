"""A change reaches the tools that rest on it, and no further."""

import pytest

AGENT = """\
import { generateText, tool } from "ai";
import { z } from "zod";
const Forecast = z.object({ degrees: z.number() });
const Place = z.object({ city: z.string() });
const getForecast = tool({
  description: "Tomorrow's weather.",
  inputSchema: Place,
  execute: async ({ city }) => Forecast.parse(await load(city)),
});
export const ask = (prompt) => generateText({ model: "small", temperature: 0, prompt, tools: { getForecast } });
"""


@pytest.mark.parametrize(
    ("old", "new", "scope", "reason"),
    [
        ("degrees: z.number()", "kelvin: z.string()", "tools", "getForecast implementation"),
        ("city: z.string()", "city: z.string().min(2)", "tools", "getForecast schema"),
        ("temperature: 0", "temperature: 1", "all", "builder"),
    ],
)
def test_a_schema_inside_a_handler_is_its_code(verdict, old, new, scope, reason):
    assert verdict({"a.ts": AGENT.replace(old, new)}, start={"a.ts": AGENT}) == (scope, [(reason, "a.ts")])


PYTHON_TABLE = {
    "tools.py": "from langchain_core.tools import tool\nfrom vendors import fetch\n"
    + "".join(
        f'@tool\ndef get_{name}(what: str):\n    """Get it."""\n    return fetch({key})\n'
        for name, key in [("price", '"price"'), ("news", '"news"'), ("any", "what")]
    ),
    "vendors.py": 'def price(): return 1\ndef news(): return "calm"\nBY_KIND = {"price": price, "news": news}\n'
    "def fetch(kind): return BY_KIND[kind]()\n",
}
TYPESCRIPT_TABLE = {
    "tools.ts": 'import { tool } from "ai";\nimport { fetchOne } from "./vendors";\n'
    + "".join(
        f'export const get_{name} = tool({{ description: "Get it.", execute: ({{ what }}) => fetchOne({key}) }});\n'
        for name, key in [("price", '"price"'), ("news", '"news"'), ("any", "what")]
    ),
    "vendors.ts": 'const price = () => 1;\nconst news = () => "calm";\nconst byKind = { price, news };\n'
    "export const fetchOne = (kind) => byKind[kind]();\n",
}


@pytest.mark.parametrize("files", [PYTHON_TABLE, TYPESCRIPT_TABLE], ids=["python", "typescript"])
def test_an_entry_of_a_dispatch_table_changes_the_tools_that_may_pick_it(verdict, files):
    _, vendors = files
    _, reasons = verdict({vendors: files[vendors].replace("calm", "wild")}, start=files)
    assert sorted(reason for reason, _ in reasons) == ["get_any implementation", "get_news implementation", "loadable"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [("package.json", "1.0.0", "1.0.1"), ("title.ts", "Clerk", "Aide")],
    ids=["version", "title"],
)
def test_what_the_agents_caller_also_uses_runs_at_most_a_sample(verdict, path, old, new):
    files = {
        "a.ts": AGENT,
        "package.json": '{"name": "clerk", "version": "1.0.0"}',
        "title.ts": 'import about from "./package.json";\nexport const title = () => `Clerk ${about.version}`;',
        "cli.ts": 'import { title } from "./title";\nimport { ask } from "./a";\n'
        "export async function go(line) { show(title()); show(await ask(line)); }",
    }
    assert verdict({path: files[path].replace(old, new)}, start=files)[0] == "sample"


def test_a_page_that_uses_one_helper_of_the_agents_package_runs_at_most_a_sample(verdict):
    page = 'import { half } from "@shop/core/half";\nexport const page = () => half(2);'
    files = {
        "core/package.json": '{"name": "@shop/core"}',
        "core/a.ts": AGENT,
        "core/half.ts": "export const half = (n) => n / 2;",
        "site/package.json": '{"name": "site"}',
        "site/page.ts": page,
    }
    assert verdict({"site/page.ts": page.replace("(2)", "(4)")}, start=files)[0] == "sample"
