rules:
  # The model sees the key under which an agent or server takes the tool. Until one does, `id` stands in.
  - id: mastra-tool
    pattern-regex: '\bcreateTool(?=\s+as\s|\)?\s*[(<])'
    metadata:
      framework: mastra
      markers: [createTool]
      packages: ["@mastra/*"]
      installed_as: [mastra, "@mastra/*"]
      named_by_key: true
      name: 0.id
      description: 0.description
      parameters: 0.inputSchema
      annotations: 0.mcp.annotations
      handler: 0.execute
    <<: &common {languages: [typescript], severity: INFO, message: A Mastra definition.}

  - id: mastra-agent
    pattern-regex: '\b(Agent|MCPServer)(?=\s+as\s|\s*[(<])'
    metadata:
      framework: mastra
      markers: ["@mastra/"]
      packages: ["@mastra/*"]
      kind: agent
    <<: *common
