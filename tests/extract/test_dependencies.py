import pytest

from scanner.config.schema import Config
from scanner.git import Commit
from scanner.scope import assess

# Each names one SDK at version A, and something else at version B.
MANIFESTS = [
    ("requirements.txt", "OpenAI[realtime] == A  # anthropic==B\r\nflask==B\r\nopenai-whisper==B"),
    ("requirements/base.txt", "langchain_core>=A,<9\nflask==B"),
    ("api/pyproject.toml", '[project]\nversion = "B"\ndependencies = ["openai-agents>=A", "flask>=B"]'),
    ("pyproject.toml", '[tool.poetry.dependencies]\nflask = "^B"\nmcp = {extras = ["cli"], version = "^A"}'),
    ("uv.lock", '[[package]]\nname = "flask"\nversion = "B"\n\n[[package]]\nname = "anthropic"\nversion = "A"\n'),
    ("Pipfile.lock", '{"default": {"openai": {"hashes": ["x"], "version": "==A"}, "flask": {"version": "==B"}}}'),
    ("package.json", '{"version": "B", "scripts": {"ai": "tsx ai.ts"}, "dependencies": {"ai": "^A", "chai": "^B"}}'),
    ("package-lock.json", '{"node_modules/@ai-sdk/openai": {"version": "A"}, "node_modules/chai": {"version": "B"}}'),
    ("yarn.lock", '"@mastra/core@^1":\n  version "A"\n\nchai@^1:\n  version "B"\n'),
    ("pnpm-lock.yaml", "packages:\n\n  '@langchain/core@A':\n    resolution: {}\n  chai@B:\n    resolution: {}\n"),
    ("bun.lock", '{"packages": {"openai": ["openai@A", ""], "chai": ["chai@B", ""]}}'),
]


def outcome(repo, before, after, **scan):
    base, head = (Commit(repo.root, repo.commit(files)) for files in (before, after))
    return assess(base, head, Config(scan=scan)).agent_changes


@pytest.mark.parametrize(("name", "text"), MANIFESTS, ids=[name for name, _ in MANIFESTS])
def test_only_an_sdk_counts(repo, name, text):
    def at(sdk, other):
        return {name: text.replace("OpenAI", "Openai").replace("A", sdk).replace("B", other)}

    assert outcome(repo, at("1.2.0", "3.0.0"), at("1.2.0", "3.1.0")) == []
    [change] = outcome(repo, at("1.2.0", "3.0.0"), at("1.3.0", "3.0.0"))
    assert (change.kind, change.file) == ("dependency", name)
    assert "1.2.0" in change.detail.partition(" to ")[0]
    assert "1.3.0" in change.detail.partition(" to ")[2]


def test_moving_a_pin_changes_nothing(repo):
    after = {"requirements.txt": None, "pyproject.toml": 'dependencies = ["openai==1.2"]'}
    assert outcome(repo, {"requirements.txt": "openai==1.2"}, after) == []


def test_only_manifests_above_the_included_files_count(repo):
    names = ["requirements.txt", "other/requirements.txt"]
    before = dict.fromkeys(names, "openai==1") | {"support/agent.py": ""}
    assert outcome(repo, before, {names[1]: "openai==2"}, include=["support/"]) == []
    assert outcome(repo, before, {names[0]: "openai==2"}, include=["support/"])


def test_a_binding_that_only_draws_the_page_is_no_sdk(repo):
    before, after = ({"package.json": f'{{"dependencies": {{"@ai-sdk/react": "{v}"}}}}'} for v in ("2.0.1", "2.0.2"))
    assert outcome(repo, before, after) == []
