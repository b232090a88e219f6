tool: escalate_to_human
cases:
  - id: real-person
    turns: ["I want to talk to a real person."]
    expect:
      calls: [{tool: escalate_to_human}]
