rules:
  - id: smolagents
    message: A tool or agent of smolagents
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @smolagents.tool
          def $F(...): ...
      - pattern: smolagents.tool(...)
      - pattern: smolagents.CodeAgent(...)
      - pattern: smolagents.ToolCallingAgent(...)
    metadata:
      framework: smolagents
      markers: [from smolagents, import smolagents]
      packages: [smolagents]
      docstring: summary
      parameter_docs: true
      apis:
        - names: [tool]
        - kind: class
          names: [Tool]
          inputs: [inputs]
          methods: [forward]
        - kind: agent
          names: [CodeAgent, ToolCallingAgent]
          positional: [tools, model]
          tools: [tools]
          prompt: [instructions]
          model: [model]
