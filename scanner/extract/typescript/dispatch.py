"""The part of a dispatcher that serves each tool."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from tree_sitter import Node

from scanner.extract.typescript import expressions, members, reach
from scanner.extract.typescript.digest import Code, Digests
from scanner.extract.typescript.operations import is_known_text
from scanner.extract.typescript.syntax import FUNCTIONS, bare, field, own_name, parts, text
from scanner.extract.typescript.tokens import tokens_of
from scanner.extract.typescript.values import Value

_LABELS = ("string", "template_string", "identifier", "member_expression")
_HANDLERS = FUNCTIONS | {"identifier", "member_expression", "call_expression"}


class Dispatch:
    """Every `case "name"`, `if (x === "name")` and `name: handler` in the code that the roots reach."""

    def __init__(self, roots: list[Value], digests: Digests) -> None:
        self.roots = roots
        self._branches: dict[str, list[tuple[Node, Code]]] = defaultdict(list)
        self._keyed: dict[str, list[tuple[Node, Code]]] = defaultdict(list)
        for piece, _ in digests.walk(roots):
            if isinstance(piece, Code):
                tokens = tokens_of(piece.node)
                for node in tokens.branches:
                    piece.scope.run.attempt(partial(self._add_branch, node, piece))
                for node in tokens.keyed:
                    self._add_keyed(node, piece)

    def serving(self, name: str) -> list[Value]:
        found = self._branches.get(name) or self._keyed.get(name, [])
        return [Code(node, reach.try_scope_at(node, at.scope.module) or at.scope, at.this) for node, at in found]

    def _add_branch(self, node: Node, piece: Code) -> None:
        if node.type == "switch_case":
            labels, body = [field(node, "value")], _case_body(node)
        else:
            labels, body = list(_compared(field(node, "condition"))), list(filter(None, [field(node, "consequence")]))
        for label in labels:
            if label and label.type in _LABELS and is_known_text(name := expressions.evaluate(label, piece.scope)):
                self._branches[name] += ((statement, piece) for statement in body)

    def _add_keyed(self, node: Node, piece: Code) -> None:
        key, handler = field(node, "key"), bare(field(node, "value") or node)
        if key and key.type == "computed_property_name":
            name = piece.scope.run.attempt(partial(members.key_of, key, piece.scope))
        else:
            name = own_name(node) or text(node)
        if is_known_text(name) and (handler == node or handler.type in _HANDLERS) and node != piece.node:
            self._keyed[str(name)].append((handler, piece))


def _case_body(case: Node | None) -> list[Node]:
    """Cases without statements fall through to the next."""
    while case and not case.children_by_field_name("body"):
        case = case.next_named_sibling
    statements = [node for node in case.children_by_field_name("body") if not node.is_extra] if case else []
    return parts(statements[0]) if [node.type for node in statements] == ["statement_block"] else statements


def _compared(condition: Node | None) -> Iterator[Node]:
    pending = [condition]
    while pending:
        node = pending.pop()
        if node and (node := bare(node)).type == "binary_expression":
            sides = [field(node, "left"), field(node, "right")]
            if text(field(node, "operator")) in ("===", "=="):
                yield from filter(None, sides)
            else:
                pending += sides
