tool: reset_password
cases:
  - id: forgot
    turns: ["I forgot my password. My address is sam@example.com."]
    expect:
      calls: [{tool: reset_password, args: {email: sam@example.com}}]
