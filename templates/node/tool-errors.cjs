// Node loads this before a started agent. The AI SDK tells the model of a tool's exception by its bare message,
// which the proxy could not tell from a result, so each message is noted through the SDK's own hook.
const { appendFileSync } = require("node:fs");

function note(error) {
  const message = error instanceof Error ? error.message : typeof error === "string" ? error : JSON.stringify(error);
  appendFileSync(process.env.AGENT_EVALS_TOOL_ERRORS, `${JSON.stringify(message ?? "")}\n`);
}

(globalThis.AI_SDK_TELEMETRY_INTEGRATIONS ??= []).push({
  onToolCallFinish: (event) => event.success === false && note(event.error), // Version 6.
  onToolExecutionEnd: (event) => event.toolOutput?.type === "tool-error" && note(event.toolOutput.error),
});
