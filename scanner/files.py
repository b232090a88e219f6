"""Read the files that people write, with errors that name the place; write ours atomically."""

import difflib
import errno
import hashlib
import os
import re
import stat
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO, TypeVar, get_args

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from scanner.errors import UsageError

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 64
MAX_VALUES = 2_000_000  # After aliases are expanded.
MAX_ERRORS_SHOWN = 10
NO_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

_TAG = "tag:yaml.org,2002:"
_TEXT, _MERGE = f"{_TAG}str", f"{_TAG}merge"
_PASTED = {
    rb"^```": "Delete the lines of backticks: they belong to the page that this was copied from.",
    rb"^ *\t": "Indent with spaces, not tabs.",
    rb"(^ *|:)\xc2\xa0": "Replace the no-break spaces with ordinary ones.",
}

M = TypeVar("M", bound=BaseModel)


class _Loader(yaml.CSafeLoader):
    """Scalars as JSON reads them: `no`, `0123`, `12:30` and `2027-01-02` stay the text that was typed."""

    yaml_implicit_resolvers: dict[Any, Any] = {}

    def construct_document(self, node: yaml.Node) -> Any:
        self._values = 0
        self._built: dict[yaml.Node, tuple[Any, int]] = {}
        return self._plain(node, 0)

    def _plain(self, node: yaml.Node, depth: int) -> Any:
        """One walk builds the values and keeps to the limits. An alias takes no space, but counts in full."""
        before = self._values
        self._values += 1
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.tag == _TEXT else self.construct_object(node)
        if depth < MAX_DEPTH and node not in self._built:
            is_list = isinstance(node, yaml.SequenceNode)
            value = [self._plain(item, depth + 1) for item in node.value] if is_list else self._mapping(node, depth + 1)
            self._built[node] = value, self._values - before
        value, size = self._built.get(node, (None, MAX_VALUES + 1))
        self._values = before + size
        if self._values > MAX_VALUES:
            raise _fault(node, f"past the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values, aliases expanded")
        return value

    def _mapping(self, node: yaml.Node, depth: int) -> dict[Any, Any]:
        merged: dict[Any, Any] = {}
        own: dict[Any, Any] = {}
        for key, item in node.value:
            value = self._plain(item, depth)
            if key.tag == _MERGE:
                for source in reversed(value) if isinstance(value, list) else [value]:
                    if not isinstance(source, dict):
                        raise _fault(item, "`<<` takes `key: value` lines")
                    merged |= source
            elif not isinstance(key, yaml.ScalarNode):
                raise _fault(key, "a key must be text")
            elif (name := self._plain(key, depth)) in own:
                raise _fault(key, f"`{name}` is given twice")
            else:
                own[name] = value
        return merged | own


def _fault(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


for _tag, _pattern, _first in [
    ("null", r"~|null|Null|NULL|", ["~", "n", "N", ""]),
    ("bool", r"true|True|TRUE|false|False|FALSE", list("tTfF")),
    ("int", r"-?(0|[1-9][0-9]{0,99})", list("-0123456789")),
    ("float", r"-?(0|[1-9][0-9]*)\.[0-9]+([eE][-+]?[0-9]+)?", list("-0123456789")),
    ("merge", r"<<", ["<"]),
]:
    _Loader.add_implicit_resolver(_TAG + _tag, re.compile(rf"(?:{_pattern})\Z"), _first)


def read(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}). Check the path.") from None
    if len(data) > limit:
        raise UsageError(f"{path}: larger than the limit of {limit // 2**20} MiB. Split it.")
    return data


def write(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the new one, never half of one. A link is replaced: a checkout may hold any."""
    scratch = path.with_name(f".{path.name[:100]}.{os.getpid()}.tmp")
    with _writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with scratch.open("xb") as file:
                file.write(_encoded(content))
            if path.is_file() and not path.is_symlink():
                if not os.access(path, os.W_OK):
                    raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
                scratch.chmod(stat.S_IMODE(path.stat().st_mode))
            scratch.replace(path)
        finally:
            with suppress(OSError):
                scratch.unlink()


def write_output(path: Path, content: str | bytes) -> None:
    """To a path that the user gave: through a link, and into a pipe or a device, as a shell's `>` would."""
    with _writing(path):
        if stream := _own_stream(path):
            stream.flush()
            stream.buffer.write(_encoded(content))
            stream.flush()
        elif path.exists() and not path.is_file():
            path.write_bytes(_encoded(content))
        else:
            write(Path(os.path.realpath(path)) if path.is_symlink() else path, content)


def remove(path: Path) -> None:
    with _writing(path):
        path.unlink(missing_ok=True)


@contextmanager
def scratch_folder() -> Iterator[str]:
    try:
        with tempfile.TemporaryDirectory(prefix="agent-evals-", ignore_cleanup_errors=True) as folder:
            yield folder
    except OSError as error:
        fix = "Free some space there, or set TMPDIR to a folder that can be written"
        raise UsageError(f"The temporary folder cannot be used ({error.strerror or 'a copy failed'}). {fix}.") from None


def cache_folder(env: Mapping[str, str] = os.environ) -> Path:
    home = env.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 - Path's may raise.
    return Path(home, "agent-evals")


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="backslashreplace")).hexdigest()[:32]


def cannot_write(place: object, error: OSError) -> str:
    if error.errno in NO_SPACE:
        fix = "Free some space there"
    elif error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
        fix = "Make it and its folder writable, or choose another path"
    else:
        fix = "Choose another path"
    return f"{place}: cannot be written ({error.strerror}). {fix}."


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(cannot_write(path, error)) from None


def _encoded(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


def _own_stream(path: Path) -> TextIO | None:
    """`/dev/stdout` may lead to a file that we print to as well, which must be neither replaced nor cut."""
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            if os.path.samestat(path.stat(), os.fstat(stream.fileno())):
                return stream
    return None


def parse_yaml(data: bytes, name: str) -> Any:
    """YAML or JSON to plain values."""
    try:
        return yaml.load(data, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        place = f"{name}:{mark.line + 1}:{mark.column + 1}" if mark else name
        fix = "Flatten or split it." if re.search("limit|nesting", str(error.problem)) else _likely_fix(data)
        raise UsageError(f"{place}: not valid YAML: {error.problem}. {fix}") from None
    except (yaml.YAMLError, ValueError) as error:
        cause = getattr(error, "reason", error)
        raise UsageError(f"{name}: cannot be read as YAML text ({cause}). Save it as UTF-8.") from None


def read_yaml(path: Path) -> Any:
    return parse_yaml(read(path), str(path))


def _likely_fix(data: bytes) -> str:
    """What pasting brings along is hard to see in an editor."""
    usual = "Give each key once, line up the indents, and quote text that holds `: `, `#` or brackets."
    return next((fix for sign, fix in _PASTED.items() if re.search(sign, data, re.MULTILINE)), usual)


def validate(model: type[M], value: Any, name: str, source: bytes = b"") -> M:
    """Build a model from parsed values. `source` is the YAML that they came from, for line numbers."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        root = yaml.compose(source, _Loader)
        faults = []
        for fault in error.errors()[:MAX_ERRORS_SHOWN]:
            place = f"{name}:{line_of(root, fault['loc'])}" if root else name
            faults.append(f"{place}: {_explain(model, fault)}")
        raise UsageError("\n".join(faults)) from None


def line_in(source: bytes, location: Sequence[int | str]) -> int:
    root = yaml.compose(source, _Loader)
    return line_of(root, location) if root else 1


def line_of(node: yaml.Node, location: Sequence[int | str]) -> int:
    """The line of the deepest part of `location` that exists."""
    mark = node.start_mark
    for step in location:
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == str(step):
                    mark, node = key.start_mark, value
                    break
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int) and step < len(node.value):
            node = node.value[step]
            mark = node.start_mark
    return mark.line + 1 if mark else 1


def did_you_mean(word: str, known: Sequence[str]) -> str:
    """A sentence to append to an error, or nothing."""
    close = difflib.get_close_matches(word.lower(), known, n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def _explain(model: type[BaseModel], fault: ErrorDetails) -> str:
    location = fault["loc"]
    key = ".".join(map(str, location))
    if fault["type"] == "extra_forbidden":
        known = fault.get("ctx", {}).get("known") or _keys_at(model, location[:-1])
        return f"unknown key `{key}`." + (did_you_mean(str(location[-1]), known) or f" Use: {', '.join(known)}.")
    if fault["type"] == "missing":
        return f"`{key}` is missing. Add it."
    message = fault["msg"].removeprefix("Value error, ").rstrip(".")
    if fault["type"] in ("model_type", "dict_type"):
        message = "Input should be `key: value` lines"
    message += "" if message.endswith("?") else "."
    return f"`{key}`: {message}" if key else message


def _keys_at(model: type[BaseModel], location: Sequence[int | str]) -> list[str]:
    for step in location:
        if field := model.model_fields.get(str(step)):
            model = _model_in(field.annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
