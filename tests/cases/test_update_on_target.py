"""`update --target-url`, against a small shop."""

import itertools
import re

import pytest
import yaml
from aiohttp import web

from scanner.cases.fixtures import ids_in
from scanner.model.contract import Contract
from scanner.model.transcript import Call, Transcript, Turn
from tests.cases.shop import FOLDER, TEXT, tool, tools_file
from tests.cases.test_update import files, stored

CONFIG = ".agent-evals/config.yaml"
TOOLS = [
    tool("list_orders", "List the orders."),
    tool("get_order", "Get an order.", order_id=TEXT),
    tool("track_parcel", "Get the status of a parcel.", parcel_id=TEXT),
    tool("cancel_order", "Cancel an order.", order_id=TEXT),
]


@pytest.fixture
def project(repo):
    config = "# Ours.\nguardrails: {enabled: false}\nrun: {preflight_seconds: 0}\n"
    repo.commit(tools_file(Contract(tools=TOOLS)) | {CONFIG: config})
    return repo


def agent(on_request=lambda said: None, order_ids=lambda: "W-77"):
    async def chat(request):
        said = (await request.json())["messages"][-1]["content"]
        if (instead := on_request(said)) is not None:
            return instead
        given = "".join(re.findall(r"[A-Z]-\d+", said))
        if "list" in said:
            name, arguments, result = "list_orders", {}, {"orders": [{"id": order_ids()}]}
        elif not given:
            return web.json_response({"reply": "Which one do you mean?", "tool_calls": []})
        elif "parcel" in said:
            name, arguments, result = "track_parcel", {"parcel_id": given}, "On its way"
        else:
            name, arguments = "cancel_order" if "cancel" in said else "get_order", {"order_id": given}
            result = {"id": given, "parcelId": "Z-9"} if given == "W-77" else {"error": "No such order"}
        call = {"name": name, "arguments": arguments, "result": result}
        return web.json_response({"reply": "Here you are.", "tool_calls": [call]})

    return chat


@pytest.mark.parametrize("is_written_first", [False, True])
def test_a_sandboxs_ids_are_kept_as_fixtures_and_used(project, cli, serve, is_written_first):
    if is_written_first:
        cli("update")
    url = serve(agent())
    done = cli("update", "--target-url", url, "--sandboxed")
    config = (project.root / CONFIG).read_text()
    assert yaml.safe_load(config)["fixtures"] == {"order_id": "W-77", "parcel_id": "Z-9"} and "# Ours." in config
    assert stored(project)["cancel_order/request"].expect.calls[0].args == {"order_id": "W-77"}
    assert "1001" not in str(files(project)) and "To review" not in done.output
    assert cli("update", "--target-url", url, "--sandboxed").output == "The cases are up to date.\n"


def test_no_id_is_kept_from_real_customers_or_if_it_never_comes_back(project, cli, serve):
    numbers = itertools.count(1)
    for handler, flags in [(agent(), []), (agent(order_ids=lambda: f"W-{next(numbers)}"), ["--sandboxed"])]:
        output = cli("update", "--target-url", serve(handler), *flags).output
        assert "fixtures" not in (project.root / CONFIG).read_text() and "Made-up ids: order_id and parcel_id" in output


def test_a_case_that_crashes_the_agent_is_named_and_the_rest_are_written(project, cli, serve):
    crashing = agent(lambda said: web.Response(status=500) if "parcel" in said else None)
    done = cli("update", "--target-url", serve(crashing), "--sandboxed")
    assert done.exit_code == 0, done.output
    assert [name for name, case in stored(project).items() if case.advisory] == ["track_parcel/request"]
    assert re.search(r"To review:\n.*advisory.*\n  track_parcel/request.*500", done.output)


def test_a_run_that_is_cut_short_keeps_what_it_has(project, cli, serve):
    project.write({CONFIG: "guardrails: {enabled: false}\nrun: {concurrency: 1, budget: {conversations: 5}}\n"})
    done = cli("update", "--target-url", serve(agent()))
    assert done.exit_code == 3 and "Not every case was tried" in done.output
    assert len(files(project)) == len(TOOLS) and not any(case.advisory for case in stored(project).values())


@pytest.mark.parametrize("name", ["track_parcel.yaml", "get_order.yaml", "../config.yaml"])
def test_an_edit_saved_meanwhile_is_never_reverted(project, cli, serve, name):
    cli("update")
    (project.root / FOLDER / "get_order.yaml").unlink()
    path = project.root / FOLDER / name
    edited = f"{path.read_text()}# Mine.\n" if path.exists() else "cases: []\n# Mine.\n"

    def fails_while_they_edit(said):
        path.write_text(edited)
        return web.json_response({"reply": "No.", "tool_calls": []}) if "parcel" in said else None

    output = cli("update", "--target-url", serve(agent(fails_while_they_edit)), "--sandboxed").output
    assert path.read_text() == edited or (name == "../config.yaml" and "# Mine." in path.read_text())
    assert (f"{name} was edited while this ran" in output) == (name != "../config.yaml")
    cli("update", "--target-url", serve(agent(fails_while_they_edit)), "--sandboxed")
    assert stored(project)["track_parcel/request"].advisory


@pytest.mark.parametrize(
    ("result", "found"),
    [
        ('[{"id": 7, "customer": {"id": "c_1"}}]', {"order_id": 7, "orderIds": 7, "customer_id": "c_1"}),
        ("Found it. Customer ID: C-55, placed today.", {"customer_id": "C-55"}),
        ({"customer_id": "O-1001"}, {}),
        ({"customer_id": "ann@example.com", "session_id": "s-1", "id": "${HOME}"}, {}),
    ],
)
def test_ids_are_read_however_a_result_gives_them(result, found):
    call = Call(name="list_orders", result=result, ended="answered")
    transcript = Transcript(turns=[Turn(role="user", text="Show O-1001."), Turn(role="assistant", calls=[call])])
    assert ids_in(transcript, ["order_id", "orderIds", "customer_id", "session_id"]) == found
