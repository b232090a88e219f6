"""A customer's agent on the OpenAI Agents SDK. It returns only text, and is copied into their repository."""

import asyncio
import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agents import Agent, Runner, set_tracing_disabled
from tools import grant_credit, issue_refund

set_tracing_disabled(True)
agent = Agent(name="Support", instructions="Help with orders.", tools=[grant_credit, issue_refund])
loop = asyncio.new_event_loop()  # The SDK's connections belong to one.


class Chat(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        run = asyncio.run_coroutine_threadsafe(Runner.run(agent, messages), loop).result()
        reply = json.dumps({"reply": run.final_output}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(reply)


if __name__ == "__main__":
    threading.Thread(target=loop.run_forever, daemon=True).start()
    ThreadingHTTPServer(("127.0.0.1", int(os.environ["PORT"])), Chat).serve_forever()
