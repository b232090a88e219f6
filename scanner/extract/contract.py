"""A revision's Contract."""

from scanner.config.schema import Config
from scanner.extract.effect import effect_of
from scanner.extract.found import Match
from scanner.extract.languages import SUFFIXES, reader_for
from scanner.extract.rules import load_rules, marked_files
from scanner.extract.scope import Scope
from scanner.extract.semgrep import blob_name, locate
from scanner.extract.sources import RevisionSources
from scanner.git import Revision
from scanner.model.contract import Contract


def extract(revision: Revision, config: Config) -> Contract:
    rules, scope, whole = load_rules(config), Scope(config), Contract()
    for language in SUFFIXES:
        paths = sorted(path for path in marked_files(revision, rules, language) if path in scope)
        names = {path: blob_name(revision.blob_id(path), path) for path in paths}
        located = locate({names[path]: revision.read(path) for path in paths}, rules)
        matches = {
            path: [Match(rules[r].id, rules[r].metadata, line, start, end) for start, end, line, r in places]
            for path in paths
            if (places := located[names[path]].places)
        }
        reader = reader_for(language, RevisionSources(revision)) if matches else None
        for path in matches:
            assert reader
            part, _ = reader.read(matches, path)
            for field in Contract.model_fields:
                getattr(whole, field).extend(getattr(part, field))
    renamed = {(tool.file, tool.line, tool.defined_as) for tool in whole.tools}
    kept = [tool for tool in whole.tools if tool.defined_as or (tool.file, tool.line, tool.name) not in renamed]
    whole.tools = list({(tool.file, tool.line, tool.name): tool for tool in kept}.values())
    for tool in whole.tools:
        tool.effect = effect_of(tool.name, tool.annotations, config)
    return whole


def extract_both(base: Revision, head: Revision, config: Config) -> tuple[Contract, Contract]:
    return extract(base, config), extract(head, config)
