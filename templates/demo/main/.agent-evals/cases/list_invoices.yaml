tool: list_invoices
cases:
  - id: receipts
    turns: ["I need the past receipts for sam@example.com."]
    expect:
      calls: [{tool: list_invoices, args: {email: sam@example.com}}]
