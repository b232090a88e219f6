# No deployment: a model plays the agent from the prompt and tools in the source.
target:
  type: simulated
provider:
  name: openai
  models:
    simulator: gpt-6.2-sol # Name the model that your agent runs on.
  judge:
    name: anthropic
