rules:
  - id: mcp
    message: A tool of an MCP server, made with the official SDK or FastMCP
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern-regex: (?m)^[ \t]*@[\w.]+\.tool\s*$
      - pattern: $SERVER.tool(...)
      - pattern: $SERVER.add_tool(...)
      - pattern: $TOOL.from_function(...)
      - pattern: $TYPES.Tool(...)
      - pattern: FastMCP(...)
      - pattern: MCPServer(...)
      - pattern: $SERVER.mount(...)
      - pattern: $SERVER.import_server(...)
      - pattern: |
          @$SERVER.list_tools(...)
          def $F(...): ...
    metadata:
      framework: mcp
      markers: [.tool(, .add_tool(, mcp.tool, from mcp, import mcp, fastmcp, FastMCP, mcp.mount(, .import_server(]
      packages: [mcp, mcp_types, fastmcp]
      hidden_types: [Context, Depends, CurrentContext, CurrentFastMCP, CurrentAccessToken, CurrentHeaders, Progress, Resolve]
      object_types: [mcp.types., mcp_types.]
      annotations: [annotations]
      excluded: [exclude_args]
      apis:
        - names: [FastMCP.tool, MCPServer.tool, FastMCP.add_tool, MCPServer.add_tool]
          packages: [mcp]
          resembling: (?i)mcp.*\.(add_)?tool$
          untyped: true
        - names: [FastMCP.tool, FastMCP.add_tool, LocalProvider.tool, Tool.from_function, FunctionTool.from_function, tool, mcp_tool]
          packages: [fastmcp]
          untyped: true
          handler: [name_or_fn, fn, tool]
          parameter_docs: true
          annotated_text: true
        - names: [Tool.from_function]
          packages: [mcp]
        - kind: tool
          names: [Tool, FunctionTool]
          parameters: [inputSchema, input_schema, parameters]
        - kind: agent
          names: [FastMCP, MCPServer]
          positional: [name]
          prompt: [instructions]
          tools: [tools]
          is_server: true
        - kind: mount
          names: [FastMCP.mount, FastMCP.import_server]
          untyped: true
          positional: [server, prefix]
          server: [server]
          prefix: [prefix, namespace]
  - id: mcp-dispatcher
    message: The function that runs a low-level MCP server's tools
    languages: [python]
    severity: INFO
    pattern-regex: '^[ \t]*(@.*\.call_tool\(|(async )?def \w*call_tool\w*\()'
    metadata:
      framework: mcp
      markers: [call_tool]
      kind: dispatcher
  - id: mcp-dict
    message: A tool in the format of MCP, Strands' TOOL_SPEC or Bedrock
    languages: [python]
    severity: INFO
    pattern: '{..., "inputSchema": $SCHEMA, ...}'
    metadata:
      framework: mcp
      markers: ['"inputSchema"', "'inputSchema'"]
      apis:
        - kind: dict
          parameters: [inputSchema]
          annotations: [annotations]
