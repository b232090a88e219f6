import pytest

from tests.targets.talk import TOOLS


@pytest.fixture
def doctor(repo, cli, serve):
    def run(handler, config="", *flags):
        repo.commit({"tools.py": TOOLS, ".agent-evals/config.yaml": config})
        return cli("doctor", *(["--target-url", serve(handler)] if handler else []), *flags)

    return run
