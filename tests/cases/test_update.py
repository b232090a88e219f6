import subprocess
from pathlib import Path

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st

from scanner.cases import store
from scanner.cases.editing import Document
from scanner.cases.refresh import refresh
from scanner.cases.update import patch
from scanner.config.schema import Config
from scanner.diff import compare
from scanner.git import Commit, Folder
from scanner.model.case import Case, Expect, ExpectedCall
from scanner.model.matcher import literal
from tests.cases.shop import DENTED, FOLDER, NUMBER, REFUND, TEXT, enum, proposed, shop, tool, tools_file
from tests.cases.test_refresh import NO_AMOUNT, RENAMED
from tests.llm.scripted import ScriptedModel, provider

REFUNDS = f"{FOLDER}/issue_refund.yaml"
BY_HAND = """\
---
# Written after the March incident.
tool: 'issue_refund'  # Billing owns this.
cases:
# The common one.
- turns:
  - >
    Order A-7 arrived dented.
    Please refund it.
  id: dented
  facts:
      phone: +12025550142
      at: 2027-01-02T10:00:00Z
      zip: 01234
  expect:
      forbid: "grant_credit"
      calls:
      - tool: issue_refund
        args:
            order_id: 'A-7'  # A seeded order.
            amount: 42.50
            reason: {one_of: [damaged, late]}

# Keep this last.
- {id: polite, turns: Hi, rubric: no}
"""


@pytest.fixture
def project(repo):
    repo.commit(tools_file(shop()))
    return repo


def files(repo):
    return {path.name: path.read_bytes() for path in (repo.root / FOLDER).iterdir()}


def stored(repo):
    return {case.name: case for case in store.load(Folder(repo.root), Config())}


def test_update_writes_cases_once(project, cli):
    assert cli("update", "--check").exit_code == 1 and not (project.root / FOLDER).exists()
    assert cli("update").exit_code == 0
    first = files(project)
    assert {"guardrails.yaml", "issue_refund.yaml"} < first.keys()
    assert all(map(store.is_unedited, stored(project).values()))
    assert cli("update").output == "The cases are up to date.\n"
    assert files(project) == first and cli("update", "--check").exit_code == 0


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_rename_changes_only_the_names_in_a_persons_file(project, cli, start, newline):
    def saved(text):
        return (start + text.replace("\n", newline)).encode()

    project.commit({REFUNDS: saved(BY_HAND)})
    cases = refresh(store.load(Folder(project.root), Config()), compare(shop(), RENAMED), Config())
    subprocess.run(["git", "apply"], input=patch(Commit(project.root, "HEAD"), Config(), cases).encode(), check=True)
    expected = BY_HAND.replace("issue_refund", "issue_refunds").replace("grant_credit", "grant_store_credit")
    expected = (
        expected.replace("order_id", "order_number").replace("damaged", "DAMAGED").replace("  # ", " # ")
    )  # Comments keep their column.
    assert files(project) == {"issue_refunds.yaml": saved(expected)}


def test_new_cases_go_after_a_persons_and_a_branch_finds_its_renames(project, cli):
    project.commit({REFUNDS: BY_HAND})
    project.git("checkout", "-qb", "feature")
    project.commit(tools_file(RENAMED))
    output = cli("update").output
    assert "Migrated `issue_refund/dented`" in output
    assert f"moved   {REFUNDS} to {FOLDER}/issue_refunds.yaml: added " in output and "removed" not in output
    assert files(project)["issue_refunds.yaml"].decode().count("#") == BY_HAND.count("#")
    assert len([name for name in stored(project) if name.startswith("issue_refunds/")]) > 2
    assert cli("update", "--check").exit_code == 0


def test_a_deleted_case_stays_deleted_and_a_new_value_gets_one(project, cli):
    cli("update")
    text = (project.root / REFUNDS).read_text()
    start, end = text.index("  - id: with-reason-late"), text.index("  - id: tool-unasked")
    project.commit(
        {REFUNDS: text[:start] + text[end:], f"{FOLDER}/get_forecast.yaml": "tool: get_forecast\ncases: []\n"}
    )
    assert cli("update", "--check").exit_code == 0
    wider = tool(
        "issue_refund", REFUND, order_id=TEXT, amount=NUMBER, reason=enum("damaged", "lost", "late", "wrong_item")
    )
    project.write(tools_file(shop(issue_refund=wider)))
    assert f"changed {REFUNDS}: added with-reason-lost\n" in cli("update").output


@pytest.mark.parametrize("head", [NO_AMOUNT, shop(issue_refund=None)])
def test_a_persons_case_is_marked_stale_and_never_deleted(project, cli, head):
    project.write({REFUNDS: DENTED})
    cli("update")
    project.commit()
    project.write(tools_file(head))
    cli("update")
    cases = stored(project)
    assert [name for name, case in cases.items() if case.stale] == ["issue_refund/dented"]
    assert cli("update", "--check").exit_code == 0
    project.commit()
    assert cli("update", "--check").exit_code == 0


def test_a_removed_tools_generated_file_goes_unless_its_source_is_unreadable(project, cli):
    cli("update")
    project.commit({"more.json": tools_file(shop(x=tool("get_x")))["tools.json"]})
    cli("update")
    project.commit()
    before = files(project)
    project.write({"more.json": (project.root / "more.json").read_text()[:-5]})
    cli("update")
    assert files(project) == before
    project.write({"more.json": None})
    cli("update")
    assert before.keys() - files(project).keys() == {"get_x.yaml"}


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("tool: get_forecast\n", "tool: get_forecast #BILL-4411\n", True),
        ("cases:\n", "cases:\n#4411\n", True),
        ("tool: get_forecast\n", "tool: get_forecast\n", False),
    ],
)
def test_any_comment_keeps_a_removed_tools_file(project, cli, old, new, is_kept):
    project.commit({".agent-evals/config.yaml": "fixtures: {city: 'Area #51 north'}"})
    cli("update")
    path = project.root / FOLDER / "get_forecast.yaml"
    assert "#51" in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    project.commit()
    project.write(tools_file(shop(get_forecast=None)))
    cli("update")
    assert path.exists() == is_kept and (not is_kept or "4411" in path.read_text())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_cases_that_do_not_change_keep_every_byte(project, cli, newline):
    def case(number, tool):
        return f"- id:   c{number}  # {number}\n  turns: [ Hi ]\n  expect: {{calls: [ {{tool: {tool}}} ]}}\n\n"

    cases = [case(number, "grant_credit" if number == 4 else "get_forecast") for number in range(9)]
    project.commit({f"{FOLDER}/mine.yaml": f"cases:\n{''.join(cases)}".replace("\n", newline).encode()})
    project.write(tools_file(RENAMED))
    cli("update")
    text = files(project)["mine.yaml"].decode().replace(newline, "\n")
    assert "".join(cases[1:4]) in text and "".join(cases[5:8]) in text
    assert [case.id for case in stored(project).values() if case.group == "mine"] == [f"c{n}" for n in range(9)]
    assert stored(project)["mine/c4"].expected_tools == {"grant_store_credit"}


def test_the_first_releases_cases_keep_their_ids_and_words(repo, cli):
    kept = Path(__file__).parents[1] / "fixtures/format-1"
    repo.commit({"agent.py": (kept / "agent.py.txt").read_text()})
    repo.write({f"{FOLDER}/{path.name}": path.read_text() for path in (kept / "cases/generated").iterdir()})
    before = stored(repo)
    for _ in ("on its branch", "merged"):
        assert cli("update").exit_code == 0
        after = stored(repo)
        assert all(store.as_written(after[name]) == store.as_written(case) for name, case in before.items())
        repo.commit()


def test_what_got_no_request_is_named(repo, cli):
    repo.commit(tools_file(shop(x=tool("get_indicator", "Get an indicator.", flavour=TEXT))))
    for _ in range(2):
        assert "  get_indicator: no example shows what to give as `flavour`" in cli("update").output
    assert "get_indicator.yaml" not in files(repo)
    repo.write({f"{FOLDER}/get_indicator.yaml": "tool: get_indicator\ncases: []\n"})
    assert "get_indicator" not in cli("update").output


def test_fixtures_reach_the_cases_of_this_branch_and_no_merged_one(project, cli):
    assert "Made-up ids: order_id." in cli("update").output
    project.write({".agent-evals/config.yaml": "fixtures: {order_id: W-77}"})
    cli("update")
    assert "O-1001" not in str(files(project)) and "W-77" in stored(project)["grant_credit/request"].turns[0]
    project.commit({".agent-evals/config.yaml": "fixtures: {order_id: W-88}"})
    assert cli("update").output == "The cases are up to date.\n"


@pytest.mark.parametrize("link", [REFUNDS, FOLDER])
def test_nothing_is_written_through_a_link(project, cli, tmp_path, link):
    outside = tmp_path / "outside"
    outside.mkdir()
    (project.root / link).parent.mkdir(parents=True)
    (project.root / link).symlink_to(outside if link == FOLDER else outside / "file")
    result = cli("update")
    assert result.exit_code == 2 and "symbolic link" in result.output
    assert list(outside.iterdir()) == []


def test_no_secret_reaches_a_file(project, cli, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "tok-9f8e7d6c")
    project.write({".agent-evals/config.yaml": "fixtures: {order_id: '${SHOP_TOKEN}'}"})
    cli("update")
    assert "issue_refund/request" in stored(project) and b"tok-9f8e7d6c" not in b"".join(files(project).values())


def test_a_patch_applies_whatever_the_names_and_skips_what_it_cannot_edit(project):
    project.commit(
        {
            f"{FOLDER}/my réfunds.yaml": DENTED.rstrip(),
            f"{FOLDER}/wide.yaml": "tool: get_forecast\ncases: [{id: a, turns: Hi, rubric: x}]".encode("utf-16"),
        }
    )
    contract = shop(odd=tool("Search the web / news", "Search.", query=TEXT))
    cases = list(stored(project).values())
    new = proposed(contract, cases)
    subprocess.run(["git", "apply"], input=patch(Folder(project.root), Config(), cases + new).encode(), check=True)
    assert stored(project).keys() == {case.name for case in cases + [c for c in new if c.tool != "get_forecast"]}


@pytest.mark.parametrize("earlier", ["nothing", "written", "merged"])
def test_unsteady_cases_become_advisory_unless_the_base_has_them(project, cli, serve, earlier):
    async def agent(request):
        asked = (await request.json())["messages"][-1]["content"]
        calls = [{"name": "get_forecast", "arguments": {"city": "Chicago"}}] if "Chicago" in asked else []
        return web.json_response({"reply": "Sunny.", "tool_calls": calls})

    if earlier != "nothing":
        assert "--target-url" in cli("update").output
    if earlier == "merged":
        project.commit()
    cli("update", "--target-url", serve(agent), "--sandboxed")
    cases = stored(project)
    assert cases["grant_credit/request"].advisory == (earlier != "merged")
    assert store.is_unedited(cases["grant_credit/request"])
    assert not cases["get_forecast/request"].advisory


def test_a_model_is_called_once_for_each_tool_that_needs_cases(project, cli, serve):
    model = ScriptedModel([{"reworded": [], "harder": []}])
    project.write({".agent-evals/config.yaml": f"provider: {provider(serve(model.app))}"})
    for arguments, calls in [(["--check"], 0), ([], 4), ([], 4)]:
        cli("update", *arguments)
        assert len(model.requests) == calls


def test_a_model_that_is_shown_the_whole_agent_writes_what_could_not_be_made(repo, cli, serve):
    written = {"message": "What is the RSI at the moment?", "arguments": '{"flavour": "RSI"}'}
    model = ScriptedModel([{"reworded": [], "harder": [written]}])
    config = f"provider: {provider(serve(model.app))}\nscan: {{prompts: [prompt.txt]}}"
    repo.commit(tools_file(shop(x=tool("get_indicator", "Get an indicator.", flavour=TEXT))))
    repo.commit({".agent-evals/config.yaml": config, "prompt.txt": "You advise day traders."})
    assert "No request was stored" not in cli("update").output
    assert stored(repo)["get_indicator/request"].turns == [written["message"]]
    assert all("day traders" in str(sent) and "reset_password" in str(sent) for sent in model.requests)


def test_bad_input_is_one_clear_error(project, cli):
    assert "`nope` is not a commit" in cli("update", "--base", "nope").output
    project.commit({"tools.json": None})
    result = cli("update")
    assert result.exit_code == 2 and "No tools were found" in result.output


TRICKY = st.sampled_from(["no", "0123", "1e3", "~", "a: b", "#x", "2031-03-14", "<<", "a?", " a"]) | st.text(
    max_size=12
)
VALUES = st.recursive(
    TRICKY | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TRICKY, inner, max_size=2),
    max_leaves=4,
)


@given(st.dictionaries(TRICKY, VALUES, max_size=3), TRICKY)
def test_whatever_is_written_reads_back_the_same(facts, words):
    expect = Expect(calls=[ExpectedCall(tool="t", args={name: literal(value) for name, value in facts.items()})])
    case = store.stamped(Case(id="1", group="t", turns=[f"Hi {words}"], facts=facts, expect=expect))
    document = Document(b"", "t.yaml")
    document.extend([case], ["1"])
    assert store.is_unedited(store.parse(document.dump(), "t.yaml")[0])


def test_a_branch_that_mends_a_broken_case_file_can_try_its_cases(project, cli, serve):
    async def agent(request):
        return web.json_response({"reply": "Done.", "tool_calls": [{"name": "get_forecast", "arguments": {}}]})

    project.commit({REFUNDS: "cases: ["})
    project.write({REFUNDS: DENTED})
    result = cli("update", "--target-url", serve(agent))
    assert result.exit_code == 0, result.output
    assert stored(project)["get_forecast/request"].advisory
