"""A file's syntax tree, and small questions about its nodes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

FUNCTIONS = frozenset(
    {"arrow_function", "function_expression", "function_declaration", "method_definition"}
    | {"generator_function", "generator_function_declaration"}
)
CLASSES = frozenset({"class", "class_declaration", "abstract_class_declaration"})
CALLS = frozenset({"call_expression", "new_expression"})
TYPES = frozenset(
    {"type_annotation", "type_arguments", "type_parameters", "type_alias_declaration", "interface_declaration"}
    | {"ambient_declaration", "implements_clause", "type_predicate_annotation", "asserts_annotation"}
)
WRAPPERS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion"}
)

# Valid syntax that the grammar lacks. The group is overwritten, so that every offset stays.
_NEWER_SYNTAX = [
    (rb"\bexport\s+(type)\s*\*", b" "),
    (rb"(?<!\.)\b(using)(?=\s*[,)=.;}\]?|&!])", b"_"),
    (rb"\bimport\s+(defer)\s*\*", b" "),
    (rb"""\bfrom\s*["'][^"'\n]*["'] *((?:with|assert)\s*\{[^{}\n]*\})""", b" "),
    (rb"[<,]\s*((?:in +out|in|out) +)(?=[A-Z]\w*\s*(?:[,>=]|extends\b))", b" "),
    (rb"""\b(import\(["'][^"'\n]*["']\))(?=\.[A-Z]|\s*>)""", b"_"),
    (rb"\w(<(?:[^<>`]|<[^<>`]{0,200}>){1,400}>)`", b" "),
]
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)


@dataclass(frozen=True, eq=False)
class File:
    path: str
    data: bytes
    root: Node
    broken: bool


@dataclass(unsafe_hash=True, slots=True)  # Never altered, but made so often that `frozen` would cost.
class Place:
    path: str
    node: Node | None = None  # None for the whole of a text file.

    @property
    def line(self) -> int:
        return self.node.start_point[0] + 1 if self.node else 1

    def holds(self, other: "Place") -> bool:
        if not (self.node and other.node and self.path == other.path):
            return False
        return self.node.start_byte <= other.node.start_byte and other.node.end_byte <= self.node.end_byte


@lru_cache(maxsize=2**11)  # Both revisions have most files.
def parse(path: str, data: bytes) -> File:
    parser = _parser(jsx=not path.endswith((".ts", ".mts", ".cts")))
    source = data.replace(b"\0", b" ")  # Legal in a string or a comment, but the end of the file to the grammar.
    root = parser.parse(source).root_node
    for _ in range(3):  # One stumble can hide the next inside what looks like a string.
        if not root.has_error or (patched := _without_newer_syntax(source, root)) == source:
            break
        source, root = patched, parser.parse(patched).root_node
    return File(path, data, root, _is_broken(root))


@cache
def _parser(jsx: bool) -> Parser:
    grammar = tree_sitter_typescript.language_tsx if jsx else tree_sitter_typescript.language_typescript
    return Parser(Language(grammar()))


def _without_newer_syntax(data: bytes, first_try: Node) -> bytes:
    patched = bytearray(data)
    for pattern, filler in _NEWER_SYNTAX:
        for found in re.finditer(pattern, data):
            node = first_try.descendant_for_byte_range(found.start(1), found.start(1) + 1)
            if node and node.type != "string_fragment":
                patched[found.start(1) : found.end(1)] = re.sub(rb"[^\n]", filler, found[1])
    return bytes(patched)


def _is_broken(root: Node) -> bool:
    """Stumbles inside types and JSX do not count: the grammar lags there, and no value depends on them."""
    pending = [root]
    while pending:
        node = pending.pop()
        if node.is_error or node.is_missing:
            return True
        if node.has_error and node.type not in TYPES and not node.type.startswith("jsx_"):
            pending += node.children
    return False


# The evaluator asks these of the same nodes many times over, and tree-sitter builds each answer anew.
remembered = lru_cache(maxsize=2**18)


@remembered
def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


@remembered
def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


@remembered
def parts(node: Node | None) -> list[Node]:
    """Shared between callers, which must not alter it."""
    return [child for child in node.named_children if not child.is_extra] if node else []


@remembered
def parent_of(node: Node) -> Node | None:
    """tree-sitter finds it by walking down from the root."""
    return node.parent


def first_part(node: Node | None) -> Node | None:
    return next(iter(parts(node)), None)


@remembered
def has_keyword(node: Node, keyword: str) -> bool:
    return any(child.type == keyword for child in node.children)


def ancestors(node: Node) -> Iterator[Node]:
    while parent := parent_of(node):
        yield (node := parent)


@remembered
def bare(node: Node) -> Node:
    """Without parentheses and type assertions."""
    while node.type in WRAPPERS and (inner := parts(node)):
        node = inner[-1] if node.type == "type_assertion" else inner[0]
    return node


def unescape(source: str) -> str:
    source = source.replace("\r\n", "\n")
    if "\\" not in source:
        return source
    decoded = _ESCAPE.sub(lambda m: _ESCAPES.get(m[4], m[4]) if m[4] else chr(int(m[1] or m[2] or m[3], 16)), source)
    return decoded.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Joins surrogate pairs.


@remembered
def spelling(node: Node | None) -> str:
    """What a name or a quoted string says."""
    return unescape(text(node)[1:-1]) if node and node.type == "string" else text(node)


def pattern_names(pattern: Node | None) -> Iterator[str]:
    """The variables that a parameter or a destructuring pattern declares."""
    pending = [pattern]
    while pending:
        node = pending.pop()
        if node is None:
            continue
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield text(node)
        elif node.type in ("object_pattern", "array_pattern", "rest_pattern", "formal_parameters"):
            pending += parts(node)
        else:
            pending.append(field(node, "pattern") or field(node, "left") or field(node, "value"))


def own_name(node: Node) -> str | None:
    """The name that a declaration, a property or an assignment gives to what it holds."""
    if node.type in ("variable_declarator", "public_field_definition") or node.type in FUNCTIONS | CLASSES:
        name = field(node, "name")
    elif node.type == "pair":
        name = field(node, "key")
    elif node.type == "assignment_expression" and (left := field(node, "left")):
        name = field(left, "property") or left
    else:
        return None
    return spelling(name) if name and name.type.endswith(("identifier", "string")) else None
