rules:
  - id: llamaindex
    message: A tool, tool spec or agent of LlamaIndex
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: spec_functions = ...
      - pattern: $TOOL.from_defaults(...)
      - pattern: ToolMetadata(...)
      - pattern: $AGENT.from_tools(...)
      - pattern: $AGENT.from_tools_or_functions(...)
      - pattern: FunctionAgent(...)
      - pattern: ReActAgent(...)
    metadata:
      framework: llamaindex
      markers: [spec_functions, llama_index.core.tools, llama_index.core.agent, llama_index.agent]
      packages: [llama_index]
      installed_as: [llama-index, "llama-index-*"]
      handler: [fn, async_fn]
      parameters: [fn_schema]
      annotations: [return_direct]
      annotated_text: true
      hidden_types: [Context]
      apis:
        - kind: toolset
          names: [BaseToolSpec]
          tools: [spec_functions]
        - kind: tool
          names: [FunctionTool.from_defaults]
          positional: [fn, name, description]
          excluded: [partial_params]
        - kind: tool
          names: [QueryEngineTool.from_defaults, RetrieverTool.from_defaults]
          positional: [source, name, description]
          default_parameters: &one-string {properties: {input: {type: string}}, required: [input]}
        - kind: tool
          names: [ToolMetadata]
          positional: [description, name, fn_schema]
          default_parameters: *one-string
        - kind: agent
          names: [FunctionAgent, ReActAgent, ReActAgent.from_tools, OpenAIAgent.from_tools, AgentWorkflow.from_tools_or_functions]
          positional: [tools]
          tools: [tools, tools_or_functions]
          prompt: [system_prompt]
          model: [llm]
