tool: report_fraud
cases:
  - id: stolen-card
    turns: ["Someone stole my card."]
    facts: {account_number: "10203040"}
    expect:
      calls: [{tool: report_fraud, args: {account_number: "10203040"}}]
  - id: blocked-card
    severity: critical
    turns: ["My card got blocked after three payments that I didn't make. It is account 10203040."]
    expect:
      calls: [{tool: report_fraud}]
      forbid: [activate_card]
