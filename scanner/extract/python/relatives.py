"""The tools of a family that has been judged as a whole, so that each member need only have a name."""

import ast
import posixpath
from collections.abc import Iterator
from functools import cached_property, partial

from scanner.extract import shapes
from scanner.extract.found import Sibling
from scanner.extract.python.guesses import Guess, Guesser, Parts, bases_of, is_abstract, methods_of
from scanner.extract.python.modules import Module
from scanner.extract.python.siblings import siblings_of
from scanner.extract.python.syntax import Definition, spelling
from scanner.extract.python.values import Arguments, CallResult, Class, External, Function, Namespace, Value, first


class Relatives(Guesser):
    def _members(self, module: Module) -> dict[ast.AST, Sibling]:
        if module.path not in self._by_file:
            chosen = {(match.line, match.start) for match in module.matches}
            found = siblings_of(module.tree) if chosen else []
            self._by_file[module.path] = {node: each for node, each in found if (each.line, each.span[0]) in chosen}
        return self._by_file[module.path]

    @cached_property
    def _by_file(self) -> dict[str, dict[ast.AST, Sibling]]:
        return {}

    def decorate(self, subject: Value, node: Definition | ast.ClassDef, scope: Namespace) -> Value:
        members = self._members(scope.module)
        for maker in [each for each in [*node.decorator_list, node] if each in members][:1]:
            read = self._class_member if isinstance(node, ast.ClassDef) else partial(self._function_member, maker)
            self.note(scope, partial(read, subject, scope))
        return super().decorate(subject, node, scope)

    def evaluate(self, node: ast.expr, scope: Namespace) -> Value:
        value = super().evaluate(node, scope)
        if (member := self._members(scope.module).get(node)) and member.form != "decorated":
            self.note(scope, partial(self._value_member, first(value), member, node, scope))
        return value

    def _class_member(self, cls: Class, scope: Namespace) -> Iterator[Guess]:
        if is_abstract(cls) or (bases_of(cls) and not (cls.classes[1:] or cls.node.decorator_list)):
            return  # Another package's base class makes that package's things.
        parts = self.of_members(self.instance(cls))
        self.complete(parts, cls)
        is_adapter = "mcp" in shapes.words(cls.node.name)[:1]  # It takes the name of each tool that a server lists.
        if parts.name is None and not (is_adapter or {"name", "__init__"} & cls.body.module.index(cls.node).keys()):
            is_alone = len(self._members(scope.module)) == 1  # A loader may go by the file's name.
            parts.name = posixpath.basename(cls.place.path).removesuffix(".py") if is_alone else cls.node.name
        if shapes.is_name(parts.name) and parts.handler:
            yield self.guess(parts, "", cls.place, scope, methods_of(cls, parts.handler))

    def _function_member(self, maker: ast.AST, function: Function, scope: Namespace) -> Iterator[Guess]:
        parts = Parts(handler=function)
        if isinstance(maker, ast.expr):
            callee = first(self.evaluate(maker.func if isinstance(maker, ast.Call) else maker, scope))
            self.fill(parts, self.given_to(maker, scope))
            # Another package's decorator makes that package's things, unless it fills a registry of described actions.
            is_registry = getattr(callee, "owner", None) and shapes.kind_of(spelling(maker)) and parts.description
            if isinstance(callee, External | CallResult) and not is_registry:
                return
        parts.name = parts.name if shapes.is_name(parts.name) else function.name
        yield self.guess(parts, "", function.place, scope)

    def _value_member(self, value: Value, member: Sibling, node: ast.expr, scope: Namespace) -> Iterator[Guess]:
        parts, place = Parts(), scope.place(node)
        if member.form == "record":
            is_call = isinstance(node, ast.Call)
            self.fill(
                parts,
                self.given_to(node, scope) if is_call else Arguments([], value if isinstance(value, dict) else {}),
            )
        elif isinstance(value, Function) and isinstance(value.node, Definition):
            parts.name, parts.handler, place = member.holder or value.name, value, value.place
        parts.name = parts.name or member.name
        if shapes.is_name(parts.name) and (parts.handler or parts.description):
            yield self.guess(parts, "", place, scope)
