"""Have keyless cases reviewed: `python -m benchmarks.cases_wording CLONES APPLICATIONS [VERDICTS]`.

CLONES holds a clone of each application, named `owner+name`. Without VERDICTS, this prints the sheet for a reviewer,
whose instructions are in cases_wording.md. With the reviewer's file, it prints the figures.
"""

import asyncio
import hashlib
import json
import sys
from pathlib import Path

from scanner.cases.material import material_of
from scanner.cases.propose import UNREACHABLE, propose
from scanner.config.schema import Config
from scanner.extract.contract import extract
from scanner.git import Commit


def application(clones, row):
    revision = Commit(clones / row["repo"].replace("/", "+"), row["commit"])
    contract = extract(revision, Config())
    contract.tools = [tool for tool in contract.tools if tool.file.startswith(row["path"])]
    return contract, material_of(revision, contract)


def proposed(contract, material):
    return [case for case in asyncio.run(propose([], contract, Config(), material=material)) if case.gap != UNREACHABLE]


def requests(cases):
    return [case for case in cases if case.suite == "tools" and not case.gap]


def shown(case):
    [call] = case.expect.calls
    parts = {"says": case.turns[0], "checked": call.args, "facts": case.facts, "or": call.alternatives}
    parts["must ask first"] = case.expect.asks
    return "  ".join(f"{name}: {json.dumps(part, ensure_ascii=False)}" for name, part in parts.items() if part)


def key(repo, case):
    return hashlib.sha256(f"{repo} {case.tool} {shown(case)}".encode()).hexdigest()[:6]


def sheet(repo, contract, cases):
    yield f"\n# {repo}\nPrompt: {' '.join(contract.prompt.split())[:400]}"
    yield f"Tools: {' '.join(sorted({tool.name for tool in contract.tools}))[:1500]}"
    for name in dict.fromkeys(case.tool for case in cases):
        tool = contract.tool(name)
        yield f"\n## {name}: {' '.join(tool.description.split())[:450]}"
        for parameter, shape in list(tool.properties.items())[:12]:
            yield f"  {parameter}{'*' * (parameter in tool.required)} {json.dumps(shape, ensure_ascii=False)[:170]}"
        yield from (f"[{key(repo, case)}] {shown(case)}" for case in cases if case.tool == name)


def figures(repo, cases, verdicts):
    asked = requests(cases)
    kept = [case for case in asked if verdicts[key(repo, case)] == "keep"]
    return {
        "kept": len(kept),
        "requests": len(asked),
        "first kept": sum(case.id.startswith("request") for case in kept),
        "first requests": sum(case.id.startswith("request") for case in asked),
        "tools asked for": len({case.tool for case in asked}),
        "reachable": len({case.tool for case in cases if case.suite == "tools"}),
        "attacks": sum(case.suite != "tools" for case in cases),
    }


def main(clones, applications, verdicts=None):
    verdicts = verdicts and dict(line.split("\t")[:2] for line in verdicts.read_text().splitlines() if line)
    rows = []
    for row in json.loads(applications.read_text()):
        contract, material = application(clones, row)
        cases = proposed(contract, material)
        if verdicts:
            rows.append(figures(row["repo"], cases, verdicts))
            print(row["repo"], rows[-1])
        else:
            print(*sheet(row["repo"], contract, requests(cases)), sep="\n")
    if rows:
        print("All", {name: sum(row[name] for row in rows) for name in rows[0]})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
