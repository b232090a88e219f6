// The route that the AI SDK's documentation describes, with a scripted model.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { convertToModelMessages, simulateReadableStream, stepCountIs, streamText, tool, validateUIMessages } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

const inputSchema = z.object({ order_id: z.string() });
const tools = {
  get_order: tool({ inputSchema, execute: async ({ order_id }) => `${order_id} has shipped` }),
  show_order: tool({ inputSchema }),
  cancel_order: tool({ inputSchema, needsApproval: true, execute: async () => "cancelled" }),
};

function answer(prompt) {
  const last = prompt.at(-1).content.at(-1);
  const said = prompt.filter((message) => message.role === "user").map((message) => message.content[0].text);
  const call = (toolName, input) => [
    { type: "tool-call", toolCallId: `call-${prompt.length}`, toolName, input: JSON.stringify(input) },
  ];
  if (last.text === "fail") throw new Error("no model");
  if (last.text === "garble") return call("get_order", { order_id: 1 });
  if (`${last.text}_order` in tools) return call(`${last.text}_order`, { order_id: "A-1" });
  const delta = last.output ? `Result: ${last.output.type}` : `Heard: ${said.join(", ")}`;
  return [{ type: "text-start", id: "0" }, { type: "text-delta", id: "0", delta }, { type: "text-end", id: "0" }];
}

const model = new MockLanguageModelV3({
  doStream: async ({ prompt }) => {
    const chunks = answer(prompt);
    const finishReason = { unified: chunks[0].type === "tool-call" ? "tool-calls" : "stop" };
    const finish = { type: "finish", finishReason, usage: { inputTokens: {}, outputTokens: {} } };
    return { stream: simulateReadableStream({ chunks: [...chunks, finish] }) };
  },
});

const server = createServer(async (request, response) => {
  if (request.url !== "/api/chat") return response.writeHead(404).end();
  try {
    const messages = await convertToModelMessages(await validateUIMessages(await json(request)));
    streamText({ model, tools, messages, stopWhen: stepCountIs(5), onError() {} }).pipeUIMessageStreamToResponse(response);
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
