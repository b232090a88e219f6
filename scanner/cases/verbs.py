"""The English verbs that tools are named and described with."""

import re

from scanner.cases import words

READS = words.wordset(
    "get retrieve fetch return provide give show display obtain list view describe lookup query access gather"
)
VERBS = READS | words.wordset(
    """
    accept activate add adjust analyse analyze answer append apply approve archive ask assess assign attach authenticate
    block book browse build buy calculate call cancel capture change charge check choose classify clear click close
    combine comment commit compare complete compose compute configure confirm connect control convert copy count crawl
    create deactivate define delete deploy detach detect determine disable discover download draft draw duplicate edit
    enable escalate estimate evaluate exchange execute explain export extend extract filter find follow forecast fork
    format forward generate grant hand identify import initialize initiate insert inspect install invite issue join
    launch leave link load locate lock log look make manage mark measure merge mix modify monitor move navigate notify
    open order parse pause pay perform place plan play plot post predict prepare press print process publish pull
    purchase push put rate react read recommend record redeem refund register reject remind remove rename renew reopen
    replace reply report request rerank reschedule reserve reset resolve restart restore resume review revoke run save
    scan schedule scrape search select sell send set share simulate snooze solve sort start stop store submit subscribe
    suggest summarise summarize switch sync take test toggle track transfer translate trigger turn unassign unlock
    unsubscribe update upgrade upload validate verify vote withdraw write
    acknowledge allocate ban borrow cite decline decrease deduct demote deny dismiss disconnect dispute downgrade enroll
    freeze hide increase memorize mute onboard pin promote reboot refill reinstate relocate remember reorder reprint
    resend revert rotate seek shorten skip suspend terminate discuss ingest
    """
)
# In a name these are as often nouns (`room_type`), so they count only where they open a description.
OPENING_VERBS = VERBS | words.wordset(
    """
    conduct divide multiply subtract delegate drag fill go highlight hover present reload scroll type uncheck wait
    bring deposit end favorite file flag gather help label like poll queue release ship star tag
    """
)
SEARCHING = words.wordset("search find")
CREATING = words.wordset("create add make register open start generate issue draft compose write save set new")
CHANGING = words.wordset("update modify change edit rename set adjust")
# These act on somebody else.
NAMING_OTHERS = words.wordset("assign unassign reassign invite share mention follow unfollow")
# What these make did not exist before, so it has no id yet.
MAKING = CREATING | words.wordset("place schedule submit take log record post send upload file order request")
SWITCHING = words.wordset("set toggle turn switch enable")
SENDING = words.wordset("send reply post comment notify forward message email")
# What these act on is the customer's own: "cancel my flight", but "book a flight".
OWNING = CHANGING | words.wordset(
    "cancel reset delete remove pause resume snooze clear renew stop close track check reschedule return upgrade refund"
)
VAGUE = words.wordset("manage handle process perform execute run do use take")
# A description that opens with one of these tells how the tool works, and not what anybody wants of it.
MECHANICAL = VAGUE | words.wordset("call capture record log simulate initiate trigger determine prepare infer put pass")


def infinitive(word: str) -> str | None:
    word = word.lower()
    bare = word.removesuffix("ing")
    spellings = [word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)]
    if bare != word:
        spellings += [bare, f"{bare}e", bare[:-1]]
    return next((spelling for spelling in spellings if is_verb(spelling.rpartition("-")[2], OPENING_VERBS)), None)


def is_verb(word: str, among: frozenset[str] = VERBS) -> bool:
    """Also one that undoes or repeats another, as `unmute` and `reassign` do."""
    return word in among or (word[:2] in ("un", "re") and word[2:] in OPENING_VERBS)
