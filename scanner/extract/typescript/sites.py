"""A rule's metadata, and the nodes that its matches stand for. docs/typescript.md describes each word."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal

from pydantic import ConfigDict
from tree_sitter import Node

from scanner import files
from scanner.extract.found import Match
from scanner.extract.typescript.syntax import CALLS, CLASSES, File, Place, field, parts, text
from scanner.model.base import Json, Many, Model

SDK_METHOD = "setToolRequestHandlers"  # Only the MCP SDK's `McpServer` has it, and minifiers keep the name.
_SITES = CALLS | CLASSES | {"object"}
_ON_THE_WAY_UP = frozenset(
    {"identifier", "property_identifier", "shorthand_property_identifier", "member_expression", "pair", "string"}
    | {"parenthesized_expression", "sequence_expression", "extends_clause", "class_heritage", "await_expression"}
)
_ON_THE_WAY_DOWN = ("expression_statement", "decorator", "export_statement", "await_expression")


class Api(Model):
    """A path is an argument's position (or `*` for any) and then keys. The first value of the right type is taken."""

    model_config = ConfigDict(extra="ignore")

    framework: str = "custom"
    kind: Literal["tool", "list", "dispatcher", "toolset", "agent", "prompt"] = "tool"
    packages: Many[str] = []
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
    tools: Many[str] = ["*.tools"]
    prompt: Many[str] = ["*.instructions", "*.system", "*.systemPrompt"]
    model: Many[str] = ["*.model"]

    @property
    def is_guess(self) -> bool:
        """It matches look-alikes too, and gives way to any other rule."""
        return bool(self.requires)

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
            if not node.has_error and all(site.rule is not rule for site in sites[node.id]):
                sites[node.id].append(Site(rule, file.path, node))
    return dict(sites)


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
