from google.adk import Workflow


def greet(node_input: str) -> str:
    return f"Heard: {node_input}"


root_agent = Workflow(name="flow", edges=[("START", greet)])
