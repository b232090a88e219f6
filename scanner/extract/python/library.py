"""The last layer of the evaluator: what it knows of the standard library and of Pydantic."""

import ast
import inspect
import posixpath
import re
import string
import textwrap
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import replace

from scanner import files
from scanner.errors import UsageError
from scanner.extract.python.expressions import EMPTY, OTHER_TYPE, PLAIN_TYPES, any_row, as_key, entries
from scanner.extract.python.objects import Objects, parameters
from scanner.extract.python.values import (
    MAX_LENGTH,
    Arguments,
    CallResult,
    Class,
    External,
    File,
    Function,
    IncompleteText,
    Instance,
    Namespace,
    Package,
    Partial,
    Place,
    Unknown,
    Value,
    assumed,
    dotted,
    either,
    first,
    force,
    is_data,
    join,
    last_part,
    options,
    plain,
    text,
)

_TEXT_METHODS = {
    *("strip", "lstrip", "rstrip", "lower", "upper", "title", "capitalize", "removeprefix", "removesuffix"),
    *("split", "rsplit", "splitlines", "partition", "rpartition", "startswith", "endswith"),
}
_TEXT_FUNCTIONS: dict[str, Callable[[str], str]] = {
    "textwrap.dedent": textwrap.dedent,
    "inspect.cleandoc": inspect.cleandoc,
}
_SEQUENCES = {f"builtins.{name}" for name in ("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter")}
_SAME_PATH = {"pathlib.Path", "builtins.open", "os.path.abspath", "os.path.realpath", "os.path.normpath", "os.fspath"}
_PLAIN_TYPES: dict[str, type] = {"builtins.str": str, "builtins.dict": dict, "builtins.list": list}
_PLACEHOLDER = re.compile(r"\$\{?(\w+)\}?")


class Evaluator(Objects):
    object_types: tuple[str, ...] = ()  # Prefixes of the frameworks' own types that are objects.

    @abstractmethod
    def json_schema(self, model: Value, scope: Namespace) -> Value: ...

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, File) and name in ("parent", "parents"):
            folders = [File(posixpath.normpath(owner.path + "/.." * count)) for count in range(1, 9)]
            return folders[0] if name == "parent" else folders
        if isinstance(owner, str | list | dict | File):
            return External(f"method.{name}", owner)
        return super().attribute(owner, name)

    def call(self, callee: Value, arguments: Arguments, node: ast.expr, scope: Namespace) -> Value:
        result = NotImplemented
        if isinstance(callee, External):
            result = self._known(callee, arguments, node, scope)
        elif isinstance(callee, CallResult) and callee.name == "functools.wraps":
            result = _wrapped(callee.arguments.get(0), arguments.get(0))
        return super().call(callee, arguments, node, scope) if result is NotImplemented else result

    def _known(self, callee: External, arguments: Arguments, node: ast.expr, scope: Namespace) -> Value:
        method = last_part(callee.name)
        match callee.owner:
            case None:
                return self._function(callee.name, arguments, node, scope)
            case str():
                return self._text_method(callee.owner, method, arguments)
            case list():
                return self._list_method(callee.owner, method, arguments)
            case dict():
                return _dict_method(callee.owner, method, arguments)
            case File() if method in ("read", "read_text"):
                return self._read(callee.owner, scope)
            case File() if method in ("resolve", "absolute", "open", "expanduser", "joinpath", "with_name"):
                return _path(
                    [callee.owner, *[".."] * (method == "with_name"), *arguments.positional[: 9 * (method != "open")]]
                )
            case CallResult(name="pydantic.TypeAdapter") if method == "json_schema":
                return self.json_schema(callee.owner.arguments.get(0), scope)
            case Class() | CallResult() if method in ("model_json_schema", "schema"):
                return self.json_schema(callee.owner, scope)
            case CallResult(name="inspect.Signature") if method == "replace" and "parameters" in arguments.keywords:
                return _signature(self.items(arguments.get(None, "parameters")), scope.place(node))
            case CallResult() if method == "render" and callee.name.startswith("jinja2."):
                source = plain(callee.owner.arguments.get(0))
                return IncompleteText(source) if isinstance(source, str) else Unknown("template")
            case CallResult(name="string.Template") if method in ("substitute", "safe_substitute"):
                given = entries(arguments.get(0, default={})) | arguments.keywords
                parts = _PLACEHOLDER.split(text(callee.owner.arguments.get(0)))
                return join([text(given.get(part, Unknown(part))) if at % 2 else part for at, part in enumerate(parts)])
        return NotImplemented

    def _function(self, name: str, arguments: Arguments, node: ast.expr, scope: Namespace) -> Value:
        if name.startswith("builtins."):
            result = self._builtin(name, arguments, node, scope)
            if result is not NotImplemented:
                return result
        match name:
            case "textwrap.dedent" | "inspect.cleandoc":
                source = text(arguments.get(0))
                return type(source)(_TEXT_FUNCTIONS[name](source))
            case "inspect.getdoc":
                doc = plain(self.attribute(first(arguments.get(0)), "__doc__"))
                return inspect.cleandoc(doc) if isinstance(doc, str) else doc
            case "inspect.signature" if isinstance(function := first(arguments.get(0)), Function):
                return function.attributes.get("__signature__") or _signature_of(function)
            case "inspect.Signature":
                return _signature(self.items(arguments.get(0, "parameters", default=[])), scope.place(node))
            case "os.getenv" | "os.environ.get":
                label = text(arguments.get(0))
                return assumed(arguments.get(1, "default", default=Unknown(label)), label)
            case "typing.cast":
                return arguments.get(1)
            case "copy.copy" | "copy.deepcopy" | "types.MappingProxyType":
                return _copied(arguments.get(0), 6 if name == "copy.deepcopy" else 1)
            case "dataclasses.replace" if isinstance(record := first(arguments.get(0)), Instance):
                self.initialise(record)
                return replace(record, attributes=record.attributes | arguments.keywords)
            case "functools.partial":
                return Partial(first(arguments.get(0)), replace(arguments, positional=arguments.positional[1:]))
            case "functools.update_wrapper":
                return _wrapped(arguments.get(1), arguments.get(0))
            case "os.path.join":
                return _path(arguments.positional)
            case "os.path.dirname":
                return _path([arguments.get(0), ".."])
            case "importlib.import_module" if type(module := plain(arguments.get(0))) is str:
                return self.package(module.lstrip("."), len(module) - len(module.lstrip(".")), scope)
            case "importlib.resources.files":
                package = plain(arguments.get(0))
                package = self.package(package, 0, scope) if isinstance(package, str) else package
                return File(
                    f"/{package.stem if isinstance(package, Package) else posixpath.dirname(scope.module.path)}"
                )
            case "json.load" | "json.loads" | "yaml.safe_load" | "yaml.load":
                source = plain(arguments.get(0))
                return _parsed(self._read(source, scope) if isinstance(source, File) else source)
        return (
            _path(arguments.positional[: 1 if name == "builtins.open" else None])
            if name in _SAME_PATH
            else NotImplemented
        )

    def _builtin(self, name: str, arguments: Arguments, node: ast.expr, scope: Namespace) -> Value:
        if name in _SEQUENCES:
            items = self.items(arguments.get(0, default=[]))
            if name == "builtins.sorted" and not arguments.keywords and all(isinstance(item, str) for item in items):
                return sorted(items)
            return items[::-1] if name == "builtins.reversed" else items
        match last_part(name), [first(value) for value in arguments.positional]:
            case "dict", []:
                return dict(arguments.keywords)
            case "dict", [source]:
                is_open = any(isinstance(option, Unknown) for option in options(arguments.get(0)))  # `given or {}`
                return entries(source) | (entries(Unknown()) if is_open else {}) | arguments.keywords
            case "str", [value]:
                return value if isinstance(value, File) else text(value)
            case "bool", [value] if is_data(value):
                return bool(value)
            case "int" | "float", [int() | float()]:
                return arguments.get(0)
            case "int", [str() as digits] if digits.isdecimal() and len(digits) < 19:
                return int(digits)
            case "len", [list() | dict() as value] if not any(isinstance(item, Unknown) for item in value):
                return len(value)
            case "range", [int() as count] if count <= 10_000:
                return list(range(count))
            case "enumerate", [value]:
                return [list(pair) for pair in enumerate(self.items(value))]
            case "zip", values:
                return [list(row) for row in zip(*map(self.items, values), strict=False)]
            case "map", [function, value]:
                return [force(self.call(function, Arguments([item]), node, scope)) for item in self.items(value)]
            case "getattr", [owner, str() as attribute, *default] if is_data(attribute):
                value = self.attribute(owner, attribute)
                return assumed(default[0], attribute) if default and isinstance(value, Unknown) else value
            case "setattr", [owner, str() as attribute, value]:
                self.set_attribute(owner, attribute, value, scope)
                return None
            case "callable", [value] if is_data(value) or isinstance(value, Function):
                return isinstance(value, Function)
            case "isinstance", [value, kind] if dotted(kind) in _PLAIN_TYPES and (
                is_data(value) or isinstance(value, Function)
            ):
                return isinstance(value, _PLAIN_TYPES[dotted(kind)])
            case "type", [Instance() as value]:
                return value.cls
        return NotImplemented

    def _text_method(self, owner: str, method: str, arguments: Arguments) -> Value:
        if method == "join":
            return join([text(item) for item in self.items(arguments.get(0))], owner)
        if method == "format":
            return _format(owner, arguments)
        given = [plain(value) for value in arguments.positional]
        if method == "replace" and len(given) == 2:
            replaced = join(owner.split(text(given[0]) or "\0"), text(given[1]))
            return replaced if all(map(is_data, [owner, *given])) else IncompleteText(replaced)
        if method not in _TEXT_METHODS or not all(map(is_data, given)):
            return Unknown(method)
        try:
            result = getattr(owner, method)(*(tuple(value) if isinstance(value, list) else value for value in given))
        except (TypeError, ValueError):
            return Unknown(method)
        if isinstance(result, list | tuple):
            return [type(owner)(part) for part in result]
        return type(owner)(result) if isinstance(result, str) else result

    def _list_method(self, owner: list[Value], method: str, arguments: Arguments) -> Value:
        if method == "copy":
            return list(owner)
        if method in ("append", "add", "insert") and arguments.positional:
            owner.append(force(arguments.positional[-1]))
        elif method in ("extend", "update") and len(owner) < MAX_LENGTH:
            owner += self.items(arguments.get(0))
        return Unknown(method)

    def _read(self, file: File, scope: Namespace) -> Value:
        """A relative path is tried from each folder above the code, since the working directory is not known."""
        folders = scope.module.path.split("/")[:-1]
        for count in range(len(folders) + 1):
            path = posixpath.normpath(posixpath.join("/", *folders[:count], file.path)).lstrip("/")
            if self.modules.sources.exists(path):
                self.files.add(path)
                try:
                    content = self.modules.sources.read(path).decode("utf-8-sig", "replace").replace("\r\n", "\n")
                except UsageError:
                    break
                self.texts[content] = self.texts[content.strip()] = path
                return content
        return Unknown(posixpath.splitext(posixpath.basename(file.path))[0])


def _dict_method(owner: dict[Value, Value], method: str, arguments: Arguments) -> Value:
    match method:
        case "items":
            return [[key, force(value)] for key, value in owner.items()]
        case "keys":
            return list(owner)
        case "values":
            return list(map(force, owner.values()))
        case "copy":
            return dict(owner)
        case "update":
            owner.update(entries(arguments.get(0, default={})), **arguments.keywords)
        case "get" | "pop" | "setdefault":
            key, default = as_key(arguments.get(0)), arguments.get(1)
            if key not in owner and any(isinstance(known, Unknown) for known in (key, *owner)):
                return either([*any_row(owner) * isinstance(key, Unknown), default, Unknown(text(key).strip("{}"))])
            return getattr(owner, method)(key, default)
    return Unknown(method)


def _format(template: str, arguments: Arguments) -> Value:
    pieces, position = [], 0
    try:
        for literal, name, _, _ in string.Formatter().parse(template):
            pieces.append(literal)
            if name is not None:
                at = int(name) if name.isdecimal() else None if name else position
                pieces.append(text(arguments.get(at, name, default=Unknown(name))))
                position += 1
    except ValueError:
        return IncompleteText(template)
    return IncompleteText(join(pieces)) if isinstance(template, IncompleteText) else join(pieces)


def _path(parts: list[Value]) -> Value:
    known = [plain(part) for part in parts]
    if not known or not all(type(part) in (str, File) for part in known):
        return Unknown("path")
    return File(posixpath.normpath(posixpath.join(*map(text, known))))


def _parsed(source: Value) -> Value:
    try:
        return files.parse_yaml(source.encode(errors="replace"), "") if type(source) is str else Unknown("data")
    except UsageError:
        return Unknown("data")


def _copied(value: Value, depth: int) -> Value:
    """Only dicts, which is what code that derives one schema from another goes on to edit."""
    value = force(value)
    if isinstance(value, dict) and depth:
        return {key: _copied(item, depth - 1) for key, item in value.items()}
    return list(value) if isinstance(value, list) else value


def _signature_of(function: Function) -> CallResult:
    """Decorators that inject an argument take it out of the signature that the framework sees."""
    own = parameters(function.node.args)[function.receiver is not None :]
    listed = [CallResult("inspect.Parameter", Arguments([], _declared(*one)), function.place) for one in own]
    return _signature(listed, function.place)


def _declared(parameter: ast.arg, default: ast.expr | None) -> dict[str, Value]:
    """As much as a home-made schema builder compares: `annotation == int`, `default is Parameter.empty`."""
    annotation = PLAIN_TYPES.get(ast.unparse(parameter.annotation), OTHER_TYPE) if parameter.annotation else EMPTY
    return {
        "name": parameter.arg,
        "empty": External(EMPTY),
        "annotation": External(annotation),
        "default": default.value if isinstance(default, ast.Constant) else Unknown() if default else External(EMPTY),
    }


def _signature(listed: list[Value], place: Place) -> CallResult:
    by_name = {
        as_key(item.arguments.get(0, "name")) if isinstance(item, CallResult) else Unknown(): item for item in listed
    }
    return CallResult("inspect.Signature", Arguments([], {"parameters": by_name}), place)


def _wrapped(original: Value, wrapper: Value) -> Value:
    original, wrapper = first(original), first(wrapper)
    if isinstance(wrapper, Partial):
        return wrapper
    return replace(original, attributes=dict(original.attributes)) if isinstance(original, Function) else original
