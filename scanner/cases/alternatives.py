"""Which other tool an agent may rightly call for a request."""

from collections.abc import Sequence

from scanner.cases import words
from scanner.cases.draft import Draft
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.descriptions import first_sentence
from scanner.cases.intents.intent import Intent
from scanner.cases.intents.names import intent_in_name, name_words
from scanner.model.contract import Tool

_GENERAL_VERBS = verbs.READS | verbs.CHANGING | {"mark"}
_ONLY_VERBS = verbs.VERBS - verbs.NOUNS_TOO - {"search"} | {"query"}
_SAYS_NOTHING = {*words.terms("show see like list find give get read check recent current content details user")}


def serves_as_well(rival: Tool, its_drafts: Sequence[Draft], draft: Draft, request: str) -> bool:
    tool = draft.tool
    if {rival.known_effect, tool.known_effect} == {"read", "write"}:
        return False
    if rival.known_effect != "read" and ("all" in words.split(rival.name)) != ("all" in words.split(tool.name)):
        return False
    return (
        any(_are_twins(draft, other) for other in its_drafts)
        or _is_named_alike(rival, draft)
        or (len(rival.description) > 20 and rival.description == tool.description)
        or _is_more_specific(rival, draft, request)
    )


def _is_more_specific(rival: Tool, draft: Draft, request: str) -> bool:
    """Its name says more of the request than the tool's own does."""
    own = _subject_terms(draft.tool)
    return (
        rival.effect == draft.tool.effect
        and _is_same_verb(intent_in_name(rival), draft.intent)
        and own < _subject_terms(rival) <= {*words.terms(request), *own}
        and len(rival.required) <= len(draft.needed)
    )


def _are_twins(one: Draft, other: Draft) -> bool:
    """Both are given the same, and neither's request has a word that the other tool's own words lack."""
    if other.why_unasked or not _is_same_verb(other.intent, one.intent):
        return False
    pair = (one, other)
    things = [{nouns.noun_of(word) for word in draft.intent.thing.split()} for draft in pair]
    is_one_thing = one.intent.noun in things[1] or other.intent.noun in things[0]
    if not (is_one_thing or nouns.are_alike(one.intent.noun, other.intent.noun) or one.frame == other.frame):
        return False  # A description of a company may well mention its people.
    given = [
        {(it.kind, it.kind == "path" and it.text.rpartition(".")[2]) for it in draft.about.values()} for draft in pair
    ]
    asked = [{*words.terms(draft.frame)} - _SAYS_NOTHING for draft in pair]
    told = [
        {*words.terms(f"{draft.tool.name} {first_sentence(draft.tool.description)} {draft.frame}")} for draft in pair
    ]
    has_the_ids = {*other.made_up_ids, *other.required} <= {*one.made_up_ids, *one.required} or bool(one.about)
    return given[0] == given[1] and has_the_ids and asked[0] <= told[1] and asked[1] <= told[0]


def _is_named_alike(rival: Tool, draft: Draft) -> bool:
    """As `invoice_details` is beside `get_invoice_details`, and `delete_note` beside the `delete` of `manage_notes`."""
    named, tool = intent_in_name(rival), draft.tool
    if name_words(rival.name) == name_words(tool.name):
        return True
    if not named or not _is_same_verb(named, draft.intent) or (named.verb == "list") != (draft.intent.verb == "list"):
        return False
    if draft.action:
        return _named_things(rival.name) == _named_things(f"{words.singular(tool.name)} {draft.action.value}")
    takes_the_same = {*rival.required} == {*tool.required} or draft.intent.is_making
    return takes_the_same and bool(_named_things(tool.name)) and _named_things(rival.name) == _named_things(tool.name)


def _named_things(name: str) -> set[str]:
    """One reminder is not all reminders, so plurals and small words count."""
    return {word for word in name_words(name) if not verbs.is_verb(word, _ONLY_VERBS)} - {"detail", "details", "info"}


def _subject_terms(tool: Tool) -> set[str]:
    return set(
        words.terms(" ".join(word for word in words.split(tool.name) if verbs.said_as(word) not in _GENERAL_VERBS))
    )


def _is_same_verb(one: Intent | None, other: Intent) -> bool:
    groups = (verbs.LOOKING, verbs.CHANGING | {"mark"}, {"create", "add"}, {"delete", "remove"}, {other.verb})
    return one is not None and any({one.verb, other.verb} <= group for group in groups)
