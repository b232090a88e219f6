name: Demo bank
domain: A retail bank's assistant for balances, statements, cards and fraud. It verifies a customer by telephone PIN.
target:
  url: http://127.0.0.1:9000/chat
  sandboxed: true
fixtures:
  account_number: "10203040"
