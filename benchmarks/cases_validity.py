"""Does every generated argument set fit its schema? python benchmarks/cases_validity.py DATA_FOLDER"""

import sys
from collections import Counter
from pathlib import Path

from bfcl import tool_sets
from jsonschema import Draft202012Validator

from scanner.cases.generate import Generator
from scanner.config.schema import Config
from scanner.model.matcher import matcher_of


def unwrapped(expected):
    """The value that a generated expectation stands for."""
    match matcher_of(expected):
        case ("pattern", pattern):
            return pattern.removeprefix("^")
        case (_, value):
            return value
    if isinstance(expected, dict):
        return {key: unwrapped(item) for key, item in expected.items()}
    return [unwrapped(item) for item in expected] if isinstance(expected, list) else expected


def main(data):
    counts = Counter()
    for one in tool_sets(Path(data, "bfcl")):
        generator = Generator(one.contract, Config())
        counts.update(sets=1, tools=len(one.contract.tools))
        for tool in one.contract.tools:
            for case in generator.cases(tool.name):
                [call] = case.expect.calls
                validator = Draft202012Validator(one.contract.tool(call.tool).parameters)
                faults = [error.message for error in validator.iter_errors(unwrapped(call.args) | case.facts)]
                counts.update(
                    cases=1, valid=not faults, naming_the_tool=not tool.name.isalpha() and tool.name in case.turns[0]
                )
                if faults:
                    print(one.id, case.name, *faults)
    print(", ".join(f"{name.replace('_', ' ')}: {count}" for name, count in counts.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
