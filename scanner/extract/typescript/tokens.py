"""A piece of code reduced to what it does: no layout, quotes, comments, types or variable names."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache

from tree_sitter import Node

from scanner.extract.typescript.syntax import (
    CLASSES,
    FUNCTIONS,
    TYPES,
    WRAPPERS,
    bare,
    field,
    parts,
    pattern_names,
    spelling,
    text,
    unescape,
)

_VARIABLES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "this")
_SILENT = TYPES | {"accessibility_modifier", "override_modifier", "empty_statement", "comment"}
_LAYOUT = frozenset({";", ",", "(", ")", "{", "}", "=>", ":", "?", "const", "let", "var", "readonly", "function", "`"})
_UNWRITTEN = _SILENT | _LAYOUT
_TRANSPARENT = frozenset({"formal_parameters", "required_parameter", "optional_parameter", "expression_statement"})
_MAX_MEMBERS = 4
_DECLARING = {
    **dict.fromkeys(("variable_declarator", "enum_declaration"), "name"),
    **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
    **dict.fromkeys(("arrow_function", "catch_clause"), "parameter"),
    "for_in_statement": "left",
}


@dataclass(frozen=True)
class Tokens:
    digest: str
    references: list[tuple[str, ...]]  # Outside names in order of first use, each with the members taken of it.
    branches: list[Node]  # Cases and ifs, among which a dispatcher chooses.
    keyed: list[Node]  # Properties, of which a table of handlers is made.
    passed: set[str]  # The strings that it hands to calls, which may pick from such a table.


@lru_cache(maxsize=2**15)
def tokens_of(root: Node) -> Tokens:
    words: list[str] = []
    numbers: dict[str, int] = {}
    uses: dict[tuple[str, ...], None] = {}
    declared: set[str] = set()
    taken: dict[int, tuple[str, ...]] = {}  # The members that are taken of a node, by its id.
    branches, keyed, passed = [], [], set[str]()
    own_name = field(root, "name") if root.type in FUNCTIONS | CLASSES else None
    pending: list[Node | str] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            words.append(node)
            continue
        kind = node.type
        if kind in _UNWRITTEN or node == own_name:
            continue
        if kind in _VARIABLES:
            name = text(node)
            if kind.startswith("shorthand"):
                pending += ["end", f"#{numbers.setdefault(name, len(numbers))}", repr(name), "pair"]
            else:
                words.append(f"#{numbers.setdefault(name, len(numbers))}")
            uses[(name, *taken.get(node.id, ())[:_MAX_MEMBERS])] = None
        elif (word := _literal(node, kind)) is not None:
            words.append(word)
        else:
            pending += _inside(node, kind)[::-1]
            if kind in ("member_expression", "non_null_expression"):
                key = node.child_by_field_name("property")
                taken[node.children[0].id] = (*([text(key)] if key else []), *taken.get(node.id, ()))
            if kind in _DECLARING:
                declared.update(pattern_names(field(node, _DECLARING[kind])))
            elif kind.endswith("_declaration") and node != root:
                declared.add(text(field(node, "name")))
        if kind in ("switch_case", "if_statement"):
            branches.append(node)
        elif kind in ("pair", "method_definition", "shorthand_property_identifier"):
            keyed.append(node)
        elif kind == "arguments":
            passed.update(spelling(argument) for argument in node.children if argument.type == "string")
    digest = hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()
    return Tokens(digest, [use for use in uses if use[0] not in declared], branches, keyed, passed)


def _literal(node: Node, kind: str) -> str | None:
    if kind in ("string", "property_identifier"):
        return repr(spelling(node))
    if kind == "template_string" and all(part.type != "template_substitution" for part in node.named_children):
        return repr(unescape(text(node)[1:-1]))
    if kind == "jsx_text":
        return " ".join(text(node).split())
    if kind == "number":
        return text(node).lower().replace("_", "")
    if not node.is_named:
        return kind  # A keyword or an operator.
    return None if node.child_count else text(node).replace("\r\n", "\n")


def _inside(node: Node, kind: str) -> list[Node | str]:
    if kind in WRAPPERS:
        return [bare(node)] if parts(node) else []
    if kind in _TRANSPARENT or (kind == "statement_block" and len(parts(node)) == 1):  # Optional braces.
        return list(node.children)
    if kind == "return_statement" and (block := node.parent) and (owner := block.parent) and owner.type in FUNCTIONS:
        return list(parts(node))  # `() => x` is `() => { return x }`.
    label = "function" if kind in FUNCTIONS else kind.removesuffix("_pattern").replace("variable_decl", "lexical_decl")
    return [label, *node.children, "end"]
