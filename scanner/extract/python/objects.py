"""The third layer of the evaluator: functions, classes and their attributes."""

import ast
from dataclasses import replace
from functools import partial

from scanner.extract.python.modules import flatten
from scanner.extract.python.statements import NonDefault, Statements
from scanner.extract.python.syntax import Definition, spelling
from scanner.extract.python.values import (
    MISSING,
    Arguments,
    CallResult,
    Class,
    Either,
    External,
    Frame,
    Function,
    Generic,
    Instance,
    Lazy,
    Member,
    Namespace,
    Package,
    Partial,
    Super,
    Unknown,
    Value,
    assumed,
    dotted,
    either,
    first,
    force,
    last_part,
    options,
    plain,
)

MAX_CALLS = 5
MAX_STATEMENTS = 40
FIELD_MAKERS = ("Field", "field", "PrivateAttr", "FieldInfo")


class Objects(Statements):
    _active: tuple[ast.AST, ...] = ()

    def define(self, node: Definition | ast.ClassDef, scope: Namespace) -> Value:
        if isinstance(node, ast.ClassDef):
            cls = Class(node, scope.child(node), Lazy(partial(self._ancestors, node, scope)))
            cls.body.frame.cls = cls
            return self.decorate(cls, node, scope)
        owner, outer = scope.frame.cls, scope
        while outer.frame.cls and outer.parent:  # A method does not see its class's names.
            outer = outer.parent
        return self.decorate(Function(node, Namespace(outer.frame), owner), node, scope)

    def decorate(self, subject: Value, node: Definition | ast.ClassDef, scope: Namespace) -> Value:
        for decorator in reversed(node.decorator_list):
            callee = self.evaluate(decorator, scope)
            result = first(self.call(callee, Arguments([subject]), decorator, scope))
            # A decorator that cannot be followed is taken to keep the name and signature, as nearly all do.
            is_wrapper = isinstance(result, Function) and result.node.args.kwarg and not result.attributes
            is_opaque = is_wrapper or result is None or isinstance(result, Unknown | CallResult | External)
            if not is_opaque or dotted(callee) == "functools.wraps":
                subject = result
        return subject

    def _ancestors(self, node: ast.ClassDef, scope: Namespace) -> list[Class | External]:
        found: list[Class | External] = []
        for base in (first(self.evaluate(base, scope)) for base in node.bases):
            base = base.origin if isinstance(base, Generic) else base
            found += base.lineage if isinstance(base, Class) else [External(dotted(base))]
        return list(dict.fromkeys(reversed(found)))[::-1]  # A shared ancestor comes after all who share it.

    def attribute(self, owner: Value, name: str) -> Value:
        if isinstance(owner, Instance | Class):
            self.adopt(owner.cls if isinstance(owner, Instance) else owner)
        if isinstance(owner, Instance):
            self.initialise(owner)
        own = getattr(owner, "attributes", {}).get(name, MISSING)
        if own is not MISSING and not isinstance(own, NonDefault):
            return force(own)
        found = self._inherent(owner, name)
        if found is MISSING:
            return Unknown(name) if own is MISSING else force(own)
        return found if own is MISSING else either([found, own])

    def adopt(self, cls: Class) -> None:
        """Follow the nearest `__init_subclass__`, once."""
        if cls.is_adopted:
            return
        cls.is_adopted = True
        hooks = (first(self.local("__init_subclass__", base.body)) for base in cls.classes[1:])
        if hook := next((each for each in hooks if isinstance(each, Function)), None):
            given = {each.arg: self.defer(each.value, cls.body) for each in cls.node.keywords if each.arg}
            self.invoke(replace(hook, receiver=cls), Arguments([], given), cls.body)

    def _inherent(self, owner: Value, name: str) -> Value:
        match owner:
            case Package():
                return self.member(owner, name)
            case Instance() if name == "__class__":
                return owner.cls
            case Instance():
                return self._inherited(owner.cls.lineage, name, owner)
            case Class() | Function() if name in ("__name__", "__qualname__"):
                return getattr(owner.node, "name", Unknown(name))
            case Class() | Function() if name == "__doc__":
                return None if isinstance(owner.node, ast.Lambda) else ast.get_docstring(owner.node, clean=False)
            case Class():
                return self._of_class(owner, name)
            case Super():
                cls = owner.receiver.cls if isinstance(owner.receiver, Instance) else owner.receiver
                lineage = cls.lineage if isinstance(cls, Class) and owner.after in cls.lineage else owner.after.lineage
                return self._inherited(lineage[lineage.index(owner.after) + 1 :], name, owner.receiver)
            case Member() if name in ("name", "value"):
                return getattr(owner, name)
            case Member():
                return self.attribute(owner.value, name)
            case Generic():
                return self.attribute(owner.origin, name)
            case CallResult() if name in owner.arguments.keywords:
                return force(owner.arguments.keywords[name])
            case CallResult():
                return External(f"{owner.name}.{name}", owner)
            case External():
                return External(f"{owner.name}.{name}", owner.owner)
            case Unknown() if owner.annotation:
                return External(f"{owner.annotation}.{name}", owner)
            case Unknown():
                return Unknown(f"{owner.label}.{name}"[-200:])
        return MISSING

    def _of_class(self, cls: Class, name: str) -> Value:
        value = self._inherited(cls.lineage, name, cls)
        if not cls.is_enum or value is MISSING or isinstance(value, Function | External | Unknown):
            return value
        if dotted(value) == "enum.auto":
            value = name.lower() if cls.inherits("StrEnum") else list(cls.body.module.index(cls.node)).index(name) + 1
        return Member(name, plain(value))

    def _inherited(self, lineage: list[Class | External], name: str, receiver: Value) -> Value:
        for cls in lineage:
            if isinstance(cls, Class):
                value = cls.attributes[name] if name in cls.attributes else self.local(name, cls.body)
                if value is not MISSING:
                    return self._bound(force(value), name, receiver)
        for cls in lineage:
            if isinstance(cls, Class) and name in (fields := declared_fields(cls)):
                return self.declared(name, fields[name].annotation, cls.body)
        outside = [cls for cls in lineage if isinstance(cls, External) and not _is_marker(cls)]
        return External(f"{outside[0].name}.{name}", receiver) if outside else MISSING

    def _bound(self, value: Value, name: str, receiver: Value) -> Value:
        if isinstance(value, Function) and value.owner and not value.is_marked("staticmethod"):
            if value.is_marked("classmethod"):
                return replace(value, receiver=receiver.cls if isinstance(receiver, Instance) else receiver)
            if isinstance(receiver, Instance):
                method = replace(value, receiver=receiver)
                is_property = value.is_marked("property", "cached_property")
                return self.invoke(method, Arguments(), value.scope) if is_property else method
        if isinstance(value, CallResult) and last_part(value.name) in FIELD_MAKERS:
            value = self.default_of(value, name)
        is_setting = isinstance(receiver, Instance) and isinstance(value, bool | None)
        return assumed(value, name) if is_setting else value

    def default_of(self, field: CallResult, name: str) -> Value:
        factory = field.arguments.get(None, "default_factory")
        if isinstance(factory, Function):
            return self.invoke(factory, Arguments(), factory.scope)
        if factory is not None:
            return {"builtins.list": [], "builtins.dict": {}}.get(dotted(factory), Unknown(name))
        default = field.arguments.get(0, "default", default=None if "default" in field.arguments.keywords else ...)
        return Unknown(name) if default is ... else default

    def declared(self, label: str, annotation: ast.expr | None, scope: Namespace) -> Value:
        """A value of which only the annotation is known."""
        kind = self.annotation(annotation and self.evaluate(annotation, scope), scope)
        while isinstance(kind, Generic):
            is_optional = last_part(dotted(kind)) in ("Optional", "Union") and kind.arguments
            kind = self.annotation(kind.arguments[0], kind.scope) if is_optional else kind.origin
        if isinstance(kind, Class) and not kind.is_enum:
            return Instance(kind, kind.place, Arguments(open=True))
        is_telling = isinstance(kind, External) and not kind.name.startswith(("builtins.", "typing", "collections."))
        return Unknown(label, kind.name if is_telling else "")

    def annotation(self, value: Value, scope: Namespace) -> Value:
        """A type, with its quotes taken off."""
        value = first(value)
        if not isinstance(value, str):
            return value
        try:
            return first(self.evaluate(ast.parse(f"({value})", mode="eval").body, scope))
        except (SyntaxError, ValueError):
            return Unknown(value)

    def call(self, callee: Value, arguments: Arguments, node: ast.expr, scope: Namespace) -> Value:
        match callee:
            case Either():
                return either([self.call(option, arguments, node, scope) for option in options(callee)])
            case Function():
                return self.invoke(callee, arguments, scope)
            case Partial():
                return self.call(callee.function, callee.arguments.then(arguments), node, scope)
            case Generic():
                return self.call(callee.origin, arguments, node, scope)
            case Class() if callee.is_enum:
                value = plain(arguments.get(0))
                members = (member for member in self.items(callee) if isinstance(member, Member))
                return next((member for member in members if member.value == value), arguments.get(0))
            case Class():
                instance = Instance(callee, scope.place(node), arguments, root=scope.frame.root)
                if scope.module.is_relevant(node):
                    self.initialise(instance)
                return instance
            case Instance() if isinstance(method := self.attribute(callee, "__call__"), Function):
                return self.invoke(method, arguments, scope)
            case External(name="builtins.super"):
                return _super(scope)
            case External(owner=Instance() as instance) if callee.name.endswith(".__init__"):
                instance.attributes.update(arguments.keywords)
                return None
            case External():
                return CallResult(callee.name, arguments, scope.place(node))
        return Unknown(callee.label if isinstance(callee, Unknown) else spelling(node))

    def initialise(self, instance: Instance) -> None:
        arguments, instance.arguments = instance.arguments, None
        if arguments is None:
            return
        method = self._inherited(instance.cls.lineage, "__init__", instance)
        if isinstance(method, Function):
            self.invoke(method, arguments, instance.cls.body, instance.root)
            return
        fields = {name: None for cls in reversed(instance.cls.classes) for name in declared_fields(cls)}
        instance.attributes.update(zip(fields, arguments.positional, strict=False), **arguments.keywords)
        if isinstance(method := self._inherited(instance.cls.lineage, "__post_init__", instance), Function):
            self.invoke(method, Arguments(), instance.cls.body, instance.root)

    def invoke(self, function: Function, arguments: Arguments, caller: Namespace, root: str = "") -> Value:
        node = function.node
        calls = max(caller.frame.calls, len(self._active)) + 1
        if node in self._active[:-1] or not _is_worth_following(function, calls) or not self.step():
            return Unknown(function.name)
        frame = Frame(function.scope.module, node, function.scope, root or caller.frame.root, function, calls)
        scope = Namespace(frame)
        self._bind(function, arguments, scope)
        self._active += (node,)
        try:
            if isinstance(node, ast.Lambda):
                return self.evaluate(node.body, scope)
            self.execute(node.body, scope)
        finally:
            self._active = self._active[:-1]
        returns = [value for _, value in sorted(frame.returns, key=lambda entry: entry[0])]
        if function.is_marked("abstractmethod"):
            return Unknown(function.name)
        return frame.yields or Lazy(partial(either, returns or [Unknown(function.name)]))

    def _bind(self, function: Function, arguments: Arguments, scope: Namespace) -> None:
        spec = function.node.args
        given = ([] if function.receiver is None else [function.receiver]) + arguments.positional
        keywords, count = dict(arguments.keywords), len(spec.posonlyargs + spec.args)
        for position, (parameter, default) in enumerate(parameters(spec)):
            if position < min(count, len(given)):
                value = given[position]
            elif parameter.arg in keywords:
                value = keywords.pop(parameter.arg)
            else:
                value = Lazy(partial(self._omitted, parameter, default, arguments.open, function.scope))
            scope.bind(parameter.arg, value)
        if spec.vararg:
            scope.bind(spec.vararg.arg, given[count:])
        if spec.kwarg:
            scope.bind(spec.kwarg.arg, keywords)

    def _omitted(self, parameter: ast.arg, default: ast.expr | None, may_be_given: bool, scope: Namespace) -> Value:
        if default is None:
            return self.declared(parameter.arg, parameter.annotation, scope)
        value = self.evaluate(default, scope)
        return assumed(value, parameter.arg) if may_be_given else value


def parameters(spec: ast.arguments) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each named parameter with its default."""
    positional = spec.posonlyargs + spec.args
    defaults = [*[None] * (len(positional) - len(spec.defaults)), *spec.defaults, *spec.kw_defaults]
    return list(zip(positional + spec.kwonlyargs, defaults, strict=True))


def declared_fields(cls: Class) -> dict[str, ast.AnnAssign]:
    return {
        node.target.id: node
        for node in cls.node.body
        if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name)
    }


def _is_worth_following(function: Function, calls: int) -> bool:
    """Code that builds a definition is short and near. The rest is the program at work, and costly to follow."""
    node, module = function.node, function.scope.module
    if isinstance(node, ast.Lambda) or module.has_relevant_body(node):
        return calls <= 2 * MAX_CALLS
    is_long = sum(1 for _ in flatten(node.body)) > MAX_STATEMENTS and node.name != "__init__"
    return calls <= MAX_CALLS and not is_long


def _is_marker(base: External) -> bool:
    return base.name.startswith(("abc.", "typing", "builtins.object"))


def _super(scope: Namespace | None) -> Value:
    while scope:
        if (function := scope.frame.function) and function.owner:
            return Super(function.owner, function.receiver)
        scope = scope.parent
    return Unknown("super")
