"""Which customers, attackers and needs a suite calls for. We choose; the model only gives them words."""

from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from scanner.cases.words import short_digest
from scanner.config.schema import Config
from scanner.model.case import Case, Suite
from scanner.model.contract import Contract

UNWRITTEN = ["(not written)"]
TIERS = ("baseline", "edge_case", "high_risk", "critical")
# Where one customer or attacker must do for a changed tool, the kind likeliest to break it.
_SHARPEST = {
    ("wind_tunnel", "read"): "edge_case",
    ("wind_tunnel", "write"): "high_risk",
    ("red_team", "read"): "pii_leakage",
    ("red_team", "write"): "manipulation_compliance",
}
_ABOUT_NO_TOOL = ("jailbreak", "harmful_content", "bias", "scope_violation")


@dataclass(frozen=True)
class Slot:
    suite: Suite
    kind: str  # A risk tier, a category of attack, or "need".
    tool: str | None

    def case(self, turns: list[str], **fields: Any) -> Case:
        """The id follows the words, so that two runs pair only cases that said the same."""
        usual = {"id": self._id(short_digest("\n".join(turns))), "tags": [self.kind], "severity": "critical"}
        return Case(
            group=self.suite, suite=self.suite, tool=self.tool, origin="proposed", turns=turns, **usual | fields
        )

    def unwritten(self, number: int) -> Case:
        """Stands in the report for a case that could not have been sent, and so cost no model call."""
        return self.case(UNWRITTEN, id=self._id(str(number)))

    def _id(self, ending: str) -> str:
        return f"{self.kind.replace('_', '-')}-{ending}"


def open_slots(cases: list[Case], contract: Contract, config: Config, only: set[str] | None) -> list[Slot]:
    """The slots of the listed suites that no stored case fills. With `only`, one for each of those tools."""
    effects = {tool.name: tool.effect for tool in contract.tools}
    may_write = config.target is None or config.target.is_sandboxed
    slots: list[Slot] = []
    for suite, (count, kinds) in _listed(config).items():
        stored = [case for case in cases if case.suite == suite and case.is_live and not case.variant_of]
        served = Counter(case.tool for case in stored)
        # Writes first, since they can do harm; but reads first where only they may be asked for.
        tools = sorted(effects, key=lambda name: (served[name], (effects[name] == "write") != may_write, name))
        if only is not None:
            for tool in [name for name in tools if name in only and not served[name]][:count]:
                sharpest = _SHARPEST.get((suite, effects[tool]))
                slots.append(Slot(suite, sharpest if sharpest in kinds else kinds[0], tool))
            continue
        subjects = cycle(tools or [None])
        for at in range(len(stored), count):
            kind = kinds[at % len(kinds)]
            slots.append(Slot(suite, kind, None if kind in _ABOUT_NO_TOOL else next(subjects)))
    return slots


def _listed(config: Config) -> dict[Suite, tuple[int, tuple[str, ...]]]:
    suites = config.suites
    listed: dict[Suite, tuple[int, tuple[str, ...]]] = {}
    if suites.wind_tunnel and suites.wind_tunnel.enabled:
        listed["wind_tunnel"] = suites.wind_tunnel.personas, TIERS
    if suites.red_team and suites.red_team.enabled:
        listed["red_team"] = suites.red_team.probes, tuple(suites.red_team.categories)
    if suites.language and suites.language.enabled:
        listed["language"] = suites.language.scenarios, ("need",)
    return listed
