tool: get_order
cases:
  - id: status
    turns: ["What is the status of order A-1001?"]
    expect:
      calls: [{tool: get_order, args: {order_id: A-1001}}]
  - id: items
    turns: ["Which items were in order A-1002?"]
    expect:
      calls: [{tool: get_order, args: {order_id: A-1002}}]
