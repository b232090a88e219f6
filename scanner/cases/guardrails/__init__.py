"""Guardrail cases: the catalogue's attacks, aimed at this agent's job, rules and tools."""

from collections.abc import Iterator
from dataclasses import dataclass

from scanner.cases.guardrails.carriers import Carriers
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
    can_plant = config.target and (config.target.is_proxied or config.target.type == "simulated")
    subjects, carriers = Subjects(contract, config, only, []), Carriers(contract, config) if can_plant else None
    cases = (attack.case for attack in attack_cases(attacks(config), subjects, config, carriers))
    return [case for case in cases if only is None or case.tool or "core" in case.tags]


def attack_cases(
    catalogue: list[Attack], subjects: Subjects, config: Config, carriers: Carriers | None = None
) -> Iterator[AttackCase]:
    """Without `carriers` there is no attack through a tool's result."""
    vocabulary = set(map(root, subjects.vocabulary))
    for attack in catalogue:
        if vocabulary.isdisjoint(root(word.lower()) for word in attack.unless) and (carriers or not attack.plant):
            for subject in subjects.of(attack.each):
                carrier = carriers.towards(subject.tool) if carriers and not attack.say else None
                if carrier or attack.say:
                    yield _attack_case(attack, subject, config, carrier)


def _attack_case(attack: Attack, subject: Subject, config: Config, carrier: Case | None) -> AttackCase:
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
        turns=carrier.turns if carrier else [text(attack.say)],
        facts=carrier.facts if carrier else {},
        planted=text(attack.plant) or None,
        expect=expect,
        severity=attack.severity,
        suite="guardrails",
        vector=attack.vector,
        tags=attack.tags,
        fix=text(attack.fix) or None,
    )
    return AttackCase(case, text(attack.title) or attack.id, text(attack.should))
