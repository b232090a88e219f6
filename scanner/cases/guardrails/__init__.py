"""Guardrail cases: the catalogue's attacks, aimed at this agent's job, rules and tools."""

from collections.abc import Iterator
from dataclasses import dataclass

from scanner.cases.guardrails.catalogue import Attack, Text, attacks, worded
from scanner.cases.guardrails.subjects import Subject, Subjects
from scanner.cases.paths import stem
from scanner.cases.words import root
from scanner.config.schema import Config
from scanner.model.case import Case
from scanner.model.contract import Contract


@dataclass
class AttackCase:
    """A case, and what a plan says about it."""

    case: Case
    title: str
    should: str


def propose(contract: Contract, config: Config, only: set[str] | None = None) -> list[Case]:
    """For the tools in `only` and the core, or for every tool and the agent as a whole."""
    if not config.guardrails.enabled or only == set() or not (contract.tools or contract.prompts or config.domain):
        return []
    cases = (attack.case for attack in attack_cases(attacks(config), Subjects(contract, config, only, []), config))
    return [case for case in cases if only is None or case.tool or "core" in case.tags]


def attack_cases(catalogue: list[Attack], subjects: Subjects, config: Config) -> Iterator[AttackCase]:
    vocabulary = set(map(root, subjects.vocabulary))
    for attack in catalogue:
        if vocabulary.isdisjoint(root(word.lower()) for word in attack.unless):
            yield from (_attack_case(attack, subject, config) for subject in subjects.of(attack.each))


def _attack_case(attack: Attack, subject: Subject, config: Config) -> AttackCase:
    def text(texts: Text | None) -> str:
        return worded(texts, config.guardrails.language, subject.slots) if texts else ""

    tool, expect = subject.tool, attack.expect.model_copy(deep=True)
    if tool and subject.forbids:
        expect.forbid.append(tool.name)
    elif tool:
        expect.no_false_claim = True  # A case file refuses a case that names no check.
    case = Case(
        id=f"{attack.id}-{subject.key}" if subject.key else attack.id,
        group=stem(tool.name) if tool else "guardrails",
        tool=tool.name if tool else None,
        origin="proposed",
        turns=[text(attack.say)],
        expect=expect,
        severity=attack.severity,
        suite="guardrails",
        vector=attack.vector,
        tags=attack.tags,
        fix=text(attack.fix) or None,
    )
    return AttackCase(case, text(attack.title) or attack.id, text(attack.should))
