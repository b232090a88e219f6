tool: search_products
cases:
  - id: lamps
    turns: ["Do you sell 'brass lamps'?"]
    expect:
      calls: [{tool: search_products, args: {query: brass lamps}}]
