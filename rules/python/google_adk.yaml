rules:
  - id: google-adk
    message: A tool or agent of Google's Agent Development Kit
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: FunctionTool(...)
      - pattern: LongRunningFunctionTool(...)
      - pattern: $TOOL(..., func=$F, ...)
      - pattern: $TOOLS.AgentTool(...)
      - pattern: Agent(...)
      - pattern: LlmAgent(...)
      - pattern: $AGENTS.Agent(...)
      - pattern: $AGENTS.LlmAgent(...)
      - pattern: $TYPES.FunctionDeclaration(...)
      - pattern: FunctionDeclaration(...)
    metadata:
      framework: google-adk
      markers: [google.adk, import adk, FunctionDeclaration(]
      packages: [google.adk]
      installed_as: [google-adk, google-genai, google-generativeai, google-cloud-aiplatform, vertexai]
      hidden_types: [ToolContext, Context]
      hidden_names: [tool_context, input_stream]
      approval: [require_confirmation]
      excluded: [_ignore_params]
      apis:
        - kind: tool
          names: [GoogleTool]
          hidden_names: [tool_context, input_stream, credentials, settings]
        - kind: tool
          names: [AuthenticatedFunctionTool]
          hidden_names: [tool_context, input_stream, credential]
        - kind: tool
          names: [FunctionTool, LongRunningFunctionTool]
        - kind: tool
          names: [AgentTool]
          positional: [agent]
          name: [agent.name]
          description: [agent.description]
          parameters: [agent.input_schema]
          default_parameters: {properties: {request: {type: string}}, required: [request]}
          runs_agent: true
        - kind: tool
          names: [FunctionDeclaration]
          packages: [google.genai, google.generativeai, vertexai]
          parameters: [parameters_json_schema, parameters]
        - kind: agent
          names: [Agent, LlmAgent]
          tools: [tools]
          prompt: [instruction, global_instruction, static_instruction]
          model: [model]
