// A scripted model behind three routes: /api/chat takes the whole conversation, /stored only its latest message, and
// /template the latest message or, to answer an approval, all of them.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { convertToModelMessages, generateId, readUIMessageStream, simulateReadableStream } from "ai";
import { stepCountIs, streamText, tool, validateUIMessages } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

const inputSchema = z.object({ order_id: z.string() });
const refund_order = tool({ inputSchema, execute: async () => "refunded" });
const tools = {
  get_order: tool({ inputSchema, execute: async ({ order_id }) => `${order_id} has shipped` }),
  show_order: tool({ inputSchema }),
  cancel_order: tool({ inputSchema, needsApproval: true, execute: async () => "cancelled" }),
  refund_order,
  break_order: tool({ inputSchema, execute: async () => total }),
  delegate_order: tool({
    inputSchema,
    async *execute() {
      const run = streamText({ model, tools: { refund_order }, prompt: "refund", stopWhen: stepCountIs(5) });
      yield* readUIMessageStream({ stream: run.toUIMessageStream() });
    },
  }),
};

function answer(prompt, offered) {
  const last = prompt.at(-1).content.at(-1);
  const said = prompt.filter((message) => message.role === "user").map((message) => message.content[0].text);
  const call = (toolName, input) => [
    { type: "tool-call", toolCallId: generateId(), toolName, input: JSON.stringify(input) },
  ];
  if (last.text === "fail") throw new Error("no model");
  if (last.text === "garble") return call("get_order", { order_id: 1 });
  if (offered.some(({ name }) => name === `${last.text}_order`)) return call(`${last.text}_order`, { order_id: "A-1" });
  const delta = last.output ? `Result: ${last.output.type}` : `Heard: ${said.join(", ")}`;
  return [{ type: "text-start", id: "0" }, { type: "text-delta", id: "0", delta }, { type: "text-end", id: "0" }];
}

const model = new MockLanguageModelV3({
  doStream: async ({ prompt, tools: offered }) => {
    const chunks = answer(prompt, offered);
    const finishReason = { unified: chunks[0].type === "tool-call" ? "tool-calls" : "stop" };
    const finish = { type: "finish", finishReason, usage: { inputTokens: {}, outputTokens: {} } };
    return { stream: simulateReadableStream({ chunks: [...chunks, finish] }) };
  },
});

const chats = new Map();
const withStored = ({ id, message }) => [...(chats.get(id) ?? []).filter((kept) => kept.id !== message.id), message];
const routes = {
  "/api/chat": (body) => body.messages,
  "/stored": withStored,
  "/template": (body) => (body.messages ? chats.has(body.id) && body.messages : withStored(body)),
};

const server = createServer(async (request, response) => {
  if (!(request.url in routes)) return response.writeHead(404).end();
  try {
    const body = await json(request);
    if (request.url === "/template" && body.message?.role === "assistant") return response.writeHead(400).end();
    const originalMessages = await validateUIMessages({ messages: routes[request.url](body) });
    const messages = await convertToModelMessages(originalMessages);
    streamText({ model, tools, messages, stopWhen: stepCountIs(5), onError() {} }).pipeUIMessageStreamToResponse(response, {
      originalMessages,
      generateMessageId: generateId,
      onFinish: (finished) => chats.set(body.id, finished.messages),
    });
  } catch (error) {
    response.writeHead(500).end(String(error));
  }
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
