"""Whatever the files are called and say, each change gets a verdict that names a changed file."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from scanner.config.schema import Config
from scanner.git import Folder
from scanner.model.contract import Contract, Diff, Tool
from scanner.scope.files import Files
from tests.support import Repo

FOLDERS = st.sampled_from(["docs", "tests", "scripts", "tools", "[id]", "a b", "größe", ".hidden", "*", "-x"])
NAMES = st.sampled_from(
    ["test_a.py", "__init__.py", "index.tsx", "package.json", "tsconfig.json", "SKILL.md", "README.md", ".css", "a.ts"]
)
PATHS = st.builds(lambda folders, name: "/".join([*folders, name]), st.lists(FOLDERS, max_size=2), NAMES)
PIECES = ["/", "..", '"', "docs", "README.md", "import ", "from . ", "tests", "\r\n", "*", '": ["', "name = ", "\0"]
TREES = st.dictionaries(PATHS, st.lists(st.sampled_from(PIECES), max_size=8).map("".join), min_size=1, max_size=5)
FOUND = Diff(base=Contract(), head=Contract(tools=[Tool(name="ping")]))


@settings(max_examples=40)
@given(TREES, TREES)
def test_any_tree(before, edits):
    with tempfile.TemporaryDirectory() as base, tempfile.TemporaryDirectory() as head:
        Repo(Path(base)).write(before)
        Repo(Path(head)).write(before | edits)
        files = Files(Folder(Path(base)), Folder(Path(head)), Config(), FOUND).explain(edits)
    named = {file.path for file in files}
    assert named == edits.keys() or (named < edits.keys() and named and all(file.needs_sample for file in files))
