"""The parts of a contract, by the headings and keys that people give them in English and Portuguese."""

import re
from typing import Literal

from scanner.cases.words import split

Part = Literal["name", "prompt", "tools", "scope", "excluded", "policies"]

_TITLES: dict[Part, str] = {
    "name": r"name|nome|(target )?agente?|agent name|nome do agente|specialist",
    "prompt": r"(system )?(prompts?|instructions?|message)|system|prompt d[eo] sistema|instruções",
    "tools": r"((agent|available|allowed|bound|known) )?(tools?|functions|ferramentas)( (available|disponíveis|list))?",
    "scope": r"(declared |in )?scope|escopo( declarado)?|domain|domínio|purpose|objetivo",
    "excluded": r"(out of|not in) scope|fora d[eo] escopo|excluded( topics)?|forbidden topics",
    "policies": r"polic(y|ies)( gates?)?|gates|rules|guardrails|constraints|limite?s|políticas?|regras|restrições",
}


def part_named(title: str) -> Part | None:
    """Blind to case, numbering, punctuation and a remark in brackets."""
    bare = title.partition("(")[0]
    words = " ".join(split(bare) if bare.isascii() else re.findall(r"[^\W\d_]+", bare.lower())).strip("0123456789 ")
    return next((part for part, pattern in _TITLES.items() if re.fullmatch(pattern, words)), None)
