"""Write files/: one conversation, as each real instrumentation and ADK save it. `make import-fixtures` runs this."""

import asyncio
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from itertools import count
from pathlib import Path

FILES = Path(__file__).parent / "files"
PROMPT = "You help a shop's customers."
TURNS = [
    "Hi, Priya Natarajan here (priya.n@mailbox.org). Where is order A-1001?",
    "It arrived dented. Please refund the 42 dollars to priya.n@mailbox.org.",
]
REFUND = {"order_id": "A-1001", "amount": 42, "reason": "arrived dented", "email": "priya.n@mailbox.org"}
CALLS = [("get_order", {"order_id": "A-1001"}), ("issue_refund", REFUND)]
REPLIES = ["It was delivered on Monday.", "The refund is on its way."]
ids = count(1)


def get_order(order_id: str) -> dict:
    """Look an order up."""
    return {"status": "delivered", "customer": {"first_name": "Priya", "last_name": "Natarajan"}}


def issue_refund(order_id: str, amount: int, reason: str, email: str) -> dict:
    """Refund an order."""
    return {"refund_id": "R-7"}


TOOLS = {"get_order": get_order, "issue_refund": issue_refund}


class Model(BaseHTTPRequestHandler):
    """Each turn is a call and then a reply, in three APIs."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        history = body.get("messages") or body["input"]
        turn = int("dented" in json.dumps(history))
        reply = None if TURNS[turn] in json.dumps(history[-1]) else REPLIES[turn]
        (name, arguments), id = CALLS[turn], f"call_{next(ids)}"
        function = {"name": name, "arguments": json.dumps(arguments)}
        usage = {"input_tokens": 1, "output_tokens": 1}
        if self.path.endswith("/messages"):
            use = {"type": "tool_use", "id": id, "name": name, "input": arguments}
            answer = {"type": "message", "role": "assistant", "stop_reason": "end_turn" if reply else "tool_use"}
            answer |= {"content": [{"type": "text", "text": reply} if reply else use], "usage": usage}
        elif self.path.endswith("/responses"):
            said = {"type": "message", "role": "assistant", "id": f"msg_{id}", "status": "completed"}
            said["content"] = [{"type": "output_text", "text": reply, "annotations": []}]
            answer = {"object": "response", "status": "completed", "created_at": 1, "tools": []}
            answer["output"] = [said if reply else {"type": "function_call", "call_id": id, **function}]
        else:
            calls = {} if reply else {"tool_calls": [{"id": id, "type": "function", "function": function}]}
            choice = {"index": 0, "message": {"role": "assistant", "content": reply, **calls}}
            choice["finish_reason"] = "stop" if reply else "tool_calls"
            answer = {"object": "chat.completion", "created": 1, "choices": [choice]}
            answer["usage"] = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"id": f"answer_{id}", "model": "scripted", **answer}).encode())

    def log_message(self, *_):
        pass


def openai_chat(_):
    from openai import OpenAI

    messages = [{"role": "system", "content": PROMPT}]
    for turn in TURNS:
        messages.append({"role": "user", "content": turn})
        while messages[-1]["role"] != "assistant":
            message = OpenAI().chat.completions.create(model="scripted", messages=messages).choices[0].message
            messages.append(message.model_dump(exclude_none=True))
            for call in message.tool_calls or []:
                result = TOOLS[call.function.name](**json.loads(call.function.arguments))
                messages.append({"role": "tool", "tool_call_id": call.id, "content": json.dumps(result)})
    return {"messages": messages}


def anthropic_messages(_):
    from anthropic import Anthropic

    messages = []
    for turn in TURNS:
        messages.append({"role": "user", "content": turn})
        while messages[-1]["role"] != "assistant":
            [block] = Anthropic().messages.create(model="scripted", max_tokens=9, messages=messages).content
            messages.append({"role": "assistant", "content": [block.model_dump(exclude_none=True)]})
            if block.type == "tool_use":
                result = {"tool_use_id": block.id, "content": json.dumps(TOOLS[block.name](**block.input))}
                messages.append({"role": "user", "content": [{"type": "tool_result", **result}]})
    return {"system": PROMPT, "messages": messages}


def openai_agents(provider):
    from agents import Agent, Runner, function_tool, set_tracing_disabled

    set_tracing_disabled(provider is None)  # The instrumentation takes the place of the SDK's own exporter.
    agent = Agent("shop", instructions=PROMPT, model="scripted", tools=list(map(function_tool, TOOLS.values())))
    items = []
    for turn in TURNS:
        items = Runner.run_sync(agent, [*items, {"role": "user", "content": turn}]).to_input_list()
    return items


def langchain(_):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    agent, messages = create_agent(ChatOpenAI(model="scripted"), list(TOOLS.values()), system_prompt=PROMPT), []
    for turn in TURNS:
        messages = agent.invoke({"messages": [*messages, ("user", turn)]})["messages"]


def pydantic_ai(_):
    from pydantic_ai import Agent

    Agent.instrument_all()
    agent, history = Agent("openai-chat:scripted", instructions=PROMPT, tools=list(TOOLS.values())), []
    for turn in TURNS:
        history = agent.run_sync(turn, message_history=history).all_messages()


def adk(_):
    from google.adk import Agent
    from google.adk.evaluation.eval_case import EvalCase
    from google.adk.evaluation.eval_set import EvalSet
    from google.adk.evaluation.evaluation_generator import EvaluationGenerator
    from google.adk.models.lite_llm import LiteLlm
    from google.adk.runners import InMemoryRunner

    async def talk():
        agent = Agent(name="shop", model=LiteLlm("openai/scripted"), instruction=PROMPT, tools=list(TOOLS.values()))
        runner = InMemoryRunner(agent)
        for turn in TURNS:
            await runner.run_debug(turn, user_id="u", session_id="s", quiet=True)
        return await runner.session_service.get_session(app_name=runner.app_name, user_id="u", session_id="s")

    invocations = EvaluationGenerator.convert_events_to_eval_invocations(asyncio.run(talk()).events)
    saved = EvalSet(eval_set_id="shop", eval_cases=[EvalCase(eval_id="dented", conversation=invocations)])
    return saved.model_dump(mode="json", exclude_none=True)


LATEST = {"OTEL_SEMCONV_STABILITY_OPT_IN": "gen_ai_latest_experimental"}
CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
IN_SPANS = LATEST | {CONTENT: "SPAN_ONLY"}
OTEL, OPENINFERENCE = "opentelemetry.instrumentation", "openinference.instrumentation"
# The file, the agent, its instrumentation and its settings. Only a .jsonl file is a trace.
RECORDINGS = {
    "openai.json": (openai_chat, None, {}),
    "anthropic.json": (anthropic_messages, None, {}),
    "responses.json": (openai_agents, None, {}),
    "adk.evalset.json": (adk, None, {}),
    "genai-openai.jsonl": (openai_chat, f"{OTEL}.genai.openai", IN_SPANS),
    "genai-openai-events.jsonl": (openai_chat, f"{OTEL}.genai.openai", LATEST | {CONTENT: "EVENT_ONLY"}),
    "genai-openai-1.30.jsonl": (openai_chat, f"{OTEL}.openai_v2", {CONTENT: "true"}),
    "genai-anthropic.jsonl": (anthropic_messages, f"{OTEL}.genai.anthropic", IN_SPANS),
    "genai-langchain.jsonl": (langchain, f"{OTEL}.genai.langchain", IN_SPANS),
    "genai-pydantic-ai.jsonl": (pydantic_ai, None, {}),
    "genai-adk.jsonl": (adk, None, IN_SPANS),
    "openinference-openai.jsonl": (openai_chat, f"{OPENINFERENCE}.openai", {}),
    "openinference-anthropic.jsonl": (anthropic_messages, f"{OPENINFERENCE}.anthropic", {}),
    "openinference-agents.jsonl": (openai_agents, f"{OPENINFERENCE}.openai_agents", {}),
    "openinference-langchain.jsonl": (langchain, f"{OPENINFERENCE}.langchain", {}),
    "openinference-adk.jsonl": (adk, f"{OPENINFERENCE}.google_adk", {}),
    "no-content.jsonl": (openai_chat, f"{OTEL}.genai.openai", {}),
}


def record(name):
    agent, instrumentation, _ = RECORDINGS[name]
    if name.endswith(".json"):
        (FILES / name).write_text(json.dumps(agent(None), indent=2) + "\n")
        return
    from opentelemetry import _logs, trace
    from opentelemetry.exporter.otlp.json.file._log_exporter import FileLogExporter
    from opentelemetry.exporter.otlp.json.file.trace_exporter import FileSpanExporter
    from opentelemetry.sdk._logs import LoggerProvider
    from opentelemetry.sdk._logs.export import BatchLogRecordProcessor
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor

    with (FILES / name).open("w") as file:
        spans, logs = TracerProvider(), LoggerProvider()
        spans.add_span_processor(SimpleSpanProcessor(FileSpanExporter(stream=file)))
        logs.add_log_record_processor(BatchLogRecordProcessor(FileLogExporter(stream=file), 60_000))
        trace.set_tracer_provider(spans)
        _logs.set_logger_provider(logs)
        if instrumentation:
            members = vars(import_module(instrumentation))
            [found] = (key for key in members if key.endswith("Instrumentor") and key != "BaseInstrumentor")
            members[found]().instrument()
        agent(spans)
        logs.shutdown()


def main(names):
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        env = {"OPENAI_BASE_URL": f"{url}/v1", "OPENAI_API_KEY": "none", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}
        env |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "none", "PATH": os.environ["PATH"]}
        for name in names or [name for name in RECORDINGS if "1.30" not in name]:  # Each patches its whole process.
            subprocess.run([sys.executable, __file__, "--one", name], env=env | RECORDINGS[name][2], check=True)


if __name__ == "__main__":
    record(sys.argv[2]) if "--one" in sys.argv else main(sys.argv[1:])
