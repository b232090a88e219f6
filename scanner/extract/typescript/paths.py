"""Finding a field among a site's arguments, by the paths in its rule."""

from collections.abc import Callable, Iterator

from scanner.extract.typescript import members
from scanner.extract.typescript.operations import is_nullish, options, settled
from scanner.extract.typescript.values import Hit, Method, Obj, Unknown, Value


def candidates(hit: Hit, paths: list[str]) -> Iterator[Value]:
    for path in paths:
        position, *keys = path.split(".")
        values = [
            argument
            for index, argument in enumerate(hit.arguments)
            if position in ("*", str(index), str(index - len(hit.arguments)))
        ]
        for key in keys:
            holders = [value for value in values if any(isinstance(each, Obj | Unknown) for each in options(value))]
            values = [_member(holder, key, hit) for holder in holders]
        yield from (settled(value) for value in values if not is_nullish(value))


def _member(holder: Value, key: str, hit: Hit) -> Value:
    """An instance with a tool's name is complete, so what it lacks is absent. Otherwise a subclass may set it."""
    value = members.member(holder, key, hit.scope)
    is_concrete = isinstance(holder, Obj) and holder.cls and isinstance(holder.props.get("name"), str)
    return None if is_concrete and key not in holder.props and isinstance(value, Unknown) else value


def pick(hit: Hit, paths: list[str], fits: Callable[[Value], bool]) -> Value:
    """The first value that fits; failing that an Unknown, which might; failing that None."""
    found = list(candidates(hit, paths))
    fitting = (value for value in found if any(map(fits, options(value))))
    unread = (Unknown(value.name) if isinstance(value, Method) else value for value in found)
    return next(fitting, next((value for value in unread if isinstance(value, Unknown)), None))


def is_text(value: Value) -> bool:
    return isinstance(value, str)
