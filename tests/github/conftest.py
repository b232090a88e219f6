import pytest

from scanner.github.api import Api
from tests.github.server import REPOSITORY, TOKEN, GitHub


@pytest.fixture
def github(serve):
    server = GitHub(serve)
    yield server
    assert server.violations == []


@pytest.fixture
def api(github):
    return Api(github.api_url, REPOSITORY, TOKEN)
