"""Which files are searched for definitions. A reader may still follow an import out of them."""

from collections.abc import Callable, Iterable, Sequence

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
        self._is_excluded = matcher(config.scan.exclude, "scan.exclude")
        self._is_usually_excluded = matcher(DEFAULT_EXCLUDE, "defaults")

    def __contains__(self, path: str) -> bool:
        if is_ours(path) or self._is_excluded(path):
            return False
        return self._included(path) if self._included else not self._is_usually_excluded(path)

    def is_governed_by(self, manifest: str, paths: Iterable[str]) -> bool:
        """A manifest above the included files still says what they run on."""
        if manifest in self or self._included is None or self._is_excluded(manifest):
            return manifest in self
        folder = manifest[: manifest.rfind("/") + 1]
        return any(path.startswith(folder) and path in self for path in paths)


def is_ours(path: str) -> bool:
    return HOME in path.split("/")


def watched(paths: Iterable[str], config: Config) -> list[str]:
    is_watched = matcher(config.scan.watch, "scan.watch")
    return sorted(path for path in paths if is_watched(path) and not is_ours(path))
