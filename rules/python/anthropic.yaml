rules:
  - id: anthropic
    message: A tool or request of Anthropic's SDK
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @anthropic.beta_tool
          def $F(...): ...
      - pattern: |
          @anthropic.beta_async_tool
          def $F(...): ...
      - pattern: anthropic.beta_tool(...)
      - pattern: anthropic.beta_async_tool(...)
      - pattern: ToolParam(...)
      - pattern: $CLIENT.messages.$METHOD(..., model=$MODEL, ...)
      - pattern: '{..., "input_schema": $SCHEMA, ...}'
      - pattern: dict(..., input_schema=$SCHEMA, ...)
    metadata:
      framework: anthropic
      markers: [from anthropic, import anthropic, input_schema, .messages.create(, .messages.stream(]
      packages: [anthropic]
      docstring: summary
      parameter_docs: true
      parameters: [input_schema]
      apis:
        - names: [beta_tool, beta_async_tool]
        - kind: tool
          names: [ToolParam, BetaToolParam]
        - kind: dict
        - kind: agent
          names: [messages.create, messages.stream, messages.tool_runner]
          untyped: true
          tools: [tools]
          prompt: [system, messages]
          model: [model]
