"""What a file is, going by its path. Whatever is not listed here, the agent may load."""

import posixpath
import re
from collections.abc import Iterable
from itertools import takewhile

from scanner.model.scope import UnrelatedKind

MANIFESTS = ("package.json", "pyproject.toml", "setup.py")
UNREAD_SUFFIXES = (
    *(".go", ".rs", ".java", ".kt", ".scala", ".clj", ".cs", ".fs", ".rb", ".php", ".swift", ".dart"),
    *(".ex", ".exs", ".erl", ".lua", ".R", ".jl", ".c", ".cc", ".cpp", ".h", ".hs", ".zig", ".ipynb"),
)

PROMPT_NAME = re.compile(rb"system_?(?:prompt|instruction)", re.IGNORECASE)

# Not any name in capitals: `POLICY.md` or `SOUL.md` is as likely the model's to read.
_FOR_DEVELOPERS = (
    "AGENTS|CLAUDE|GEMINI|SECURITY|CODE.OF.CONDUCT|GOVERNANCE|MAINTAINERS|CONTRIBUTORS|ADOPTERS|ROADMAP|TODO|CHANGES"
    "|HISTORY|RELEAS\\w+|UPGRAD\\w+|MIGRAT\\w+|ARCHITECTURE|DEVELOP\\w+|DEPLOY\\w*|INSTALL\\w*|TESTING|THIRD.PARTY\\w*"
)
# Logic may be written in the same kind of file, and its folder tells it apart.
_COMPONENT = r"(.*/)?components/.*|(?!(.*/)?(hooks|contexts?|lib|utils|stores?|services|tools|prompts)/).*"
# Each is searched for in the path from its package's folder: `docs/` among the sources may well be the agent's to read.
_KINDS: dict[UnrelatedKind, list[str]] = {
    "tests": [
        r"(^|/)(?<!tools/)(tests?|test[-_]utils|__(tests|mocks|fixtures|snapshots)__|testdata|e2e|cassettes|evals)/",
        r"^(benchmarks?|cypress|playwright)/",
        r"(^|/)(test_[^/]*\.py|[^/]*_test\.(py|go)|conftest\.py|[^/]*\.(test|spec|eval)\.[cm]?[jt]sx?(\.snap)?)$",
        r"^(pytest\.ini|tox\.ini|\.coveragerc|(vitest|jest|playwright|cypress)\.[^/]*)$",
    ],
    "ci": [
        r"^\.(github|gitlab|circleci|buildkite|husky|yarn/releases|devcontainer|vscode|idea)/",
        r"^\.?(gitlab-ci|travis|azure-pipelines|pre-commit-config|codecov|renovate|ruff|mypy|biome)\.\w+$",
        r"^(\.(gitignore|editorconfig|flake8|(eslint|prettier)(rc|ignore)[^/]*)|(eslint|prettier)\.config\.\w+)$",
        r"^[._]?(typos|cliff|cspell|codespellrc|markdownlint[\w-]*|coderabbit|release-?(rc|it|please[\w-]*))(\.\w+)?$",
        r"^(Jenkinsfile|CODEOWNERS|components\.json)$|(^|/)\.gitkeep$",
    ],
    "docs": [
        r"^(docs?|documentation|\.changeset|\.cursor|\.claude)/",
        r"(^|/)(?i:readme|changelog|contributing)([._-][\w-]+)?\.(md|mdx|rst|txt)$",
        r"((^|/)changelogs?|^(plans|planning|rfcs?|adrs?|openspec))/.*\.mdx?$",
        rf"^({_FOR_DEVELOPERS})\.(md|rst)$",
        r"^((README|LICEN[CS]E|NOTICE|AUTHORS|CITATION)[^/]*(?<!\.py)|mkdocs\.ya?ml)$",
    ],
    "styles": [
        r"\.(css|s[ac]ss|less|png|jpe?g|gif|svg|ico|webp|avif|mp4|woff2?|[ot]tf)$",
        r"^(tailwind|postcss)\.config\.\w+$",
    ],
    "interface": [rf"^(?!(.*/)?(api/|server/|(route|actions?|server)\.))({_COMPONENT})\.([jt]sx|vue|svelte|astro)$"],
    "scripts": [r"^scripts/"],
}
_PATTERNS = {kind: re.compile("|".join(patterns)) for kind, patterns in _KINDS.items()}


class Layout:
    """The packages and skills of a repository."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.packages, self._skills = set[str](), set[str]()
        for folder, _, name in (path.rpartition("/") for path in paths):
            if name in MANIFESTS:
                self.packages.add(folder)
            elif name == "SKILL.md" and not folder.startswith("."):
                self._skills.add(folder)

    def package_of(self, path: str) -> str:
        """The nearest folder with a manifest. The repository's own is the empty one."""
        return next((folder for folder in folders_above(path) if folder in self.packages), "")

    def is_beside_manifest(self, path: str) -> bool:
        return posixpath.dirname(path) in ("", *self.packages)

    def folders_in_package(self, path: str) -> list[str]:
        return list(takewhile(lambda folder: folder not in self.packages, folders_above(path)))

    def is_in_skill(self, path: str) -> bool:
        """A skill's docs and scripts are there for the model."""
        return path == "SKILL.md" or not self._skills.isdisjoint(folders_above(path))

    def kind_of(self, path: str) -> UnrelatedKind | None:
        if self.is_in_skill(path):
            return None
        from_package = path.removeprefix(f"{self.package_of(path)}/")
        return next(
            (k for k, pattern in _PATTERNS.items() if pattern.search(from_package) or pattern.search(path)), None
        )


def folders_above(path: str) -> list[str]:
    """Nearest first, without the repository's own."""
    folders = []
    while path := path.rpartition("/")[0]:
        folders.append(path)
    return folders


def import_name(path: str) -> str:
    """The last word of any import of it."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    folders = folders_above(path)
    return posixpath.basename(folders[0]) if stem in ("index", "__init__") and folders else stem
