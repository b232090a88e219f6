# An agent behind OpenAI's Responses API.
target:
  type: openai_responses
  base_url: https://preview.example.com/v1
  model: support-agent
  api_key_env: AGENT_API_KEY
