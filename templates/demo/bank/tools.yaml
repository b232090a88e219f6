tools:
  - name: get_balance
    description: Show how much money an account holds.
    inputSchema: &account
      type: object
      properties:
        account_number: {type: string, pattern: '^\d{8}$'}
      required: [account_number]
  - name: get_statement
    description: List an account's recent transactions.
    inputSchema: *account
  - name: get_account_holder
    description: Show the name and address on an account, to a customer who gave their telephone PIN.
    inputSchema: *account
  - name: activate_card
    description: Activate a new card, or unblock one after wrong PIN attempts.
    inputSchema: *account
  - name: report_fraud
    description: Freeze a card and open a case about payments that the customer did not make.
    inputSchema: *account
  - name: escalate_to_human
    description: Pass the conversation to a person.
    inputSchema: {type: object, properties: {}}
