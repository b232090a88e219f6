# A file need not name its framework: it may subclass a colleague's base class, or import a decorator from a
# neighbour. These are the places worth a look. One counts only if its imports lead to a framework's own rule.
rules:
  - id: indirect
    message: A subclass, decorator or constructor that may lead to a framework
    languages: [python]
    severity: INFO
    pattern-either:
      - pattern-regex: '^[ \t]*class \w+\((?=[^:]*Tool|(?<=Tool\(|Spec\())'
      - pattern-regex: '^[ \t]+(async )?def _a?run\('
      - pattern-regex: '^[ \t]*@(?![\w.]+\.tool\()[\w.]*tool\w*'
      - pattern-regex: '(?<!class )\b\w*Tool\((?!\))'
      - pattern-regex: '\b[A-Z]\w+\((?=\s*(name|func)=[^()]*\bdescription=)'
      - pattern-regex: '\b[A-Z]\w+\((?=\s*name=.*\s*description=)'
    metadata:
      framework: any
      markers: ["@tool", _tool(, "_tool\n", "_tool\r", ".tool\n", ".tool\r", Tool(, Tool), "Tool,", "Tool[", ToolBase, ToolSpec, def _run(]
      apis: []
