# JoshuaC215/agent-service-toolkit's /stream, which shows calls and results. It serves several agents.
target:
  url: http://localhost:8080/stream
  body: {message: "{{message}}", thread_id: "{{session}}"}
  reply_field: "content[type=ai].content"
  tool_calls_field: content.tool_calls
  tool_results_field: "content[type=tool]"
  stream_end: "[DONE]"
  routes:
    math: /langgraph-supervisor-agent/stream
tools:
  Calculator: {effect: read}
  add: {effect: read, route: math}
  multiply: {effect: read, route: math}
