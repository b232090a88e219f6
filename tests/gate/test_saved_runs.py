"""Shards joined, and two runs compared."""

import pytest

from tests.gate import shop

EVERYTHING = shop.tools(**{name: f"{text} Really." for name, text in shop.DESCRIPTIONS.items()})


@pytest.fixture
def shards(repo, ask, tmp_path):
    def shards(count, *flags):
        paths = [tmp_path / f"{index}.json" for index in range(1, count + 1)]
        for index, path in enumerate(paths, 1):
            ask("check", "--base", "HEAD~", "--shard", f"{index}/{count}", "-o", path, *flags)
        return paths

    return shards


@pytest.mark.parametrize(
    ("routes", "flags", "status"),
    [({}, ["--sandboxed"], "passed"), ({"get_order": None}, ["--sandboxed"], "failed"), ({}, [], "incomplete")],
)
@pytest.mark.parametrize("count", [2, 6])
def test_shards_give_the_verdict_of_one_machine(check, ask, agent, shards, routes, flags, status, count):
    flags = ["--target-url", agent(**routes).url, *flags]
    whole = check(EVERYTHING, *flags)
    merged = ask("merge", *shards(count, *flags))
    assert merged["status"] == whole["status"] == status
    assert merged["gate"]["reasons"] == whole["gate"]["reasons"]
    assert [(r["case"], r["status"]) for r in merged["results"]] == sorted(
        (r["case"], r["status"]) for r in whole["results"]
    )


def test_a_missing_shard_is_incomplete_and_a_repeated_one_is_refused(check, ask, cli, agent, shards):
    check(EVERYTHING)
    first, _, third = shards(3, "--target-url", agent().url, "--sandboxed")
    merged = ask("merge", first, third)
    assert (merged["exit"], "2/3" in merged["gate"]["reasons"][0]) == (3, True)
    assert cli("merge", first, first).exit_code == 2


def test_compare_pairs_cases_by_name(repo, ask, agent, tmp_path):
    repo.commit(shop.files())
    before, after = tmp_path / "before.json", tmp_path / "after.json"
    ask("run", "--sandboxed", "--target-url", agent(get_order=None, issue_refund=None).url, "-o", before)
    ask("run", "--sandboxed", "--target-url", agent(find_parcel=None, issue_refund=None).url, "-o", after)
    report = ask("compare", before, after)
    results = report["by_name"]
    assert report["exit"] == 1
    assert results["get_order/usual"]["fixed"]
    assert results["find_parcel/usual"]["regression"]
    assert results["issue_refund/usual"]["status"] == "known_failure"
    assert ask("compare", before, before)["exit"] == 0


def test_a_run_does_not_replace_its_own_baseline(repo, ask, agent):
    repo.commit(shop.files())
    ask("run", "--target-url", agent().url)
    saved = (repo.root / "agenteval-report.json").read_bytes()
    assert ask("run", "--target-url", agent(get_order=None).url, "--baseline", "agenteval-report.json")["exit"] == 1
    assert (repo.root / "agenteval-report.json").read_bytes() == saved


def test_a_comparison_does_not_inherit_what_a_run_accepted(repo, ask, agent, tmp_path):
    repo.commit(shop.files())
    before, after = tmp_path / "before.json", tmp_path / "after.json"
    ask("run", "--target-url", agent().url, "-o", before)
    assert ask("run", "--target-url", agent(get_order=None).url, "--accept", "-o", after)["gate"]["accepted"]
    report = ask("compare", before, after)
    assert (report["status"], report["gate"].get("accepted", [])) == ("failed", [])


def test_a_comparison_hides_neither_a_new_failure_nor_an_old_one(repo, ask, agent, tmp_path):
    repo.commit(shop.files())
    before, after = tmp_path / "before.json", tmp_path / "after.json"
    url = agent(find_parcel=None, issue_refund=None).url
    ask("run", "--sandboxed", "--target-url", url, "--case", "get_order", "--case", "find_parcel", "-o", before)
    ask("run", "--sandboxed", "--target-url", url, "--case", "get_order", "--case", "issue_refund", "-o", after)
    report = ask("compare", before, after)
    problems = {problem["kind"]: problem["names"] for problem in report["gate"]["problems"]}
    assert (report["exit"], problems) == (
        1,
        {"case_failed": ["issue_refund/usual"], "not_run_again": ["find_parcel/usual"]},
    )
    assert "newer_first" in {problem["kind"] for problem in ask("compare", after, before)["gate"]["problems"]}


def test_an_earlier_push_is_not_called_the_base(check, repo, ask, cli, agent, tmp_path):
    before, after = tmp_path / "before.json", tmp_path / "after.json"
    check(EVERYTHING, "--target-url", agent().url, "--sandboxed", "--case", "*/usual", "-o", before)
    flags = ["--target-url", agent(get_order=None).url, "--sandboxed", "--case", "*/usual", "-o", after]
    ask("check", "--base", "HEAD~", *flags)
    shown = cli("compare", before, after).stdout
    assert "before 1/1 → now 0/8" in shown and "base " not in shown
