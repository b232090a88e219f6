"""Definitions that nothing can reach. In any doubt, a definition counts as used."""

import posixpath
import re
from collections import Counter
from pathlib import PurePosixPath

from scanner.extract.found import EVERY_MATCH
from scanner.extract.typescript import modules
from scanner.extract.typescript.sites import Site
from scanner.extract.typescript.syntax import FUNCTIONS, File, ancestors, bare, field, has_keyword, own_name
from scanner.extract.typescript.values import Evaluation, Module

_NO_USE = re.compile(r"^[ \t]*//.*|^import\s*\{(?:(?!\bas\b)[^{}])*\}", re.MULTILINE)  # A comment or a plain import.
_WHOLE_IMPORT = r"""(\*[^;\n]{0,80}from|require\(|import\()\s*["'`][^"'`\n]*/%s(\.\w+)?["'`]"""


def unused_sites(module: Module) -> set[Site]:
    """Only beside tools that are used by name: without those, a loader may take whatever is in the folder."""
    run, file = module.run, module.file
    if PurePosixPath(file.path).stem == "index":
        return set()
    unused = {site for site, name in _holders(file, run).items() if not _is_mentioned(name, file, run)}
    if not unused or not _has_used_neighbour(file, run) or _is_entry_point(file, run) or is_imported_whole(file, run):
        return set()
    return unused


def _holders(file: File, run: Evaluation) -> dict[Site, str]:
    sites = (site for sites in run.project.sites(file).values() for site in sites if site.rule.kind == "tool")
    return {site: name for site in sites if (name := _holder(site))}


def _holder(site: Site) -> str | None:
    """The top-level name without whose use the site has no effect."""
    chain = [site.node, *ancestors(site.node)]
    declaration = next((node for node in reversed(chain[-4:]) if own_name(node)), None)
    if declaration is None or has_keyword(chain[-2], "default"):
        return None
    name, value = own_name(declaration) or "", field(declaration, "value")
    if declaration.type == "function_declaration" or (value and value.type in FUNCTIONS):
        return name if "tool" in name.lower() else None  # A framework calls others, such as `POST`, by convention.
    only_builds = site.node.type == "object" or site.rule.packages
    return name if only_builds and value and bare(value) == site.node else None


def _is_mentioned(name: str, file: File, run: Evaluation) -> bool:
    if _words(file.path, run)[name] > 1:
        return True
    return any(_words(path, run)[name] for path in run.project.sources.containing(name) if path != file.path)


def _words(path: str, run: Evaluation) -> Counter[str]:
    run.files.add(path)
    if path not in run.project.words:
        source = _NO_USE.sub("", str(modules.read_text(path, run)))
        run.project.words[path] = Counter(re.findall(r"[\w$]+", source))
    return run.project.words[path]


def _has_used_neighbour(file: File, run: Evaluation) -> bool:
    run.files.add(EVERY_MATCH)
    project, folder = run.project, posixpath.dirname(file.path)
    if folder not in project.used_by_name:
        beside = filter(None, (project.file(path) for path in project.matches if posixpath.dirname(path) == folder))
        uses = (_is_imported(name, other, run) for other in beside for name in _holders(other, run).values())
        project.used_by_name[folder] = any(uses)
    return project.used_by_name[folder]


def _is_imported(name: str, file: File, run: Evaluation) -> bool:
    containing = run.project.sources.containing
    users = set(containing(name)) - {file.path}
    return bool(users) and not users.isdisjoint(containing(f"/{PurePosixPath(file.path).stem}"))


def _is_entry_point(file: File, run: Evaluation) -> bool:
    manifest = posixpath.join(run.project.resolver.package_folder(file.path), "package.json")
    named_or_wildcard = rf'/{re.escape(PurePosixPath(file.path).stem)}\.|"\.[^"]*\*[^"]*"\s*:'
    return bool(re.search(named_or_wildcard, str(modules.read_text(manifest, run))))


def is_imported_whole(file: File, run: Evaluation) -> bool:
    """By an import that names none of its exports."""
    stem = PurePosixPath(file.path).stem
    importers = (str(modules.read_text(path, run)) for path in run.project.sources.containing(f"/{stem}"))
    return any(re.search(_WHOLE_IMPORT % re.escape(stem), source) for source in importers)
