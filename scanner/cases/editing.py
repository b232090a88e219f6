"""Change a case file as a careful person would: comments, order, quoting and line ends stay."""

import codecs
import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import YAMLError
from ruamel.yaml.representer import RoundTripRepresenter
from ruamel.yaml.resolver import VersionedResolver
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, ScalarString
from yaml import CSafeLoader, scan

from scanner import files
from scanner.cases import store
from scanner.errors import UsageError
from scanner.model.base import Json
from scanner.model.case import Case

HEADER = "# Edit freely: `agent-evals update` keeps your changes, and never adds a case listed in `offered` again.\n"
LONGEST_INLINE = 100
# Text that every YAML reader takes for text.
_BARE = re.compile(r"(?!(?i:yes|no|on|off|true|false|null|y|n)$)[A-Za-z]([\w .@/-]*\w)?", re.ASCII)
_FIRST_ITEM = re.compile(r"^( *)(- +)", re.MULTILINE)
_NESTED_KEY = re.compile(r"^( *)\w+: *\n\1( +)\w", re.MULTILINE)


class _Representer(RoundTripRepresenter):
    def represent_float(self, data: float) -> Any:
        """With a point, without which 1e-05 would be read back as text."""
        return self.represent_scalar("tag:yaml.org,2002:float", re.sub(r"^(-?\d+)e", r"\1.0e", repr(data)))


_Representer.add_representer(float, _Representer.represent_float)


class _Resolver(VersionedResolver):
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        """What we read as text stays text: ruamel would respell a timestamp, and drop a phone number's plus."""
        tag = super().resolve(kind, value, implicit)
        is_converted = str(tag).endswith((":int", ":float", ":timestamp"))
        return (
            self.DEFAULT_SCALAR_TAG if is_converted and isinstance(files.parse_yaml(value.encode(), ""), str) else tag
        )


def has_comments(data: bytes) -> bool:
    """A `#` starts one only between tokens, or on the line that opens a block of text."""
    text = data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace(HEADER, "")
    position = 0
    for token in scan(text, CSafeLoader) if "#" in text else ():
        assert token.start_mark and token.end_mark
        start, end = token.start_mark.index, token.end_mark.index
        opening = text[start:end].partition("\n")[0] if getattr(token, "style", None) in ("|", ">") else ""
        if "#" in text[position:start] + opening:
            return True
        position = max(position, end)
    return False


class Document:
    def __init__(self, data: bytes, path: str, header: str = HEADER) -> None:
        self._path = path
        self._bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._newline = "\r\n" if b"\r\n" in data else "\n"
        try:
            text = data.decode("utf-8-sig").replace("\r\n", "\n")
            self._yaml = _yaml_like(text)
            loaded = self._yaml.load(text)
        except (YAMLError, ValueError) as error:
            cause = getattr(error, "problem", error)
            raise UsageError(f"{path}: cannot be updated ({cause}). Save it as plain UTF-8 YAML.") from None
        self._root, self._preamble = loaded, ""
        if loaded is None:  # ruamel keeps no comment of a file that holds nothing else.
            self._root = CommentedMap()
            self._preamble = f"{text.rstrip()}\n" if text.strip() else header

    @property
    def _cases(self) -> Any:
        cases = self._root.get("cases")
        if not isinstance(cases, list) or not cases:
            cases = self._root["cases"] = CommentedSeq([cases] if cases else [])
        return cases

    def set_tool(self, tool: str) -> None:
        self._root["tool"] = _synced(self._root.get("tool"), self._root.get("tool"), tool)

    def replace(self, index: int, old: Case, new: Case | None) -> None:
        if new is None:
            del self._cases[index]
        else:
            _sync_mapping(self._cases[index], store.as_written(old), store.as_written(new))

    def extend(self, cases: list[Case], offered: list[str]) -> None:
        if "offered" in self._root:
            self._root["offered"] = _styled(offered, "offered")
        else:
            self._root.insert(1 if "tool" in self._root else 0, "offered", _styled(offered, "offered"))
        self._cases.extend(_styled(store.as_written(case)) for case in cases)

    def add_fixtures(self, fixtures: Json) -> None:
        """To a config. One that it has already is kept."""
        if not isinstance(self._root.get("fixtures"), dict):
            self._root["fixtures"] = CommentedMap()
        for name, value in fixtures.items():
            self._root["fixtures"].setdefault(_styled(name), _styled(value))

    def dump(self) -> bytes:
        text = io.StringIO()
        self._yaml.dump(self._root, text)
        return self._bom + (self._preamble + text.getvalue()).replace("\n", self._newline).encode()


def _yaml_like(text: str) -> YAML:
    yaml = YAML()
    yaml.Representer, yaml.Resolver = _Representer, _Resolver
    yaml.preserve_quotes = True
    yaml.width = 2**20
    yaml.explicit_start = bool(re.search(r"^---", text, re.MULTILINE))
    item, nested = _FIRST_ITEM.search(text), _NESTED_KEY.search(text)
    offset, dash = (len(item[1]), len(item[2])) if item else (2, 2)
    yaml.indent(mapping=len(nested[2]) if nested else 2, sequence=offset + dash, offset=offset)
    return yaml


def _styled(value: Any, key: str = "") -> Any:
    """Arguments and short lists on one line, as people write them."""
    if isinstance(value, str):
        return DoubleQuotedScalarString(value) if key == "turns" or not _BARE.fullmatch(value) else value
    if isinstance(value, dict):
        node: Any = CommentedMap((_styled(name), _styled(item, name)) for name, item in value.items())
        inline = key in ("args", "facts", "reply") or (len(value) == 1 and key not in ("", "expect", "calls"))
    elif isinstance(value, list):
        node = CommentedSeq(_styled(item, key) for item in value)
        inline = key not in ("calls", "turns")
    else:
        return value
    if inline and (len(str(value)) <= LONGEST_INLINE or key == "offered"):
        node.fa.set_flow_style()
    return node


def _synced(node: Any, old: Any, new: Any, key: str = "") -> Any:
    """The node, changed only where `old` and `new` differ."""
    if old == new:
        return node
    if isinstance(new, dict) and isinstance(old, dict) and isinstance(node, CommentedMap):
        _sync_mapping(node, old, new)
        return node
    if isinstance(new, list) and isinstance(old, list) and len(old) == len(new):
        if not isinstance(node, list):  # A list of one, written bare.
            return _synced(node, old[0], new[0], key)
        for index, pair in enumerate(zip(old, new, strict=True)):
            node[index] = _synced(node[index], *pair, key)
        return node
    if isinstance(new, str) and isinstance(node, ScalarString):
        return type(node)(new)
    return _styled(new, key)


def _sync_mapping(node: CommentedMap, old: Json, new: Json) -> None:
    old = dict(old)
    for was, now in zip(list(old), new, strict=False):
        if was not in new and now not in old and was in node:  # A migration keeps the order, so this is a rename.
            node.insert(list(node).index(was), now, node[was])
            if was in node.ca.items:
                node.ca.items[now] = node.ca.items.pop(was)
            del node[was]
            old[now] = old.pop(was)
    for key in old.keys() - new.keys():
        node.pop(key, None)
    for key, value in new.items():
        if key not in node and key not in old:
            # Near the top: comments that introduce the next case hang on this one's last line.
            node.insert(1 if key in ("stale", "advisory") else len(node), key, _styled(value, key))
        elif old.get(key) != value:
            node[key] = _synced(node.get(key), old.get(key), value, key)
