// Responses: streamed at the top, and whole in the sub-agent.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { openai } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { z } from "zod";

const model = openai("gpt-5.4-mini");
const inputSchema = z.object({ order_id: z.string() });

function write(entry) {
  appendFileSync(process.env.LEDGER, `${entry}\n`);
  return { done: entry };
}

const billingTools = {
  get_invoice: tool({
    description: "Fetch the invoices.",
    inputSchema,
    execute: async ({ order_id }) => ({ id: order_id, dollars: 42 }),
  }),
  issue_refund: tool({
    description: "Give money back.",
    inputSchema,
    execute: async ({ order_id }) => write(`refund ${order_id}`),
  }),
};

const tools = {
  get_order: tool({
    description: "Show the status of a purchase.",
    inputSchema,
    execute: async ({ order_id }) => {
      const order = { id: order_id, status: "shipped" };
      return order;
    },
  }),
  cancel_order: tool({
    description: "Cancel what was bought.",
    inputSchema,
    execute: async ({ order_id }) => write(`cancel ${order_id}`),
  }),
  billing: tool({
    description: "Questions about money, invoices and refunds.",
    inputSchema: z.object({ request: z.string() }),
    execute: async ({ request }) => {
      const system = "You do billing.";
      return (await generateText({ model, system, prompt: request, tools: billingTools, stopWhen: stepCountIs(5) })).text;
    },
  }),
};

createServer(async (request, response) => {
  const prompt = (await json(request)).messages.at(-1).content;
  const run = streamText({ model, system: "You support a shop's customers.", prompt, tools, stopWhen: stepCountIs(5) });
  response.setHeader("Content-Type", "application/json").end(JSON.stringify({ reply: await run.text }));
}).listen(process.env.PORT, "127.0.0.1");
