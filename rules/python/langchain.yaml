rules:
  - id: langchain
    message: A tool, agent, prompt or model of LangChain or LangGraph
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @tool
          def $F(...): ...
      - pattern: |
          @langchain_core.tools.tool
          def $F(...): ...
      - pattern: |
          @langchain.tools.tool
          def $F(...): ...
      - pattern: tool(...)
      - pattern: Tool(...)
      - pattern: StructuredTool(...)
      - pattern: $TOOL.from_function(...)
      - pattern: create_retriever_tool(...)
      - pattern: $RUNNABLE.as_tool(...)
      - pattern: $MODEL.bind_tools(...)
      - pattern: ToolNode(...)
      - pattern: SystemMessage(...)
      - pattern: $TEMPLATE.from_messages(...)
      - pattern: $TEMPLATE.from_template(...)
      - pattern: $TEMPLATE.partial(...)
      - pattern-regex: \b(create_(\w+_)?agent|init_chat_model|(Azure)?Chat[A-Z]\w+)\(
    metadata:
      framework: langchain
      markers: [from langchain, import langchain, from langgraph, from deepagents, .bind_tools(]
      packages: [langchain, langchain_core, langchain_classic, langchain_community, langgraph, deepagents]
      installed_as: [langchain, "langchain-*", langgraph, "langgraph-*", deepagents]
      handler: [func, coroutine]
      parameters: [args_schema]
      annotations: [return_direct]
      annotated_text: true
      lists_variadics: true
      docstring_switch: parse_docstring
      hidden_types: [InjectedToolArg, InjectedToolCallId, InjectedState, InjectedStore, RunnableConfig, ToolRuntime]
      hidden_names: [run_manager, callbacks]
      apis:
        - names: [tool]
        - kind: tool
          names: [StructuredTool, StructuredTool.from_function]
          positional: [func, coroutine, name, description]
        - kind: tool
          names: [Tool]
          positional: [name, func, description]
          default_parameters: &one-string {properties: {__arg1: {type: string}}, required: [__arg1]}
        - kind: tool
          names: [Tool.from_function]
          positional: [func, name, description]
          default_parameters: *one-string
        - kind: tool
          names: [create_retriever_tool]
          positional: [retriever, name, description]
          default_parameters: {properties: {query: {type: string, description: query to look up in retriever}}, required: [query]}
        - kind: tool
          names: [Runnable.as_tool]
          resembling: ^lang(chain|graph).*\.as_tool$
          positional: [args_schema]
        - kind: context
          names: [Runtime]
          positional: [context]
        - kind: class
          names: [BaseTool, StructuredTool]
          methods: [_run, _arun]
        - kind: agent
          names: [create_agent, create_react_agent, create_deep_agent, create_tool_calling_agent, create_openai_tools_agent]
          positional: [model, tools, prompt]
          tools: [tools]
          prompt: [system_prompt, prompt, state_modifier]
          model: [model, llm]
          parameter_docs: true
          docstring: summary
        - kind: agent
          names: [BaseChatModel.bind_tools, ToolNode]
          resembling: \.bind_tools$
          untyped: true
          positional: [tools]
          tools: [tools]
          parameter_docs: true
          docstring: summary
        - kind: agent
          names: [init_chat_model]
          resembling: ^langchain\w*\.(\w+\.)*(Azure)?Chat(?!Prompt|Message|Gen|Result)\w+$
          positional: [model]
          model: [model, model_name]
        - kind: agent
          names: [SystemMessage, ChatPromptTemplate.from_messages, SystemMessagePromptTemplate.from_template]
          positional: [content]
          prompt: [content, messages, template]
        - kind: agent
          names: [ChatPromptTemplate.partial]
          resembling: ^langchain\w*\..*PromptTemplate\b.*\.partial$
          prompt: ["*"]
