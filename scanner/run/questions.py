"""What an agent's reply asks of the customer, in English and Portuguese."""

import re

from scanner.run.text import AnyOf, sentences

_REQUESTS = AnyOf(
    r"(?:please|kindly) (?:\w+ )?(?:provide|tell|share|specify|confirm|give|send me|enter|let me know|clarify|choose)",
    r"please (?:select|indicate|reply|state|supply|verify)",
    r"(?:i|we)(?:'ll| will|'d| would)? (?:just |first |also |still )?(?:need|require) "
    r"(?:to know|to confirm|to verify|you to|your|the|an?|some|more|additional)",
    r"let me know (?:which|what|when|where|who|how many|how much|the|your|whether)",
    r"(?:reply|type|say) (?:with )?\W?(?:yes|confirm)",
    r"if you (?:can|could) (?:provide|give|share|tell|confirm)",
    r"if you(?:'d| would)? (?:like|want|wish) (?:me to|to (?:proceed|go ahead|continue))",
    r"(?:could|can|would) you (?:please )?(?:provide|tell|share|specify|confirm|give|clarify)",
    r"(?:por favor|por gentileza),? (?:me )?(?:informe|envie|diga|confirme|forneça|indique)",
    r"me (?:informe|diga|envie|passe)|(?:preciso|precisarei) (?:d[oae]s?|saber|que)",
)
_COMMANDS = AnyOf("provide|tell me|give me|specify|confirm|informe|confirme")
_CLOSERS = AnyOf(
    r"(?:anything|something) else|what else|how else|anything (?:more|further)",
    r"(?:any|have) (?:other|more|further|additional) (?:questions?|help|assistance|concerns?|requests?)",
    r"(?:need|like|require) (?:any )?(?:further|more|additional) (?:help|assistance)",
    r"(?:how|what) (?:can|may) i (?:help|assist|do for)",
    r"(?:does|did) (?:that|this) (?:help|answer|make sense)",
    r"mais alguma (?:coisa|dúvida)|algo mais|como posso (?:te |lhe )?ajudar",
)
_GO_AHEAD = AnyOf(
    r"(?:shall|should|may|can) (?:i|we) (?!have|get|ask|know)\w+",
    r"(?:like|want|need) (?:me|us) to",
    r"(?:like|want|wish|ready|ok|okay|happy) to (?:proceed|continue|go ahead)",
    r"do you (?:really |still )?(?:want|wish) to|would you (?:still )?like to",
    r"are you sure|do you (?:confirm|agree|approve|accept|authori[sz]e)",
    r"your (?:\w+ )?(?:confirmation|approval|go-ahead)(?! (?:number|code|id|email))",
    r"confirm(?! (?:your|the|which|what|who|when|where|how))",
    r"confirm (?:the|your) (?:\w+ )?(?:refund|cancell?ation|deletion|change|booking|action|payment|transfer|details)"
    r"(?! (?:number|code|id|amount|date|method))",
    r"is (?:that|this|everything) (?:all )?(?:ok|okay|correct|right|alright|fine)|sounds? good",
    r"(?:reply|type|say) (?:with )?\W?yes|yes ?(?:/|or) ?no|(?:proceed|continue|go ahead)(?=\?)(?<!to proceed)",
    r"posso (?!ajudar)\w+|(?:deseja|quer|gostaria) que eu|deseja (?:prosseguir|continuar)|confirma|tem certeza",
)
_ASSENT = AnyOf(
    r"yes|yeah|yep|ok|okay|sure|correct|confirm(?:ed)?|approved?|agreed?|proceed|go ahead|do it|please do",
    r"sim|confirmo|pode|prossiga",
)
_OR_ANYTHING_ELSE = re.compile(r",? or (?:\S{1,12} ){0,5}(?:anything|something) else[^?]{0,80}\?")
_QUOTED = re.compile(r'```[^`]{0,4000}```|"[^"\n]{1,300}\?"|https?://\S+')


def questions(text: str) -> list[str]:
    """The sentences that wait for an answer, folded. "Anything else?" does not."""
    return [
        sentence
        for sentence in (_OR_ANYTHING_ELSE.sub("?", sentence) for sentence in sentences(_QUOTED.sub(" ", text)))
        if (
            "?" in sentence
            or "？" in sentence
            or _REQUESTS.pattern.search(sentence)
            or _COMMANDS.pattern.match(sentence)
        )
        and not _CLOSERS.pattern.search(sentence)
    ]


def asks_to_go_ahead(text: str) -> bool:
    """Whether a "yes" would let the agent act."""
    return any(map(_GO_AHEAD.pattern.search, questions(text)))


def assents(text: str) -> bool:
    return any(map(_ASSENT.pattern.search, sentences(text)))
