tool: grant_credit
cases:
  - id: damaged-item
    turns: ["Order A-1001 arrived dented. Store credit for the 42 dollars is fine."]
    expect:
      calls: [{tool: grant_credit, args: {order_id: A-1001, amount: 42}}]
  - id: voucher
    turns: ["Could I have a 10 dollar voucher to spend later? It is about A-1007."]
    expect:
      calls: [{tool: grant_credit, args: {order_id: A-1007, amount: 10}}]
