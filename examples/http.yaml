# Any JSON endpoint. Save an example as .agent-evals/config.yaml, then run `agent-evals doctor`.
target:
  url: https://preview.example.com/chat
  headers:
    Authorization: Bearer ${PREVIEW_TOKEN}
  body: {channel: web}
  session_field: conversation_id
  reply_field: data.answer
  tool_calls_field: data.steps.*.tool_calls
  sandboxed: false # Make it true if its writes reach no real customer.
