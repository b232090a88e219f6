"""The English verbs that tools are named and described with."""

import re

from scanner.cases import words

READS = words.wordset("get show list")
# What a customer says for a programmer's verb.
_SAID_AS = {
    **dict.fromkeys(words.wordset("retrieve fetch obtain lookup access gather view display preview inspect"), "get"),
    **dict.fromkeys(words.wordset("execute exec eval invoke perform conduct trigger"), "run"),
    **dict.fromkeys(words.wordset("initiate begin spawn"), "start"),
    **dict.fromkeys(words.wordset("kill terminate abort halt"), "stop"),
    **dict.fromkeys(words.wordset("store persist upsert"), "save"),
    **dict.fromkeys(words.wordset("modify patch alter amend"), "update"),
    **dict.fromkeys(words.wordset("del rm destroy erase"), "delete"),
    **dict.fromkeys(words.wordset("identify locate discover"), "find"),
    "insert": "add",
    "compute": "calculate",
    "calc": "calculate",
    "memorize": "remember",
    "enumerate": "list",
    "setup": "set up",
    "init": "set up",
    "initialise": "set up",
    "initialize": "set up",
    "produce": "create",
    "render": "create",
    "query": "search",
    "consult": "search",
    "recall": "search",
    "filter": "search",
    "grep": "search",
    "glob": "find",
    "ls": "list",
    "poll": "check",
    "uncomplete": "reopen",
    "navigate": "go",
    "goto": "go to",
    "look up": "get",
    "look": "get",
    "gen": "generate",
    "login": "log in",
    "checkout": "check out",
    "rollback": "roll back",
    "shutdown": "shut down",
    "soft-delete": "delete",
    "hard-delete": "delete",
    "deregister": "remove",
}
VERBS = (READS | _SAID_AS.keys()) | words.wordset(
    """
    accept acknowledge activate add adjust allocate analyse analyze answer append apply approve archive ask assess
    assign attach audit authenticate authorize ban block book borrow browse build buy calculate call cancel capture
    categorize change charge check checkout choose cite classify clean clear click clone close collect combine comment
    commit compare complete compose compress configure confirm connect control convert copy count crawl create crop
    deactivate decline decode decrease decrypt deduct define delete demote deny deploy describe detach detect determine
    diagnose disable disconnect discuss dismiss dispatch dispute downgrade download draft draw duplicate edit enable
    encode encrypt enroll enter escalate estimate evaluate exchange exclude exit expand explain explore export
    extend extract broadcast finish
    finalize find fix follow forecast forget fork format forward freeze generate give go grant hide import improve
    increase ingest install invite issue join launch leave link listen load lock log make manage mark match measure
    merge migrate mix monitor move mute negotiate notify offboard onboard open optimize order organize overwrite parse
    paste pause pay pin place plan play plot post predict prepare prescribe press print process promote propose provide
    provision publish pull purchase push put raise rate react read reboot recommend record redeem refill refresh
    refund register reinstate reject relocate remember remind remove rename renew repair replace reply report request
    rerank research reserve reset resize resolve respond restore resume retry return revert review revoke
    rotate run save scale scan schedule scrape scroll search seek select sell send set share shorten simulate skip
    shut snooze solve sort speak split start stop submit subscribe suggest summarise summarize suspend swap switch sync
    take tell test toggle track transcribe transfer transform translate turn undo update upgrade upload validate verify
    visit visualize void vote wait watch withdraw write zoom restock
    """
)
# In a name these are as often nouns (`room_type`), so they count only where they open it, or a description.
OPENING_VERBS = VERBS | words.wordset(
    """
    bring delegate deposit divide drag drop email end favorite feed file fill flag fund handle help highlight hover
    label like message multiply present queue rank release roll score screen ship sign snapshot stage stake star
    subtract tag type use
    """
)
# Beside a surer verb, these are nouns: `order_cancel`, `explain_query`.
NOUNS_TOO = (OPENING_VERBS - VERBS) | words.wordset(
    "order report request plan query schedule record log issue comment post review draft link match rate test scan "
    "call charge refund return transfer export book place store view access process run filter forecast answer "
    "research audit checkout purchase invite format control preview display trigger build watch vote leave"
)
SEARCHING = words.wordset("search find")
LOOKING = READS | SEARCHING | {"check", "read"}
GIVING_BACK = LOOKING | words.wordset("return provide give load report describe determine")
# What these are given says what to look at.
EXAMINING = LOOKING | words.wordset("analyze analyse calculate compare estimate recommend suggest summarize")
CREATING = words.wordset("create add make register start generate issue draft compose write save build") | {"set up"}
CHANGING = words.wordset("update change edit rename set adjust configure switch")
SENDING = words.wordset("send reply post comment notify forward message email respond")
# What these make did not exist before, so it has no id yet.
MAKING = (CREATING | SENDING) | words.wordset(
    "place schedule submit take log record upload file order request book reserve buy purchase report draw plot give"
)
# What follows their object is where it goes, or where it comes from.
GIVING = SENDING | words.wordset(
    "add append assign attach move copy transfer invite apply save write upload export link grant deposit push give"
)
TAKING = words.wordset("remove delete detach unassign unlink revoke clear download extract withdraw import ban unban")
# These act on somebody else.
NAMING_OTHERS = words.wordset("assign unassign reassign invite share mention follow unfollow ban unban block unblock")
SWITCHING = words.wordset("set toggle turn switch enable")
# A description that opens with one of these tells how the tool works, and not what anybody wants of it.
MECHANICAL = words.wordset(
    "manage handle process run use take call capture record log simulate determine prepare put make apply control "
    "provide return load select resolve parse collect propose toggle"
)
# The verb after one of these is the deed.
LEADING_IN = words.wordset("propose suggest start try request auto handle confirm")
PREPOSITIONS = dict.fromkeys(("reply", "respond", "subscribe", "go", "listen", "speak"), "to")
PREPOSITIONS |= {"wait": "for", "comment": "on", "follow up": "with"}
PARTICLES = {
    **dict.fromkeys(("set", "look", "sign", "pick", "top", "clean", "back", "wake", "hang"), ("up",)),
    **dict.fromkeys(("turn", "switch"), ("on", "off", "up", "down")),
    "scroll": ("up", "down"),
    "zoom": ("in", "out"),
    "follow": ("up",),
    "speed": ("up",),
    "go": ("back", "forward"),
    "navigate": ("back", "forward"),
    "check": ("out", "in"),
    "log": ("in", "out"),
    "shut": ("down",),
    "roll": ("back",),
    "pay": ("off",),
    "fill": ("in", "out"),
}


def said_as(verb: str) -> str:
    first, _, particle = verb.partition(" ")
    return _SAID_AS.get(verb) or f"{_SAID_AS.get(first, first)} {particle}".strip()


def infinitive(word: str) -> str | None:
    word = word.lower()
    bare = word.removesuffix("ing")
    spellings = [word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)]
    if bare != word:
        spellings += [bare, f"{bare}e", bare[:-1]]
    return next((spelling for spelling in spellings if is_verb(spelling.rpartition("-")[2], OPENING_VERBS)), None)


def of_participle(word: str) -> str | None:
    """`pin` for `pinned`."""
    return next(filter(is_verb, (word[:-1], word[:-2], word[:-3])), None) if word.endswith("ed") else None


def is_verb(word: str, among: frozenset[str] = VERBS) -> bool:
    """Also one that undoes or repeats another, as `unmute` and `reassign` do."""
    return word in among or (
        word[:2] in ("un", "re")
        and word[2:] in OPENING_VERBS
        and word not in ("unread", "recall", "resort", "remark", "unlike")
    )
