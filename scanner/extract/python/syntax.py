"""Parse Python, including the commonest syntax that is newer than the interpreter."""

import ast
import re
import warnings
from functools import lru_cache

Definition = ast.FunctionDef | ast.AsyncFunctionDef
MAX_REWRITES = 50
MAX_STRING_LINES = 200
_PARAMETERS = rb"\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
_GENERIC = re.compile(rb"(?m)^([ \t]*(?:async def|def|class) \w+)(" + _PARAMETERS + rb")(\(?)")
_ALIAS = re.compile(rb"^(\s*)type (\w+)(?:" + _PARAMETERS + rb")?(?=\s*=)")
_EXCEPT = re.compile(rb"^(\s*except )([\w.]+(?:, *[\w.]+)+):")
_FIELD = re.compile(rb"\{[^{}]*\}")
_F_STRING = re.compile(rb"""\b[rR]?[fF][rR]?(["'])""")


@lru_cache(maxsize=2**11)
def tree_of(path: str, data: bytes) -> ast.Module:
    """Shared by both revisions, so nobody may alter it. Two files that are alike still get nodes of their own."""
    with warnings.catch_warnings(action="ignore"):
        return _parse(data)


def _parse(data: bytes) -> ast.Module:
    """Each line that is refused is tried once more in an older spelling. Line numbers are kept."""
    for _ in range(MAX_REWRITES):
        try:
            return ast.parse(data)
        except SyntaxError as error:
            if _GENERIC.search(data):
                data = _GENERIC.sub(_without_parameters, data)
                continue
            lines = data.splitlines(keepends=True)
            end = min(error.lineno or 0, len(lines))
            # A fault in one of several adjacent strings is reported where the last one ends.
            suspects = range(end)[::-1][: MAX_STRING_LINES if "f-string" in error.msg else 1]
            if (at := next((at for at in suspects if _older(lines[at]) != lines[at]), None)) is None:
                raise
            data = b"".join([*lines[:at], _older(lines[at]), *lines[at + 1 :]])
    return ast.parse(data)


def _without_parameters(header: re.Match[bytes]) -> bytes:
    return header[1] + b"(" + b"\n" * header[2].count(b"\n") + (b"" if header[3] else b")")


def _older(line: bytes) -> bytes:
    line = _EXCEPT.sub(rb"\1(\2):", _ALIAS.sub(rb"\1\2", line))
    if not (opening := _F_STRING.search(line)):
        return line
    quote, other = (b'"', b"'") if opening[1] == b'"' else (b"'", b'"')
    # Before 3.12, a field could hold neither its string's own quote nor a backslash.
    fields = _FIELD.sub(lambda field: field[0].replace(quote, other).replace(b"\\", b"/"), line[opening.end() :])
    return line[: opening.end()] + fields


def spelling(node: ast.AST) -> str:
    """`a.b.c` for `a.b(x)[0].c`."""
    parts = []
    while isinstance(node, ast.Attribute | ast.Call | ast.Subscript | ast.Await):
        if isinstance(node, ast.Attribute):
            parts.append(node.attr)
        node = node.func if isinstance(node, ast.Call) else node.value
    return ".".join([getattr(node, "id", ""), *reversed(parts)])


def is_route(decorator: ast.expr) -> bool:
    match decorator:
        case ast.Call(args=[ast.Constant(value=str() as path), *_]):
            return path.startswith("/")
    return False
