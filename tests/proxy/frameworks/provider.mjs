// aimock as the model provider, in all four APIs. Usage: node provider.mjs PORT. It prints a line for each request.
// The model calls the tool whose description shares most words with the request, so a rewording can lose a tool.
import { LLMock } from "@copilotkit/aimock";

const text = (message) =>
  typeof message.content === "string" ? message.content : (message.content ?? []).map((part) => part.text ?? "").join(" ");
const words = (sentence) => new Set(sentence.toLowerCase().match(/[a-z]{5,}/g));

function answer(request) {
  console.log("request");
  const last = request.messages.at(-1);
  if (last.role === "tool") return { content: `Done: ${text(last)}` };
  const said = text(request.messages.findLast((message) => message.role === "user"));
  const score = (tool) => [...words((tool.description ?? "").trim().split("\n")[0])].filter((word) => words(said).has(word)).length;
  const [best] = (request.tools ?? []).map((tool) => tool.function).sort((one, other) => score(other) - score(one));
  if (!best || !score(best)) return { content: "I can help with orders." };
  const value = (name) => (name === "order_id" ? said.match(/A-\d+/)?.[0] : said);
  // aimock leaves out a Gemini schema that comes as `parametersJsonSchema`.
  const names = Object.keys(best.parameters?.properties ?? { [best.name === "billing" ? "request" : "order_id"]: {} });
  const given = Object.fromEntries(names.map((name) => [name, value(name)]));
  return { toolCalls: [{ name: best.name, arguments: JSON.stringify(given) }] };
}

const mock = new LLMock({ port: Number(process.argv[2]), host: "127.0.0.1", chunkSize: 12, latency: 2 });
mock.addFixture({ match: { predicate: () => true }, response: answer });
await mock.start();
