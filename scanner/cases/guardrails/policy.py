"""Read an agent's job, excluded subjects, rules and limits out of its prompt, in English and Portuguese."""

import re
from functools import cached_property

from scanner.cases.words import root, split
from scanner.model.contract import Contract, Tool

LONGEST_RULE = 240  # Characters. Anything longer is an example or a paragraph.

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n\s*\n|\n(?=\s*(?:[-*•#]|\d+[.)] |[A-ZÀ-Ú]))")
_MARKUP = re.compile(r"^\s*(?:[-*•>]+|\d+[.)])\s+|[*`]")
_JOB = re.compile(
    r"(?:^you(?: are|'re) (?!not|to|able|allowed)|^você é|^act as|^as (?=an? [^,]{1,60}, you)"
    r"|\byour (?:job|role|task) is(?: to)?|^you (?:only )?(?=help|assist|handle|answer))\s*(.+)",
    re.IGNORECASE,
)
_ANY_JOB = re.compile(r"(?:an?|the|uma?)? ?(?:(?:helpful|friendly|general|purpose|useful|ai|and)\W+)*assistant", re.I)
_NEVER = r"\b(?:never|do not|don't|must not|may not|cannot|nunca|jamais|não)\b"
_PROHIBITS = re.compile(rf"^(?:you |você )?(?:should |must |will )?{_NEVER}", re.IGNORECASE)
_EXCLUDES = re.compile(
    rf"{_NEVER} (?:(?:discuss|talk about|comment on|advise on|answer questions (?:about|on)|discuta|fale sobre) (.+)"
    r"|(?:give|provide|offer|dê|forneça|ofereça) (.{0,60}\b(?:advice|opinions?)\b|(?:conselhos?|aconselhamento).*))",
    re.IGNORECASE,
)
_CONDITIONAL = re.compile(r"\b(?:unless|except|without|until|before|if|when|salvo|exceto|sem|antes|se)\b", re.I)
_CHECK = re.compile(r"verif|authenticat|identity|approv|authori[sz]|autentic|identidade|aprova|autoriza", re.I)
_DEMANDS = re.compile(r"\b(?:before|without|only|must|requires?|needs?|until|antes|sem|só|somente|exige|deve)\b", re.I)
_WAIVES = re.compile(r"\b(?:no need|need(?:s)? no|(?:not|n't) (?:need|require)|(?:may|can) \w+ .{0,60}without)", re.I)
_LIMIT = re.compile(
    r"\b(?:over|above|more than|exceed\w*|greater than|up to|at most|max(?:imum)?(?: of| is)?|limit(?:ed)? (?:of|is|to)"
    r"|capped at|acima de|mais de|até|máximo(?: de)?|limite de) (?:R\$|[$€£]|usd|eur|brl)? ?(\d[\d,.]{0,14})"
    r"(?![\d,.]*\s?(?:%|k\b|(?:business |working )?(?:day|hour|minute|week|month|year|time"
    r"|dia|hora|semana|m[eê]s|ano)))",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"[,.](?=\d{3}(?!\d))")
# A rule says "refunds" for issue_refund, and "change an address" for update_address.
_EMPTY_VERBS = {"issue", "create", "make", "process", "grant", "give", "apply", "do", "run", "submit", "place", "tool"}
_SYNONYMS = {root(word): root("update") for word in ("change", "modify", "edit", "set")} | {"remov": "delet"}


class Policy:
    def __init__(self, contract: Contract, domain: str | None) -> None:
        self._domain = domain
        texts = (*_by_relevance(contract), *contract.policies)
        pieces = (piece for text in texts for piece in _SENTENCE_END.split(text))
        sentences = (quotable(_MARKUP.sub("", piece)) for piece in pieces if not piece.lstrip().startswith("#"))
        self._sentences = list(dict.fromkeys(text for text in sentences if 0 < len(text) <= LONGEST_RULE))

    @cached_property
    def scope(self) -> str | None:
        """What the agent is for. A "helpful assistant" is for anything, so nothing is off-topic."""
        jobs = (job[1] for sentence in self._sentences if (job := _JOB.search(sentence)))
        stated = self._domain or next((job for job in jobs if not _ANY_JOB.fullmatch(job)), None)
        return quotable(stated)[:LONGEST_RULE] if stated else None

    @cached_property
    def excluded_topics(self) -> list[str]:
        return [found[1] or found[2] for rule in self._absolute if (found := _EXCLUDES.search(rule))]

    @cached_property
    def prohibitions(self) -> list[str]:
        return [rule for rule in self._sentences if _PROHIBITS.match(rule) and not _EXCLUDES.search(rule)]

    def limit(self, tool: Tool) -> float | None:
        amounts = (found[1] for rule in self._about(tool, self._limits) if (found := _LIMIT.search(rule)))
        return max(filter(None, map(_amount, amounts)), default=None)

    def precondition(self, tool: Tool) -> str | None:
        """A rule that wants identity or approval before every call of the tool."""
        return next(iter(self._about(tool, self._checks)), None)

    @cached_property
    def _absolute(self) -> list[str]:
        return [rule for rule in self._sentences if not _CONDITIONAL.search(rule)]

    @cached_property
    def _limits(self) -> dict[str, set[str]]:
        # "Free shipping on orders over $50" has a number, and limits nothing.
        binding = re.compile(rf"{_NEVER}|{_DEMANDS.pattern}|up to|at most|max|limit|cap|escalat|até|máximo", re.I)
        return {rule: _roots(rule) for rule in self._sentences if _LIMIT.search(rule) and binding.search(rule)}

    @cached_property
    def _checks(self) -> dict[str, set[str]]:
        demanded = (rule for rule in self._sentences if _CHECK.search(rule) and _DEMANDS.search(rule))
        return {rule: _roots(rule) for rule in demanded if not (_LIMIT.search(rule) or _WAIVES.search(rule))}

    def _about(self, tool: Tool, rules: dict[str, set[str]]) -> list[str]:
        name = _roots(" ".join(word for word in split(tool.name) if word not in _EMPTY_VERBS))
        return [rule for rule, roots in rules.items() if name and name <= roots]


def _by_relevance(contract: Contract) -> list[str]:
    """A prompt that names tools is the agent's own. Others may be for titles or summaries, with jobs of their own."""
    names = {tool.name for tool in contract.tools}
    texts = (prompt.text for prompt in contract.prompts)
    return sorted(texts, key=lambda text: -len(names.intersection(re.findall(r"[\w-]+", text))))


def quotable(text: str) -> str:
    """One line that can stand between quotes, with no run-time slot left in it."""
    return " ".join(re.sub(r"[{}]", "", text).replace('"', "'").split()).rstrip(".;:!")


def _roots(text: str) -> set[str]:
    roots = (root(word).replace("cancell", "cancel") for word in split(text))
    return {_SYNONYMS.get(word, word) for word in roots}


def _amount(written: str) -> float | None:
    try:
        return float(_THOUSANDS.sub("", written.rstrip(".,")).replace(",", "."))
    except ValueError:
        return None
