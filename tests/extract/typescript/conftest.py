import pytest

from scanner.config.load import load_config
from scanner.config.options import Options
from scanner.extract.contract import extract
from scanner.git import Folder
from tests.support import Repo


@pytest.fixture
def scan(tmp_path_factory):
    """scan({path: source}) is the Contract of those files, through the real Semgrep and rules."""

    def scan(files, unreadable=()):
        root = tmp_path_factory.mktemp("project")
        Repo(root).write(files)
        folder = Folder(root)
        contract = extract(folder, load_config(folder, Options()))
        assert contract.unreadable == list(unreadable), contract.unresolved
        return contract

    return scan
