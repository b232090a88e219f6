// Prints the tools that the real framework makes of one fixture: tsx list-tools.ts FIXTURE
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";

async function overMcp(server) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1.0.0" });
  await Promise.all([server.connect(far), client.connect(near)]);
  return (await client.listTools()).tools.map((tool) => ({ ...tool, parameters: tool.inputSchema }));
}

async function byKey(tools) {
  const { asSchema } = await import("ai");
  const described = Object.entries<any>(tools).map(async ([name, tool]) => ({
    name,
    description: tool.description,
    parameters: await asSchema(tool.inputSchema).jsonSchema,
  }));
  return Promise.all(described);
}

const listers = {
  mcp: overMcp,
  "mcp-low-level": overMcp,
  fastmcp: overMcp,
  "ai-sdk": (agent) => byKey(agent.tools),
  mastra: async (agent) => byKey(await agent.listTools()),
  "openai-agents": (agent) => agent.tools,
  langchain: async (tools) => {
    const { convertToOpenAIFunction } = await import("@langchain/core/utils/function_calling");
    return tools.map((tool) => convertToOpenAIFunction(tool));
  },
};

const fixture = process.argv[2];
const tools = await listers[fixture]((await import(`./fixtures/${fixture}/index.ts`)).default);
const shown = tools.map(({ name, description = "", parameters }) => JSON.stringify({ name, description, parameters }));
process.stdout.write(`[\n${shown.join(",\n")}\n]\n`, () => process.exit(0));
