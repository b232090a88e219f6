"""Functions from outside the repository. A few are understood; any other gives an Unknown."""

import json
import posixpath
import re
import textwrap
from collections.abc import Callable
from contextlib import suppress

from scanner.extract.typescript import dialects, members, modules, zod
from scanner.extract.typescript.convert import ToJson
from scanner.extract.typescript.operations import (
    as_text,
    derived,
    is_known_text,
    is_open,
    is_primitive,
    joined,
    padded,
    settled,
    truth,
    unknown_from,
)
from scanner.extract.typescript.values import Binding, Func, Obj, Schema, Scope, Unknown, Value

Builtin = Callable[[list[Value], Scope], Value]
# Paths are absolute, with the repository at the root.
_ROOT = "/"
_SCHEMA_WRAPPER = re.compile(r"schema$", re.IGNORECASE)  # jsonSchema(...), zodSchema(...) and the like.


def global_value(name: str, scope: Scope) -> Value:
    module = scope.module
    path = _ROOT + module.file.path
    match name:
        case "module":
            return module.commonjs
        case "exports":
            return module.commonjs.props["exports"]
        case "__filename":
            return path
        case "__dirname":
            return posixpath.dirname(path)
        case "import.meta":
            return Obj({"url": path, "filename": path, "dirname": posixpath.dirname(path)}, gap=Unknown("meta"))
    return Unknown(name, package="global")


def call_outside(callee: Unknown, arguments: list[Value], scope: Scope) -> Value:
    path = callee.path or (callee.label,)
    given = padded(arguments)
    if zod.is_builder(callee):
        return zod.build(callee, given, scope)
    if built := dialects.build(callee, given, scope):
        return built
    if callee.package == "compiler":
        return COMPILER_HELPERS[callee.label](given, scope)
    if callee.package == "global":
        builtin = _GLOBALS.get(".".join(path))
    else:
        builtin = _IMPORTED.get(callee.label) if callee.package else None
    if builtin and (result := builtin(given, scope)) is not None:
        return result
    first = given[0]
    if isinstance(first, Obj) and first.hit:
        return first  # Middleware around a tool.
    if isinstance(first, Obj | Schema) and callee.package and _SCHEMA_WRAPPER.search(callee.label):
        return first
    if callee.label in members.MODIFIERS:
        return zod.apply(Schema({}, gap=callee), callee.label, given, scope)
    label = path[-2] if callee.label in _NEUTRAL and len(path) > 1 else callee.label
    return Unknown(label, callee.open or any(map(is_open, arguments)), arguments=tuple(arguments), added={})


def tagged(tag: Value, content: Value) -> Value:
    if isinstance(tag, Unknown) and re.search("dedent|outdent|stripIndent", tag.label) and isinstance(content, str):
        return derived(textwrap.dedent(content).strip(), content)
    return content


def _first(arguments: list[Value], scope: Scope) -> Value:
    return arguments[0]


def _listing(pick: Callable[[Value], Value]) -> Builtin:
    def listing(arguments: list[Value], scope: Scope) -> Value:
        found = members.pairs(members.entries(arguments[0], scope))
        return [pair if isinstance(pair, Unknown) else pick(pair) for pair in found]

    return listing


def _from_entries(arguments: list[Value], scope: Scope) -> Obj:
    result = Obj()
    for pair in members.items(arguments[0], scope):
        members.put(result, members.member(pair, "0", scope), members.member(pair, "1", scope))
    return result


def _map(arguments: list[Value], scope: Scope) -> Obj:
    result = _from_entries(arguments, scope)
    result.is_map = True
    return result


def _set(arguments: list[Value], scope: Scope) -> Value:
    found = members.items(arguments[0], scope)
    return list({as_text(item) if is_primitive(item) else id(item): item for item in found}.values())


def _array_from(arguments: list[Value], scope: Scope) -> Value:
    found, each = members.items(arguments[0], scope), arguments[1]
    return [scope.call(each, [item, index]) for index, item in enumerate(found)] if each else found


def _assign(arguments: list[Value], scope: Scope) -> Value:
    target = arguments[0]
    if isinstance(target, Obj):
        for source in arguments[1:]:
            members.merge(target, source, scope)
    return target


def _set_field(arguments: list[Value], scope: Scope) -> Value:
    members.put(*arguments[:3])
    return arguments[0]


def _define_property(arguments: list[Value], scope: Scope) -> Value:
    target, key, descriptor = arguments[:3]
    if key != "__esModule" and isinstance(descriptor, Obj):
        getter = descriptor.props.get("get")
        members.put(target, key, _on_demand(getter) if isinstance(getter, Func) else descriptor.props.get("value"))
    return target


def _on_demand(getter: Func) -> Binding:
    return Binding(compute=lambda: getter.scope.call(getter, []))


def _export_getters(arguments: list[Value], scope: Scope) -> None:
    for key, getter in members.entries(arguments[1], scope).props.items():
        if isinstance(getter, Func):
            members.put(arguments[0], key, _on_demand(getter))


def _with_default(arguments: list[Value], scope: Scope) -> Value:
    source = arguments[0]
    if isinstance(source, Unknown) or (isinstance(source, Obj) and "default" in source.props):
        return source
    return Obj({**(source.props if isinstance(source, Obj) else {}), "default": source})


def _stringify(arguments: list[Value], scope: Scope) -> Value:
    converter, indent = ToJson(), arguments[2]
    data = converter.convert(arguments[0])
    if converter.gap or arguments[0] is None or not (indent is None or indent in range(11)):
        return None
    with suppress(TypeError):
        return derived(json.dumps(data, ensure_ascii=False, indent=indent, separators=(",", ": " if indent else ":")))
    return None


def _join_path(arguments: list[Value], scope: Scope) -> Value:
    steps = [settled(step) for step in arguments if step is not None]
    return posixpath.normpath("/".join(steps)) if steps and all(map(is_known_text, steps)) else None


def _resolve_path(arguments: list[Value], scope: Scope) -> Value:
    last_absolute = max((i for i, step in enumerate(arguments) if str(step).startswith(_ROOT)), default=0)
    return _join_path(arguments[last_absolute:], scope)


def _working_folder(arguments: list[Value], scope: Scope) -> str:
    """A program is started from the folder of its package."""
    return _ROOT + (scope.run.project.resolver.package_folder(scope.module.file.path) or ".")


def _read_file(arguments: list[Value], scope: Scope) -> Value:
    if not is_known_text(arguments[0]):
        return None
    path = posixpath.normpath(posixpath.join(_working_folder([], scope), arguments[0])).lstrip(_ROOT)
    # Only text that can be a prompt or a schema: a key or a dotenv file must never reach a report.
    return modules.read_text(path, scope.run) if _READABLE.search(path) else None


def _require(arguments: list[Value], scope: Scope) -> Value:
    return modules.require(arguments[0], scope) if is_known_text(arguments[0]) else None


_READABLE = re.compile(r"\.(mdx?|txt|json|prompt|xml|hbs|j2|jinja2?|mustache|tmpl|ya?ml)$")
_NEUTRAL = ("join", "toString", "trim", "map")  # Say nothing about what a missing part is.
_GLOBALS: dict[str, Builtin] = {
    **dict.fromkeys(("Object.freeze", "Object.seal", "Promise.resolve", "Promise.all", "structuredClone"), _first),
    "Object.keys": _listing(lambda pair: pair[0]),
    "Object.getOwnPropertyNames": _listing(lambda pair: pair[0]),
    "Object.values": _listing(lambda pair: pair[1]),
    "Object.entries": _listing(lambda pair: pair),
    "Object.fromEntries": _from_entries,
    "Object.assign": _assign,
    "Object.create": lambda arguments, scope: Obj(),
    "Object.defineProperty": _define_property,
    "Array.from": _array_from,
    "Array.isArray": lambda given, scope: None if isinstance(given[0], Unknown) else isinstance(given[0], list),
    "Map": _map,
    "Set": _set,
    "String": lambda arguments, scope: joined(arguments[:1]),
    "Boolean": lambda given, scope: unknown_from(given[0]) if truth(given[0]) is None else truth(given[0]),
    "JSON.stringify": _stringify,
    "JSON.parse": lambda given, scope: modules.parse_json(given[0]) if is_known_text(given[0]) else None,
    "URL": lambda given, scope: _join_path([given[1], "..", given[0]], scope) if given[1] else None,
    "process.cwd": _working_folder,
    "require": _require,
}
_IMPORTED: dict[str, Builtin] = {
    "join": _join_path,
    "resolve": _resolve_path,
    "dirname": lambda given, scope: _join_path([given[0], ".."], scope),
    "fileURLToPath": _first,
    "readFile": _read_file,
    "readFileSync": _read_file,
    "createRequire": lambda given, scope: global_value("require", scope),
    "dedent": lambda given, scope: tagged(Unknown("dedent"), given[0]),
}
# What tsc, esbuild, Babel and SWC put in their output, less the leading underscores.
COMPILER_HELPERS: dict[str, Builtin] = {
    **dict.fromkeys(("toCommonJS", "name"), _first),
    **dict.fromkeys(("toESM", "importStar", "importDefault", "interopRequireDefault"), _with_default),
    **dict.fromkeys(("assign", "spreadValues", "spreadProps", "objectSpread", "extends"), _assign),
    **dict.fromkeys(("publicField", "defineProperty", "define_property"), _set_field),
    "export": _export_getters,
    "exportStar": lambda arguments, scope: _assign([arguments[1], arguments[0]], scope),
    "reExport": lambda arguments, scope: _assign(arguments[:2], scope),
    "decorate": lambda arguments, scope: arguments[1],
}
