"""Values that a repository's tests, seeds and manuals give to something of a parameter's name: `plan="pro"`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from scanner.cases import schema, words
from scanner.cases.material.eval_sets import MOST_FILES, is_recorded
from scanner.errors import UsageError
from scanner.git import Revision
from scanner.log import redact_json
from scanner.model.contract import Contract

LARGEST_FILE = 200_000
MOST_VALUES = 3

_WRITTEN_BY_HAND = ["*.py", "*.ts", "*.tsx", "*.js", "*.md"]
# Elsewhere, as in a script, a value may name something in production.
_SHOWS_USE = re.compile(r"(?i)test|spec|seed|mock|fixture|sample|example|demo|eval|tool|agent|prompt|readme")
# Any program has these, for other things than its tools.
_GENERAL = words.wordset(
    "name title content description message text body query reason value path type kind state status category label "
    "tag key color size mode format language role region source target from to level style input output data info "
    "summary details note notes url link image file action command code prompt question topic subject context field "
    "position direction width height count limit step unit units time date method model task options filter order "
    "src dest priority x y a b n q start end scope request result response user owner author group version icon weight "
    "slug handle"
)
# These may be somebody's own.
_PERSONAL = re.compile(
    r"\b(id|ids|number|no|code|key|token|secret|password|pin|pan|ssn|iban|email|phone|address|birth|dob)$"
    r"|^(file|new|old|display|full|first|last|content|class) "
)
_ASSIGNED = re.compile(
    r"""\b(\w{2,40}+)["']? ?[:=] ?(?:(["'])([A-Za-z][\w ,./&-]{1,50}+)\2(?![\w"'])|(\d{1,6}(?:\.\d{1,3})?)(?![\w.]))"""
)
_NO_EXAMPLE = re.compile(
    r"(?i)test|fake|invalid|unknown|non.?exist|dummy|error|missing|\b(foo|bar|n/a|none|all|any|default|str|string)\b"
    r"|\b(should|not|new|old|other|some|updated)\b"
    r"|\d{5}|^(dr|mrs?|ms)\b|( \S+){5}"
)


def assigned(revision: Revision, contract: Contract) -> dict[str, list[Any]]:
    """By a parameter's label, the most frequent first."""
    names = sorted({name for name in _parameters(contract) if _is_particular(words.label_of(name))})
    labels = {*map(words.label_of, names)}
    paths = revision.grep(names, _WRITTEN_BY_HAND) if names else set()
    counts: dict[str, Counter[Any]] = defaultdict(Counter)
    for path in sorted(path for path in paths if _SHOWS_USE.search(path) and not is_recorded(path))[:MOST_FILES]:
        with suppress(UsageError):
            for name, _, text, number in _ASSIGNED.findall(revision.read(path)[:LARGEST_FILE].decode(errors="replace")):
                if (label := words.label_of(name)) in labels and _is_an_example(text or number, label):
                    counts[label][text or float(number)] += 1
    return {label: [value for value, _ in found.most_common(MOST_VALUES)] for label, found in counts.items()}


def _parameters(contract: Contract) -> Iterator[str]:
    for tool in contract.tools:
        for name, parameter in tool.properties.items():
            shape = schema.plain(parameter)
            yield from (name, *schema.properties(shape), *schema.properties(schema.plain(shape.get("items"))))


def _is_particular(label: str) -> bool:
    return bool(label) and label not in _GENERAL and not _PERSONAL.search(label)


def _is_an_example(text: str, label: str) -> bool:
    is_its_own_name = {*words.terms(text)} <= {*words.terms(label)} and not text[0].isdigit()
    return not (is_its_own_name or _NO_EXAMPLE.search(text) or not text.strip("0.")) and redact_json(text) == text
