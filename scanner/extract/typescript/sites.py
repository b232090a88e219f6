"""A rule's metadata, and the nodes that its matches stand for. docs/typescript.md describes each word."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, Self

from pydantic import ConfigDict, model_validator
from tree_sitter import Node

from scanner import files
from scanner.extract import shapes
from scanner.extract.found import Match
from scanner.extract.typescript.syntax import CALLS, CLASSES, File, Place, field, own_name, parts, text
from scanner.extract.vocabulary import PARTS, Vocabulary, is_position
from scanner.model.base import Json, Many

SDK_METHOD = "setToolRequestHandlers"  # Only the MCP SDK's `McpServer` has it, and minifiers keep the name.
_SITES = CALLS | CLASSES | {"object"}
_ON_THE_WAY_UP = frozenset(
    {"identifier", "property_identifier", "shorthand_property_identifier", "member_expression", "pair", "string"}
    | {"parenthesized_expression", "sequence_expression", "extends_clause", "class_heritage", "await_expression"}
)
_ON_THE_WAY_DOWN = ("expression_statement", "decorator", "export_statement", "await_expression")


class Api(Vocabulary):
    """Of a part's paths, the first that gives a value of the right type counts."""

    model_config = ConfigDict(extra="ignore")

    kind: Literal["tool", "list", "dispatcher", "toolset", "agent", "prompt"] = "tool"
    by_shape: bool = False  # From `kind: shape`.
    in_family: bool = False  # Its family has been judged, so it need only have a name.
    min_arguments: int = 0
    requires: Many[Literal["description", "parameters", "handler"]] = []
    without: Many[str] = []
    named_by_key: bool = False
    name: Many[str] = ["0", "*.name", "*.id"]
    description: Many[str] = ["*.description", "1"]
    parameters: Many[str] = ["*.inputSchema", "*.input_schema", "*.parameters", "*.schema", "1", "2"]
    default_parameters: Json = {"type": "object", "properties": {}}
    handler: Many[str] = ["-1", "0", "*.execute", "*.handler", "*.func"]
    annotations: Many[str] = ["*.annotations"]
    approval: Many[str] = ["*.needsApproval", "*.requireApproval"]
    tools: Many[str] = ["*.tools"]
    prompt: Many[str] = ["*.instructions", "*.system", "*.systemPrompt"]
    model: Many[str] = ["*.model"]

    @model_validator(mode="before")
    @classmethod
    def _any_form(cls, given: Json) -> Json:
        """Here the match itself tells whether it is a decorator, a class or an object."""
        is_form = given.get("kind") in ("decorator", "class", "dict", "shape")
        return given | {"kind": "tool", "by_shape": given["kind"] == "shape"} if is_form else given

    @model_validator(mode="after")
    def _keywords_as_paths(self) -> Self:
        """A keyword is a key of any argument, or the position that `positional` gives it."""
        for part in PARTS:
            paths = getattr(self, part)
            if self.positional and part not in self.model_fields_set:
                paths = [part, *(path for path in paths if not is_position(path))]
            vars(self)[part] = [each for path in paths for each in self._paths_for(*path.split("."))]
        return self

    def _paths_for(self, start: str, *keys: str) -> list[str]:
        positions = [str(at) for at, keyword in enumerate(self.positional) if keyword == start]
        starts = [start] if start == "*" or is_position(start) else [*positions, f"*.{start}"]
        return [".".join((each, *keys)) for each in starts]

    @property
    def is_guess(self) -> bool:
        """It matches look-alikes too, and gives way to any other rule."""
        return bool(self.requires) or self.by_shape

    def accepts(self, package: str) -> bool:
        return not self.packages or any(fnmatchcase(package, pattern) for pattern in self.packages)


@dataclass(frozen=True, eq=False)
class Site:
    rule: Api
    path: str
    node: Node

    @property
    def place(self) -> Place:
        return Place(self.path, self.node)


def sites_in(file: File, matches: list[Match]) -> dict[int, list[Site]]:
    sites: dict[int, list[Site]] = defaultdict(list)
    rules: dict[int, Api] = {}
    library = _inlined_servers(file)
    for match in matches:
        if any(match.start in span for span in library):
            continue
        if id(match.metadata) not in rules:
            rules[id(match.metadata)] = files.validate(Api, match.metadata, f"rule `{match.rule}`")
        rule = rules[id(match.metadata)]
        for node in _located(file, match, rule):
            if rule.by_shape and node.type == "object" and not _may_have_parts(node):
                continue
            node = _with_wrapper(node) if rule.by_shape else node
            if not node.has_error and all(site.rule is not rule for site in sites[node.id]):
                sites[node.id].append(Site(rule, file.path, node))
    return dict(sites)


def _with_wrapper(literal: Node) -> Node:
    """In `{ definition: { name, ... }, invoke }` the outer object has the code, and is called a tool."""
    pair = literal.parent
    is_wrapped = pair and pair.type == "pair" and own_name(pair) in shapes.WRAPPERS
    outer = pair.parent if pair and is_wrapped else None
    return outer if outer and "handler" in shapes.parts_among(_keys_beside(literal, outer)) else literal


def _keys_beside(inner: Node, outer: Node) -> list[str]:
    return [own_name(part) or text(part)[:40] for part in parts(outer) if part != inner.parent]


def _may_have_parts(literal: Node) -> bool:
    """Most objects with a name have nothing else of a tool's, and getting the evaluator to one is costly."""
    keys = [own_name(part) or text(part)[:40] for part in parts(literal)]
    is_open = any(part.type == "spread_element" for part in parts(literal))
    return is_open or bool(shapes.keys_for("description", keys) or shapes.keys_for("parameters", keys))


def _inlined_servers(file: File) -> list[range]:
    """The MCP SDK's own class, copied in by a bundler, lists and serves only what is registered elsewhere."""
    methods = (mention.parent for mention in mentions(file, SDK_METHOD))
    bodies = (method.parent for method in methods if method and method.type == "method_definition")
    return [range(body.start_byte, body.end_byte) for body in bodies if body]


def _located(file: File, match: Match, rule: Api) -> Iterator[Node]:
    """The call, object, class or module that a match names. A match in a comment or a string names none."""
    node = file.root.named_descendant_for_byte_range(match.start, match.end)
    if node and node.parent and (alias := field(node.parent, "alias")) and node.parent.type == "import_specifier":
        uses = (_site_above(mention) for mention in mentions(file, text(alias)))
        yield from (site for site in uses if site and site.type != "object")
        return
    if file.data[match.start : match.end] == b"export" and node and node.type == "export_statement":
        yield file.root
        return
    if node and node.parent and node.parent.type == "method_definition" and rule.is_guess:
        node = node.parent.parent
    while node and node.type in _ON_THE_WAY_DOWN and parts(node):
        node = parts(node)[-1]
    if node and (site := _site_above(node)):
        yield site


def _site_above(node: Node | None) -> Node | None:
    while node and node.type in _ON_THE_WAY_UP:
        node = node.parent
    return node if node and node.type in _SITES else None


def mentions(file: File, name: str) -> Iterator[Node]:
    """Each variable or property of that name."""
    for found in re.finditer(re.escape(name.encode()) + rb"(?![\w$])", file.data):
        node = file.root.named_descendant_for_byte_range(*found.span())
        if node and node.start_byte == found.start() and node.type.endswith("identifier"):
            yield node
