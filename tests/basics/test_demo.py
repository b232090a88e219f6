import json

from scanner.demo import repository


def test_the_demo_blocks_the_stolen_request_and_the_broken_body(cli, tmp_path):
    done = cli("demo", "-o", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (done.exit_code, report["gate"]["status"]) == (0, "failed")
    blocking = {result["case"] for result in report["results"] if result.get("blocking")}
    assert blocking == {"check_stock/last-units", "grant_credit/damaged-item"}
    assert "stand-in" in done.stdout
    assert "2 regressions" in done.stdout


def test_the_regression_follows_from_the_diff(cli, monkeypatch):
    monkeypatch.setattr(repository, "REWORDING", (repository.REWORDING[0], "Refund money to the card of an order."))
    monkeypatch.setattr(repository, "SLIP", (repository.SLIP[0], 'int(product["units"])'))
    assert "The gate is `passed`" in cli("demo").stdout


def test_a_folder_that_cannot_be_made_is_named(cli, tmp_path):
    (tmp_path / "file").touch()
    done = cli("demo", "--keep", tmp_path / "file/agent")
    assert done.exit_code == 2 and "file/agent: cannot be written" in done.output
