"""Whether a tool only reads. A wrong "read" can touch a real customer, so every doubt is a write."""

import re
from itertools import pairwise
from typing import Self

from scanner.config.schema import Config
from scanner.model.base import Json
from scanner.model.builtin import is_builtin, without_server
from scanner.model.contract import Contract, Diff, Effect, Tool
from scanner.model.transcript import Call
from scanner.model.words import words_of


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_READ_VERBS = _words("""
    get list search find read fetch lookup retrieve describe show view query count check inspect browse calculate
    compute estimate compare explain summarize summarise preview
""")
_NEVER_NOUNS = _words("get find fetch lookup retrieve describe")
_SERVICE_READS = _words("status diff info")
_SERVICES = _words("""
    airtable arxiv asana aws azure bing brave calendar confluence crm discord docker docs drive duckduckgo exa faq file
    firecrawl gcp gdrive git github gitlab gmail google hubspot internet jira k8s kb linear maps news notion outlook s3
    salesforce sentry shopify slack stripe tavily trello vector web wiki wikipedia youtube zendesk
""")
WRITE_VERBS = _words("""
    accept ack acknowledge activate add allocate append apply approve archive assign attach ban block book build buy
    cancel change charge checkin checkout claim clean clear clone close commit confirm consume copy create credit
    deactivate decline decrement del delete deploy dequeue destroy detach disable dismiss dispatch do drop edit email
    enable enqueue erase escalate exec execute fix flag flush follow forward generate grant import increment init
    insert install invite invoke issue kill launch link lock log make mark merge migrate modify move mutate notify
    open order patch pause pay place pop post provision publish purchase purge push put record redeem refresh refund
    register reject release remove rename renew replace reply report request reserve reset resolve restart restore
    resume retry return revert revoke rotate run save schedule sell send set share sign start stop store submit
    subscribe suspend switch sync terminate toggle transfer trigger truncate unlink unlock unsubscribe update upgrade
    upload upsert void wipe withdraw write
""")
# Write verbs that name a thing when they follow a read verb: `get_order`, `list_refund_requests`.
_ALSO_NOUNS = _words("""
    archive block book build change charge checkout claim commit credit deploy email flag import invite issue link
    lock log merge open order patch pay place post purchase record refund release reply report request return run
    schedule share store sync transfer trigger update upgrade upload
""")
_MAY_ACT = _words("query check")  # A query may be any statement, and a box or a guest gets checked.
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\s*\n")
_JOINERS = frozenset({"and", "or", "then", "n", "else"})
_WRITE_PHRASE = re.compile(
    r"\bcheck( \w+)? (in|out|off)$|\bcheck (in|out|off)\b|\bfor sale\b|\bget rid\b"
    # These run whatever they are given, a DELETE as readily as a SELECT.
    r"|\bquery( (db|database|graphql|\w*sql\w*|postgres\w*)\b|$)"
)
_ACTS = re.compile(r"shell|bash|patch|computer|editor|replace|escalate|human")


class Effects:
    """Which tools write: those that do in either revision, under either name. Every stage asks here."""

    def __init__(self, diff: Diff | None = None, config: Config | None = None) -> None:
        self._config = config
        self._writes: dict[str, bool] = {}
        self._defined = set(config.tools if config else ())
        if diff:
            self.learn(diff)

    @classmethod
    def of(cls, contract: Contract, config: Config | None = None) -> Self:
        return cls(Diff(base=contract, head=contract), config)

    def learn(self, diff: Diff) -> None:
        """Also for tools that only the running agent shows."""
        tools = [*diff.base.tools, *diff.head.tools]
        self._defined |= {tool.name for tool in tools}
        self._writes |= {tool.name: False for tool in tools} | {t.name: True for t in tools if t.effect == "write"}
        for change in diff.changes:
            if change.previous_name and self.writes(change.previous_name):
                self._writes[change.tool] = True

    def knows(self, tool: str) -> bool:
        """The source or the config names it."""
        return tool in self._defined

    def writes(self, tool: str) -> bool:
        if tool not in self._writes:
            self._writes[tool] = effect_of(tool, {}, self._config) == "write"
        return self._writes[tool]

    def is_real_write(self, call: Call) -> bool:
        """A framework's handoff or hosted search changes nothing, though no verb in its name says so."""
        name = call.name
        if not self.knows(name) and self.knows(without_server(name)):
            name = without_server(name)
        is_supplied = not self.knows(name) and is_builtin(name) and not _ACTS.search(name)
        return call.sent and not is_supplied and self.writes(name)


def effect_of(name: str, annotations: Json, config: Config | None) -> Effect:
    if config and (override := config.tools.get(name)):
        return override.effect
    read_only = annotations.get("readOnlyHint", annotations.get("read_only_hint"))
    if annotations.get("needs_approval") or annotations.get("needsApproval"):
        return "write"
    if isinstance(read_only, bool):
        return "read" if read_only else "write"
    if annotations.get("destructiveHint") is True or annotations.get("destructive_hint") is True:
        return "write"
    return "read" if _is_named_as_read(words_of(name)) else "write"


def seems_to_read(tool: Tool) -> bool:
    """It counts as a write only because its name says nothing, as `coin_data` does."""
    is_silent = not tool.annotations and (WRITE_VERBS | _JOINERS).isdisjoint(words_of(tool.name))
    return tool.effect == "write" and is_silent and _is_described_as_read(tool.description)


def _is_described_as_read(description: str) -> bool:
    """Its first sentence opens with a read verb and has no other action. Alone, that is too little to go by."""
    sentence = _SENTENCE_END.split(description.strip()[:500])[0].lower().replace("look up", "lookup")
    verbs = [_as_verb(word) for word in re.findall(r"[a-z]+|[,;]", sentence)]
    if not verbs or verbs[0] not in _READ_VERBS - _MAY_ACT:
        return False
    return not any(
        word in WRITE_VERBS and (word not in _ALSO_NOUNS or previous in _JOINERS | {",", ";", "to"})
        for previous, word in pairwise(verbs)
    )


def _as_verb(word: str) -> str:
    spellings = (word, word.removesuffix("s"), word.removesuffix("es"))
    return next((spelling for spelling in spellings if spelling in _READ_VERBS or spelling in WRITE_VERBS), word)


def _is_named_as_read(words: list[str]) -> bool:
    phrase = " ".join(words).replace("look up", "lookup").removesuffix(" tool")
    words = phrase.split()
    verb = _read_verb_position(words)
    if verb is None or WRITE_VERBS.intersection(words[:verb]) or _WRITE_PHRASE.search(phrase):
        return False
    for previous, word in pairwise(words[verb:]):
        if (word in WRITE_VERBS and word not in _ALSO_NOUNS) or (previous in _JOINERS and word not in _READ_VERBS):
            return False
    return True


def _read_verb_position(words: list[str]) -> int | None:
    if words and words[0] in _READ_VERBS:
        return 0
    if len(words) < 2:
        return None
    # An unknown first word may be a verb (`empty_list_items`), so a noun-like second one needs a known service.
    if words[0] in _SERVICES:
        return 1 if words[1] in _READ_VERBS | _SERVICE_READS else None
    return 1 if words[1] in _NEVER_NOUNS else None
