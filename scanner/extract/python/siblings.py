"""Each definition in a Python file that is made as a tool might be, from syntax alone."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from scanner.extract import shapes
from scanner.extract.found import Form, Sibling
from scanner.extract.python.modules import changes_its_receiver, flatten, names_touched
from scanner.extract.python.syntax import Definition, is_route, spelling

Found = Iterator[tuple[ast.AST, Sibling]]
_PLUMBING = {"ABC", "BaseModel", "Generic", "Protocol", "object"}
_EXPLAINS_PARAMETERS = re.compile(r"^\s*(Args:|Arguments:|Parameters:?$|:param )", re.MULTILINE)


@lru_cache(maxsize=2**9)
def siblings_of(tree: ast.Module) -> list[tuple[ast.AST, Sibling]]:
    """Each with the definition, decorator or expression that makes it one."""
    return list(_in_block(tree))


def _in_block(owner: ast.Module | ast.ClassDef | Definition) -> Found:
    for node in flatten(owner.body):
        if isinstance(node, Definition | ast.ClassDef):
            yield from _of_class(node) if isinstance(node, ast.ClassDef) else _of_function(node, owner)
            yield from _in_block(node)
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            key = _text(target.slice) if isinstance(target, ast.Subscript) else ""
            is_entry = key or isinstance(node.value, ast.List | ast.Tuple | ast.Dict | ast.Call)
            stated = spelling(node.annotation) if isinstance(node, ast.AnnAssign) else ""
            holder = stated if shapes.kind_of(stated) == "tool" else spelling(target)
            yield from _in_value(node.value, holder.rpartition(".")[2], key) if is_entry else ()
        elif isinstance(node, ast.Return | ast.Expr) and node.value:
            is_whole = isinstance(node.value, ast.List | ast.Dict)
            yield from _in_value(node.value, getattr(owner, "name", "") if is_whole else "", "")


def _of_function(node: Definition, owner: ast.AST) -> Found:
    if node.name.startswith("_") or any(map(is_route, node.decorator_list)):
        return
    doc = ast.get_docstring(node, clean=False) or ""
    is_annotated = any(each.annotation and spelling(each.annotation) == "Annotated" for each in node.args.args)
    parts: list[shapes.Part] = ["handler", "description"]
    parts += ["parameters"] if is_annotated or _EXPLAINS_PARAMETERS.search(doc) else []
    for decorator in node.decorator_list:
        stated = _parts_of(decorator)
        if doc or "description" in stated:
            maker = shapes.label(spelling(decorator))
            yield _found(decorator, "decorated", maker, node.name, parts + stated, is_told="description" in stated)
    if doc and not isinstance(owner, Definition):
        holder = getattr(owner, "name", "")
        base = next((name for name in map(spelling, getattr(owner, "bases", [])) if name not in _PLUMBING), holder)
        yield _found(node, "public", base.rpartition(".")[2], node.name, parts, holder=holder)


def _of_class(node: ast.ClassDef) -> Found:
    given = (each for each in node.body if getattr(each, "value", each) is not None)
    made = (
        each for init in node.body if isinstance(init, Definition) and init.name == "__init__" for each in init.body
    )
    keys = [spelling(each.targets[0]).removeprefix("self.") for each in made if isinstance(each, ast.Assign)]
    parts = shapes.parts_among([*keys, *(name for each in given for name in names_touched(each))])
    is_told = "description" in parts
    parts += ["description"] if ast.get_docstring(node, clean=False) else []
    makers = [spelling(each).rpartition(".")[2] for each in [*node.bases, *node.decorator_list]]
    bases = [maker for maker in makers[: len(node.bases)] if maker not in _PLUMBING]
    maker = next(filter(shapes.kind_of, makers), bases[0] if bases else shapes.ending_of(node.name))
    if bases or is_told or maker in makers:
        yield _found(node, "subclass", maker, node.name, parts, is_told=is_told)


def _in_value(node: ast.expr, holder: str, key: str) -> Found:
    """`key` is the one under which the collection called `holder` keeps the value."""
    if isinstance(node, ast.Await):
        node = node.value
    if isinstance(node, ast.Name | ast.Attribute) and (noun := shapes.lists_functions(holder)):
        yield _found(node, "listed", noun, key or spelling(node).rpartition(".")[2], [], holder=key)
    fields, parts = _fields(node), _parts_of(node)
    given = node.args if isinstance(node, ast.Call) else []
    maker = shapes.label(spelling(node)) if isinstance(node, ast.Call) and spelling(node) != "dict" else ""
    names = map(_text, [*(fields[each] for each in shapes.keys_for("name", fields)), *given[:1]])
    leading = [*fields.values()][: "handler" in parts and "name" not in parts]  # `{"type": "refund", ...}`
    name = next(filter(shapes.is_name, [*names, key, *map(_text, leading)]), "")
    if "description" in parts and (name or "name" in parts) and shapes.kind_of_holder(holder) != "other":
        yield _found(node, "record", maker, name, parts, holder=holder, is_told=True, is_shown=shapes.is_shown(fields))
        holder = ""
    for item in getattr(node, "elts", []):
        yield from _in_value(item, holder, "")
    # `tools.append(f)` and `register_tool(f)` list a function too.
    taker = spelling(node).rpartition(".")[0] if changes_its_receiver(node) else ""
    taker = f"{maker}s" if shapes.kind_of(maker) == "tool" else taker.rpartition(".")[2]
    for item in given:
        yield from _in_value(item, taker, _text(given[0]) if shapes.is_name(_text(given[0])) else "")
    for each, item in fields.items():
        if isinstance(item, ast.List | ast.Tuple) or (
            isinstance(item, ast.Dict) and "description" not in _parts_of(item)
        ):
            yield from _in_value(item, each, "")
        elif isinstance(node, ast.Dict) or isinstance(item, ast.Call):
            yield from _in_value(item, holder if isinstance(node, ast.Dict) else "", each)


def _found(
    node: ast.expr | ast.stmt, form: Form, maker: str, name: str, parts: list[shapes.Part], **more: Any
) -> tuple[ast.AST, Sibling]:
    return node, Sibling(form, maker, name, node.lineno, (node.col_offset, node.col_offset), parts, **more)


def _fields(node: ast.expr) -> dict[str, ast.expr]:
    if isinstance(node, ast.Call):
        return {each.arg: each.value for each in node.keywords if each.arg}
    pairs = zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ()
    return {_text(key): value for key, value in pairs if key}


def _parts_of(node: ast.expr) -> list[shapes.Part]:
    """Keywords by their names. A sentence describes, and so a function after it runs."""
    parts = shapes.parts_among(key for key, value in _fields(node).items() if not _is_setting(value))
    given = node.args if isinstance(node, ast.Call) else []
    if any(shapes.is_sentence(_text(each)) for each in given[:3]):
        parts += ["description"]
        is_run = any(isinstance(each, ast.Name | ast.Attribute | ast.Lambda) for each in given)
        parts += ["handler"] if is_run and (changes_its_receiver(node) or shapes.kind_of(spelling(node))) else []
    return parts


def _is_setting(node: ast.expr) -> bool:
    """`tool_call=True` is no code to run, whatever its key says."""
    return isinstance(node, ast.Constant) and isinstance(node.value, int | float)


def _text(node: ast.expr) -> str:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""
