tool: get_balance
cases:
  - id: balance
    turns: ["How much is in account 10203040?"]
    expect:
      calls: [{tool: get_balance, args: {account_number: "10203040"}}]
