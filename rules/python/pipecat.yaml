rules:
  - id: pipecat
    message: A tool or context of Pipecat or Pipecat Flows
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @tool
          def $F(...): ...
      - pattern: tool(...)
      - pattern: FunctionSchema(...)
      - pattern: FlowsFunctionSchema(...)
      - pattern: ToolsSchema(...)
      - pattern: LLMContext(...)
      - pattern: OpenAILLMContext(...)
      - pattern: NodeConfig(...)
      - pattern: $LLM.register_direct_function(...)
      - pattern-regex: \b\w+LLMService(\.Settings)?\(
    metadata:
      framework: pipecat
      markers: [from pipecat, import pipecat]
      packages: [pipecat, pipecat_flows]
      installed_as: [pipecat-ai, pipecat-ai-flows]
      docstring: summary
      parameter_docs: true
      hidden_names: [params, flow_manager]
      apis:
        - names: [tool]
        - kind: tool
          names: [FunctionSchema, FlowsFunctionSchema]
          positional: [name, description, properties, required, handler]
          handler: [handler]
          inputs: [properties]
          required: [required]
        - kind: tool
          names: [LLMService.register_direct_function]
          resembling: ^pipecat\..*\.register_direct_function$
          untyped: true
          handler: [handler]
        - kind: agent
          names: [ToolsSchema]
          positional: [standard_tools]
          tools: [standard_tools]
          is_server: true
        - kind: agent
          names: [LLMContext, OpenAILLMContext]
          positional: [messages, tools]
          tools: [tools]
          prompt: [messages]
        - kind: agent
          names: [NodeConfig]
          tools: [functions]
          prompt: [role_message, role_messages, task_messages]
        - kind: agent
          names: [LLMService]
          resembling: ^pipecat\..*LLMService(\.Settings)?$
          prompt: [system_instruction]
          model: [model]
