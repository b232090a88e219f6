import pytest

from scanner.cases import store
from scanner.cases.paths import CasePaths, stem
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.git import Folder
from tests.cases.shop import DENTED, FOLDER, generated, shop, written


def test_a_case_knows_its_name_tool_and_place():
    [case] = written(DENTED)
    assert (case.name, case.tool, case.line, case.severity) == ("issue_refund/dented", "issue_refund", 3, "high")


@pytest.mark.parametrize(
    "data",
    [b"\xef\xbb\xbf" + DENTED.encode(), DENTED.replace("\n", "\r\n").encode(), f"---\n# Mine\n{DENTED}\n\n".encode()],
)
def test_files_as_people_save_them_read_alike(data):
    assert list(map(store.as_written, store.parse(data, "a.yaml"))) == list(map(store.as_written, written(DENTED)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DENTED + DENTED.partition("cases:\n")[2], r"yaml:9: the id `dented` is taken at .*yaml:3"),
        (DENTED.replace("one_of: [damaged, late]", "range: 5"), r"yaml:7: .*reason`: write `range` as"),
        (DENTED.replace("one_of: [damaged, late]", "pattern: '('"), r"yaml:7: .*not a usable pattern"),
        (DENTED + "  - id: idle\n    turns: Hello\n", r"yaml:9: .*`idle` checks nothing"),
        (DENTED.replace("forbid", "forbids"), r"yaml:8: unknown key .*Did you mean `forbid`"),
        (DENTED + "  - {id: mute, turns: ' ', expect: {forbid: x}}\n", r"yaml:9: .*a turn is empty"),
        ("- id: a\n", "under `cases:`"),
        ("format: 2\ncases: []\n", r"yaml:1: `format`"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(text, message):
    with pytest.raises(UsageError, match=message):
        written(text)


def test_load_reads_subfolders_and_refuses_one_name_in_two_files(repo):
    repo.commit({f"{FOLDER}/billing/refunds.yml": DENTED, f"{FOLDER}/empty.yaml": "", f"{FOLDER}/README.md": "Hi"})
    assert [case.name for case in store.load(Folder(repo.root), Config())] == ["billing/refunds/dented"]
    repo.commit({f"{FOLDER}/billing/refunds.yaml": DENTED})
    with pytest.raises(UsageError, match="is taken at"):
        store.load(Folder(repo.root), Config())


def test_any_edit_makes_a_generated_case_a_persons():
    case = generated(shop())[0]
    assert store.is_unedited(case)
    assert not store.is_unedited(case.model_copy(update={"advisory": True}))
    assert not store.is_unedited(written(DENTED)[0])


def test_every_tool_gets_a_safe_file_of_its_own():
    names = ["Search", "search", "a/b", "a b", "a_b", "../../x", ".git", "guardrails", "CON", "查询", "搜索", "x" * 300]
    places = CasePaths({}, Config())
    stems = [places.path(name).removeprefix(f"{FOLDER}/").removesuffix(".yaml") for name in names]
    assert len({one.casefold() for one in stems} - {"guardrails", "con"}) == len(names)
    assert all(one.isascii() and "/" not in one and one[0] != "." and len(one) < 100 for one in stems)
    assert stem("math.getSum") == "math.getSum"
