rules:
  - id: openai-agents
    message: A tool or agent of the OpenAI Agents SDK
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @agents.function_tool
          def $F(...): ...
      - pattern: agents.function_tool(...)
      - pattern: FunctionTool(...)
      - pattern: $AGENT.as_tool(...)
      - pattern: Agent(...)
      - pattern: Agent[...](...)
      - pattern: agents.Agent(...)
      - pattern: RealtimeAgent(...)
    metadata:
      framework: openai-agents
      markers: [from agents, import agents, function_tool, .as_tool(]
      packages: [agents]
      installed_as: [openai-agents]
      docstring: summary
      parameter_docs: true
      annotated_text: true
      hidden_types: [RunContextWrapper, ToolContext]
      annotations: [needs_approval, is_enabled]
      apis:
        - names: [function_tool, tool]
          name: [name_override]
          description: [description_override]
        - kind: tool
          names: [FunctionTool]
          positional: [name, description, params_json_schema, on_invoke_tool]
          handler: [on_invoke_tool]
          parameters: [params_json_schema]
        - kind: tool
          names: [Agent.as_tool]
          untyped: true
          positional: [tool_name, tool_description]
          name: [tool_name]
          description: [tool_description]
          parameters: [parameters]
          default_parameters: {properties: {input: {type: string}}, required: [input]}
          runs_agent: true
        - kind: context
          names: [RunContextWrapper]
          positional: [context]
        - kind: agent
          names: [Agent, RealtimeAgent]
          positional: [name]
          handler: []
          tools: [tools, mcp_servers]
          prompt: [instructions]
          model: [model]
