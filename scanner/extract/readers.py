"""Each language's reader, imported on first use."""

from scanner import files
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.found import Reader, Sibling, Sources
from scanner.extract.languages import Language, language_of
from scanner.extract.rules import FILE_KEYS, Rule
from scanner.model.base import Model


def reader_for(language: Language, sources: Sources) -> Reader:
    if language == "python":
        from scanner.extract.python.reader import PythonReader

        return PythonReader(sources)
    from scanner.extract.typescript.reader import TypeScriptReader

    return TypeScriptReader(sources)


def siblings_in(path: str, data: bytes) -> list[Sibling]:
    """None in a file that cannot be parsed, which only a rule's match makes a gap."""
    try:
        if language_of(path) == "python":
            from scanner.extract.python import siblings, syntax

            return [sibling for _, sibling in siblings.siblings_of(syntax.tree_of(path, data))]
        from scanner.extract.typescript.siblings import siblings_of
        from scanner.extract.typescript.syntax import parse

        return siblings_of(parse(path, data))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def check_metadata(rules: list[Rule], config: Config) -> None:
    """A misspelt key would quietly give wrong schemas."""
    for rule in (rule for rule in rules if rule.file in config.scan.rules):
        model, place = _metadata_model(rule.language), f"{rule.file}: `metadata` of rule `{rule.id}`"
        known = [*FILE_KEYS, *model.model_fields]
        for key in map(str, rule.metadata):
            if key not in known and (key, rule.language) != ("function", "python"):  # A synonym of `handler`.
                fix = (
                    files.did_you_mean(key, known)
                    or f" Remove it, or use a key from docs/frameworks.md or docs/{rule.language}.md."
                )
                raise UsageError(f"{place}: unknown key `{key}`.{fix}")
        files.validate(model, rule.metadata, place)


def _metadata_model(language: Language) -> type[Model]:
    if language == "python":
        from scanner.extract.python.apis import Metadata

        return Metadata
    from scanner.extract.typescript.sites import Api

    return Api
