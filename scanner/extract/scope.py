"""Which files are searched for definitions. A reader may still follow an import out of them."""

from collections.abc import Callable, Sequence

from pathspec import GitIgnoreSpec

from scanner.config.schema import HOME, Config
from scanner.errors import UsageError

DEFAULT_EXCLUDE = [
    *("tests/", "test/", "__tests__/", "__mocks__/", "__fixtures__/", "testdata/", "e2e/", "cassettes/"),
    *("test_*.py", "*_test.py", "conftest.py", "*.test.*", "*.spec.*", "*.test-d.ts"),
    *("node_modules/", "site-packages/", "vendor/", "_vendor/", "vendored/", "third_party/"),
    *("venv/", ".venv*/", ".tox/", ".yarn/"),
    *("dist/", "build/", ".next/", ".nuxt/", ".output/", ".vercel/", ".mastra/", "*.min.js", "*.bundle.js"),
    *("*.d.ts", "*.d.mts", "*.d.cts"),
]


def matcher(patterns: Sequence[str], key: str) -> Callable[[str], bool]:
    """Whether a path matches patterns written as in .gitignore. `key` names them in an error."""
    cleaned = [pattern.strip().removeprefix("./") or "*" for pattern in patterns]
    try:
        spec = GitIgnoreSpec.from_lines("*" if pattern == "." else pattern for pattern in cleaned)
    except ValueError as error:
        raise UsageError(f"`{key}`: {error}. Write patterns as in .gitignore.") from None
    return spec.match_file


class Scope:
    def __init__(self, config: Config) -> None:
        self._included = matcher(config.scan.include, "scan.include") if config.scan.include else None
        self.is_excluded = matcher(config.scan.exclude, "scan.exclude")
        self._is_usually_excluded = matcher(DEFAULT_EXCLUDE, "defaults")

    def __contains__(self, path: str) -> bool:
        if is_ours(path) or self.is_excluded(path):
            return False
        return self._included(path) if self._included else not self._is_usually_excluded(path)


def is_ours(path: str) -> bool:
    return HOME in path.split("/")
