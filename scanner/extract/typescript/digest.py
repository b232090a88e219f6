"""A digest of some code and of all that it reaches, across files."""

import hashlib
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from functools import partial

from tree_sitter import Node

from scanner.extract.typescript import calls, members, modules, statements
from scanner.extract.typescript.convert import ToJson
from scanner.extract.typescript.operations import as_text, forced, is_primitive
from scanner.extract.typescript.syntax import FUNCTIONS, bare, field, first_part, own_name, parts, text
from scanner.extract.typescript.tokens import tokens_of
from scanner.extract.typescript.values import (
    Binding,
    Class,
    Either,
    Evaluation,
    Func,
    Module,
    Obj,
    Schema,
    Scope,
    Unknown,
    Value,
)
from scanner.model.base import Json
from scanner.model.contract import Span, Tool

MAX_PIECES = 5_000
MAX_IMPORTS = 16
_TABLE_VALUES = FUNCTIONS | {"identifier", "shorthand_property_identifier", "member_expression"}


@dataclass(slots=True)
class Code:
    """Syntax, with the scope that gives its outside names their meaning."""

    node: Node
    scope: Scope
    this: Value = None


class Digests:
    def __init__(self, run: Evaluation) -> None:
        self._run = run
        self._described: dict[Hashable, tuple[Value, str, list[tuple[Hashable, Value]]]] = {}
        self._keywords: dict[int, Json] = {}

    def of(self, roots: list[Value], tool: Tool, spans: set[Span]) -> str:
        """Adds to `spans` the code that may build an agent."""
        if not roots:
            return ""
        passed = {
            key for root in map(_as_piece, roots) if isinstance(root, Code) for key in tokens_of(root.node).passed
        }
        lines = []
        for piece, line in self.walk(roots, passed):
            lines.append(line + self._beyond_input(piece, tool))
            if isinstance(piece, Code) and b"tools" in (piece.node.text or b""):
                spans.add((piece.scope.module.file.path, piece.node.start_point[0] + 1, piece.node.end_point[0] + 1))
        return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]

    def walk(self, roots: list[Value], passed: Collection[str] = ()) -> Iterator[tuple[Value, str]]:
        """Each piece reached, with its own digest and the positions of the pieces that it uses.

        Of a table of functions, only the entries whose keys are `passed` count, if any is.
        """
        queue = list({_key(piece): piece for piece in map(_as_piece, roots)}.items())
        positions = {key: position for position, (key, _) in enumerate(queue)}
        for key, piece in queue:
            if passed and (entries := _entries(piece, passed)):
                own, used = "table", _keyed(entries)
            else:
                if key not in self._described:
                    own, values = self._describe(piece)
                    self._described[key] = piece, own, _keyed(values)
                _, own, used = self._described[key]
            for other_key, other in used:
                if other_key not in positions and len(queue) < MAX_PIECES:
                    positions[other_key] = len(queue)
                    queue.append((other_key, other))
            yield piece, f"{own} {[positions.get(other_key) for other_key, _ in used]}"

    def _beyond_input(self, piece: Value, tool: Tool) -> str:
        """A schema's keywords, unless they are the tool's own parameters, which are compared by themselves."""
        if not isinstance(piece, Schema):
            return ""
        if id(piece) not in self._keywords:
            self._keywords[id(piece)] = ToJson().object(piece)
        keywords = self._keywords[id(piece)]
        is_input = (
            keywords.get("properties") == tool.parameters.get("properties") or keywords in tool.properties.values()
        )
        return "" if is_input else repr(keywords)

    def _describe(self, piece: Value) -> tuple[str, list[Value]]:
        used: list[Value] = []
        if isinstance(piece, Code):
            tokens = tokens_of(piece.node)
            own, used = tokens.digest, [self._run.attempt(partial(_meaning, use, piece)) for use in tokens.references]
        elif isinstance(piece, Obj):
            own, used = repr(list(piece.props)), [self._run.attempt(partial(forced, v)) for v in piece.props.values()]
            used += [piece.cls] if piece.cls else []
        elif isinstance(piece, list | Either | Schema):
            inside = piece.code if isinstance(piece, Schema) else piece.options if isinstance(piece, Either) else piece
            own, used = type(piece).__name__, list(inside)
        elif isinstance(piece, Module):
            own, used = "module", [Code(piece.file.root, piece.scope)]
        elif isinstance(piece, Unknown):
            own = f"{piece.package}:{'.'.join(piece.path[1:]) or piece.label}" if piece.package else "unknown"
        else:
            own = as_text(piece)
        return own, used


def _keyed(values: list[Value]) -> list[tuple[Hashable, Value]]:
    return [(_key(piece), piece) for piece in map(_as_piece, values)]


def _entries(piece: Value, keys: Collection[str]) -> list[Value]:
    if not isinstance(piece, Code) or (table := bare(piece.node)).type != "object":
        return []
    entries = parts(table)
    if not all(bare(field(entry, "value") or entry).type in _TABLE_VALUES for entry in entries):
        return []
    return [Code(entry, piece.scope) for entry in entries if (own_name(entry) or text(entry)) in keys]


def _as_piece(value: Value) -> Value:
    if isinstance(value, Func):
        return Code(value.node, value.scope, None if value.node.type == "arrow_function" else value.this)
    return Code(value.node, value.scope, Unknown()) if isinstance(value, Class) else value


def _key(piece: Value) -> Hashable:
    if isinstance(piece, Code):
        return piece.node.id, piece.scope, id(piece.this) if isinstance(piece.this, Obj | Class) else 0
    if isinstance(piece, Unknown):
        return (piece.package, piece.label) if piece.package else "unknown"
    return ("plain", as_text(piece)) if is_primitive(piece) else id(piece)


def _meaning(reference: tuple[str, ...], code: Code) -> Value:
    """As little as explains a use: of `api.orders.get`, only that function."""
    name, *keys = reference
    if name == "this":
        this = code.scope.frame.this if code.this is None else code.this
        return _narrowed(Binding(this), keys, code.scope) if keys else Unknown()
    binding = statements.lookup(name, code.scope)
    return _narrowed(binding or Binding(Unknown(name, package="global")), keys, code.scope)


def _narrowed(binding: Binding, keys: list[str], scope: Scope) -> Value:
    binding = _original(binding)
    declaration = binding.declaration
    is_code = declaration is not None and binding.scope is not None and declaration.type not in modules.IMPORTS
    value = binding.get()
    if isinstance(value, Module) and keys:
        return _narrowed(modules.exported(value, keys[0]) or Binding(), keys[1:], scope)
    if isinstance(value, Unknown) and declaration and keys:
        value = _declared_instance(declaration, scope) or value
    for key in keys:
        if not isinstance(value, Obj | Class) or (isinstance(value, Obj) and value.is_map):
            break
        value = members.member(value, key, scope)
    if isinstance(value, Func | Class | Schema) or not (is_code and declaration and binding.scope):
        return value
    if keys and is_primitive(value) and isinstance(binding.value, Obj):
        return value
    return Code(field(declaration, "value") or declaration, binding.scope)


def _original(binding: Binding) -> Binding:
    """The declaration behind any number of imports."""
    for _ in range(MAX_IMPORTS):
        if not (binding.declaration and binding.scope and binding.declaration.type in modules.IMPORTS):
            break
        source = modules.imported(binding.declaration, binding.scope)
        binding = source if isinstance(source, Binding) else Binding(source)
    return binding


def _declared_instance(parameter: Node, scope: Scope) -> Value:
    """A parameter such as `client: ApiClient` has that class's methods."""
    annotation = first_part(field(parameter, "type"))
    binding = statements.lookup(text(annotation), scope) if annotation else None
    if binding is None or not isinstance(cls := binding.get(), Class):
        return None
    return next(iter(scope.run.instances[cls.node.id]), None) or calls.instantiate(cls, calls.UNKNOWN_ARGUMENTS)
