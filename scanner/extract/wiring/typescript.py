"""How a TypeScript file uses agents and loads tools."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from scanner.extract.typescript.syntax import bare, field, parse, parts, text
from scanner.extract.wiring.named import PROMPT_NAME, Kind

_REGISTERS = re.compile(r"regist|setup|add|load")
_OF_A_PAGE = re.compile(r"[A-Z][a-z]|[\[{]|(handle|on|use|render|set)[A-Z]")
_NAMES = ("identifier", "shorthand_property_identifier")
_DEFINITIONS = ("variable_declarator", "function_declaration", "method_definition", "public_field_definition")
_UNSAID = ("comment", ",", ";", "(", ")", '"', "'", "!", "type_arguments", "type_annotation")


class TypeScriptOutline:
    def __init__(self, path: str, data: bytes) -> None:
        self._nodes = list(_walk(parse(path, data).root))
        declarators = (node for node in self._nodes if node.type == "variable_declarator")
        self._values = {text(field(node, "name")): value for node in declarators if (value := field(node, "value"))}
        self._calls = [node for node in self._nodes if node.type == "call_expression"]

    def imports(self) -> Iterator[tuple[str, set[str], bool]]:
        callees = (text(field(call, "function")) for call in self._calls)
        registrars = {callee.partition(".")[0] for callee in callees if _REGISTERS.match(callee.rpartition(".")[2])}
        for node in self._nodes:
            if node.type == "import_statement":
                names = {text(part) for part in _walk(node) if part.type == "identifier"}
                yield text(node), names, not names or not names.isdisjoint(registrars)

    def uses(self, names: set[str], agent_lines: set[int]) -> Iterator[tuple[str, int]]:
        names = names | {name for name, value in self._values.items() if _line(value) in agent_lines}
        for node in self._nodes:
            if node.type == "call_expression" and _line(node) not in agent_lines:
                involved = [field(node, "function"), *parts(field(node, "arguments"))]
                if any(_root(part) in names for part in involved):
                    yield " ".join(self._tokens(node, names, follow=True)), _line(node)
            elif node.type.endswith("assignment_expression") and _root(field(node, "left")) in names:
                yield " ".join(self._tokens(node, names, follow=True)), _line(node)

    def named(self) -> Iterator[tuple[Kind, str, int]]:
        for node in self._nodes:
            name = text(field(node, "name")) if node.type in _DEFINITIONS else ""
            # `SystemPromptEditor` and `[systemPrompt, setSystemPrompt]` belong to a page.
            if PROMPT_NAME.search(name) and not _OF_A_PAGE.match(name):
                fragments = (part for part in _walk(node) if part.type == "string_fragment")
                yield from (("prompt", text(part), _line(part)) for part in fragments if " " in text(part).strip())

    def texts(self) -> Iterator[str]:
        return (text(node) for node in self._nodes if node.type == "string_fragment")

    def _tokens(self, root: Node, agents: set[str], follow: bool) -> Iterator[str]:
        """Without the names of variables. One that holds a literal stands for it."""
        for node in _walk(root):
            if node.type in _NAMES:
                value = self._values.get(text(node)) if follow and text(node) not in agents else None
                is_literal = value and bare(value).type in ("object", "string", "number", "true", "false")
                yield text(node) if node.type != "identifier" else "_"
                yield from self._tokens(value, agents, follow=False) if value and is_literal else ()
            elif not node.children:
                yield text(node)


def _walk(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += (child for child in reversed(node.children) if child.type not in _UNSAID)


def _line(node: Node) -> int:
    return node.start_point[0] + 1


def _root(node: Node | None) -> str:
    while node and (node := bare(node)).type in ("member_expression", "subscript_expression"):
        node = field(node, "object")
    return text(node) if node and node.type == "identifier" else ""
