# An agent behind Anthropic's Messages API.
target:
  type: anthropic
  base_url: https://preview.example.com
  model: support-agent
  api_key_env: AGENT_API_KEY
  body: {max_tokens: 2048}
