# A LangGraph server.
target:
  type: langgraph
  url: https://preview.example.com
  agent: support # A graph's name in langgraph.json, or an assistant's id.
  api_key_env: LANGSMITH_API_KEY
