# Tools that an application defines its own way. The reader keeps a match only if it has a tool's parts, and marks it a guess.
# Semgrep reads a tenth as fast as a regex, so `file_matches` spares it the files that cannot match. Bound its repeats:
# a minified file is one line.
rules:
  - id: subclass-of-a-tool
    patterns:
      - pattern: 'class $CLASS(..., $BASE, ...): ...'
      - metavariable-regex: {metavariable: $BASE, regex: '[\w.]*Tool'}
    metadata: &shape
      kind: shape
      installed_as: [dspy, haystack-ai, instructor]  # Frameworks that have no rule of their own.
      markers: [Tool]
      file_matches: 'class \w+(\[.{0,200}\])?\([^:)]{0,300}Tool(?!Result|Error|Call|Output|Response|Exception)'
    <<: &common {languages: [python], severity: INFO, message: What may be a tool of the application's own.}

  - id: class-with-a-name
    # The reader looks for the name: Semgrep takes seconds to find one statement among a long class's.
    pattern: 'class $CLASS(...): ...'
    metadata:
      kind: shape
      markers: [desc, DESC]
      file_matches:
        - 'class \w+\((?!(BaseModel|Base|Enum|str, Enum|TypedDict|Protocol|Exception|models\.Model)\))'
        - '(name|NAME)(\(\w+\)[^:]{0,80}:\s*+("""[\s\S]{0,300}?"""\s*+)?return|(: *[\w\[\]]+)? *=) *["''A-Z](?!one\b|ield\()'
        - '(desc|description|DESCRIPTION)(\(\w+\)|(: *[\w\[\]]+)? *=)'
        - '(param|schema|args|argument|input|PARAM|SCHEMA)\w{0,30}(\(\w+\)( ->.{1,200})?:\s|(: .{1,200})? = |=[\[{A-Z])'
    <<: *common

  - id: decorated
    patterns:
      - pattern-either:
          - pattern: |
              @$DECORATOR(...)
              def $F(...): ...
          - pattern: |
              @$DECORATOR(...)
              class $C: ...
      - pattern-regex: &decorator >-
          @(?!(functools|pytest|click|typer|mcp|agent)\.|wraps\b|[\w.]*\.(get|post|put|patch|delete|route)\()[\w.]*?(?:(?i:tool)\w*[(\r\n]|\([^@:)]{0,200}?(?:["'][^"'\s/]++ [^"'\s]++ |\bdesc\w*\s*=))
    metadata:
      kind: shape
      markers: ["@"]
      file_matches: *decorator
    <<: *common

  - id: record
    pattern-either:
      - patterns:
          - pattern: $MAKER(..., $KEY=$TEXT, ...)
          - pattern-either: [{pattern: '$MAKER(..., name=$NAME, ...)'}, {pattern: '$MAKER(..., tool_name=$NAME, ...)'}, {pattern: '$MAKER("...", ...)'}]
          - metavariable-regex: {metavariable: $KEY, regex: '(tool_)?desc(ription)?$|doc(string)?$'}
          - metavariable-regex: {metavariable: $MAKER, regex: '(?!.*(Field|Param(eter)?|Argument|Option|Query|add_argument|add_parser|option)$)'}
      - patterns:
          - pattern: $MAKER($NAME, $TEXT, ...)
          - metavariable-regex: {metavariable: $MAKER, regex: '[\w.]*(Tool(Spec|Def\w*|Info)?|(add|register|define|make|create)_tool)$'}
    metadata:
      kind: shape
      markers: [desc, docstring=, Tool, _tool(]
      file_matches: >-
        name ?= ?[\s\S]{0,500}?,\s*+(?:#.*+\s*+)?(tool_)?(desc|docstring)\w* ?=|Tool(Spec|Def\w*|Info)?\(\s*["']|_tool\(\s*["'][\w-]+["'],\s*(["'(]|desc)|(?:regist|[aA]ction|[sS]kill|[tT]ools?\.add)\w*\(\s*["'][\w.-]+["'],[\s\S]{0,600}?\bdesc\w*=
    <<: *common

  - id: collection
    patterns:
      - pattern-either:
          - pattern: $HOLDER = [...]
          - pattern: $HOLDER = {...}
          - pattern: $HOLDER[$KEY] = {...}
          - pattern: $CALLED(..., $HOLDER=[...], ...)
      - metavariable-regex: {metavariable: $HOLDER, regex: '(?i)[\w.]*tool(s|s?_(list|map|registry|table|func\w+|handlers|specs|def\w+))$'}
    metadata:
      kind: shape
      markers: [tools, TOOLS, tool_, TOOL_]
      file_matches: >-
        (?:tool|TOOL)(?i:s|s?_(?:list|map|registry|table|func\w+|handlers|specs|def\w+))(?:: .{1,200}|\[.{1,80}\])? ?= ?(?:\[\s*+(?:#.*+\s*+)*+(?:[a-z_][\w.]*\s*[,\]]|\{\s*["'](?!type))|\{\s*+(?:#.*+\s*+)*+["'][\w.-]+["']:\s*(?:[\w{]|["'].{0,200}\s*+["']desc))
    <<: *common
