"""agent-evals: did this change break what the agent does with its tools?"""
