rules:
  # tool(name, description, shape, handler, { annotations }?)
  - id: claude-agent-sdk-tool
    languages: [typescript]
    severity: INFO
    message: A Claude Agent SDK tool.
    pattern-regex: '\btool(?=\s+as\s|\)?\s*[(<])'
    metadata:
      framework: claude-agent-sdk
      markers: ["@anthropic-ai/claude-"]
      packages: ["@anthropic-ai/claude-*"]
      handler: 3
