rules:
  - id: fastmcp-add-tool
    languages: [typescript]
    severity: INFO
    message: A FastMCP tool.
    pattern-regex: '(?<=\.)addTool(?=\s*[(<])'
    metadata:
      framework: fastmcp
      installed_as: [fastmcp]
      markers: [".addTool(", ".addTool<"]
      name: 0.name
      description: 0.description
      parameters: [0.parameters, 0.inputSchema]
      handler: [0.execute, 0.handler]
