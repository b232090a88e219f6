# The MCP TypeScript SDK. These rules only point at a word; the reader checks the syntax around it.
rules:
  - id: mcp-register-tool
    pattern-regex: '\bregister(App)?Tool(Task)?(?=\)?\s*[(<]|\.(call|apply|bind)\()'
    metadata:
      framework: mcp
      installed_as: ["@modelcontextprotocol/sdk", "@modelcontextprotocol/server"]
      markers: [registerTool, registerAppTool]
      name: [0, 1, 0.name]
      description: ["*.description"]
      parameters: ["*.inputSchema", "*.parameters"]
      handler: [-1, -1.createTask, 0.execute, 0.handler]
    <<: &common {languages: [typescript], severity: INFO, message: An MCP tool.}

  # server.tool(name, description?, shape?, annotations?, handler)
  - id: mcp-tool
    pattern-regex: '(?<=\.)tool(?=\s*[(<]|\.(call|apply|bind)\()'
    metadata:
      framework: mcp
      markers: [".tool(", ".tool<", .tool.call(, .tool.apply(, .tool.bind(]
      min_arguments: 2
      name: 0
      description: 1
      parameters: [1, 2]
      annotations: [1, 2, 3]
      handler: -1
    <<: *common

  - id: mcp-list-tools
    pattern-regex: 'setRequestHandler(?=\(\s*[\w$.]*(ListToolsRequestSchema|["'']tools/list))'
    metadata:
      framework: mcp
      markers: [ListToolsRequestSchema, tools/list]
      kind: list
      tools: 1.tools
    <<: *common

  - id: mcp-call-tool
    pattern-regex: 'setRequestHandler(?=\(\s*[\w$.]*(CallToolRequestSchema|["'']tools/call))'
    metadata:
      framework: mcp
      markers: [CallToolRequestSchema, tools/call]
      kind: dispatcher
    <<: *common

  - id: mcp-instructions
    pattern-regex: '\bnew\s+\K(Mcp)?Server(?=\()'
    metadata:
      framework: mcp
      markers: [new McpServer(, "@modelcontextprotocol/sdk/server/index"]
      kind: prompt
      prompt: 1.instructions
      model: []
    <<: *common
