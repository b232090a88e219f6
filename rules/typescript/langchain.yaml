# LangChain.js and LangGraph.js.
rules:
  - id: langchain-tool
    pattern-regex: '\b(tool|Dynamic(Structured)?Tool)(?=\s+as\s|\)?\s*[(<])'
    metadata: &tool
      framework: langchain
      markers: [langchain]
      packages: &packages [langchain, "langchain/*", "@langchain/*"]
      name: "*.name"
      description: "*.description"
      parameters: "*.schema"
      default_parameters: {type: object, properties: {input: {type: string}}}
      handler: [0, 0.func, 0._call]
    <<: &common {languages: [typescript], severity: INFO, message: A LangChain definition.}

  - id: langchain-tool-class
    pattern-regex: '\bextends\s+([\w$]+\.)?\K(Dynamic)?(Structured)?Tool\b'
    metadata: *tool
    <<: *common

  - id: langchain-agent
    pattern-regex: '\bcreate(React|ToolCalling|OpenAITools|OpenAIFunctions|Deep)?Agent(?=\s+as\s|\)?\s*[(<])'
    metadata:
      framework: langchain
      markers: [langchain, deepagents]
      packages: [langchain, "langchain/*", "@langchain/*", deepagents]
      kind: agent
      prompt: [0.systemPrompt, 0.prompt, 0.stateModifier, 0.messageModifier]
      model: [0.model, 0.llm]
    <<: *common

  - id: langchain-bind-tools
    pattern-regex: '(?<=\.)bindTools(?=\()'
    metadata:
      framework: langchain
      markers: [.bindTools(]
      kind: agent
      tools: 0
    <<: *common

  - id: langchain-model
    pattern-regex: '\b(Chat[A-Z]\w+|AzureChatOpenAI|initChatModel)(?=\)?\s*\()'
    metadata:
      framework: langchain
      markers: [langchain]
      packages: *packages
      kind: prompt
      model: 0
    <<: *common

  - id: langchain-system-message
    pattern-regex: '\bSystemMessage(?=\()'
    metadata:
      framework: langchain
      markers: [SystemMessage(]
      kind: prompt
      prompt: 0
    <<: *common

  - id: langchain-prompt-template
    pattern-regex: '(?<=\.)fromMessages(?=\()'
    metadata:
      framework: langchain
      markers: [.fromMessages(]
      kind: prompt
      prompt: 0
    <<: *common
