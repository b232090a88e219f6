rules:
  - id: strands
    message: A tool or agent of Strands Agents
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @strands.tool
          def $F(...): ...
      - pattern: tool(...)
      - pattern: strands.tool(...)
      - pattern: strands.Agent(...)
    metadata:
      framework: strands
      markers: [from strands, import strands]
      packages: [strands]
      installed_as: [strands-agents, strands-agents-tools]
      docstring: without_parameters
      parameter_docs: true
      annotated_text: true
      hidden_types: [ToolContext]
      hidden_names: [agent, tool_context]
      excluded: [context]
      parameters: [inputSchema]
      apis:
        - names: [tool]
        - kind: dict
        - kind: agent
          names: [Agent]
          positional: [model]
          tools: [tools]
          prompt: [system_prompt]
          model: [model]
