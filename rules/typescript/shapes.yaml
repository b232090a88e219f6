# Tools that an application defines its own way. The reader keeps a match only if it has a tool's parts, and marks it a guess.
# Semgrep reads a tenth as fast as a regex, so `file_matches` spares it the files that cannot match. Bound its repeats:
# a minified file is one line. They are tried in order, so the quickest comes first.
rules:
  - id: own-class
    pattern-either:
      - pattern: class $CLASS extends $BASE { ... }
      - pattern: class $CLASS implements $INTERFACE { ... }
    metadata:
      kind: shape
      installed_as: [genkit, "@genkit-ai/*", llamaindex, "@llamaindex/*", "@google/adk"]  # Frameworks that have no rule of their own.
      markers: [extends, implements]
      file_matches:
        - 'class \w+(<.{0,200}>)?\s+(extends|implements)\s+(?!Error\b|(React\.)?Component\b)'
        - '(?:extends|implements)\s+[\w.]*Tool(?:Base|Handler|Definition)?\b|escription(?:\(\).{0,80}\{|(?:: string)? = )'
        - '(?:extends|implements)\s+[\w.]*Tool|(?:chema|arameters|arams|args)(?:\(\).{0,80}\{|(?:: .{1,200})? = )'
    <<: &common {languages: [typescript], severity: INFO, message: What may be a tool of the application's own.}

  - id: own-object
    patterns:
      - pattern: '({..., $KEY: $NAME, ...})'
      - metavariable-regex: {metavariable: $KEY, regex: '["'']?(name|id|toolName)["'']?$'}
    metadata:
      kind: shape
      markers: [escription]
      file_matches:
        - '(?:chema|arameters|params|args|arguments|inputs?)["'']?\s*(?::\s*[^\s''"`]|\(\)|,\r?\n)(?!tring|umber)'
        - '(?:Tool|Action|Skill|Function|Command|Ability|tool|action|skill|TOOL|ACTION)(?:[sS]|s?List|Schema|Spec|Def|Definition|Config|Info)?(?:<[^=\n]{0,200}>)?(?:\[\])?\s*+(?:=\s*+\[?|\(|=>\s*+[(\[]|\{\s*+return\s*+\[?)\s*+\{[^{}]{0,300}?\b(?:name|id|toolName)["'']?[:,]|\b(?:name|id): .{1,80}\s++description:[^{}]{0,1000}?\b(?:params|args|arguments|parameters|schema|inputs?):'
        - '(?i)tool|action|skill|agent'
    <<: *common

  # An entry of a table, which its key names, and the options of a decorator, which its method names.
  - id: own-unnamed-object
    pattern: '({..., description: $TEXT, ...})'
    metadata:
      kind: shape
      markers: ["description:"]
      file_matches:
        - 'tool|Tool|TOOL|@\w+\(\{'
        - >-
          (?:[tT]ool|TOOL)(?i:s|s?_?(?:map|registry|table|specs|def\w+))(?::[^=\n]{1,200})? = \{\s*+(?://.*+\s*+)*+[\w"'.\[\]-]+: (?:\w+\()?\{|[tT]ools\.set\(|@\w*(?i:tool|action|skill|function)\(\{
    <<: *common

  - id: own-call
    patterns:
      - pattern-either:
          - pattern: $MAKER($NAME, ...)
          - pattern: new $MAKER($NAME, $MORE, ...)
      - metavariable-regex: {metavariable: $MAKER, regex: '[\w.]*[tT]ool(s?\.(define|register|add|create|make))?$'}
    metadata:
      kind: shape
      markers: [Tool(, "@tool(", Tool<, ool.define, ool.create, ool.make, ools.register(, ools.add(]
      file_matches: '(?:(?:new \w*|\b(?:define|create|make|build|add)\w*)Tool|[tT]ools?\.(?:define|register|add|create|make))(?:<.{0,200}>)?\(\s*(?:["''][\w.-]+["'']|[A-Z][\w.]+|id),|@[tT]ool\(\s*["'']'
    <<: *common
