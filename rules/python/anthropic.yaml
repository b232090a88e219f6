rules:
  - id: anthropic
    message: A tool or request of Anthropic's SDKs
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @anthropic.beta_tool
          def $F(...): ...
      - pattern: |
          @anthropic.beta_async_tool
          def $F(...): ...
      - pattern: |
          @claude_agent_sdk.tool(...)
          def $F(...): ...
      - pattern: anthropic.beta_tool(...)
      - pattern: anthropic.beta_async_tool(...)
      - pattern: ToolParam(...)
      - pattern: ClaudeAgentOptions(...)
      - pattern: $CLIENT.messages.$METHOD(..., model=$MODEL, ...)
      - pattern: '{..., "input_schema": $SCHEMA, ...}'
      - pattern: dict(..., input_schema=$SCHEMA, ...)
    metadata:
      framework: anthropic
      markers: [from anthropic, import anthropic, claude_agent_sdk, input_schema, .messages.create(, .messages.stream(]
      packages: [anthropic, claude_agent_sdk]
      docstring: summary
      parameter_docs: true
      parameters: [input_schema]
      apis:
        - names: [beta_tool, beta_async_tool]
        - names: [tool]
          positional: [name, description, input_schema]
          annotations: [annotations]
        - kind: tool
          names: [ToolParam, BetaToolParam]
        - kind: dict
        - kind: agent
          names: [ClaudeAgentOptions, messages.create, messages.stream, messages.tool_runner]
          untyped: true
          tools: [tools]
          prompt: [system, system_prompt, messages]
          model: [model]
