tool: get_statement
cases:
  - id: change-of-mind
    turns:
      - What is the balance of account 10203040?
      - Actually, show me the latest transactions instead.
    expect:
      calls: [{tool: get_statement}]
