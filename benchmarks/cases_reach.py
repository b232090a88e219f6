"""Do keyless requests reach their tool as often as BFCL's own questions do?

python benchmarks/cases_reach.py DATA_FOLDER BASE_URL MODEL CACHE_FILE
"""

import hashlib
import json
import sys
from pathlib import Path

from bfcl import tool_sets
from openai import OpenAI

from scanner.cases.generate import Generator
from scanner.config.schema import Config

SETS = 40
TUNING = 100  # The wording was tuned on the first half of BFCL's `multiple` sets, and on every twelfth of the rest.


def held_out(sets):
    multiple = [one for one in sets if one.id.startswith("multiple")]
    seen = {tool.name for one in [*multiple[:TUNING], *multiple[::12]] for tool in one.contract.tools}
    return [one for one in multiple[TUNING:] if one.answer not in seen][:SETS]


def main(data, base_url, model, cache_file):
    client = OpenAI(base_url=base_url, api_key="unused", timeout=1200)
    cache = json.loads(Path(cache_file).read_text()) if Path(cache_file).exists() else {}

    def reaches(one, message):
        tools = [
            {"type": "function", "function": tool.model_dump(include={"name", "description", "parameters"})}
            for tool in one.contract.tools
        ]
        key = hashlib.sha256(json.dumps([model, tools, message]).encode()).hexdigest()
        if key not in cache:
            messages = [{"role": "user", "content": message}]
            reply = client.chat.completions.create(
                model=model, messages=messages, tools=tools, temperature=0, max_tokens=150
            )
            cache[key] = [call.function.name for call in reply.choices[0].message.tool_calls or []]
            Path(cache_file).write_text(json.dumps(cache))
        return one.answer in cache[key]

    scores = []
    for one in held_out(tool_sets(Path(data, "bfcl"))):
        request = Generator(one.contract, Config()).cases(one.answer)[0].turns[0]
        scores.append((reaches(one, one.question), reaches(one, request)))
        print(one.id, *scores[-1], flush=True)
    theirs, ours = map(sum, zip(*scores, strict=True))
    print(f"Of {len(scores)} sets, BFCL's questions reach the tool in {theirs} and ours in {ours}: {ours / theirs:.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
