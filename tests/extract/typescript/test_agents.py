"""Prompts, models, and which agent binds which tool."""

import pytest

TOOL = 'import { tool } from "ai"; export const weatherTool = tool({ description: "Weather.", execute: () => 1 });'
ROUTE = """
    import { streamText } from "ai";
    import { openai } from "@ai-sdk/openai";
    import { weatherTool } from "./tool";
    const prompt = (user) => `Help ${user.name}.`;
    export async function POST(request) {
      return streamText({
        model: openai("gpt-4o"), temperature: 0, system: prompt(request.user), tools: { weather: weatherTool },
      });
    }
"""


def test_an_agent(scan):
    contract = scan({"tool.ts": TOOL, "route.ts": ROUTE})
    [agent], [tool] = contract.agents, contract.tools
    assert (agent.name, agent.tools, agent.model, agent.partial) == ("POST", ["weather"], "gpt-4o", False)
    assert (tool.name, tool.file) == ("weather", "tool.ts")
    assert (contract.prompt, contract.models) == ("Help {name}.", ["gpt-4o"])


def test_tools_from_elsewhere_make_an_agent_partial(scan):
    contract = scan({"tool.ts": TOOL, "route.ts": ROUTE.replace("weather:", "...(await mcp.tools()), weather:")})
    assert (contract.agents[0].tools, contract.agents[0].partial) == (["weather"], True)
    assert [each.file for each in contract.unresolved] == ["route.ts"]


def test_an_agents_digest_sees_only_what_is_not_compared_apart(scan):
    def digest(route=ROUTE, tool=TOOL):
        return scan({"tool.ts": tool, "route.ts": route}).agents[0].digest

    reworded = ROUTE.replace("Help", "Serve").replace("gpt-4o", "gpt-5")
    assert digest() == digest(reworded, TOOL.replace("=> 1", "=> 2")) != digest(ROUTE.replace(": 0", ": 1"))


PROMPTS = {
    "file": (
        'import { Agent } from "@openai/agents"; import fs from "node:fs"; import path from "path";'
        'new Agent({ name: "a", instructions: fs.readFileSync(path.join(__dirname, "../policy.md"), "utf8") });',
        ["Be kind.\n"],
    ),
    "file by URL": (
        'import { Agent } from "@mastra/core/agent"; import { readFile } from "fs/promises";'
        'new Agent({ instructions: async () => await readFile(new URL("../policy.md", import.meta.url), "utf8") });',
        ["Be kind.\n"],
    ),
    "never a dotenv file": ('import fs from "fs"; const m = { role: "system", content: fs.readFileSync(".env") };', []),
    "built up": (
        'function build(vip) { let text = "Be kind."; if (vip) text += " Be quick."; return text }'
        'const messages = [{ role: "system", content: build(user.vip) }, { role: "user", content: "Hi" }];',
        ["Be kind.{ Be quick.}"],
    ),
    "one of two": ('client.messages.create({ system: isVip ? "Be quick." : "Be kind." });', ["Be quick.", "Be kind."]),
    "LangChain template": ('Template.fromMessages([["system", "Be kind."], ["human", "{input}"]]);', ["Be kind."]),
    "LangChain message": ('new SystemMessage("Be kind.");', ["Be kind."]),
    "MCP server": ('new McpServer({ name: "a" }, { instructions: "Be kind." });', ["Be kind."]),
}


@pytest.mark.parametrize("form", PROMPTS)
def test_a_prompt(scan, form):
    source, expected = PROMPTS[form]
    contract = scan({"src/a.ts": source, "policy.md": b"Be kind.\r\n", ".env": "KEY=1"})
    assert sorted(prompt.text for prompt in contract.prompts) == sorted(expected)


def test_a_parameter_with_a_default_may_take_any_branch(scan):
    source = """
        import { generateText } from "ai";
        export function answer({ mode = "deep" }) {
          return generateText({ system: mode === "quick" ? "Be quick." : "Be thorough." });
        }
    """
    assert {prompt.text for prompt in scan({"a.ts": source}).prompts} == {"Be quick.", "Be thorough."}


def test_a_tool_picked_from_a_small_table_takes_its_key(scan):
    source = """
        import { generateText, tool } from "ai";
        const gmail = () => tool({ description: "Gmail." });
        const outlook = () => tool({ description: "Outlook." });
        export const answer = (kind) => generateText({ tools: { search: { gmail, outlook }[kind]() } });
    """
    found = [(tool.name, tool.description) for tool in scan({"a.ts": source}).tools]
    assert found == [("search", "Gmail."), ("search", "Outlook.")]
