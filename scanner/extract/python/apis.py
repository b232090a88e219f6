"""The rules' metadata: how each framework's decorators, constructors and base classes are read."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, partial
from typing import Literal, Self

from pydantic import AliasChoices, Field, field_validator, model_validator

from scanner.config.schema import Config
from scanner.extract.python.values import last_part
from scanner.extract.rules import load_rules
from scanner.extract.vocabulary import PARTS, Vocabulary, is_position
from scanner.model.base import Json, Many

Kind = Literal[
    "decorator", "tool", "class", "toolset", "dict", "shape", "agent", "prompt", "mount", "dispatcher", "context"
]


class Api(Vocabulary):
    """One entry of `metadata.apis`, over the rest of the metadata. docs/python.md explains the keys that it adds."""

    kind: Kind = "decorator"
    name: Many[str] = ["name"]
    description: Many[str] = ["description"]
    handler: Many[str] = Field(["func", "fn", "function"], validation_alias=AliasChoices("handler", "function"))
    names: Many[str] = []
    resembling: re.Pattern[str] | None = None
    untyped: bool = False
    inputs: Many[str] = []
    required: Many[str] = []
    excluded: Many[str] = []
    methods: Many[str] = []
    is_server: bool = False
    server: Many[str] = []
    prefix: Many[str] = []
    wraps: bool = False
    in_family: bool = False
    # How a function becomes a schema.
    docstring: Literal["whole", "summary", "without_parameters"] = "whole"
    docstring_switch: str = ""
    parameter_docs: bool = False
    annotated_text: bool = False
    lists_variadics: bool = False
    unwraps_model: bool = False
    hidden_types: Many[str] = []
    hidden_names: Many[str] = []
    hidden_unless: str = ""
    hides_first: bool = False
    object_types: Many[str] = []

    @field_validator("kind", mode="before")
    @classmethod
    def _synonym(cls, kind: object) -> object:
        return "toolset" if kind == "toolkit" else kind

    @property
    def uses_positions(self) -> bool:
        return any(is_position(path.partition(".")[0]) for part in PARTS for path in getattr(self, part))

    def is_from(self, name: str) -> bool:
        return not self.packages or name.startswith(tuple(f"{package}." for package in self.packages))


class Metadata(Api):
    apis: list[Api] = []

    @model_validator(mode="after")
    def _names_its_keywords(self) -> Self:
        for api in self.entries():
            needed = {"agent": [], "toolset": ["tools"]}.get(api.kind, ["handler"])
            for key in ("name", "description", *needed):
                if not getattr(api, key):
                    raise ValueError(f"`{key}` is empty. List the keyword that holds it")
        return self

    def entries(self) -> list[Api]:
        if "apis" not in self.model_fields_set:
            return [self]
        return [self.model_copy(update=entry.model_dump(exclude_unset=True)) for entry in self.apis]


class Catalog:
    def __init__(self, apis: list[Api]) -> None:
        self._named: dict[str, list[Api]] = defaultdict(list)
        self._untyped: dict[str, list[Api]] = defaultdict(list)
        for api in apis:
            for name in api.names:
                self._named[name].append(api)
                if api.untyped and "." in name:
                    self._untyped[last_part(name)].append(api)
        self._resembling = [(api.resembling, api) for api in apis if api.resembling]
        self.methods = {last_part(name) for name in self._named if "." in name}
        self.dicts = cache(partial(_mentioned_first, [api for api in apis if api.kind == "dict"]))
        self._likeliest = cache(lambda method, source: _mentioned_first(self._untyped.get(method, []), source))
        self.object_types = tuple({prefix for api in apis for prefix in api.object_types})

    def named(self, names: Iterable[str], *kinds: Kind, is_method: bool = False) -> Api | None:
        for name in names:
            for ending in (".".join(name.split(".")[-2:]), last_part(name))[: 1 if is_method else 2]:
                for api in self._named.get(ending, []):
                    if api.kind in kinds and api.is_from(name):
                        return api
        return None

    def resembling(self, name: str) -> Api | None:
        return next((api for pattern, api in self._resembling if pattern.search(name)), None)

    def untyped(self, method: str, source: bytes) -> Api | None:
        """For a receiver of unknown class: of the frameworks with such a method, one that the file mentions."""
        return next(iter(self._likeliest(method, source)), None)


def _mentioned_first(apis: list[Api], source: bytes) -> list[Api]:
    return sorted(apis, key=lambda api: not any(f"from {package}".encode() in source for package in api.packages))


def apis_of(metadata: Json) -> list[Api]:
    return Metadata.model_validate(metadata).entries()


@cache
def built_in_apis() -> dict[str, list[Api]]:
    """All of them, matched or not: a base class or a decorator is often imported far from where it is used."""
    return {rule.id: apis_of(rule.metadata) for rule in load_rules(Config()) if rule.language == "python"}
