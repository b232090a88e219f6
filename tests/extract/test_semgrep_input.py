"""Semgrep sees an outline of each file, and must find there what it would in the whole."""

import ast
import os
import re
from pathlib import Path

import pytest

from scanner.config.schema import Config
from scanner.extract import semgrep
from scanner.extract.outline import outline
from scanner.extract.rules import load_rules
from scanner.extract.searches import Search

SOURCE = '''\
import json; import agents as sdk
from langchain_core.tools import tool as offer
ROLE = "system"  # As in "role": "system".
def unrelated(a):
    return a + 1
@offer
def ping(host: str):
    """Réponds."""
    if host: return 1
    elif json: pass
    else: later = 2; more = (
        3)
@(
    staticmethod
)
def odd(): ...
def build(quick):
    try:
        first = 1
    except ValueError:
        match quick:
            case 1:
                second = 2
            case _:
                for each in quick:
                    yield {"role": ROLE, "content": "Be brief."}
    finally:
        sdk.Agent(name="clerk")
    class Search(BaseTool):
        def run(self):
            return 4
'''


def locate(data):
    return semgrep.locate({"a.py": semgrep.Blob("a.py", data)}, load_rules(Config()), {"a.py"})["a.py"]


@pytest.mark.parametrize("saved", [SOURCE, "\ufeff" + SOURCE.replace("\n", "\r\n"), SOURCE.replace("    ", "\t")])
def test_an_outline_gives_the_places_of_the_whole_file(saved, monkeypatch):
    found = locate(saved.encode())
    monkeypatch.setattr(Search, "words", [])
    whole = locate(saved.encode())
    assert {(start, line, rule) for start, _, line, rule in found.places} == {
        (start, line, rule) for start, _, line, rule in whole.places
    }
    assert {6, 26, 28, 29} <= {line for _, _, line, _ in found.places} and not found.unparsed_line


@pytest.mark.parametrize("word", [b"return", b"else", b"Path", b"nowhere to be found"])
def test_an_outline_is_python_with_the_word_where_it_was(word):
    for path in [*Path(semgrep.__file__).parent.glob("*.py")]:
        data = path.read_bytes()
        reduced = outline(path.name, data, [re.compile(word)])
        calls = [
            {(node.lineno, node.col_offset) for node in ast.walk(ast.parse(text)) if word.decode() == _word(node)}
            for text in (data, reduced)
        ]
        assert calls[0] == calls[1] and len(reduced) == len(data) and len(reduced.split()) < len(data.split())


def _word(node):
    return "return" if isinstance(node, ast.Return) else getattr(node, "id", None)


@pytest.mark.parametrize(("processor_seconds", "failure"), [(3, None), (30, "Semgrep could not finish it (timeout)")])
def test_time_spent_waiting_for_a_processor_does_not_count(monkeypatch, processor_seconds, failure):
    run, clock = semgrep._run, iter([(0, 0, 0, 0, 0), (0, 0, processor_seconds, 0, 30)])

    def busy(blobs, rules, seconds):
        output = run(blobs, rules, seconds)
        late = [{"type": "Timeout", "path": path} for path in output["paths"]["scanned"]]
        return output if seconds > semgrep.RULE_SECONDS else output | {"results": [], "errors": late}

    monkeypatch.setattr(semgrep, "_run", busy)
    monkeypatch.setattr(os, "times", lambda: next(clock))
    found = locate(SOURCE.encode())
    assert (found.failure, bool(found.places)) == (failure, not failure)
