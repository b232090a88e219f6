import json
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from scanner import files
from scanner.report import saved
from schemas import generate
from tests.report import examples

ROOT = generate.FOLDER.parent


@cache
def validator(name):
    schema = json.loads(generate.schemas()[f"{name}.schema.json"])
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def parsed(source):
    return files.parse_yaml(source.read_bytes() if isinstance(source, Path) else source.encode(), "example")


def test_the_published_schemas_are_current():
    for name, text in generate.schemas().items():
        assert (generate.FOLDER / name).read_text() == text, "Run `make schemas`."


@pytest.mark.parametrize(("name", "pattern"), [("config", "examples/*.yaml"), ("cases", "templates/**/cases/*.yaml")])
def test_the_files_that_we_ship_fit(name, pattern):
    paths = list(ROOT.glob(pattern))
    assert paths
    for path in paths:
        validator(name).validate(parsed(path))


def test_saved_reports_fit():
    for state in examples.STATES.values():
        validator("report").validate(json.loads(saved.dump(state())))
    validator("report").validate(json.loads((Path(__file__).parent / "format-1.json").read_bytes()))


@pytest.mark.parametrize(
    ("name", "source", "fits"),
    [
        ("config", "scan: {exclude: vendor/, watch: [a, b]}", True),
        ("config", "target: {sandboxed: '${SAFE:-false}', type: '${KIND}'}\nrun: {concurrency: '${N}'}", True),
        ("config", "domain:\nsuites:\n  red_team:\nscan:\n", True),
        ("config", "target: {headers: {X-Debug: true, X-Tenant: 7}}\nprovider: {thinking: {judge: 'off'}}", True),
        ("config", "target: {sandbox: true}", False),
        ("config", "target: {type: grpc}", False),
        ("config", "run: {concurrency: 0}", False),
        ("cases", "cases: {id: 1, turns: Hello, expect: {calls: {tool: a}, forbid: b, reply: {contains: 42}}}", True),
        ("cases", "cases: [{id: a, turns: [Hi], expect: {calls: [{tool: a, args: {n: {range: [1, 5]}}}]}}]", True),
        ("cases", "cases: [{id: a, expect: {forbid: b}}]", False),
        ("cases", "cases: [{id: a, turns: Hi, expect: {forbids: b}}]", False),
        ("report", "{format: 2, gate: {status: passed}, changes: [], coverage: {}, results: []}", False),
    ],
)
def test_what_people_type(name, source, fits):
    assert validator(name).is_valid(parsed(source)) == fits
