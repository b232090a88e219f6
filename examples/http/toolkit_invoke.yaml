# JoshuaC215/agent-service-toolkit's /invoke, which returns only the last message.
# To see its calls, use /stream, or replace `url` with `start: python src/run_service.py` and `path: /invoke`.
target:
  url: http://localhost:8080/invoke
  body: {message: "{{message}}", thread_id: "{{session}}"}
  reply_field: content
  tool_calls: false
