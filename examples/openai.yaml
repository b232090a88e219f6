# An agent behind OpenAI's chat completions API.
target:
  type: openai
  base_url: https://preview.example.com/v1
  model: support-agent
  api_key_env: AGENT_API_KEY
