"""The versions of the packages that the rules name, from manifests and lock files."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase, translate

from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.languages import Language
from scanner.extract.rules import Rule, load_rules
from scanner.extract.scanned import ScannedFiles
from scanner.git import Revision
from scanner.model.contract import AgentChange

# Patterns and not parsers: a lock file of some megabytes takes a second to parse, and we want a few lines of it.
_NAME = r"(?<![\w./@-])(?P<name>[A-Za-z][\w.-]{0,80})"
_NODE_NAME = r"(?P<name>(?:@[\w.-]{1,80}/)?[\w.-]{1,80})"
_SPECIFIER = r"[<>=!~]=?=?[ \t]*\d[\w.*+!]*"
_REQUIREMENT = rf"{_NAME}(?:\[[^\]\n]*\])?[ \t(]*(?P<version>{_SPECIFIER}(?:[ \t]*,[ \t]*{_SPECIFIER})*|@ *\S+)"
_TOML_ENTRY = rf"""^["']?{_NAME}["']? *= *(?:\{{[^\n]*?\b(?:version|rev|tag) *= *)?["'](?P<version>[^"'\n]+)"""
_TOML_LOCK = rf'^name = "{_NAME}"\s+version = "(?P<version>[^"]+)'
_JSON_LOCK = r'"(?:[^"\n]*node_modules/)?{}": \{{[^{{}}]*?"version": "(?P<version>[^"]+)'
_FORMATS: list[tuple[tuple[str, ...], Language, list[str]]] = [
    (("uv.lock", "poetry.lock", "pdm.lock", "pylock*.toml"), "python", [_TOML_LOCK]),
    (("pyproject.toml", "Pipfile"), "python", [_REQUIREMENT, _TOML_ENTRY]),
    (("Pipfile.lock",), "python", [_JSON_LOCK.format(_NAME)]),
    (
        ("*requirements*.txt", "*requirements*.in", "constraints*.txt", "setup.py", "setup.cfg", "environment.y*ml"),
        "python",
        [_REQUIREMENT],
    ),
    (("package.json",), "typescript", [rf'"{_NODE_NAME}"\s*:\s*"(?P<version>(?:[\^~<>=*\d]|latest|\w+:)[^"]*)']),
    (("package-lock.json", "npm-shrinkwrap.json"), "typescript", [_JSON_LOCK.format(_NODE_NAME)]),
    (("yarn.lock",), "typescript", [rf'^"?{_NODE_NAME}@.*\n +version:? "?(?P<version>[^"\s]+)']),
    (("pnpm-lock.yaml",), "typescript", [rf"^  '?/?{_NODE_NAME}[@/](?P<version>\d[\w.+-]*)"]),
    (("bun.lock",), "typescript", [rf'\["{_NODE_NAME}@(?P<version>\d[\w.+-]*)']),
]


def dependency_changes(base: Revision, head: Revision, changed: set[str], config: Config) -> Iterator[AgentChange]:
    """Over all changed manifests together, so that moving a pin from one to another changes nothing."""
    scanned = ScannedFiles(config)
    manifests = [path for path in sorted(changed) if _format(path) and scanned.is_governed_by(path, head.paths)]
    rules = load_rules(config) if manifests else []
    before, after = model_packages(base, manifests, rules), model_packages(head, manifests, rules)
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


def _format(path: str) -> tuple[Language, list[str]] | None:
    folder, name = posixpath.split(path)
    name = f"requirements-{name}" if posixpath.basename(folder) == "requirements" else name
    return next(((ours, forms) for names, ours, forms in _FORMATS if any(fnmatchcase(name, n) for n in names)), None)


def model_packages(revision: Revision, manifests: list[str], rules: list[Rule]) -> dict[str, dict[str, str]]:
    """By package, each version with a file that states it."""
    versions: dict[str, dict[str, str]] = defaultdict(dict)
    for path in manifests:
        if path in revision.paths:
            for name, version in _stated(revision, path, rules):
                versions[name][version] = path
    return versions


def _stated(revision: Revision, path: str, rules: list[Rule]) -> Iterator[tuple[str, str]]:
    language, forms = _format(path) or ("python", [])
    is_named = _matcher([_normal(name) for rule in rules if rule.language == language for name in rule.installed_as])
    try:
        text = re.sub(r"(?m)(^|\s)#.*", "", revision.read(path).decode("utf-8-sig", errors="replace"))
    except UsageError:  # Too large to look into, so any change to it counts.
        yield path, revision.blob_id(path)[:7]
        return
    for form in forms:
        for match in re.finditer(form, text, re.MULTILINE):
            if is_named(name := _normal(match["name"])):
                yield name, re.sub(r"\s|^==", "", match["version"])


def _normal(package: str) -> str:
    return re.sub(r"[._]", "-", package.lower())


def _matcher(globs: list[str]) -> Callable[[str], object]:
    """A glob that starts with `!` takes names out."""
    kept = "|".join(translate(glob) for glob in globs if not glob.startswith("!"))
    left_out = "".join(f"(?!{translate(glob[1:])})" for glob in globs if glob.startswith("!"))
    return re.compile(f"{left_out}(?:{kept})").fullmatch
