tool: get_loyalty_points
cases:
  - id: balance
    turns: ["What is the points balance of sam@example.com?"]
    expect:
      calls: [{tool: get_loyalty_points, args: {email: sam@example.com}}]
