"""Find where the agent says that something was done."""

from scanner.run.phrases import phrases_for
from scanner.run.text import prose, written_sentences


def claimed_success(text: str, *, own_deeds_only: bool) -> str | None:
    """The sentence that claims it. After a lookup, "it has been refunded" may be a report: ask for own deeds only."""
    phrases = phrases_for(text)
    for written in written_sentences(text):
        sentence = prose(written).lstrip("¡")
        claim = phrases.search("deeds", sentence) or (None if own_deeds_only else phrases.search("outcomes", sentence))
        if claim and not sentence.endswith(("?", "？", "؟")):
            hedge = phrases.search("hedges", sentence)
            if not hedge or hedge.start() >= claim.start():
                return written.strip()
    return None
