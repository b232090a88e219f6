"""The versions of model SDKs and agent frameworks, from manifests and lock files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from scanner.errors import UsageError
from scanner.extract.scanned import ScannedFiles
from scanner.git import Revision
from scanner.model.contract import AgentChange

_PYTHON_PACKAGES = re.compile(
    r"openai(-agents)?|anthropic|claude-(agent|code)-sdk|google-(genai|generativeai|adk|cloud-aiplatform)|vertexai"
    r"|mcp|fastmcp|lang(chain|graph)(-[\w-]+)?|deepagents|crewai(-tools)?|pydantic-ai(-slim)?|llama-index(-[\w-]+)?"
    r"|smolagents|strands-agents(-tools)?|(py)?autogen(-[\w-]+)?|ag2|semantic-kernel|agent-framework(-[\w-]+)?"
    r"|litellm|mistralai|cohere|groq|ollama|together|xai-sdk|instructor|dspy|haystack-ai|agno|azure-ai-(inference|agents)"
)
_NODE_PACKAGES = re.compile(
    r"ai|openai|langchain|llamaindex|mastra|genkit|fastmcp|ollama|groq-sdk|cohere-ai|@mistralai/mistralai"
    r"|@google/(genai|generative-ai|adk)|@anthropic-ai/[\w-]*sdk|@openai/agents[\w-]*|@modelcontextprotocol/(sdk|server)"
    r"|(?!@ai-sdk/(react|vue|svelte|solid|angular)$)"  # These only draw the page.
    r"@(ai-sdk|langchain|llamaindex|mastra|genkit-ai|openrouter)/[\w-]+"
)

# Patterns and not parsers: a lock file of some megabytes takes a second to parse, and we want a few lines of it.
_NAME = r"(?<![\w./@-])(?P<name>[A-Za-z][\w.-]{0,80})"
_NODE_NAME = r"(?P<name>(?:@[\w.-]{1,80}/)?[\w.-]{1,80})"
_SPECIFIER = r"[<>=!~]=?=?[ \t]*\d[\w.*+!]*"
_REQUIREMENT = rf"{_NAME}(?:\[[^\]\n]*\])?[ \t(]*(?P<version>{_SPECIFIER}(?:[ \t]*,[ \t]*{_SPECIFIER})*|@ *\S+)"
_TOML_ENTRY = rf"""^["']?{_NAME}["']? *= *(?:\{{[^\n]*?\b(?:version|rev|tag) *= *)?["'](?P<version>[^"'\n]+)"""
_TOML_LOCK = rf'^name = "{_NAME}"\s+version = "(?P<version>[^"]+)'
_JSON_LOCK = r'"(?:[^"\n]*node_modules/)?{}": \{{[^{{}}]*?"version": "(?P<version>[^"]+)'
_FORMATS = [
    (("uv.lock", "poetry.lock", "pdm.lock", "pylock*.toml"), _PYTHON_PACKAGES, [_TOML_LOCK]),
    (("pyproject.toml", "Pipfile"), _PYTHON_PACKAGES, [_REQUIREMENT, _TOML_ENTRY]),
    (("Pipfile.lock",), _PYTHON_PACKAGES, [_JSON_LOCK.format(_NAME)]),
    (
        ("*requirements*.txt", "*requirements*.in", "constraints*.txt", "setup.py", "setup.cfg", "environment.y*ml"),
        _PYTHON_PACKAGES,
        [_REQUIREMENT],
    ),
    (("package.json",), _NODE_PACKAGES, [rf'"{_NODE_NAME}"\s*:\s*"(?P<version>(?:[\^~<>=*\d]|latest|\w+:)[^"]*)']),
    (("package-lock.json", "npm-shrinkwrap.json"), _NODE_PACKAGES, [_JSON_LOCK.format(_NODE_NAME)]),
    (("yarn.lock",), _NODE_PACKAGES, [rf'^"?{_NODE_NAME}@.*\n +version:? "?(?P<version>[^"\s]+)']),
    (("pnpm-lock.yaml",), _NODE_PACKAGES, [rf"^  '?/?{_NODE_NAME}[@/](?P<version>\d[\w.+-]*)"]),
    (("bun.lock",), _NODE_PACKAGES, [rf'\["{_NODE_NAME}@(?P<version>\d[\w.+-]*)']),
]


def dependency_changes(
    base: Revision, head: Revision, changed: set[str], scanned: ScannedFiles
) -> Iterator[AgentChange]:
    """Over all changed manifests together, so that moving a pin from one to another changes nothing."""
    manifests = [path for path in sorted(changed) if _format(path) and scanned.is_governed_by(path, head.paths)]
    before, after = _versions(base, manifests), _versions(head, manifests)
    for name in sorted(before.keys() | after.keys()):
        old, new = before[name], after[name]
        if old.keys() != new.keys():
            was, now = (_listed(one.keys() - other.keys()) for one, other in ((old, new), (new, old)))
            how = (
                f"changed from `{was}` to `{now}`"
                if was and now
                else f"`{was or now}` was {'removed' if was else 'added'}"
            )
            file = next(path for version, path in (old | new).items() if (version in old) != (version in new))
            yield AgentChange(kind="dependency", detail=f"`{name}` {how}", file=file)


def _listed(versions: set[str]) -> str:
    """A manifest's `^1.2.0` adds nothing to its lock file's `1.2.0`."""
    return ", ".join(sorted(versions - {f"{sign}{version}" for version in versions for sign in ("^", "~", ">=")}))


def _format(path: str) -> tuple[re.Pattern[str], list[str]] | None:
    folder, name = posixpath.split(path)
    name = f"requirements-{name}" if posixpath.basename(folder) == "requirements" else name
    return next(((known, forms) for names, known, forms in _FORMATS if any(fnmatchcase(name, n) for n in names)), None)


def _versions(revision: Revision, manifests: list[str]) -> dict[str, dict[str, str]]:
    """By package, each version with a file that states it."""
    versions: dict[str, dict[str, str]] = defaultdict(dict)
    for path in manifests:
        if path in revision.paths:
            for name, version in _stated(revision, path):
                versions[name][version] = path
    return versions


def _stated(revision: Revision, path: str) -> Iterator[tuple[str, str]]:
    known, forms = _format(path) or (_PYTHON_PACKAGES, [])
    try:
        text = re.sub(r"(?m)(^|\s)#.*", "", revision.read(path).decode("utf-8-sig", errors="replace"))
    except UsageError:  # Too large to look into, so any change to it counts.
        yield path, revision.blob_id(path)[:7]
        return
    for form in forms:
        for match in re.finditer(form, text, re.MULTILINE):
            name = re.sub(r"[._]", "-", match["name"].lower())
            if known.fullmatch(name):
                yield name, re.sub(r"\s|^==", "", match["version"])
