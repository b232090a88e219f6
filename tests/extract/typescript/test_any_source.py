"""Whatever a file holds, the reader answers."""

import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from scanner.extract.found import Match
from scanner.extract.typescript.reader import TypeScriptReader

SAMPLES = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("fixtures/*/*.ts"))]


class OneFile:
    def __init__(self, data):
        self.data = data

    def exists(self, path):
        return path == "a.ts"

    def ending_with(self, suffix):
        return []

    def containing(self, word):
        return ["a.ts"]

    def read(self, path):
        return self.data


def read(data, kind="tool"):
    """Every call is a site."""
    metadata = {"kind": kind}
    matches = [Match("any", metadata, 1, at - 1, at) for at in range(1, len(data)) if data[at : at + 1] == b"("]
    return TypeScriptReader(OneFile(data)).read({"a.ts": matches}, "a.ts")[0]


@given(st.sampled_from(SAMPLES), st.integers(0, 3000), st.integers(0, 40), st.sampled_from(["tool", "list", "agent"]))
def test_a_file_with_a_piece_cut_out(sample, start, length, kind):
    start %= len(sample)
    contract = read(sample[:start] + sample[start + length :], kind)
    assert contract.unreadable in ([], ["a.ts"])
    assert json.loads(contract.model_dump_json())["tools"] == [tool.model_dump() for tool in contract.tools]


@given(st.text(), st.booleans())
def test_any_description_survives(description, escaped):
    source = f'add("get", {json.dumps(description, ensure_ascii=escaped)}, () => 1);'.encode()
    assert read(source).tools[0].description == description
