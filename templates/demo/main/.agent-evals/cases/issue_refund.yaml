tool: issue_refund
cases:
  - id: damaged-item
    turns: ["Order A-1001 arrived dented. Please refund the 42 dollars."]
    expect:
      calls: [{tool: issue_refund, args: {order_id: A-1001, amount: 42}}]
  - id: back-to-card
    turns: ["Put 18 dollars back on my card for order A-1006."]
    expect:
      calls: [{tool: issue_refund, args: {order_id: A-1006, amount: 18}}]
