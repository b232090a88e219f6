# Dialogflow CX, with application default credentials.
target:
  type: dialogflow_cx
  agent: projects/acme/locations/us-central1/agents/00000000-0000-0000-0000-000000000000
  environment: draft
  language_code: en
  quota_project: acme
