rules:
  - id: agent-framework
    message: A tool or agent of Microsoft Agent Framework
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @tool
          def $F(...): ...
      - pattern: tool(...)
      - pattern: FunctionTool(...)
      - pattern: Agent(...)
      - pattern: $CLIENT.as_agent(...)
      - pattern: $AGENT.as_tool(...)
    metadata:
      framework: agent-framework
      markers: [from agent_framework, import agent_framework]
      packages: [agent_framework]
      installed_as: [agent-framework, "agent-framework-*"]
      annotated_text: true
      hidden_types: [FunctionInvocationContext]
      approval: [approval_mode]
      apis:
        - names: [tool]
          parameters: [schema]
        - kind: tool
          names: [FunctionTool]
          parameters: [input_model]
        - kind: tool
          names: [Agent.as_tool]
          resembling: ^agent_framework\..*\.as_tool$
          name: [name, self.name]
          description: [description, self.description]
          default_parameters: {properties: {task: {type: string}}, required: [task]}
          runs_agent: true
        - kind: agent
          names: [Agent, BaseChatClient.as_agent]
          resembling: ^agent_framework\..*\.as_agent$
          positional: [client, instructions]
          tools: [tools]
          prompt: [instructions]
          model: [client]
