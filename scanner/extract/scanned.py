"""Which files are searched for definitions. A reader may still follow an import out of them."""

from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from pathspec import GitIgnoreSpec

from scanner.config.schema import HOME, REPORT_FOLDER, USUAL_REPORT, Config
from scanner.errors import UsageError

DEFAULT_EXCLUDE = [
    # Among sources these are ordinary names: an agent may have tools that build and test.
    *("build/", "test/", "!**/src/**/build/", "!**/tools/build/", "!**/tools/test/"),
    *("evals/", "!**/tools/evals/", "*.eval.[jt]s"),
    *("tests/", "__tests__/", "__mocks__/", "__fixtures__/", "testdata/", "e2e/", "cassettes/"),
    *("test-utils/", "test_utils/"),
    *("test_*.py", "*_test.py", "conftest.py", "*.test.*", "*.spec.*[jt]s", "*.spec.[jt]sx", "*.vitest.*"),
    *("node_modules/", "site-packages/", "vendor/", "_vendor/", "vendored/", "third_party/"),
    *("venv/", ".venv*/", ".tox/", ".yarn/"),
    *(
        "dist/",
        ".next/",
        ".nuxt/",
        ".output/",
        ".vercel/",
        ".mastra/",
        "*.min.js",
        "*.bundle.js",
        "*.d.ts",
        "*.d.[cm]ts",
    ),
]


def matcher(patterns: Sequence[str], key: str) -> Callable[[str], bool]:
    """Whether a path matches patterns written as in .gitignore. `key` names them in an error."""
    return _matcher(tuple(patterns), key)


@lru_cache(maxsize=32)
def _matcher(patterns: tuple[str, ...], key: str) -> Callable[[str], bool]:
    cleaned = [pattern.strip().removeprefix("./") or "*" for pattern in patterns]
    try:
        spec = GitIgnoreSpec.from_lines("*" if pattern == "." else pattern for pattern in cleaned)
    except ValueError as error:
        raise UsageError(f"`{key}`: {error}. Write patterns as in .gitignore.") from None
    return cache(spec.match_file)  # It tries each pattern in turn, and every stage asks about the same paths.


class ScannedFiles:
    def __init__(self, config: Config) -> None:
        include, exclude = config.scan.include, config.scan.exclude
        self._included = matcher(include, "scan.include") if include else None
        # An include lifts the defaults that it names: `dist/` finds dist/, and `src/` still skips src/tests/.
        named = [pattern.strip().removeprefix("./").rstrip("/") for pattern in include]
        defaults = [default for default in DEFAULT_EXCLUDE if not any(_names(pattern, default) for pattern in named)]
        self._is_excluded = matcher([*defaults, *exclude], "scan.exclude")

    def __contains__(self, path: str) -> bool:
        return not is_ours(path) and not self._is_excluded(path) and (not self._included or self._included(path))

    def is_governed_by(self, manifest: str, paths: Iterable[str]) -> bool:
        """A manifest above the included files still says what they run on."""
        if self._included is None or is_ours(manifest) or self._is_excluded(manifest):
            return manifest in self
        folder = manifest[: manifest.rfind("/") + 1]
        return any(path.startswith(folder) and path in self for path in paths)


def _names(pattern: str, default: str) -> bool:
    return any(fnmatchcase(step, default.rstrip("/")) for step in pattern.split("/"))


def is_ours(path: str) -> bool:
    steps = path.split("/")
    return HOME in steps or steps[0] == REPORT_FOLDER or steps[-1] == USUAL_REPORT
