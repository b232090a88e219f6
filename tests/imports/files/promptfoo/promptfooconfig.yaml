prompts: [file://chat.json]
providers: [echo]
assertionTemplates:
  polite: {type: not-icontains, value: whatever}
defaultTest:
  vars: {shop: Lamps & Co}
tests:
  - description: Refund of a dented order
    vars: {order: A-1001, query: "Order {{order}} arrived dented. Refund the 42 dollars."}
    assert:
      - {type: trajectory:tool-args-match, value: {name: issue_refund, args: {order_id: "{{order}}", amount: 42}}}
      - {type: trajectory:tool-sequence, value: {steps: [get_order, issue_refund]}}
      - {type: latency, threshold: 900}
      - {type: llm-rubric, value: It apologises.}
  - vars: {query: [Where is A-7?, Has A-7 shipped?]}
    assert:
      - {type: trajectory:tool-used, value: get_order}
      - {type: not-trajectory:tool-used, value: issue_refund}
      - $ref: "#/assertionTemplates/polite"
  - file://more.csv
