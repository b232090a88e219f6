"""Agents, prompts, models and users' own rules."""

import pytest

from scanner.config.schema import Config
from scanner.errors import UsageError
from tests.extract.python.support import outline, scan, scan_apart

SUPPORT = {
    "app.py": """
from pathlib import Path
from agents import Agent, ModelSettings
from tools import TOOLS
PROMPT = (Path(__file__).parent / "voice.txt").read_text()
def brief(context, agent):
    return f"Help {context.customer}."
triage = Agent("Triage", instructions=brief, tools=[from_elsewhere()])
Agent(name="Support", instructions=PROMPT, tools=[*TOOLS], model="gpt-5", model_settings=ModelSettings(temperature=0))
""",
    "tools.py": "from agents import function_tool\n@function_tool\ndef refund(): return 1\nTOOLS = [refund]",
    "voice.txt": "Be kind.\r\n",
}
EDITS = {"temperature": ("temperature=0", "temperature=1"), "model": ("gpt-5", "gpt-6"), "body": ("return 1", "pass")}
OTHERS = {
    "raw": """
        import os
        TOOLS = [{"name": "refund", "input_schema": {"type": "object"}}]
        def answer(client, history):
            with open("raw/voice.txt") as file:
                system = file.read()
            client.messages.create(model=os.getenv("MODEL", "claude-x"), system="Be brief.", tools=TOOLS)
            return [{"role": "system", "content": "Be exact."}, {"role": "user", "content": "Hello"}]
        """,
    "partly-known": """
        from agents import Agent, function_tool
        @function_tool
        def refund(): ...
        Agent(name="spread", tools=[refund, *load()])
        Agent(name="server", tools=[refund], mcp_servers=[server])
        Agent(name="either", tools=[refund] if simple else load())
        """,
    "plugin": """
        from semantic_kernel.agents import ChatCompletionAgent
        from semantic_kernel.functions import kernel_function
        class Orders:
            @kernel_function
            def refund(self): ...
        ChatCompletionAgent(name="Shop", plugins=[Orders()])
        """,
    "module": {
        "app.py": "from strands import Agent\nimport refund\nAgent(name='Shop', tools=[refund])",
        "refund.py": "TOOL_SPEC = {'name': 'refund', 'inputSchema': {'json': {'type': 'object'}}}",
    },
    "agent-as-tool": """
        from google.adk.agents import Agent
        from google.adk.tools.agent_tool import AgentTool
        Agent(name="Shop", tools=[AgentTool(agent=Agent(name="refund", description="Refunds."))])
        """,
    "decorated": """
        from pydantic_ai import Agent
        agent = Agent("openai:gpt-5", name="Bank", system_prompt="Be safe.")
        @agent.instructions
        def today(): return "It is Monday."
        @agent.tool_plain
        def balance(): ...
        """,
}


@pytest.fixture(scope="module")
def scanned(tmp_path_factory):
    edited = {name: {path: text.replace(*edit) for path, text in SUPPORT.items()} for name, edit in EDITS.items()}
    return scan_apart(tmp_path_factory.mktemp("agents"), edited | OTHERS | {"support": SUPPORT})


def bindings(contract):
    return [(agent.name, agent.tools, agent.model, agent.partial) for agent in contract.agents]


def test_agents_bind_tools_and_models(scanned):
    assert bindings(scanned["support"]) == [("Triage", [], None, True), ("Support", ["refund"], "gpt-5", False)]
    assert bindings(scanned["raw"]) == [("anthropic", ["refund"], "claude-x", False)]
    assert bindings(scanned["decorated"]) == [("Bank", ["balance"], "openai:gpt-5", False)]


def test_an_agent_with_unresolved_tools_is_partial(scanned):
    assert bindings(scanned["partly-known"]) == [
        (name, ["refund"], None, True) for name in ("spread", "server", "either")
    ]


@pytest.mark.parametrize("name", ["plugin", "module", "agent-as-tool"])
def test_what_holds_a_tool_binds_it(name, scanned):
    assert bindings(scanned[name]) == [("Shop", ["refund"], None, False)]
    assert [tool.name for tool in scanned[name].tools] == ["refund"]


def test_prompts_come_from_text_functions_and_messages(scanned):
    assert [prompt.text for prompt in scanned["raw"].prompts] == ["Be brief.", "Be exact."]
    assert [prompt.text for prompt in scanned["decorated"].prompts] == ["Be safe.", "It is Monday."]


def test_a_prompt_names_the_file_that_holds_it(tmp_path):
    prompts = [(prompt.file, prompt.text) for prompt in scan(tmp_path, SUPPORT).prompts]
    assert prompts == [("app.py", "Help {customer}."), ("voice.txt", "Be kind.\n")]


@pytest.mark.parametrize(("edit", "differs"), [("temperature", True), ("model", False), ("body", False)])
def test_an_agents_digest_holds_its_other_settings(edit, differs, scanned):
    assert (scanned[edit].agents[1].digest != scanned["support"].agents[1].digest) == differs


RULES = """
rules:
  - id: our-decorator
    languages: [python]
    pattern: |
      @registry.action(...)
      def $F(...): ...
    metadata: {framework: ours, markers: [registry.action], hidden_names: [session]}
  - id: our-call
    languages: [python]
    pattern: publish(...)
    metadata: {framework: ours, name: [called], category: agents}
"""
OWN = """
from platform_kit import registry, publish
@registry.action(name="refund", description="Refund.")
def give_back(session, order_id: str): ...
def ship(city: str = ""): ...
print(publish(ship, called=str("send")))
"""


def test_a_users_rule_needs_no_more_than_a_pattern(tmp_path):
    config = Config(scan={"rules": ["rules.yaml"]})
    config.attached["rules.yaml"] = RULES.encode()
    contract = scan(tmp_path, {"app.py": OWN}, config)
    assert outline(contract) == ["refund(order_id)", "send(city?)"]
    assert (contract.tools[0].description, contract.tools[0].framework) == ("Refund.", "ours")


@pytest.mark.parametrize(
    ("language", "metadata", "message"),
    [
        ("python", "hiden_names: [session]", "unknown key `hiden_names`. Did you mean `hidden_names`"),
        ("python", "marker: [publish]", "Did you mean `markers`"),
        ("python", "docstring: short", "`docstring`: Input should be 'whole', 'summary' or"),
        ("python", "apis: [{nmes: [publish]}]", "unknown key `apis.0.nmes`. Did you mean `names`"),
        ("python", "apis: publish", "`apis`: Input should be a valid list"),
        ("python", "resembling: '('", "`resembling`: Input should be a valid regular expression"),
        ("python", "name: []", "`name` is empty"),
        ("python", "kind: toolkit", "`tools` is empty"),
        ("typescript", "handlr: ['0']", "Did you mean `handler`"),
    ],
)
def test_bad_metadata_names_the_file_the_rule_and_the_key(language, metadata, message, tmp_path):
    config = Config(scan={"rules": ["rules.yaml"]})
    rule = f"rules: [{{id: ours, languages: [{language}], pattern: publish(...), metadata: {{{metadata}}}}}]"
    config.attached["rules.yaml"] = rule.encode()
    with pytest.raises(UsageError, match=f"rules.yaml: `metadata` of rule `ours`: .*{message}"):
        scan(tmp_path, {"app.py": OWN}, config)


def test_a_function_picked_from_a_namespace_is_unknown_and_none_of_its_models(tmp_path):
    source = """
        from pydantic import BaseModel
        from pydantic_ai import Agent

        class Receipt(BaseModel): ...
        class Invoice(BaseModel): ...

        def compiled(code):
            namespace = {"Receipt": Receipt, "Invoice": Invoice}
            exec(code, namespace)
            for each in namespace.values():
                if hasattr(each, "__code__"):
                    return each

        agent = Agent("test")
        agent.tool(compiled(input()))
    """
    contract = scan(tmp_path, {"app.py": source})
    assert not contract.tools and contract.unresolved
