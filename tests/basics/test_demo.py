import json

from scanner.demo import repository


def test_the_demo_blocks_the_stolen_request(cli, tmp_path):
    done = cli("demo", "-o", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (done.exit_code, report["gate"]["status"]) == (0, "failed")
    assert [result["case"] for result in report["results"] if result.get("blocking")] == ["grant_credit/damaged-item"]
    assert "stand-in" in done.stdout
    assert "1 regression" in done.stdout


def test_the_regression_follows_from_the_diff(cli, monkeypatch):
    monkeypatch.setattr(repository, "REWORDING", (repository.REWORDING[0], "Refund money to the card of an order."))
    assert "The gate is `passed`" in cli("demo").stdout
