# CX Agent Studio, with application default credentials, judged by Gemini on Vertex AI.
target:
  type: cx_agent_studio
  app: projects/acme/locations/us/apps/support
  use_tool_fakes: true
provider:
  name: gemini
  vertexai: true
  project: acme
