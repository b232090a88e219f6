"""A customer's agent on the OpenAI Agents SDK. It is copied into their repository."""

import json
import os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agents import Agent, Runner, set_tracing_disabled
from tools import grant_credit, issue_refund

set_tracing_disabled(True)
agent = Agent(name="Support", instructions="Help with orders.", tools=[grant_credit, issue_refund])


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        run = Runner.run_sync(agent, messages)
        made = [item.raw_item for item in run.new_items if item.type == "tool_call_item"]
        calls = [{"name": call.name, "arguments": call.arguments} for call in made]
        reply = json.dumps({"reply": run.final_output, "tool_calls": calls}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(reply)


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Chat).serve_forever()
