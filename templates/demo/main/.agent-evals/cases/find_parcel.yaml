tool: find_parcel
cases:
  - id: where
    turns: ["Where is my parcel for A-1003?"]
    expect:
      calls: [{tool: find_parcel, args: {order_id: A-1003}}]
  - id: when
    turns: ["When will the courier deliver A-1004?"]
    expect:
      calls: [{tool: find_parcel, args: {order_id: A-1004}}]
