rules:
  - id: openai-agents-tool
    pattern-regex: '\btool(?=\s+as\s|\)?\s*[(<])'
    metadata:
      framework: openai-agents
      markers: ["@openai/agents"]
      packages: ["@openai/agents*"]
      name: 0.name
      description: 0.description
      parameters: 0.parameters
      handler: 0.execute
    <<: &common {languages: [typescript], severity: INFO, message: An OpenAI Agents definition.}

  - id: openai-agents-agent-as-tool
    pattern-regex: '(?<=\.)asTool(?=\()'
    metadata:
      framework: openai-agents
      markers: [.asTool(]
      name: 0.toolName
      description: 0.toolDescription
      parameters: 0.parameters
      default_parameters: {type: object, properties: {input: {type: string}}, required: [input]}
      runs_agent: true
    <<: *common

  - id: openai-agents-agent
    pattern-regex: '\b(Realtime)?Agent(?=\s+as\s|(\.create)?\s*[(<])'
    metadata:
      framework: openai-agents
      markers: ["@openai/agents"]
      packages: ["@openai/agents*"]
      kind: agent
    <<: *common
