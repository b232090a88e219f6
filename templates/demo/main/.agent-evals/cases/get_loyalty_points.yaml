tool: get_loyalty_points
cases:
  - id: balance
    turns: ["How many points has sam@example.com earned?"]
    expect:
      calls: [{tool: get_loyalty_points, args: {email: sam@example.com}}]
