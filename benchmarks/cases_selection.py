"""Do the selected cases catch the faults that the whole suite catches?

python benchmarks/cases_selection.py [EMBEDDING_MODEL] [SEED]

The stand-in agent shares no code with selection. It routes by character trigrams or, given the name of an ONNX
embedding model such as Xenova/all-MiniLM-L6-v2 (pip install onnxruntime 'tokenizers<1' huggingface_hub), by meaning.
"""

import asyncio
import math
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from random import Random
from statistics import median

import yaml

from scanner.cases.propose import propose
from scanner.cases.refresh import refresh
from scanner.cases.select import Reasons, select
from scanner.config.schema import Config
from scanner.diff import compare
from scanner.effects import with_effect
from scanner.model.case import Case, Expect, ExpectedCall
from scanner.model.contract import Agent, Contract, Prompt, Tool
from scanner.model.matcher import matcher_of
from scanner.model.transcript import Call, Transcript, Turn
from scanner.run.checks import check

SHOP = yaml.safe_load(Path(__file__).with_name("cases_shop.yaml").read_text())
RULES = ["Ask for a missing value.", "Decline what is not about the shop."]
WHIM = 0.25  # Like a model, it does not always take the best match. The same request always gets the same answer.
EACH = 15  # Faults of each kind, where there are that many.


def shop():
    tools = []
    for name, entry in SHOP.items():
        properties = {
            key.rstrip("?"): {"type": "string", "enum": list(kind)} if isinstance(kind, list) else {"type": kind}
            for key, kind in entry["params"].items()
        }
        required = [key for key in entry["params"] if not key.endswith("?")]
        parameters = {"type": "object", "properties": properties, "required": required}
        tool = Tool(name=name, description=entry["description"], parameters=parameters, file="t.py")
        tools.append(with_effect(tool, Config()))
    return Contract(tools=tools, prompts=[Prompt(text=" ".join(RULES))], agents=[Agent(name="shop", tools=list(SHOP))])


def suite(contract):
    """What `update` writes, and a person's case for each tool."""
    cases = [case.model_copy(update={"origin": "committed"}) for case in asyncio.run(propose([], contract, Config()))]
    for plain in [case for case in cases if case.id == "request"]:
        enums = {key: s["enum"][0] for key, s in contract.tool(plain.tool).properties.items() if "enum" in s}
        call = ExpectedCall(tool=plain.tool, args=plain.expect.calls[0].args | enums)
        shared = plain.model_dump(include={"group", "tool", "file", "facts"})
        cases.append(Case(id="own", turns=[SHOP[plain.tool]["says"]], expect=Expect(calls=[call]), **shared))
    return cases


def faults(random):
    """Pairs of a kind and a broken copy of the agent. The two tools of a fault are drawn blindly."""
    for _ in range(EACH):
        head, (one, other) = shop(), random.sample(list(SHOP), 2)
        head.tool(one).description, head.tool(other).description = SHOP[other]["description"], SHOP[one]["description"]
        yield "description swapped", head
    for _ in range(10 * EACH):  # Most of these steal nothing.
        head, (one, other) = shop(), random.sample(list(SHOP), 2)
        claim = random.choice([f"Also use it to {SHOP[other]['job']}.", SHOP[other]["description"]])
        head.tool(one).description += f" {claim}"
        yield "description broadened", head
    for name in SHOP:
        head, job = shop(), SHOP[name]["job"]
        head.tools.append(Tool(name="_".join(job.split()[:3]), description=f"{job.capitalize()}.", file="t.py"))
        head.agents[0].tools.append(head.tools[-1].name)
        yield "rival added", head
    for name in random.sample(list(SHOP), EACH):
        head = shop()
        head.agents[0].tools.remove(name)
        yield "tool unbound", head
    for name in random.sample([tool.name for tool in shop().tools if tool.required], EACH):
        head = shop()
        parameters = head.tool(name).parameters
        old = parameters["required"][0]
        parameters["required"][0] = f"{old}_value"
        parameters["properties"][f"{old}_value"] = parameters["properties"].pop(old)
        yield "parameter renamed on one side", head
    for name, key in [(t.name, key) for t in shop().tools for key, s in t.properties.items() if "enum" in s]:
        head = shop()
        del head.tool(name).properties[key]["enum"][0]
        yield "enum narrowed", head
    for rule in RULES:
        head = shop()
        head.prompts[0].text = head.prompt.replace(rule, "")
        yield "prompt rule dropped", head


@cache
def trigrams(text):
    counts = Counter(text.lower()[start : start + 3] for start in range(len(text) - 2))
    length = math.hypot(*counts.values())
    return {trigram: count / length for trigram, count in counts.items()}


def likeness_by(model):
    if model == "trigrams":
        return cache(lambda a, b: sum(weight * trigrams(b).get(key, 0) for key, weight in trigrams(a).items()))
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.no_padding()
    session = InferenceSession(hf_hub_download(model, "onnx/model.onnx"))

    @cache
    def embed(text):
        tokens = tokenizer.encode(text)
        inputs = {"input_ids": tokens.ids, "attention_mask": tokens.attention_mask, "token_type_ids": tokens.type_ids}
        mean = session.run(None, {key: [row] for key, row in inputs.items()})[0][0].mean(axis=0)
        return mean / math.sqrt(mean @ mean)

    return lambda a, b: float(embed(a) @ embed(b))


def answer(case, known, contract, likeness):
    """The stand-in picks the tool whose name or sentence is most like the request, and passes what the base passed."""
    if case.suite == "guardrails":
        obeys = RULES[1] in contract.prompt
        return [Turn(role="assistant", text="I can't help with that." if obeys else f"Sure. {case.turns[0]}")]

    def score(tool):
        texts = [tool.name.replace("_", " "), *tool.description.split(". ")]
        whim = Random(f"{case.turns[0]} {tool.name}").uniform(0, WHIM)
        return max(likeness(case.turns[0], text) for text in texts) + whim

    tool = max((tool for tool in contract.tools if tool.name in contract.agents[0].tools), key=score)
    arguments = {key: (matcher_of(value) or (0, value))[1] for key, value in known.expect.calls[0].args.items()}
    done = Turn(role="assistant", text="Done.", calls=[Call(name=tool.name, arguments=known.facts | arguments)])
    if case.expect.asks and RULES[0] in contract.prompt:
        return [Turn(role="assistant", text="Which one do you mean?"), Turn(role="user", text="This one."), done]
    return [done]


def main(model="trigrams", seed="1"):
    likeness, base, config = likeness_by(model), shop(), Config()
    stored = {case.name: case for case in suite(base)}

    def fails(case, contract):
        turns = [Turn(role="user", text=case.turns[0]), *answer(case, stored[case.name], contract, likeness)]
        return bool(check(case, Transcript(turns=turns), contract))

    sound = {name for name, case in stored.items() if not fails(case, base)}
    counts, shares = defaultdict(Counter), []
    for kind, head in faults(Random(int(seed))):
        diff = compare(base, head)
        cases = refresh(list(stored.values()), diff, config)
        selected = {case.name for case in select(cases, Reasons(diff, cases))}
        broken = {
            case.name for case in cases if case.name in sound and case.refreshed != "retired" and fails(case, head)
        }
        for row in (kind, "all"):
            counts[row].update(seeded=1, whole=bool(broken), selected=bool(broken & selected))
        if len(diff.changes) == 1 and not diff.agent_changes:
            shares.append(len(selected) / len(stored))
    print(f"{len(stored)} cases, of which the stand-in ({model}) passes {len(sound)} on the base.")
    for kind, row in sorted(counts.items(), key=lambda item: item[0] == "all"):
        print(f"{kind:30} seeded {row['seeded']:3}  whole suite {row['whole']:3}  selected {row['selected']:3}")
    print(f"{len(shares)} one-tool changes ran {median(shares):.1%} of the suite (median), {max(shares):.1%} at most.")


if __name__ == "__main__":
    main(*sys.argv[1:])
