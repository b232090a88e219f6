"""Whatever is wrong with a file, its tools are unknown, never removed."""

import shutil

import pytest

from scanner.config.schema import Config
from scanner.git import Commit, Folder
from scanner.scope import assess
from tests.extract.agent import FILES, diff_of, edit, summary

BILLING, WEATHER = "shop/billing.py", "web/weather.ts"
BROKEN = {
    "syntax error": edit(BILLING, "amount: float):", "amount: float:"),
    "cut before any marker": {BILLING: "def issue_refund("},
    "conflict": edit(BILLING, "    return", "<<<<<<< ours\n    return"),
    "binary": {BILLING: FILES[BILLING].encode() + b"\0\xff"},
    "huge": {BILLING: FILES[BILLING] + "x = 1\n" * 400_000},
    "moved and broken": {BILLING: None, "shop/refunds.py": FILES[BILLING] + "def ("},
    "typescript syntax error": edit(WEATHER, "tool({", "tool({{{ ("),
}


@pytest.mark.parametrize("name", BROKEN)
def test_a_broken_file_removes_nothing(repo, name):
    diff = diff_of(repo, BROKEN[name])
    assert diff.changes == []
    assert "unreadable" in summary(diff)
    assert diff.head.unresolved


def test_a_broken_file_hides_no_removal_elsewhere(repo):
    assert "getWeather removed" in summary(diff_of(repo, BROKEN["syntax error"] | {WEATHER: None}))


def test_a_file_that_was_already_broken_is_no_change(repo):
    assert summary(diff_of(repo, {"README.md": "More"}, before=FILES | BROKEN["syntax error"])) == []


def test_a_broken_import_removes_no_parameter(repo):
    diff = diff_of(repo, {"shop/models.py": "class Address("})
    assert "unreadable" in summary(diff)
    assert not any(change.breaking for change in diff.changes)


def test_a_name_that_became_computed_is_not_removed(repo):
    diff = diff_of(repo, edit(BILLING, "@function_tool", "@function_tool(name_override=input())"))
    assert diff.changes == []
    assert "unreadable" in summary(diff)


@pytest.mark.parametrize(
    "addition",
    [
        "type Id[T = int] = str\nnote = t'{1}'\n",
        "x = " + "(" * 5000 + ")" * 5000 + "\n",
        "x = 1" + " + 1" * 20_000 + "\n",
    ],
    ids=["newer syntax", "deep", "long chain"],
)
def test_source_past_the_interpreter(repo, addition):
    assert diff_of(repo, {BILLING: FILES[BILLING] + addition}).changes == []


def test_import_cycles_end(repo):
    cycle = {
        "shop/money.py": "from shop.rates import cents\n",
        "shop/rates.py": "from shop.money import cents\n",
        "web/units.ts": 'export * from "./scales";\n',
        "web/scales.ts": 'export * from "./units";\n',
    }
    diff = diff_of(repo, cycle)
    assert len(diff.head.tools) == 3
    assert not any(change.breaking for change in diff.changes)


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("linked", [WEATHER, "web"])
def test_a_link_is_not_followed(repo, tmp_path, linked, committed):
    base = Commit(repo.root, repo.commit(FILES))
    repo.write(edit(WEATHER, "Today's weather", "From outside"))
    (repo.root / linked).symlink_to(shutil.move(repo.root / linked, tmp_path / "outside"))
    head = Commit(repo.root, repo.commit()) if committed else Folder(repo.root)
    diff = assess(base, head, Config())
    assert summary(diff) == ["unreadable"]
    assert "From outside" not in diff.model_dump_json()


def test_semgrep_cannot_be_told_to_look_away(repo, monkeypatch):
    monkeypatch.setenv("SEMGREP_BASELINE_COMMIT", "HEAD")
    hidden = edit(BILLING, "@function_tool", "@function_tool  # nosemgrep")
    assert summary(diff_of(repo, hidden | {".semgrepignore": "*", ".gitattributes": "*.py binary"})) == []


def test_a_file_saved_on_windows_is_the_same(repo):
    saved = {path: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode() for path, text in FILES.items()}
    assert summary(diff_of(repo, saved)) == []


def test_a_namesake_elsewhere_does_not_make_it_removed(repo):
    before = FILES | {"other/weather.ts": FILES[WEATHER]}
    assert summary(diff_of(repo, {WEATHER: "export const ("}, before=before)) == ["unreadable"]


def test_a_minified_file_is_read(repo):
    assert summary(diff_of(repo, {WEATHER: FILES[WEATHER].replace("\n", "") + "a=b(c);" * 20_000})) == []
