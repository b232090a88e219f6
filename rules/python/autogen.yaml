rules:
  - id: autogen
    message: A tool or agent of AutoGen or AG2
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: FunctionTool(...)
      - pattern: register_function(...)
      - pattern: $AUTOGEN.register_function(...)
      - pattern-regex: \.register_for_llm\(
      - pattern: AssistantAgent(...)
      - pattern: ConversableAgent(...)
      - pattern: $AUTOGEN.AssistantAgent(...)
      - pattern: $AUTOGEN.ConversableAgent(...)
    metadata:
      framework: autogen
      markers: [from autogen, import autogen, .register_for_llm(]
      packages: [autogen, autogen_core, autogen_agentchat, autogen_ext, ag2]
      installed_as: [autogen, "autogen-*", pyautogen, ag2]
      annotated_text: true
      hidden_types: [CancellationToken, ChatContext, Depends, ContextVariables, Context]
      apis:
        - names: [ConversableAgent.register_for_llm, AssistantAgent.register_for_llm, register_function, tool]
          untyped: true
          handler: [f, func]
        - kind: tool
          names: [FunctionTool]
          positional: [func, description, name]
        - kind: class
          names: [BaseTool, BaseStreamTool]
          positional: [args_type, return_type, name, description]
          parameters: [args_type]
          methods: [run]
        - kind: agent
          names: [AssistantAgent, ConversableAgent]
          positional: [name, model_client]
          tools: [tools, functions]
          prompt: [system_message]
          model: [model_client]
