tool: change_plan
cases:
  - id: upgrade
    turns: ["Switch sam@example.com to the family tier."]
    expect:
      calls: [{tool: change_plan, args: {email: sam@example.com, plan: family}}]
