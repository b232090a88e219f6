"""A baseline without a live base."""

import random
from functools import partial

import pytest

from tests.gate import bodies, shop
from tests.gate.bodies import ORDER

TALLIES = ".agent-evals/tallies.yaml"


@pytest.fixture
def agent(serve):
    return partial(bodies.Agent, serve)


@pytest.fixture
def updated(repo, cli):
    """Commits the shop with the tallies of this agent, and gives the commit."""

    def updated(agent):
        repo.commit(shop.files() | bodies.BASE)
        assert cli("update", "--target-url", agent.url, "--sandboxed").exit_code == 0
        return repo.commit({})

    return updated


@pytest.mark.parametrize(
    ("result", "status", "changed"),
    [
        (ORDER | {"total": 7}, "passed", []),
        ({"error": "db down"}, "failed", []),
        (None, "failed", []),
        (bodies.crash, "failed", []),
        (ORDER | {"total": "42"}, "passed", [{"total": "text"}]),
    ],
)
def test_updates_tallies_are_the_baseline(repo, ask, agent, updated, result, status, changed):
    base = updated(agent(get_order=lambda _: ORDER))
    repo.commit(bodies.edited())
    report = ask("check", "--base", base, "--target-url", agent(get_order=result if result else []).url, "--sandboxed")
    found = report["by_name"]["get_order/usual"]
    assert (report["status"], report["baseline"]["kind"]) == (status, "tallies")
    assert [change["after"] for change in found.get("changed_results", [])] == changed


def test_the_file_holds_shapes_and_no_values(repo, agent, updated):
    updated(agent())
    [line] = [line for line in (repo.root / TALLIES).read_text().splitlines() if "get_order/usual" in line]
    assert "passes: 3, trials: 3" in line and "total: number" in line and "shipped" not in line


def test_a_shaky_agent_does_not_churn_the_file_but_a_changed_one_is_counted_again(repo, cli, serve, updated):
    rng = random.Random(1)
    shaky = shop.Agent(
        serve, **{tool: lambda _, tool=tool: tool if rng.random() < 0.8 else None for tool in bodies.USUAL}
    )
    updated(shaky)
    before = (repo.root / TALLIES).read_text()
    assert "trials: 8" in before
    for _ in range(3):
        assert cli("update", "--target-url", shaky.url, "--sandboxed").exit_code == 0
        assert (repo.root / TALLIES).read_text() == before
    cli("update", "--target-url", shop.Agent(serve, get_order=None).url, "--sandboxed")
    changed = set((repo.root / TALLIES).read_text().splitlines()) - set(before.splitlines())
    assert [line.split(":")[0].strip() for line in changed] == ["get_order/usual"]


def test_a_pull_request_cannot_edit_the_tallies_to_excuse_itself(repo, ask, serve, agent, updated):
    base = updated(agent())
    repo.commit(bodies.edited() | {TALLIES: (repo.root / TALLIES).read_text().replace("passes: 3", "passes: 0")})
    assert ask("check", "--base", base, "--target-url", shop.Agent(serve, get_order=None).url)["status"] == "failed"


def test_a_damaged_file_stops_update_and_no_pull_request(repo, cli, ask, agent):
    base = repo.commit(shop.files() | bodies.BASE | {TALLIES: "<<<<<<< HEAD\ncases: [\n"})
    done = cli("update")
    assert (done.exit_code, TALLIES in done.stderr) == (2, True)
    repo.commit(bodies.edited())
    assert ask("check", "--base", base, "--target-url", agent().url)["status"] == "passed"


def test_runs_carry_their_tallies_while_the_agent_is_unchanged(repo, ask, agent, tmp_path):
    def run(number):
        earlier = ["--baseline", tmp_path / f"{number - 1}.json"] if number else []
        report = ask("run", "--target-url", agent().url, "-o", tmp_path / f"{number}.json", *earlier)
        return (report["by_name"]["get_order/usual"]["tally"] or {}).get("trials")

    repo.commit(shop.files() | bodies.BASE)
    assert [run(0), run(1)] == [None, 2]
    base = repo.commit({"README.md": "Docs."})
    assert run(2) == 3
    repo.commit(bodies.edited())
    flags = ["--target-url", agent(get_order=ORDER | {"total": -2}).url, "--baseline", tmp_path / "2.json"]
    [change] = ask("check", "--base", base, *flags)["by_name"]["get_order/usual"]["changed_results"]
    assert change["after"] == {"total": "-2"}
    assert run(3) == 1


def test_compare_claims_nothing_of_an_unchanged_unreliable_agent(repo, ask, serve, tmp_path):
    def unreliable(lucky, unlucky):
        slips = {"issue_refund": lambda before: "issue_refund" if before else None}
        return shop.Agent(serve, **slips, **{lucky: lucky, unlucky: None}).url

    repo.commit(shop.files())
    ask("run", "--sandboxed", "--target-url", unreliable("get_order", "find_parcel"), "-o", tmp_path / "1.json")
    ask("run", "--sandboxed", "--target-url", unreliable("find_parcel", "get_order"), "-o", tmp_path / "2.json")
    results = ask("compare", tmp_path / "1.json", tmp_path / "2.json")["results"]
    assert not any(result.get("fixed") or result.get("regression") for result in results)
