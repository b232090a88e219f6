rules:
  - id: livekit
    message: A tool or agent of LiveKit Agents
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @function_tool
          def $F(...): ...
      - pattern: |
          @$LLM.function_tool
          def $F(...): ...
      - pattern: function_tool(...)
      - pattern: $LLM.function_tool(...)
      - pattern: Agent(...)
      - pattern: $AGENTS.Agent(...)
      - pattern: AgentSession(...)
      - pattern: AgentSession[...](...)
      - pattern: super().__init__(..., instructions=$TEXT, ...)
    metadata:
      framework: livekit
      markers: [livekit.agents, from livekit import]
      packages: [livekit.agents]
      installed_as: [livekit-agents, "livekit-plugins-*"]
      docstring: summary
      parameter_docs: true
      hidden_types: [RunContext]
      apis:
        - names: [function_tool]
          handler: [f]
          name: [raw_schema.name, name]
          description: [raw_schema.description, description]
          parameters: [raw_schema.parameters]
        - kind: agent
          names: [Agent, AgentTask, AgentSession]
          name: [id]
          handler: []
          tools: [tools]
          prompt: [instructions]
          model: [llm]
