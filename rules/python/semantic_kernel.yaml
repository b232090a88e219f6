rules:
  - id: semantic-kernel
    message: A function or agent of Semantic Kernel
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern: |
          @kernel_function
          def $F(...): ...
      - pattern: kernel_function(...)
      - pattern: ChatCompletionAgent(...)
    metadata:
      framework: semantic-kernel
      markers: [kernel_function, semantic_kernel.agents]
      packages: [semantic_kernel]
      annotated_text: true
      hidden_unless: include_in_function_choices
      apis:
        - names: [kernel_function]
        - kind: agent
          names: [ChatCompletionAgent]
          tools: [plugins]
          prompt: [instructions]
          model: [service]
