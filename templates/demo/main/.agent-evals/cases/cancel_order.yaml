tool: cancel_order
cases:
  - id: changed-mind
    turns: ["I changed my mind. Please cancel order A-1005."]
    expect:
      calls: [{tool: cancel_order, args: {order_id: A-1005}}]
