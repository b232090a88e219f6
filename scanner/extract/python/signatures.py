"""A function's description and parameters, from its docstring and signature."""

import inspect
import re

import docstring_parser

from scanner.extract.python.expressions import entries
from scanner.extract.python.library import Evaluator
from scanner.extract.python.objects import parameters
from scanner.extract.python.schemas import Field, Schemas
from scanner.extract.python.sites import Site
from scanner.extract.python.statements import NonDefault
from scanner.extract.python.values import (
    MISSING,
    Arguments,
    Class,
    External,
    Function,
    Partial,
    Value,
    first,
    is_data,
    options,
    plain,
    text,
    truth,
)
from scanner.model.base import Json

_PARAMETER_SECTION = re.compile(r"^(Args|Arguments|Parameters|Params):[ \t]*\n(?:(?:[ \t].*)?(?:\n|\Z))*", re.MULTILINE)
_ANY_SECTION = re.compile(
    r"^(?:(?:Args|Arguments|Param(?:eter)?s|Returns?|Yields?|Raises|Examples?|Notes?|Attributes):[ \t]*\n+[ \t]"
    r"|\w[\w ]*\n-{3,}$|:(?:param|returns?|raises|rtype)\b)",
    re.MULTILINE,
)


def unwrapped(subject: Value) -> tuple[Value, Arguments]:
    """The function behind any `functools.partial`, and the arguments that are already given."""
    given = Arguments()
    while isinstance(subject, Partial):
        subject, given = subject.function, subject.arguments.then(given)
    return subject, given


def docstring(evaluator: Evaluator, subject: Value) -> str:
    doc = plain(evaluator.attribute(subject, "__doc__"))
    if isinstance(subject, Partial) and not isinstance(doc, str):
        return docstring(evaluator, subject.function)
    return "" if doc is None else inspect.cleandoc(text(doc)).strip()


def description_of(doc: str, site: Site) -> str:
    if site.api.docstring == "without_parameters":
        return _PARAMETER_SECTION.sub("", doc).strip()
    is_parsed = _switch(site) if site.api.docstring == "whole" else True
    return _ANY_SECTION.split(doc, maxsplit=1)[0].strip() if is_parsed else doc


def _switch(site: Site) -> bool | None:
    """The keyword that turns the parsing of docstrings on or off, if it is given."""
    value = first(site.get([site.api.docstring_switch]))
    return None if value is None else truth(value)


def schema_of(function: Function, given: Arguments, doc: str, site: Site, schemas: Schemas) -> Json:
    evaluator, api, scope = schemas.evaluator, site.api, function.scope
    listed = parameters(function.node.args)
    is_method = function.receiver is not None or (listed and listed[0][0].arg in ("self", "cls"))
    listed = listed[bool(is_method) + len(given.positional) :]
    if api.hides_first and listed and not listed[0][0].annotation:
        listed = listed[1:]
    excluded = first(site.get(api.excluded))
    excluded = evaluator.items(excluded) if isinstance(excluded, list | dict) else [excluded]
    fixed = [name for name, value in given.keywords.items() if not isinstance(value, NonDefault)]
    hidden = {*api.hidden_names, *fixed, *map(text, excluded)}
    uses_docs = api.parameter_docs if _switch(site) is None else _switch(site)
    notes = _parameter_docs(doc) if uses_docs and listed else {}
    # A method's annotations and defaults may name what its class defines.
    scope = function.owner.body if function.owner and not _shadows(function) else scope
    fields = [
        Field(
            parameter.arg,
            evaluator.evaluate(parameter.annotation, scope) if parameter.annotation else External("typing.Any"),
            scope,
            evaluator.evaluate(default, scope) if default else MISSING,
            notes.get(parameter.arg, ""),
        )
        for parameter, default in listed
        if parameter.arg not in hidden
    ]
    spec = function.node.args
    for rest, kind in [(spec.vararg, "list"), (spec.kwarg, "dict")] if api.lists_variadics else []:
        fields += [Field(rest.arg, External(f"builtins.{kind}"), scope, optional=True)] if rest else []
    if "__signature__" in function.attributes:
        fields = _as_signed(fields, function, schemas)
    fields = [field for field in fields if not schemas.is_hidden(field)]
    if api.unwraps_model and len(fields) == 1:
        model = evaluator.annotation(fields[0].annotation, scope)
        if isinstance(model, Class) and not model.is_enum:
            return schemas.given(model, scope)
    return schemas.of_fields(fields)


def _as_signed(fields: list[Field], function: Function, schemas: Schemas) -> list[Field]:
    """The fields that a decorator left in `__signature__`, and those that it added."""
    listed: dict[Value, Value] = {}
    for signature in options(function.attributes["__signature__"]):
        listed |= entries(schemas.evaluator.attribute(signature, "parameters"))
    if not all(map(is_data, listed)):
        schemas.gaps.append("a signature that is set at run time")
        return fields
    added = [
        Field(name, given["annotation"], function.scope, given.get("default", MISSING))
        for name, parameter in listed.items()
        if "annotation" in (given := parameter.arguments.keywords) and "empty" not in given  # Not one of its own.
    ]
    return [field for field in fields if field.name in listed] + added


def _shadows(method: Function) -> bool:
    """A class with a method `list` would turn every `list[str]` into nonsense."""
    assert method.owner
    return bool(
        method.scope.module.index(method.owner.node).keys() & {"list", "dict", "set", "date", "time", "datetime"}
    )


def _parameter_docs(doc: str) -> dict[str, str]:
    try:
        parsed = docstring_parser.parse(doc) if _ANY_SECTION.search(doc) else None
    except (docstring_parser.ParseError, IndexError):
        return {}
    return {entry.arg_name: entry.description or "" for entry in parsed.params} if parsed else {}
