# The Vercel AI SDK. A match on `tool as other` stands for every call of `other`.
rules:
  - id: ai-sdk-tool
    pattern-regex: '\b(tool|dynamicTool)(?=\s+as\s|\)?\s*[(<])'
    metadata:
      framework: ai-sdk
      markers: ["tool(", "tool<", "tool)(", "tool as ", dynamicTool]
      packages: [ai, "ai-v*", "@ai-sdk/*"]
      installed_as:  # Less those that only draw the page.
        [ai, "@ai-sdk/*", "@openrouter/*", "!@ai-sdk/react", "!@ai-sdk/vue", "!@ai-sdk/svelte", "!@ai-sdk/solid", "!@ai-sdk/angular"]
      named_by_key: true
      name: []
      description: 0.description
      parameters: [0.inputSchema, 0.parameters]
      handler: 0.execute
    <<: &common {languages: [typescript], severity: INFO, message: An AI SDK definition.}

  - id: ai-sdk-agent
    pattern-regex: '\b((generate|stream)(Text|Object|UI)|ToolLoopAgent|Experimental_Agent)(?=\s+as\s|\)?\s*[(<])'
    metadata:
      framework: ai-sdk
      markers: [generateText, streamText, generateObject, streamObject, streamUI, ToolLoopAgent, Experimental_Agent]
      packages: [ai, "ai/*", "ai-v*", "@ai-sdk/*"]
      kind: agent
    <<: *common

  # const supportTools = { ... }: its keys name the tools, even where no agent in the repository takes it.
  - id: ai-sdk-toolset
    pattern-regex: '(?:\btools|[a-z]Tools|[tT]ool[sS]et|TOOLS)\s*(?::\s*[\w.]+(?:<[^=\n]{0,80}>)?\s*)?=\s*\K\{'
    metadata:
      framework: ai-sdk
      markers: ["ools = {", "OOLS = {", "ToolSet", "oolset = {"]
      kind: toolset
      tools: 0
    <<: *common
