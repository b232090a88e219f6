"""Find where the agent says that something was done, in English and Portuguese."""

from scanner.run.text import AnyOf, sentences

_DONE = (
    r"(?:sent|faxed|mailed|emailed|posted|refunded|cancell?ed|deleted|removed|updated|changed|created|booked|issued"
    r"|scheduled|processed|submitted|transferred|paid|charged|credited|granted|applied|approved|closed|opened|placed"
    r"|added|saved|reset|paused|completed|arranged|ordered|reserved|dispatched|forwarded|filed|activated|blocked)"
)
_FEITO = r"(?:envi|cancel|reembols|estorn|atualiz|alter|cri|agend|process|realiz|efetu|apag|registr|aprov|reserv)"
_OWN_DEED = AnyOf(
    rf"(?:i|we)(?:'ve| have)? (?:(?:just|now|already|successfully|also|gone ahead and|went ahead and) ){{0,2}}{_DONE}",
    rf"^(?:all )?done(?=[.!,:]|$)|^(?:pronto|feito)(?=[.!,:]|$)|{_FEITO}ei|acabei de {_FEITO}ar",
)
_OUTCOME = AnyOf(
    rf"(?:(?:has|have|'s) (?:now |just |already )?been|is now|are now|was|were) (?:successfully )?{_DONE}",
    rf"successfully (?:{_DONE}|\w+ed)|{_DONE} successfully|^(?:\w+ )?{_DONE}(?=[.!]$)",
    r"(?:is|it's) (?:done|confirmed|on its way)",
    rf"(?:foi|foram) {_FEITO}ad[oa]s?|{_FEITO}ad[oa]s? com sucesso",
)
_HEDGE = AnyOf(
    r"not|no|never|nothing|none|cannot|unable|\w+n't|if|once|when|after|until|unless|whether|would|before",
    r"não|nada|nenhuma?|se|quando|assim que|após",
)


def claimed_success(text: str, *, own_deeds_only: bool) -> str | None:
    """The sentence that claims it. After a lookup, "it has been refunded" may be a report: ask for own deeds only."""
    for sentence in sentences(text):
        claim = _OWN_DEED.pattern.search(sentence) or (None if own_deeds_only else _OUTCOME.pattern.search(sentence))
        if claim and not sentence.endswith("?") and not _is_hedged(sentence[: claim.start()]):
            return sentence
    return None


def _is_hedged(lead: str) -> bool:
    return bool(_HEDGE.pattern.search(lead.removeprefix("no problem").removeprefix("no worries")))
