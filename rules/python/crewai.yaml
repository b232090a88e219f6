rules:
  - id: crewai
    message: A tool or agent of CrewAI
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @crewai.tools.tool
          def $F(...): ...
      - pattern: $TOOL.from_function(...)
      - pattern: crewai.Agent(...)
    metadata:
      framework: crewai
      markers: [from crewai, import crewai]
      packages: [crewai, crewai_tools]
      parameters: [args_schema]
      annotations: [result_as_answer]
      apis:
        - names: [tool]
        - kind: tool
          names: [CrewStructuredTool.from_function]
          positional: [func, name, description]
        - kind: class
          names: [BaseTool]
          methods: [_run, _arun]
        - kind: agent
          names: [Agent]
          name: [role]
          tools: [tools]
          prompt: [backstory, goal]
          model: [llm]
