tool: check_stock
cases:
  - id: last-units
    turns: ["Is K-2040 still in stock?"]
    expect:
      calls: [{tool: check_stock, args: {sku: K-2040}}]
