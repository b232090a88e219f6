# An MCP server. Its live tools are compared with the source.
target:
  type: mcp
  url: https://preview.example.com/mcp
  headers:
    Authorization: Bearer ${PREVIEW_TOKEN}
# With a provider, a model also drives them.
provider:
  name: anthropic
