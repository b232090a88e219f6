from scanner.cases.guardrails.policy import Policy
from scanner.model.contract import Contract, Prompt, Tool


def test_the_prompt_that_names_tools_speaks_for_the_agent():
    prompts = [
        Prompt(text="You are a title generator. Never write more than the title."),
        Prompt(text="You are a travel desk. Use `find_flight` first. Never guess a fare."),
    ]
    policy = Policy(Contract(tools=[Tool(name="find_flight")], prompts=prompts), None)
    assert (policy.scope, policy.prohibitions[0]) == ("a travel desk", "Never guess a fare")
