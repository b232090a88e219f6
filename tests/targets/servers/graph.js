// A graph for `langgraphjs dev`. Its model is the one at MODEL_URL.
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { z } from "zod";

const model = new ChatOpenAI({ model: "clerk", apiKey: "none", configuration: { baseURL: process.env.MODEL_URL } });
const named = (name, body) => tool(body, { name, description: name, schema: z.object({ order_id: z.string() }) });
const billing = createAgent({ model, tools: [named("refund_order", () => "refunded")] });

export const { graph } = createAgent({
  model,
  tools: [
    named("break_order", () => total),
    named("cancel_order", () => "cancelled"),
    named("delegate_order", async () => (await billing.invoke({ messages: "refund" })).messages.at(-1).text),
  ],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { cancel_order: true } })],
});
