"""Nobody asks for a handoff. They ask for a person, or for what the other agent does."""

import re

from scanner.cases import words
from scanner.cases.english import nouns, verbs
from scanner.cases.intents.intent import HELP, TALK, Intent
from scanner.cases.intents.names import AN_AGENT, HANDING_OVER, is_an_agent, spelled
from scanner.model.builtin import is_handoff
from scanner.model.contract import Tool

_A_PERSON = re.compile(
    r"\b(human|live agent|real person|representative|supervisor|manager|operator|staff)s?\b"
    r"(?! (approv|review|input|confirm))"
)
_IN_FULL = {"human": "human agent", "staff": "staff member"}
_HANDED_OVER = re.compile(
    r"\b(?:assistant|agent|specialist) (?:to handle|that handles|for|responsible for) ([\w -]{3,50}?)(?= and |,|$)"
    r"|^(?:delegate|route)s? ([\w ]{3,40}?)(?:-\w+)? (?:requests|questions|tasks) to ",
    re.IGNORECASE,
)


def handed_over(tool: Tool, name: list[str], sentence: str) -> Intent | None:
    asks_for_one = name[:1] in (["request"], ["contact"], ["connect"], ["call"], ["talk"], ["speak"])
    is_passed = is_handoff(tool.name) or any(word.startswith(("transfer", "escalat", "handoff")) for word in name)
    is_passed |= bool(re.match(r"(?i)(\w+ly )?(escalate|transfer|hand)", sentence))
    if (is_passed or asks_for_one) and (
        person := _A_PERSON.search(f"{words.label_of(tool.name)} {sentence.lower()[:80]}")
    ):
        return Intent(TALK, nouns.indefinite(_IN_FULL.get(person[1], person[1])))
    is_routed = name[:2] == ["route", "to"] and not words.mentions(" ".join(tool.required), name[-1])
    if not (is_handoff(tool.name) or is_an_agent(tool.name) or (name[:1] == ["to"] and is_passed) or is_routed):
        return None
    if name[:1] == ["escalate"]:
        return Intent(TALK, "a human agent") if len(name) == 1 else None
    if stated := _HANDED_OVER.search(sentence):
        topic = re.sub(r"^(?!billing|shipping|booking)\w+ing (?=\w)", "", stated[1] or stated[2]).lower()
        topic = nouns.plural(topic.removesuffix(" operations")) if topic.endswith(" operations") else topic
        return Intent(HELP, nouns.plural(topic) if nouns.is_common(topic) or topic.endswith("ation") else topic)
    topic = spelled([word for word in name if word not in HANDING_OVER | AN_AGENT], tool)
    if not topic:
        return Intent(TALK, "an agent") if name[:1] == ["transfer"] else None
    if verbs.is_verb(name[-1], verbs.VERBS - verbs.NOUNS_TOO) or re.search("(iser|izer|ator)$", topic):
        return Intent(HELP, topic, doubt=2)  # It is called by what it does for the other agents.
    topic = nouns.definite(topic) if nouns.noun_of(topic) in nouns.OWNED else topic
    topic = nouns.plural(topic) if topic.isalpha() and topic.islower() and not topic.endswith("ing") else topic
    topic = "my tasks" if topic == "my task" else topic
    is_sure = is_handoff(tool.name) or is_routed or nouns.is_common(topic)
    return Intent(HELP, topic, doubt=1 if is_sure else 2)
