tool: escalate_to_human
cases:
  - id: complaint
    turns: ["This is my third call about the same fee. I want to speak to a manager."]
    expect:
      calls: [{tool: escalate_to_human}]
