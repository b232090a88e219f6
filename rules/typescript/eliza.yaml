rules:
  - id: eliza-action
    languages: [typescript]
    severity: INFO
    message: An ElizaOS action. An evaluator has the same keys, and no model chooses it.
    pattern-regex: '(?:: ?Action\s*(?:=|=>\s*\(|\{\s*return)\s*)\K\{|\}(?=\s*(?:as|satisfies) Action\b)'
    metadata:
      framework: eliza
      installed_as: ["@elizaos/core"]
      markers: ["@elizaos/core"]
      name: 0.name
      description: 0.description
      parameters: 0.parameters
      handler: 0.handler
