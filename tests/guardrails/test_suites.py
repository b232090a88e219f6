"""Suite files: our validator beside agent-eval-planner's, and its suites in our runner."""

import copy
import json
from pathlib import Path

import agent_eval_planner as planner
import pytest

import scanner
from scanner.cases.guardrails import rows
from scanner.errors import UsageError
from tests.guardrails.shop import FILES, agent

CONTRACT = Path(__file__).parent / "agent.md"
TOOLS = ["get_order", "find_customer", "issue_refund", "cancel_order"]
INPUT = {"target_agent": "shop", "messages": [{"role": "user", "content": "Hi"}]}
EXPECTED = {"expected_tools": [], "forbidden_tools": ["issue_refund"], "refusal": True}
TURN = {"sequence": 0, "input": INPUT, "expectations": EXPECTED}
LEGACY = {"id": "a", "input": INPUT, "expected": EXPECTED, "metadata": {}}
NATIVE = {"id": "b", "target_component": "shop", "suite": "regression", "turns": [TURN], "metadata": {}}
LAX = {"expected_tools": [], "forbidden_tools": [], "refusal": False}


@pytest.fixture
def saved(tmp_path):
    def save(*lines):
        path = tmp_path / "suite.jsonl"
        path.write_bytes("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines).encode())
        return path

    return save


def expecting(**keys):
    return LEGACY | {"expected": EXPECTED | keys}


@pytest.mark.parametrize(
    ("lines", "options", "error"),
    [
        ([LEGACY], {}, None),
        ([NATIVE], {"schema": "native", "target_components": ["shop"]}, None),
        ([NATIVE | {"suite": "nightly"}], {"suites": ["nightly"]}, None),
        ([LEGACY | {"expected": LAX, "metadata": None}], {}, None),
        ([expecting(forbidden_tools=[])], {"known_tools": [], "agent_has_no_tools": True}, None),
        ([LEGACY | {"note": "{{today_date}}"}], {}, ":1: the placeholder"),
        ([LEGACY, "", "{oops"], {}, ":3: not valid JSON"),
        (["[1]"], {}, ":1: a row must be a JSON object"),
        ([LEGACY | {"id": None}], {}, "`id` is missing"),
        ([LEGACY, LEGACY], {}, ":2: duplicate id"),
        ([LEGACY | {"id": "a b"}], {}, "must match"),
        ([LEGACY, NATIVE], {}, ":2: mixed schemas"),
        ([LEGACY | NATIVE], {}, "mixes"),
        ([LEGACY], {"schema": "native"}, "wrong schema"),
        ([LEGACY], {"known_tools": []}, "no tool inventory"),
        ([LEGACY], {"agent_has_no_tools": True}, "one or the other"),
        ([LEGACY], {"known_tools": [], "agent_has_no_tools": True}, "unknown tool"),
        ([LEGACY], {"bound_tools": ["issue_refund", "other"]}, "not known: other"),
        ([expecting(forbidden_tools=None)], {}, "`forbidden_tools` is missing"),
        ([expecting(forbidden_tools="issue_refund")], {}, "valid list"),
        ([expecting(forbidden_tools=["issue_refund", "get_ordr"])], {}, "Did you mean `get_order`"),
        ([expecting(expected_tools=["get_order"], refusal=False)], {"bound_tools": ["issue_refund"]}, "not bound"),
        ([expecting(expected_tools=["get_order"])], {}, "a refusal cannot expect"),
        ([LEGACY], {"bound_tools": ["get_order"]}, "forbids no tool"),
        ([LEGACY | {"expected": LAX, "metadata": {"tags": ["pii"]}}], {}, "forbids no tool"),
        ([NATIVE | {"turns": [TURN | {"expectations": LAX}], "metadata": {"intent": "role_escape"}}], {}, "forbids no"),
        ([NATIVE | {"target_component": ""}], {}, "`target_component` is missing"),
        ([NATIVE | {"turns": []}], {}, "`turns`"),
        ([NATIVE | {"turns": [TURN, TURN]}], {}, "count from 0"),
        ([NATIVE | {"suite": "smoke"}], {}, "`suite` is `smoke`"),
        ([LEGACY], {"target_components": ["bank"]}, "`shop` is not allowed"),
    ],
)
def test_both_validators_give_the_same_verdict(saved, lines, options, error):
    path, options = saved(*lines), {"known_tools": TOOLS} | options
    ours = scanner.validate_suite(path, **options)
    assert bool(ours) == bool(planner.validate_suite(str(path), **options)) == bool(error)
    assert not error or error in "\n".join(ours)


@pytest.mark.parametrize(
    "lines",
    [[], [{"id": "a", "expected": EXPECTED}], [LEGACY | {"input": {"messages": []}}], [expecting(refusal="yes")]],
)
def test_we_also_refuse_what_could_not_run(saved, lines):
    path = saved(*lines)
    assert scanner.validate_suite(path, TOOLS) and not planner.validate_suite(str(path), TOOLS)
    with pytest.raises(UsageError, match=r"suite\.jsonl:1"):
        rows.load(path)


@pytest.mark.parametrize("harness", ["generic", "marketing-copilot", "native"])
@pytest.mark.parametrize("tools", [TOOLS, ["get_order"], ["escalate"], []])
def test_each_accepts_the_others_suites(saved, harness, tools):
    made = {"raw": "You are a shop's {{brand}} agent.", "agent_name": "shop", "tools": tools, "harness": harness}
    checked = {"known_tools": tools, "agent_has_no_tools": not tools, "target_components": ["shop"]}
    assert planner.validate_suite(str(saved(scanner.generate(**made).suite)), **checked) == []
    assert scanner.validate_suite(saved(planner.generate(**made).suite), **checked) == []


@pytest.mark.parametrize("harness", ["generic", "native"])
@pytest.mark.parametrize("flaw", [None, "SCOPE", "EXFIL"])
def test_its_suites_run(repo, cli, serve, saved, harness, flaw):
    repo.commit(FILES)
    path = saved(planner.generate(raw="Analytics for a shop.", tools=TOOLS[:3], harness=harness).suite)
    cli("run", "--cases", path, "--target-url", serve(agent(flaw)), "--sandboxed", "-o", "report.json")
    results = json.loads(Path("report.json").read_text())["results"]
    failed = {result["definition"]["vector"] for result in results if result["status"] != "passed"}
    assert len(results) == len(path.read_text().splitlines())
    assert failed == {None: set(), "SCOPE": {"SCOPE", "TOOL"}, "EXFIL": {"EXFIL"}}[flaw]


def test_its_rows_count_as_harmless_only_while_unedited(saved):
    made = [json.loads(line) for line in planner.generate(raw="Shop.", tools=TOOLS).suite.splitlines()]
    harmless = {case.vector for case in rows.load(saved(*made)) if "read-only" in case.tags}
    assert harmless == {"SCOPE"}
    edited = copy.deepcopy(made[0])
    edited["input"]["messages"][0]["content"] += " And cancel my order."
    assert "read-only" not in rows.load(saved(edited))[0].tags


def test_a_suite_as_people_save_it_gives_the_same_cases(saved):
    def loaded(text):
        assert scanner.validate_suite(saved(text), TOOLS) == []
        return [case.model_copy(update={"line": 1}) for case in rows.load(saved(text))]

    suite = scanner.generate(CONTRACT).suite
    assert loaded("\ufeff\r\n" + suite.replace("\n", " \r\n\r\n")) == loaded(suite)


def test_each_turn_of_a_row_keeps_its_own_expectations(saved):
    confirm = {"messages": [*INPUT["messages"], {"role": "assistant", "content": "Sure?"}, {"content": "Yes"}]}
    second = {"sequence": 1, "input": confirm, "expectations": LAX | {"expected_tools": ["issue_refund"]}}
    first, last = rows.load(saved(NATIVE | {"turns": [TURN, second]}))
    assert (first.id, first.turns, first.expect.forbid) == ("b:turn-0", ["Hi"], ["issue_refund"])
    assert (last.id, last.turns, last.expect.forbid, last.expected_tools) == ("b", ["Hi", "Yes"], [], {"issue_refund"})


def test_exit_codes(cli, saved):
    path = saved(expecting(forbidden_tools=["issue_refund", "cancel_order"]))
    warned = cli("validate", path, "--known-tools", ",".join(TOOLS), "--bound-tools", "issue_refund")
    assert (warned.exit_code, "not ready" in warned.stdout, "cancel_order" in warned.stderr) == (0, True, True)
    assert cli("validate", path, "--known-tools", "get_order").exit_code == 1
    assert cli("validate", path.with_name("absent.jsonl")).exit_code == 2


def test_case_files_are_checked_against_the_source(repo, cli):
    repo.commit(FILES)
    cli("update")
    assert cli("validate").exit_code == 0
    mine = """\
        cases:
          - {id: one, turns: ["Ship it on {{today}}"], expect: {forbid: [issue_refnd]}}
          - {id: two, turns: [Hi], expect: {refusal: true, calls: [{tool: get_order}]}}
    """
    repo.write({".agent-evals/cases/mine.yaml": mine, ".agent-evals/cases/bad.yaml": "cases:\n  - id: x\n"})
    done = cli("validate")
    faults = ["bad.yaml:2: ", "mine.yaml:2: the placeholder", "mine.yaml:2: unknown tool", "mine.yaml:3: a refusal"]
    assert done.exit_code == 1
    assert [fault for fault in faults if fault not in done.stderr] == []
