"""Whether the agent's process may load or read each changed file."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache, cached_property

from scanner.config.schema import Config
from scanner.extract.dependencies import model_packages
from scanner.extract.languages import SUFFIXES, Language, language_of
from scanner.extract.lists import LIST_SUFFIXES, read_list, read_lists
from scanner.extract.prompts import PromptFiles
from scanner.extract.rules import Rule, files_holding, load_rules, markers_of
from scanner.extract.scanned import ScannedFiles, matcher
from scanner.extract.sources import RevisionSources
from scanner.git import Revision
from scanner.model.contract import Diff
from scanner.model.scope import ChangedFile, SampleCause, UnrelatedKind
from scanner.scope.kinds import PROMPT_NAME, UNREAD_SUFFIXES, Layout, folders_above
from scanner.scope.mentions import Mentions
from scanner.scope.packages import Packages, draws_pages, names_of
from scanner.scope.texts import content

_PROGRAM_KINDS = ("interface", "scripts", "other_package")
_NEVER_SHIPPED = ("tests", "docs", "ci", "excluded")
_HOLDS_TESTS = re.compile(rb"(?m)^(import|from) (pytest|unittest)\b|^(async )?def test\w*\([^\0]*?^\s+assert\b")
_LFS_POINTER = b"version https://git-lfs"
# A page can run a tool, or send the prompt, even from a package of its own.
_RUNS_A_TOOL = re.compile(
    rb"onToolCall|addTool(Result|Output)|clientTools|use(Copilot|FrontendTool|HumanInTheLoop|AgentContext)"
    rb"|Assistant(Tool|Instructions)\(|function_call_output"
)
_ACTS_FOR_THE_AGENT = re.compile(rb"%b|\sinstructions=[{\"']|(?i:%b)" % (_RUNS_A_TOOL.pattern, PROMPT_NAME.pattern))
_RUNS_ON_THE_SERVER = re.compile(rb"use server")
# Signs of an agent that uses no framework that we read.
_CALLS_A_MODEL = ["chat/completions", "/v1/messages", "/v1/responses", "generateContent", "bedrock-runtime", "litellm"]
_AGENT_FOLDER = re.compile(r"/(tools|toolsets|agents?|prompts|skills|mcp)/")
_SETTING_SOURCES = ["setting_sources", "settingSources"]  # With it, the Claude Agent SDK reads CLAUDE.md and .claude/.
_VERSION_LINE = re.compile(rb"""(?m)^[ \t]*"?_*version_*"?[ \t]*[:=][ \t]*["']([\w.+-]+)["']""")
# How many such lines are the package's own. In a lock file any may be: a dependency's comes with a new checksum.
_OWN_VERSIONS = {
    "package.json": 1,
    "pyproject.toml": 1,
    "__init__.py": 1,
    "package-lock.json": 0,
    "uv.lock": 0,
    "bun.lock": 0,
}
_BARE_VERSION = re.compile(rb"v?\d+(\.\d+)+[\w.+-]*\s*")
_ENTRY = re.compile(r"/(index|main)\.[jt]sx?$")  # It may be imported by its package's name alone.
_RE_EXPORT = re.compile(rb"""export\s+(type\s+)?(\*( as \w+)?|\{[^{}]*\})\s*from\s*["'][^"']+["'];?|//.*""")
_MAX_AT_ONCE = 500  # Paths for one `git grep`.


class Files:
    def __init__(self, base: Revision, head: Revision, config: Config, found: Diff | None = None) -> None:
        """Until the agent has been extracted and `found`, marker words stand for its definitions."""
        self._has_tools = bool(found.base.tools or found.head.tools) if found else None
        self._defining = _defining_files(found) if found else None
        self._base, self._head, self._config = base, head, config
        self._layout = Layout({*base.paths, *head.paths})
        self._scanned = ScannedFiles(config)
        self._prompts = PromptFiles(config, self._scanned)
        self._is_excluded = matcher(config.scan.exclude, "scan.exclude")
        self._reason = cache(self._reason_for)

    def explain(self, paths: Iterable[str]) -> list[ChangedFile]:
        """The files that call for a sample or, if none does, all of them with why not. Cheap evidence comes first."""
        files = [ChangedFile(path=path, reason=self._reason(path)) for path in sorted(paths)]
        # Where we cannot say which code is the agent's, any may be.
        if self._has_tools is False:
            doubted = [file for file in files if file.reason in ("loadable", *_PROGRAM_KINDS)]
        else:
            doubted = [file for file in files if file.reason in _PROGRAM_KINDS]
            doubted = doubted if doubted and not (self._has_tools or self._speaks_of_tools) else []
        for file in doubted:
            file.reason = "no_known_tool"
        return [file for file in files if file.needs_sample] or self._used(files) or files

    @cached_property
    def _rules(self) -> list[Rule]:
        return load_rules(self._config)

    @cached_property
    def _speaks_of_tools(self) -> bool:
        """Some file does, in a framework that we read. Extracting them to be sure would take seconds."""
        rules = [rule for rule in self._rules if rule.metadata.get("packages")]
        markers = [marker.encode() for rule in rules for marker in rule.markers]
        texts = (content(self._head, path) for path in sorted(self._marked))
        return any(b"tool" in text.lower() and any(marker in text for marker in markers) for text in texts) or bool(
            self._lists
        )

    def _reason_for(self, path: str) -> SampleCause | UnrelatedKind:
        if path in self._base.submodules or path in self._head.submodules:
            return "submodule"
        if self._changes_only_its_version(path):
            return "version"
        if any(self._may_define(revision, path) for revision in (self._base, self._head)):
            return "loadable"
        kind = self._kind(path)
        if kind not in _NEVER_SHIPPED:
            if path.endswith(UNREAD_SUFFIXES):
                return "unread_language"
            if content(self._head, path).startswith(_LFS_POINTER):
                return "lfs_pointer"
        return kind or ("other_package" if self._is_in_other_package(path) else "loadable")

    def _changes_only_its_version(self, path: str) -> bool:
        name = posixpath.basename(path)
        if name not in (*_OWN_VERSIONS, "VERSION") or path not in self._base.paths or path not in self._head.paths:
            return False
        before, after = content(self._base, path), content(self._head, path)
        if name == "VERSION":
            return self._layout.is_beside_manifest(path) and all(map(_BARE_VERSION.fullmatch, (before, after)))
        count = _OWN_VERSIONS[name]
        return before != after and self._unversioned(before, count) == self._unversioned(after, count)

    def _unversioned(self, manifest: bytes, count: int) -> bytes:
        """Packages that are released together also pin each other at their own version."""
        if count and (own := _VERSION_LINE.search(manifest)):
            pins = re.compile(rb"""["']([\w@/.-]+)(?:==|": ")%b["']""" % re.escape(own[1]))
            manifest = pins.sub(lambda pin: pin[1] if pin[1] in self._package_names else pin[0], manifest)
        return _VERSION_LINE.sub(b"", manifest, count)

    @cached_property
    def _package_names(self) -> set[bytes]:
        return {name.encode() for package in self._layout.packages for name in names_of(self._head, package)}

    def _kind(self, path: str) -> UnrelatedKind | None:
        kind = self._layout.kind_of(path)
        if kind == "tests" and path.endswith(".py") and not self._layout.kind_of(f"{posixpath.dirname(path)}/"):
            # Outside a folder of tests the name is not enough: `test_results.py` may look up a patient's.
            kind = kind if path.endswith("conftest.py") or self._ever_matches(_HOLDS_TESTS, path) else None
        elif kind == "interface":
            acts = self._ever_matches(_ACTS_FOR_THE_AGENT, path) or self._ever_matches(_RUNS_ON_THE_SERVER, path)
            kind = None if acts else kind
        elif kind == "docs" and re.search(r"(^|/)(CLAUDE\.md$|\.claude/)", path):
            kind = None if self._reads_claude_settings else kind
        return kind or ("excluded" if self._is_excluded(path) else None)

    def _ever_matches(self, pattern: re.Pattern[bytes], path: str) -> bool:
        return any(pattern.search(content(revision, path)) for revision in (self._base, self._head))

    @cached_property
    def _reads_claude_settings(self) -> bool:
        return any(self._holding(_SETTING_SOURCES, language) for language in SUFFIXES)

    def _may_define(self, revision: Revision, path: str) -> bool:
        """Whatever extraction would open counts, wherever it lies, so that no change to a tool is called unrelated."""
        if path in self._prompts:
            return True
        if path not in revision.paths or path not in self._scanned:
            return False
        if language := language_of(path):
            text = content(revision, path)
            return any(rule.language == language and rule.applies_to(text) for rule in self._rules)
        return path.endswith(LIST_SUFFIXES) and read_list(revision, path) is not None

    @cached_property
    def _marked(self) -> set[str]:
        rules = self._rules
        return {path for each in SUFFIXES for path in self._holding(markers_of(rules, each), each)}

    def _holding(self, words: list[str], language: Language) -> list[str]:
        return files_holding(words, self._head, language, self._scanned)

    @cached_property
    def _lists(self) -> set[str]:
        return set(read_lists(self._head, self._scanned))

    def _is_in_other_package(self, path: str) -> bool:
        package = self._layout.package_of(path)
        is_agents_own = self._layout.is_in_skill(path) or (
            _AGENT_FOLDER.search(f"/{path}") and self._layout.kind_of(path) is None
        )
        return (
            bool(package)
            and not is_agents_own
            and not self._ever_matches(_ACTS_FOR_THE_AGENT, path)
            and self._packages.is_apart(package)
            and not self._calls_a_model(package)
        )

    def _calls_a_model(self, package: str) -> bool:
        return any(path.startswith(f"{package}/") for path in self._model_callers)

    @cached_property
    def _model_callers(self) -> list[str]:
        return [path for language in SUFFIXES for path in self._holding(_CALLS_A_MODEL, language)]

    @cached_property
    def _packages(self) -> Packages:
        pages = set(filter(self._only_draws_pages, set(map(self._layout.package_of, self._marked))))
        marked = {path for path in self._marked if self._layout.package_of(path) not in pages}
        agent_files = marked | self._lists | {path for path in self._head.paths if path in self._prompts}
        return Packages(self._head, self._layout, agent_files | (self._defining or set()), self._runs)

    def _only_draws_pages(self, package: str) -> bool:
        """A front end speaks of tools in order to show them. It defines none, and has no SDK to ask a model with."""
        if self._defining is None or not package or not draws_pages(self._head, package):
            return False
        manifests = [posixpath.join(folder, "package.json") for folder in (package, *folders_above(package), "")]
        own = [path for path in self._head.paths if path.startswith(f"{package}/")]
        return (
            self._defining.isdisjoint(own)
            and not any(language_of(path) == "python" and path in self._marked for path in own)
            and not model_packages(self._head, manifests, self._rules)
            and not any(_RUNS_A_TOOL.search(content(self._head, path)) for path in own if language_of(path))
        )

    def _runs(self, path: str) -> bool:
        return self._layout.kind_of(path) in (None, "interface")

    def _used(self, files: list[ChangedFile]) -> list[ChangedFile]:
        """The first of them that the agent's code imports or names, directly or through other unrelated files."""
        paths = [file.path for file in files if file.reason not in ("other_package", "version")]
        for revision in (self._head, self._base):
            # A deleted file can be found only where it was.
            present = [path for path in paths if (path in self._head.paths) == (revision is self._head)]
            for start in range(0, len(present), _MAX_AT_ONCE):
                if found := self._first_used(revision, present[start : start + _MAX_AT_ONCE]):
                    return [found]
        return []

    def _first_used(self, revision: Revision, paths: list[str]) -> ChangedFile | None:
        mentions = Mentions(revision, RevisionSources(revision, "python", self._scanned))
        origins = {path: path for path in paths}
        # Code may open a whole folder of these.
        listed = (path for path in paths if self._kind(path) in ("docs", "scripts", "excluded"))
        folders = {folder: path for path in listed for folder in self._layout.folders_in_package(path)}
        while paths:
            entries = {self._layout.package_of(path) for path in paths if _ENTRY.search(path)} - {""}
            names = [name for package in entries for name in names_of(revision, package)]
            users = [(user, path) for user, path in mentions.of(paths, folders, names) if user not in origins]
            paths, folders = [], {}
            for user, path in users:
                if self._is_agent_code(user):
                    return ChangedFile(path=origins[path], reason="used", used_by=user)
                if user not in origins and language_of(user) and language_of(path):
                    origins[user] = origins[path]
                    paths.append(user)
        return None

    def _is_agent_code(self, path: str) -> bool:
        """A skill's programs speak of its own folders, which count in any case. A page imports the rest of the page."""
        if self._layout.kind_of(path) == "interface":
            return self._may_define(self._head, path) if self._defining is None else path in self._defining
        if re.search(r"(^|/)components/(.*/)?index\.[jt]s$", path):
            return bool(_RE_EXPORT.sub(b"", content(self._head, path)).strip()) or path not in self._head.paths
        if path.startswith(".agents/") and path.endswith(".md"):
            return False  # Advice for coding assistants.
        is_skill_program = self._layout.is_in_skill(path) and not path.endswith(".md")
        return not is_skill_program and self._reason(path) in ("loadable", "unread_language", "version")


def _defining_files(diff: Diff) -> set[str]:
    sides = diff.base, diff.head
    places = (
        each.file
        for side in sides
        for kind in (side.tools, side.prompts, side.agents, side.unresolved)
        for each in kind
    )
    return {*places, *(path for side in sides for tool in side.tools for path in tool.found_in)}
