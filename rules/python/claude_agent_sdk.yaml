rules:
  - id: claude-agent-sdk
    message: A tool, server or agent of the Claude Agent SDK
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: claude_agent_sdk.tool(...)
      - pattern: SdkMcpTool(...)
      - pattern: create_sdk_mcp_server(...)
      - pattern: ClaudeAgentOptions(...)
      - pattern: AgentDefinition(...)
    metadata:
      framework: claude-agent-sdk
      markers: [claude_agent_sdk]
      packages: [claude_agent_sdk]
      installed_as: [claude-agent-sdk, claude-code-sdk]
      positional: [name, description, input_schema, handler]
      handler: [handler]
      parameters: [input_schema]
      annotations: [annotations]
      annotated_text: true
      apis:
        - names: [tool]
          positional: [name, description, input_schema, annotations]
        - kind: tool
          names: [SdkMcpTool]
        - kind: agent
          names: [create_sdk_mcp_server]
          positional: [name, version, tools]
          tools: [tools]
          is_server: true
        - kind: agent
          names: [ClaudeAgentOptions]
          tools: [mcp_servers]
          prompt: [system_prompt.append, system_prompt]
          model: [model]
        - kind: agent
          names: [AgentDefinition]
          positional: [description, prompt]
          prompt: [prompt, description]
          model: [model]
