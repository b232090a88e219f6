# `adk api_server`, run as a service container named `agent` with test data.
target:
  type: adk
  url: http://agent:8000
  app: support
  sandboxed: true
