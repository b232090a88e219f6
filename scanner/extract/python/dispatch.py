"""The code behind a tool that is only declared: a dispatcher's branch, a handler, or a function of its name."""

import ast
from collections import defaultdict

from scanner.extract.python.digests import Code
from scanner.extract.python.modules import Module, definitions, flatten
from scanner.extract.python.sites import Finder, Site
from scanner.extract.python.syntax import Definition
from scanner.extract.python.values import Function, Instance, Namespace, first, plain


class Handlers:
    def __init__(self, finder: Finder, dispatchers: list[str]) -> None:
        self.finder, self.dispatchers = finder, dispatchers
        self._by_file: dict[str, dict[str, list[Code]]] = {}
        self.searched_elsewhere = False

    def of(self, name: str, site: Site) -> list[Code]:
        if given := [value for value in map(first, site.attributes.values()) if isinstance(value, Function)]:
            return [(function.scope.module, function.node) for function in given]
        if found := self._in(site.place.path).get(name) or _other_methods(site.scope):
            return found
        self.searched_elsewhere = True
        return next(filter(None, (self._in(path).get(name) for path in self.dispatchers)), [])

    def _in(self, path: str) -> dict[str, list[Code]]:
        if path not in self._by_file:
            scope = self.finder.module(path)
            self._by_file[path] = self._index(scope) if scope else {}
        return self._by_file[path]

    def _index(self, scope: Namespace) -> dict[str, list[Code]]:
        module = scope.module
        functions = list(definitions(module.tree.body))
        found: dict[str, list[Code]] = defaultdict(list)
        for statement in flatten([*module.tree.body, *(inner for node in functions for inner in node.body)]):
            for key, code in _branches(statement):
                self.finder.reset_budget()
                if isinstance(name := plain(self.finder.evaluate(key, scope)), str):
                    found[name].append((module, code))
        return _by_function_name(module, functions) | found


def _branches(node: ast.stmt) -> list[tuple[ast.expr, ast.AST]]:
    """Each value that a statement chooses by, with the code that it leads to."""
    match node:
        case ast.If():
            tests = node.test.values if isinstance(node.test, ast.BoolOp) else [node.test]
            return [(key, ast.Module(node.body, [])) for test in tests for key in _compared(test)]
        case ast.Match():
            patterns = (
                (pattern, ast.Module(case.body, [])) for case in node.cases for pattern in ast.walk(case.pattern)
            )
            return [(pattern.value, body) for pattern, body in patterns if isinstance(pattern, ast.MatchValue)]
        case ast.Assign(value=ast.Dict() as table) | ast.AnnAssign(value=ast.Dict() as table):
            pairs = zip(table.keys, table.values, strict=True)
            return [
                (key, value) for key, value in pairs if key and isinstance(value, ast.Name | ast.Attribute | ast.Lambda)
            ]
        case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method), args=[key, handler])) if "regist" in method:
            return [(key, handler)]
    return []


def _compared(test: ast.expr) -> list[ast.expr]:
    match test:
        case ast.Compare(ops=[ast.Eq()], comparators=[key]):
            return [test.left if isinstance(test.left, ast.Constant) else key]
        case ast.Compare(ops=[ast.In()], comparators=[ast.List(elts=keys) | ast.Tuple(elts=keys) | ast.Set(elts=keys)]):
            return keys
    return []


def _by_function_name(module: Module, functions: list[Definition]) -> dict[str, list[Code]]:
    found: dict[str, list[Code]] = {}
    for node in functions:
        name = node.name.lstrip("_").removeprefix("handle_")
        found[name] = found[name.replace("_", "-")] = found[node.name] = [(module, node)]
    return found


def _other_methods(scope: Namespace) -> list[Code]:
    """A class that declares one tool in one method runs it in the others."""
    function = scope.frame.function
    cls = scope.frame.cls or (function and function.owner)
    if function and isinstance(function.receiver, Instance):
        cls = function.receiver.cls
    if not cls:
        return []
    methods = (node for node in cls.node.body if isinstance(node, Definition) and node.name != "__init__")
    return [(cls.body.module, node) for node in methods if not cls.body.module.has_relevant_body(node)]
