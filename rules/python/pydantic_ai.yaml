rules:
  - id: pydantic-ai
    message: A tool, toolset or agent of PydanticAI
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern-regex: \.(tool|tool_plain|system_prompt|instructions)\b(?=\(|\s*$)
      - pattern: $TOOLSET.add_function(...)
      - pattern: $TOOLSET.add_tool(...)
      - pattern: $TOOLSET.prefixed(...)
      - pattern: PrefixedToolset(...)
      - pattern: Tool(...)
      - pattern: Tool[...](...)
      - pattern: Tool.from_schema(...)
      - pattern: ToolDefinition(...)
      - pattern: FunctionToolset(...)
      - pattern: FunctionToolset[...](...)
      - pattern: Agent(...)
      - pattern: Agent[...](...)
      - pattern: pydantic_ai.Agent(...)
    metadata:
      framework: pydantic-ai
      markers: [pydantic_ai, .tool_plain, .prefixed(, agent.system_prompt, agent.instructions]
      packages: [pydantic_ai]
      installed_as: [pydantic-ai, pydantic-ai-slim]
      docstring: without_parameters
      parameter_docs: true
      unwraps_model: true
      hidden_types: [RunContext]
      approval: [requires_approval]
      apis:
        - names: [Agent.tool]
          untyped: true
          hides_first: true
        - names: [FunctionToolset.tool, Agent.tool_plain, FunctionToolset.tool_plain, FunctionToolset.add_tool]
          untyped: true
        - names: [FunctionToolset.add_function]
          positional: [func, takes_ctx, name]
        - kind: tool
          names: [Tool, Tool.from_schema]
          positional: [function, name, description, json_schema]
          parameters: [json_schema]
        - kind: tool
          names: [ToolDefinition]
          positional: [name]
          parameters: [parameters_json_schema]
        - kind: mount
          names: [PrefixedToolset]
          positional: [wrapped, prefix]
          server: [wrapped]
          prefix: [prefix]
          wraps: true
        - kind: mount
          names: [FunctionToolset.prefixed]
          resembling: ^pydantic_ai\..*\.prefixed$
          positional: [prefix]
          prefix: [prefix]
          wraps: true
        - kind: context
          names: [RunContext]
          positional: [deps]
        - kind: prompt
          names: [Agent.system_prompt, Agent.instructions]
        - kind: agent
          names: [FunctionToolset]
          positional: [tools]
          tools: [tools]
          is_server: true
        - kind: agent
          names: [Agent]
          positional: [model]
          tools: [tools, toolsets]
          prompt: [instructions, system_prompt]
          model: [model]
