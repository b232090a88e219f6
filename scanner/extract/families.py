"""Where few tools are known, the family of like definitions that best stands for the missing ones.

One `class Mute(Action)` may be anything. Twenty, each described and with its parameters explained, in a program that
calls a model and has no other tools, are its tools. Syntax picks the families, and a reader evaluates only those.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract import shapes
from scanner.extract.branches import Branches
from scanner.extract.cache import Cache
from scanner.extract.code import Files
from scanner.extract.found import Sibling
from scanner.extract.languages import SUFFIXES, Language, language_of
from scanner.extract.prompted import prompted_tools
from scanner.extract.readers import siblings_in
from scanner.extract.rules import Rule, files_holding
from scanner.extract.scanned import ScannedFiles
from scanner.extract.semgrep import Located, blob_name
from scanner.extract.shapes import folder_of
from scanner.extract.sources import read_source
from scanner.git import Revision
from scanner.model.contract import Contract, Tool

ENOUGH_TOOLS = 25  # With these, nothing is taken to be missing.
MIN_MEMBERS = 3
MAX_BYTES = 2 * 2**20  # Of source, for each language.
_MODELS = ["openai", "OpenAI", "nthropic", "llama", "emini", "edrock", "llm", "LLM"]
_ASIDE = re.compile(r"(^|/)(docs?|examples?|samples?|migrations|alembic)/")
_NEAR_A_MODEL = re.compile("(?i)agent|assistant|llm|chat|bot|plugin")
_NOUN = b"|".join(word.rstrip("y").encode() for word in ["tool", *shapes.NEAR_WORDS])
# In lower case: a decorator, a base class or type, or a collection that has such a noun; a decorator that describes.
_MAY_HOLD_ONE = re.compile(
    rb"\n[ \t]*(?:@[\w.]*(?:%b|\([^@:]{0,200}?desc)|class .{0,100}[( ][\w.]*(?:%b))" % (_NOUN, _NOUN)
    + rb"|(?:%b)(?:(?:ie)?s|kits|_?(?:list|map\w*|dict|registry)|\[\]| =)[\"']?(?::.{1,80})? ?[:=]? [\[{]" % _NOUN
    + rb"|(?:tools|tool_?desc\w+)(?:\(.{0,200}[:{]\r?\n| = [\[{])|_tool\(\s*[\"']|param\w*=\[\s*\{"
)
_UNMARKED = ("listed", "public")  # Forms whose members are plain functions.
_Key = tuple[str, str]  # A form and a maker.
Parts = dict[str, Contract]  # What each file defines.


@dataclass
class _Family:
    form: str
    maker: str
    members: list[tuple[str, Sibling]] = field(default_factory=list)

    def mostly(self, test: Callable[[str, Sibling], object]) -> bool:
        return 2 * sum(bool(test(*member)) for member in self.members) > len(self.members)

    def has(self, part: shapes.Part) -> bool:
        return self.mostly(lambda _, sibling: part in sibling.parts)

    @cached_property
    def says_tool(self) -> bool:
        """Outright, where `Action` and `Skill` only may mean one."""
        by_holder = self.mostly(lambda _, sibling: shapes.kind_of_holder(sibling.holder) == "tool")
        return self.form != "public" and (by_holder or shapes.kind_of_holder(self.maker) == "tool")

    def is_enough(self, new: int, known: int) -> bool:
        """Beside as many known tools, a family is likelier to be something else."""
        is_whole = self.has("name") and (self.has("handler") or self.has("parameters"))
        return new >= MIN_MEMBERS and (new > known or (is_whole and self.says_tool and self.signs >= 3))

    @cached_property
    def signs(self) -> int:
        """How many things say that these are tools. Words alone do not count, and neither does one sign."""
        by_maker = None if self.maker.endswith("/") else shapes.kind_of(self.maker)
        if self.form == "listed":  # The reader checks that they are functions.
            return 2
        if by_maker in ("other", "command") or self.mostly(lambda _, sibling: sibling.is_shown):
            return 0
        is_called_so = by_maker is not None or self.mostly(lambda _, sibling: _says_so(sibling.holder))
        lies_there = self.mostly(lambda path, _: _lies_among_tools(path))
        is_told, is_explained = self.mostly(lambda _, sibling: sibling.is_told), self.has("parameters")
        if self.form == "public":
            return 2 * (is_explained and (is_called_so or lies_there))
        is_marked = self.form != "decorated" or is_called_so or is_told  # Otherwise it may only log or retry.
        may_run = self.has("handler") or is_called_so or is_explained
        speaks = is_told or is_explained or by_maker == "tool"
        return (is_called_so + lies_there + is_told + is_explained) * (is_marked and may_run and speaks)


class _Census:
    """The siblings in one revision."""

    def __init__(
        self, revision: Revision, scanned: ScannedFiles, caches: dict[Language, Cache], confirmed: set[str]
    ) -> None:
        self._revision, self._scanned, self._caches = revision, scanned, caches
        self._known = {
            name: found for cache in caches.values() for each in cache.snapshots for name, found in each.located.items()
        }
        self._siblings: dict[str, list[Sibling]] = {}
        paths = [path for path in revision.paths if language_of(path) and not _ASIDE.search(path) and path in scanned]
        paths.sort(key=lambda path: (not _lies_among_tools(path), not _NEAR_A_MODEL.search(path), path))
        self._take(paths, _may_hold_one)
        # One member leads to the others: where its maker is named, or in its folder if it has none.
        makers = {each.maker for each in self.families.values() if each.signs >= 2 and each.form not in _UNMARKED}
        makers |= confirmed
        names = [maker.lstrip("*").encode() for maker in makers if not maker.endswith("/")]
        self._take(
            paths if makers else [],
            lambda path, data: folder_of(path) in makers or any(map(data.__contains__, names)),
        )

    def _take(self, paths: list[str], is_wanted: Callable[[str, bytes], object]) -> None:
        left = MAX_BYTES
        for path in (path for path in paths if left > 0 and path not in self._siblings):
            with suppress(UsageError):
                data = read_source(self._revision, path)
                left -= len(data) // 8  # Searching is so much quicker than parsing.
                if is_wanted(path, data):
                    found, left = self._known.get(self._name(path)), left - len(data)
                    self._siblings[path] = found.siblings if found else siblings_in(path, data)
        everyone = [(path, each) for path, found in self._siblings.items() for each in found]
        bases = {each.name: each.maker for _, each in everyone if each.form == "subclass"}
        self.families: dict[_Key, _Family] = {}
        parents = set(bases.values())
        for path, each in everyone:
            if each.form == "subclass" and each.name in parents and "name" not in each.parts:
                continue
            maker = _root(each.maker, bases) if each.form in ("subclass", "public") else each.maker
            is_held = each.form == "record" and _says_so(each.holder)  # Apart from the folder's other records.
            key = "held" if is_held and not maker else each.form, maker or folder_of(path)
            self.families.setdefault(key, _Family(*key)).members.append((path, each))

    def _name(self, path: str) -> str:
        return blob_name(self._revision.blob_id(path), path)

    def likely(self, known: set[str]) -> Iterator[_Key]:
        for key, family in self.families.items():
            new = sum(sibling.name not in known for _, sibling in family.members)
            if family.signs >= 2 and family.is_enough(new, len(known)):
                yield from [key] if family.form != "public" or self._is_listed(family) else ()

    def made_by(self, makers: set[str]) -> set[_Key]:
        """Where a class's subclasses are the tools, its methods are not."""
        keys = {key for key, family in self.families.items() if key[1] in makers and family.signs}
        return {(form, maker) for form, maker in keys if form != "public" or ("subclass", maker) not in keys}

    def _is_listed(self, family: _Family) -> bool:
        """Unmarked functions are tools only to code that goes through their class's or module's members."""
        if not family.maker.endswith("/"):
            return any(family.maker.encode() in data for data in self._reflecting.values())
        return any(folder_of(path) in (family.maker, folder_of(family.maker[:-1])) for path in self._reflecting)

    @cached_property
    def _reflecting(self) -> dict[str, bytes]:
        paths = files_holding(["getmembers(", " dir(", "__dict__.items("], self._revision, "python", self._scanned)
        texts = {}
        for path in paths:
            with suppress(UsageError):
                texts[path] = self._revision.read(path)
        return {path: data for path, data in texts.items() if re.search(rb"__doc__|getdoc|[sS]chema", data)}

    def is_run(self, key: _Key, names: set[str]) -> bool:
        """What has no code may be a page's or a form's, unless the program branches on the names."""
        family = self.families[key]
        if family.form == "listed" or family.has("handler") or (family.has("parameters") and family.signs >= 3):
            return True
        return 2 * len(names & Branches(names, self._revision, self._scanned).chosen) > len(names)

    def read(self, keys: set[_Key]) -> dict[_Key, dict[str, list[Tool]]]:
        """Each family's tools, by the file that gave them."""
        chosen: dict[str, dict[tuple[int, int, int, int], _Key]] = defaultdict(dict)
        for key in sorted(keys & self.families.keys()):
            for path, each in self.families[key].members:
                chosen[path].setdefault((*each.span, each.line, 0), key)
        found: dict[_Key, dict[str, list[Tool]]] = defaultdict(lambda: defaultdict(list))
        for language, cache in self._caches.items():
            paths = [path for path in self._siblings if language_of(path) == language]
            located = {
                self._name(path): Located(places=[*chosen[path]], siblings=self._siblings[path]) for path in paths
            }
            rule = Rule("family", "", language, (), {"kind": "shape", "in_family": True}, {})
            for path, part in (
                Files(self._revision, language, self._scanned, [rule], paths).read_all(located, cache).items()
            ):
                for tool in part.tools:
                    key = min(chosen[path].items(), key=lambda item: abs(item[0][2] - tool.line))[1]
                    found[key][path] += [tool.model_copy(update={"shape": key[1]})] * (tool.guess == "tool")
        return found


def add_families(revisions: Sequence[Revision], parts: list[Parts], config: Config, scanned: ScannedFiles) -> None:
    """What counts in one revision counts in all, or a family would come and go with its third member."""
    verdicts = config.scan.shapes
    tools = [
        [each for part in side.values() for each in part.tools if verdicts.get(each.shape or "", True)]
        for side in parts
    ]
    confirmed = {shape for shape in verdicts if verdicts[shape]} - {tool.shape for side in tools for tool in side}
    # An action without parameters says too little alone, but is a tool where its like are.
    shown = Counter(tool.shape for tool in tools[-1] if shapes.kind_of(tool.shape or "") == "near")
    confirmed |= {shape for shape in shown if shape and shown[shape] >= MIN_MEMBERS}
    known = [{tool.name for tool in side} for side in tools]
    is_lacking = any(map(_lacks_tools, revisions, parts, known, [scanned] * len(parts)))
    if not confirmed and not is_lacking:
        return
    languages = [each for each in SUFFIXES if any(path.endswith(SUFFIXES[each]) for path in revisions[-1].paths)]
    caches = {language: Cache(revisions[0].root, f"{language} families", config, []) for language in languages}
    censuses = [_Census(revision, scanned, caches, confirmed) for revision in revisions]
    keys = {key for census, names in zip(censuses, known, strict=True) if is_lacking for key in census.likely(names)}
    settled = {key for census in censuses for key in census.made_by(confirmed)}
    found = [census.read({key for key in keys if key[1] not in verdicts} | settled) for census in censuses]
    for cache in caches.values():
        cache.save()
    kept = settled.union(*map(_best, censuses, found, known))
    added = [[each for key in sorted(kept) for each in families[key].items()] for families in found]
    added = added if kept else _prompted(revisions, parts, known, scanned, confirmed)
    for side, by_path, names in zip(parts, added, known, strict=True):
        for path, members in by_path:
            if new := [tool for tool in members if tool.name not in names]:
                part = side.get(path, Contract())
                side[path] = part.model_copy(update={"tools": [*part.tools, *new]})


def _prompted(
    revisions: Sequence[Revision], parts: list[Parts], known: list[set[str]], scanned: ScannedFiles, confirmed: set[str]
) -> list[list[tuple[str, list[Tool]]]]:
    found: list[list[Tool]] = [[]]
    for revision, side in zip(revisions, parts, strict=True):
        prompts = [prompt for part in side.values() for prompt in part.prompts]
        found.append(prompted_tools(revision, prompts, scanned, found[-1]))
    new = [len({tool.name for tool in tools} - names) for tools, names in zip(found[1:], known, strict=True)]
    counts = any(count >= MIN_MEMBERS and count > len(names) for count, names in zip(new, known, strict=True))
    return [[(tool.file, [tool]) for tool in tools if counts or tool.shape in confirmed] for tools in found[1:]]


def _lacks_tools(revision: Revision, parts: Parts, known: set[str], scanned: ScannedFiles) -> bool:
    agents = [agent for part in parts.values() for agent in part.agents]
    is_open = any(agent.partial for agent in agents) or any(part.blind_spots for part in parts.values())
    is_bound = 2 * len({name for agent in agents for name in agent.tools}) > len(known)
    if len(known) >= ENOUGH_TOOLS or (is_bound and not is_open):
        return False
    return bool(agents) or any(files_holding(_MODELS, revision, language, scanned) for language in SUFFIXES)


def _best(census: _Census, found: dict[_Key, dict[str, list[Tool]]], known: set[str]) -> set[_Key]:
    """The likeliest, and beside it only those that call themselves tools and lie in other files."""
    names = {key: {tool.name for tools in found[key].values() for tool in tools} for key in found}
    families = {key: census.families[key] for key in found}
    keys = (key for key in found if families[key].is_enough(len(names[key] - known), len(known)))
    signs = {key: (key[0] != "public", families[key].signs) for key in keys if census.is_run(key, names[key])}
    best = {key for key in signs if signs[key] == max(signs.values())}
    taken = {path for key in best for path in found[key]}
    others = (key for key in signs if families[key].says_tool and (key[0] == "listed" or families[key].signs >= 3))
    return best | {key for key in others if taken.isdisjoint(found[key])}


def _may_hold_one(path: str, data: bytes) -> bool:
    return _lies_among_tools(path) or bool(_MAY_HOLD_ONE.search(data.lower()))


def _says_so(holder: str) -> bool:
    return shapes.kind_of_holder(holder) in ("tool", "near")


def _lies_among_tools(path: str) -> bool:
    return any(_says_so(step.partition(".")[0]) for step in path.split("/")[-3:])


def _root(base: str, bases: dict[str, str]) -> str:
    """The farthest ancestor whose name says what it makes."""
    line = [base]
    while line[-1] in bases and bases[line[-1]] not in line:
        line.append(bases[line[-1]])
    return next(filter(_says_so, reversed(line)), next(filter(shapes.kind_of, line), base))
