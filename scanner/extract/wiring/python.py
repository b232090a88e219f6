"""How a Python file uses agents and loads tools."""

import ast
import re
import warnings
from collections.abc import Iterator

from scanner.extract.python.syntax import parse
from scanner.extract.wiring.named import MIDDLEWARE, PROMPT_NAME, Kind

_REGISTERS = re.compile(r"regist|setup|add_|load_")
_LOGS = re.compile(r"_?(log(ger|ging)?|print|warnings)", re.IGNORECASE)
MAX_HOPS = 2  # From an option to its variable, and on to a constant.


class PythonOutline:
    def __init__(self, data: bytes) -> None:
        with warnings.catch_warnings(action="ignore"):
            self._nodes = list(ast.walk(parse(data)))
        assignments = (node for node in self._nodes if isinstance(node, ast.Assign | ast.AnnAssign))
        self._values = {
            target.id: node.value
            for node in assignments
            for target in _targets(node)
            if isinstance(target, ast.Name) and node.value
        }

    def imports(self) -> Iterator[tuple[str, set[str], bool]]:
        used = {node.id for node in self._nodes if isinstance(node, ast.Name)}
        calls = (node.func for node in self._nodes if isinstance(node, ast.Call))
        registrars = {_root(call) for call in calls if _REGISTERS.search(getattr(call, "attr", None) or _root(call))}
        for node in self._nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = alias.asname or alias.name.partition(".")[0]
                    alone = ast.Import([alias])
                    statement = (
                        alone if isinstance(node, ast.Import) else ast.ImportFrom(node.module, [alias], node.level)
                    )
                    yield ast.unparse(statement), {name}, name not in used or name in registrars

    def uses(self, names: set[str], agent_lines: set[int]) -> Iterator[tuple[str, int]]:
        calls = [node for node in self._nodes if isinstance(node, ast.Call)]
        built = {node for node in calls if node.lineno in agent_lines}
        # `support = build_agent()` holds an agent as much as `support = Agent()` does.
        names = names | {name for name, value in self._values.items() if value in built or _calls(value, names)}
        skipped = {inner for node in built for inner in ast.walk(node)}
        skipped |= {decorator for node in self._nodes for decorator in getattr(node, "decorator_list", [])}
        for node in calls:
            involved = [node.func, *node.args, *(keyword.value for keyword in node.keywords)]
            if node not in skipped and any(_root(part) in names for part in involved):
                options = sorted(node.keywords, key=lambda keyword: keyword.arg or "")
                shape = self._shape([node.func, node.args], names, 0) + self._shape(options, names, MAX_HOPS)
                yield shape, node.lineno
        for statement in self._nodes:
            if isinstance(statement, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Delete):
                altered = (target for target in _targets(statement) if not isinstance(target, ast.Name))
                if any(_root(target) in names for target in altered):
                    yield self._shape(statement, names, MAX_HOPS), statement.lineno

    def named(self) -> Iterator[tuple[Kind, str, int]]:
        for node in self._nodes:
            if _is_named_as_prompt(node):
                yield from (("prompt", text, line) for text, line in _strings(node) if " " in text.strip())
            elif isinstance(node, ast.ClassDef):
                if any(MIDDLEWARE in ast.unparse(base) for base in node.bases):
                    yield "middleware", self._shape(node.body, set(), 0), node.lineno
                if any(map(_is_named_as_prompt, node.body)):
                    lists = (member for member in node.body if any("tools" in name for name in _defined(member)))
                    yield from (("tool", text, line) for member in lists for text, line in _strings(member))

    def texts(self) -> Iterator[str]:
        return (text for text, _ in _strings(self._nodes[0]))

    def _shape(self, node: object, agents: set[str], hops: int) -> str:
        """Without the names of variables. One that sets an option stands for its value."""
        if isinstance(node, ast.Name):
            value = self._values.get(node.id) if hops and node.id not in agents else None
            return self._shape(value, agents, hops - 1) if value else "_"
        if isinstance(node, list):
            return f"[{','.join(self._shape(item, agents, hops) for item in node if not _is_aside(item))}]"
        if not isinstance(node, ast.AST):
            return repr(node)
        return type(node).__name__ + self._shape([value for _, value in ast.iter_fields(node)], agents, hops)


def _defined(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
        return [getattr(target, "id", None) or getattr(target, "attr", "") for target in _targets(node)]
    return [node.name] if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) else []


def _is_named_as_prompt(node: ast.AST) -> bool:
    return any(map(PROMPT_NAME.search, _defined(node)))


def _is_aside(node: object) -> bool:
    """A docstring, or a line of the log."""
    value = node.value if isinstance(node, ast.Expr) else None
    return isinstance(value, ast.Constant) or (isinstance(value, ast.Call) and bool(_LOGS.fullmatch(_root(value.func))))


def _strings(root: ast.AST) -> Iterator[tuple[str, int]]:
    """Those that a model may come to see."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value, node.lineno
        elif not (_is_aside(node) or isinstance(node, ast.Raise)):
            waiting += ast.iter_child_nodes(node)


def _targets(node: ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Delete) -> list[ast.expr]:
    return node.targets if isinstance(node, ast.Assign | ast.Delete) else [node.target]


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _calls(value: ast.expr, names: set[str]) -> bool:
    value = value.value if isinstance(value, ast.Await) else value
    return isinstance(value, ast.Call) and isinstance(value.func, ast.Name) and value.func.id in names
