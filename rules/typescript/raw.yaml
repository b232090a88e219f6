# Definitions written out for the OpenAI, Anthropic and Gemini SDKs, for MCP, or for a registry of one's own.
rules:
  # Any object with a name, a description and a real schema.
  - id: raw-tool
    pattern-regex: '[{,\n]\s*\K(["'']?)(inputSchema|input_schema|parameters|parametersJsonSchema)\1(?=\s*[:,}])'
    metadata: &tool
      framework: raw
      installed_as: [openai, "@anthropic-ai/*sdk", "@google/genai", "@google/generative-ai", "@mistralai/mistralai", cohere-ai, groq-sdk, ollama]
      # `parameters:` and `handler:` are in any code, so a file must show a schema or speak of tools.
      markers: [
        inputSchema, input_schema, parametersJsonSchema, "parameters: z", typebox, Type.OBJECT,
        'type: "object"', "type: 'object'", 'type:"object"', '"type": "object"',
        "Tool = ", "tool = ", "TOOL = ", "Tool(", "Tool<", "Tool[]", ": Tool ", ToolDef, "ools = ", "OOLS = ",
        "tools:", "tool(", "tool as ", "tool)(",
      ]
      requires: [description, parameters]
      name: 0.name
      description: 0.description
      parameters: [0.inputSchema, 0.input_schema, 0.parameters, 0.parametersJsonSchema]
      handler: [0.handler, 0.execute, 0.function, 0.run]
    <<: &common {languages: [typescript], severity: INFO, message: A definition for a model's own SDK.}

  # `schema` alone could be a form's or a response's.
  - id: raw-tool-with-handler
    pattern-regex: &handler '[{,\n]\s*(async\s+)?\K(execute|handler)(?=\s*[:(,}])'
    metadata:
      <<: *tool
      requires: [description, parameters, handler]
      parameters: 0.schema
    <<: *common

  # The AI SDK's shape, without its `tool`.
  - id: raw-tool-named-by-key
    pattern-regex: *handler
    metadata:
      <<: *tool
      requires: [description, parameters, handler]
      without: [0.name, 0.id]
      named_by_key: true
      name: []
    <<: *common

  # One tool for each file of a folder that is loaded at run time. A match on `export` stands for the module.
  - id: raw-module
    pattern-regex: '\bexport(?=\s+const\s+(parameters|inputSchema|schema)\b)'
    metadata:
      <<: *tool
      markers: [export const parameters, export const inputSchema, xmcp]
      requires: [description, parameters, handler]
      name: [0.name, 0.method, 0.metadata.name]
      description: [0.description, 0.metadata.description]
      parameters: [0.parameters, 0.inputSchema, 0.schema]
      annotations: [0.annotations, 0.metadata.annotations]
      handler: [0.handler, 0.execute, 0.default]
    <<: *common

  # What calls itself a function needs no description.
  - id: raw-function
    pattern-regex: '(["'']?)\btype\1(?=\s*:\s*["'']function["''])|\bfunction["'']?\s*:\s*\K\{'
    metadata:
      <<: *tool
      markers: ['type: "function"', "type: 'function'", '"type": "function"']
      requires: parameters
    <<: *common

  - id: raw-request
    pattern-regex: '\b(completions|responses|messages)\s*\.\K(create|stream|parse|runTools|toolRunner)(?=\()'
    metadata:
      framework: raw
      markers: [.completions., .responses., .messages.create, .messages.stream, .messages.toolRunner]
      kind: agent
      prompt: [0.system, 0.instructions]
    <<: *common

  - id: raw-system-message
    pattern-regex: '(["'']?)\brole\1(?=\s*:\s*["''](system|developer)["''])'
    metadata:
      framework: raw
      markers: ['role: "system"', "role: 'system'", '"role": "system"', 'role: "developer"', "role: 'developer'"]
      kind: prompt
      prompt: 0.content
    <<: *common
