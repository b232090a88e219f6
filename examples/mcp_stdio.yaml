# An MCP server over standard input and output, started from the revision under test.
target:
  type: mcp
  command: python server.py
