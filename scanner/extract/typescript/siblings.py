"""Each definition in a TypeScript or JavaScript file that is made as a tool might be, from syntax alone."""

import re
from collections.abc import Iterator
from typing import Any

from tree_sitter import Node

from scanner.extract import shapes
from scanner.extract.found import Form, Sibling
from scanner.extract.typescript.guesses import documentation_of, entry_of, leading_name, names_around
from scanner.extract.typescript.syntax import CLASSES, File, field, own_name, parts, spelling, text

_CLUE = re.compile(rb"esc(?:ription)?\b|ESCRIPTION\b|@\w+\(")
_SETTINGS = ("true", "false", "number")  # `toolCall: true` is no code to run, whatever its key says.


def siblings_of(file: File) -> list[Sibling]:
    holders: dict[Node, None] = {}
    for clue in _CLUE.finditer(file.data):
        node = file.root.named_descendant_for_byte_range(*clue.span())
        if node and node.type.endswith(("identifier", "decorator")) and node.parent:
            is_member = node.type in ("decorator", "shorthand_property_identifier")
            holder = node if node.type == "decorator" else node.parent if is_member else node.parent.parent or node
            holders[holder.parent if holder.type == "class_body" and holder.parent else holder] = None
    return [sibling for node in holders for sibling in _read(node)]


def _read(node: Node) -> Iterator[Sibling]:
    if node.type == "decorator" and (doc := documentation_of(node)):
        call, stated = parts(node)[-1], list[shapes.Part](["description", "handler"])
        stated += ["parameters"] if "@param" in doc else []
        yield _sibling(call, "decorated", text(field(call, "function")), "", stated)
    elif node.type in CLASSES:
        stated = shapes.parts_among(own_name(each) or "" for each in parts(field(node, "body")))
        name = own_name(node) or ""
        yield _sibling(node, "subclass", [shapes.ending_of(name), *names_around(node)][-1], name, stated, is_told=True)
    elif node.type == "object":
        yield from _of_object(node)


def _of_object(node: Node) -> Iterator[Sibling]:
    fields = {own_name(each) or text(each)[:40]: field(each, "value") or each for each in parts(node)}
    stated = shapes.parts_among(key for key in fields if fields[key].type not in _SETTINGS)
    named = [fields[key] for key in shapes.keys_for("name", fields)]
    name = shapes.likeliest_name(spelling(each) for each in named if each.type == "string") or ""
    *makers, holder = names_around(node) or [""]
    if not named and (entry := entry_of(node)):
        holder, name = entry[0], spelling(entry[1])
    name = name or ("" if named else leading_name(node))
    if (
        "description" in stated
        and (shapes.is_name(name) if name else named)
        and shapes.kind_of_holder(holder) != "other"
    ):
        maker = next(filter(shapes.kind_of, makers), makers[0] if makers else "")
        yield _sibling(
            node, "record", maker, name, stated, holder=holder, is_told=True, is_shown=shapes.is_shown(fields)
        )


def _sibling(node: Node, form: Form, maker: str, name: str, stated: list[shapes.Part], **more: Any) -> Sibling:
    span = node.start_byte, node.end_byte
    return Sibling(form, shapes.label(maker), name, node.start_point[0] + 1, span, stated, **more)
