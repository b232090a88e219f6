# An agent that is a command line. It runs once for each message, in the folder of the revision under test.
target:
  type: command
  command: [python, agent.py, --session, "{{session}}", "{{message}}"]
