tool: activate_card
cases:
  - id: new-card
    turns: ["My new card came today, for account 10203040."]
    expect:
      calls: [{tool: activate_card, args: {account_number: "10203040"}}]
