rules:
  - id: agno
    message: A tool, toolkit or agent of Agno
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @tool
          def $F(...): ...
      - pattern: tool(...)
      - pattern: Function(...)
      - pattern: Function.from_callable(...)
      - pattern: Toolkit(...)
      - pattern: super().__init__(...)
      - pattern: $TOOLKIT.register(...)
      - pattern: Agent(...)
      - pattern: Team(...)
    metadata:
      framework: agno
      markers: [from agno, import agno]
      packages: [agno]
      docstring: summary
      parameter_docs: true
      hidden_names: [agent, team, run_context, images, videos, audios, files]
      hidden_types: [Agent, Team, RunContext]
      approval: [requires_confirmation]
      apis:
        - names: [tool]
          annotations: [annotations]
        - kind: tool
          names: [Function, Function.from_callable]
          handler: [c, entrypoint]
          parameters: [parameters]
        - kind: tool
          names: [Toolkit.register]
          handler: [function]
        - kind: agent
          names: [Toolkit]
          positional: [name]
          tools: [tools]
          prompt: [instructions]
          is_server: true
        - kind: agent
          names: [Agent, Team]
          tools: [tools]
          prompt: [instructions, system_message, description, expected_output, additional_context]
          model: [model]
