rules:
  - id: openai
    message: A tool, system message or request in the format of OpenAI's API
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: '{..., "name": $NAME, "parameters": $SCHEMA, ...}'
      - pattern: '{..., "description": $TEXT, "parameters": $SCHEMA, ...}'
      - pattern: '{..., "type": "function", ...}'
      - pattern: dict(..., name=$NAME, parameters=$SCHEMA, ...)
      - pattern: '{..., "role": "system", ...}'
      - pattern: '{..., "role": "developer", ...}'
      - pattern: pydantic_function_tool(...)
      - pattern: openai.pydantic_function_tool(...)
      - pattern: FunctionDefinition(...)
      - pattern: FunctionToolParam(...)
      - pattern: $CLIENT.completions.$METHOD(...)
      - pattern: $CLIENT.responses.$METHOD(..., model=$MODEL, ...)
      - pattern: litellm.$METHOD(..., model=$MODEL, ...)
    metadata:
      framework: openai
      markers:
        - '"parameters":'
        - "'parameters':"
        - '"type": "function"'
        - "'type': 'function'"
        - '"role": "system"'
        - "'role': 'system'"
        - '"role": "developer"'
        - "'role': 'developer'"
        - from openai
        - import openai
        - litellm
        - .chat.completions.
        - .responses.create(
      packages: [openai, litellm]
      installed_as: [openai, litellm, mistralai, cohere, groq, ollama, together, xai-sdk, azure-ai-inference, azure-ai-agents]
      parameters: [parameters]
      apis:
        - kind: dict
        - kind: dict
          prompt: [content]
        - kind: tool
          names: [pydantic_function_tool, FunctionDefinition, FunctionToolParam]
        - kind: agent
          names:
            [completions.create, completions.parse, completions.stream, responses.create, responses.parse, responses.stream, completion, acompletion]
          untyped: true
          tools: [tools, functions]
          prompt: [instructions, messages]
          model: [model]
