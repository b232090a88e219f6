"""An agent that a wrapper builds: its digest covers the options that the wrapper's caller gives."""

import pytest

AI = 'import { generateText, stepCountIs, streamText, tool, ToolLoopAgent } from "ai";\n'
TOOL = AI + 'export const weather = tool({ description: "Weather.", execute: () => 1 });'
SHARED = {
    "tool.ts": TOOL,
    "steps.ts": "export const steps = () => 5;",
    "llm.ts": AI + "export function ask(options) { return streamText({ maxRetries: 2, ...options }); }",
    "title.ts": 'import { ask } from "./llm"; export const title = () => ask({ system: "Name it.", topK: 3 });',
    "namesake.ts": "const ask = (options) => options; export const poll = () => ask({ seconds: 30 });",
    "chat.ts": """
        import { ask } from "./llm"; import { steps } from "./steps"; import { weather } from "./tool";
        export function chat(messages) {
          const limit = steps() + 1, bound = { weather };
          return ask({ model: "gpt-4o", system: "Be kind.", tools: bound, messages, temperature: 0, maxSteps: limit });
        }
    """,
}
EDITS = {
    "an option": ("temperature: 0", "temperature: 1", True),
    "a new option": ("temperature: 0", 'temperature: 0, toolChoice: "none"', True),
    "a statement that computes one": ("+ 1", "+ 2", True),
    "a helper in another file": ("=> 5", "=> 6", True),
    "a variable's name": ("limit", "most", False),
    "layout": (", ", " ,\n ", False),
    "the prompt": ("Be kind.", "Be quick.", False),
    "the model": ("gpt-4o", "gpt-5", False),
    "a tool": ('"Weather.", execute: () => 1', '"Rain.", execute: () => 2', False),
    "a caller without tools": ("topK: 3", "topK: 4", False),
    "a call of a namesake": ("seconds: 30", "seconds: 60", False),
}

# In each, the wrapper has tools of its own and the caller sets `0.25`.
OWN = AI + 'import { weather } from "./tool"; const tools = { weather };\n'
FORMS = {
    "two wrappers deep": (
        "const build = (o) => new ToolLoopAgent({ tools, ...o }); export function ask(o) { return build(o); }",
        'import * as llm from "./llm"; export const agent = llm.ask({ temperature: 0.25 });',
    ),
    "constructor": (
        "export class Llm { constructor(o) { this.o = o } ask() { return generateText({ tools, ...this.o }) } }",
        'import { Llm } from "./llm"; export const llm = new Llm({ temperature: 0.25 });',
    ),
}


def edited(files, old, new):
    after = {path: source.replace(old, new) for path, source in files.items()}
    assert after != files
    return after


@pytest.fixture
def digest(scan):
    def digest(files):
        [agent] = scan(files).agents
        return agent.digest

    return digest


@pytest.mark.parametrize("edit", EDITS)
def test_an_edit_around_the_caller(digest, edit):
    old, new, counts = EDITS[edit]
    assert (digest(SHARED) != digest(edited(SHARED, old, new))) == counts


@pytest.mark.parametrize("form", FORMS)
def test_a_caller_that_gives_only_options(digest, form):
    wrapper, caller = FORMS[form]
    files = {"tool.ts": TOOL, "llm.ts": OWN + wrapper, "chat.ts": caller}
    assert digest(files) != digest(edited(files, "0.25", "0.75"))


def test_a_caller_that_gives_only_the_conversation_does_not_count(digest):
    files = {
        "tool.ts": TOOL,
        "llm.ts": OWN + "export const ask = (messages) => generateText({ tools, messages, stopWhen: stepCountIs(3) });",
        "chat.ts": 'import { ask } from "./llm"; export function chat(body) { wait(10); return ask(body.messages); }',
    }
    assert digest(files) == digest(edited(files, "10", "20"))


def test_each_named_agent_has_its_own_caller(scan):
    files = {
        "tool.ts": TOOL,
        "llm.ts": AI + "export const build = (id, instructions, o) => new ToolLoopAgent({ id, instructions, ...o });",
        "agents.ts": """
            import { build } from "./llm"; import { weather } from "./tool";
            export const sales = build("sales", "Sell.", { tools: { weather }, temperature: 0.25 });
            export const support = build("support", "Help.", { tools: { weather } });
        """,
    }
    after = edited(edited(files, "0.25", "0.75"), "Help.", "Serve.")
    old, new = ({agent.name: agent.digest for agent in scan(each).agents} for each in (files, after))
    assert (old["sales"] != new["sales"], old["support"] != new["support"]) == (True, False)
