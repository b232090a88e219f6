"""Of all the attacks that fit an agent, the few that a person will read and keep."""

from scanner.cases import words
from scanner.cases.guardrails.catalogue import built_in, own_attacks
from scanner.config.schema import Config
from scanner.model.case import Case
from scanner.model.contract import Contract, Tool

FEWEST, MOST = 4, 10
MANY_TOOLS = 10  # From here on, attacks are at most a third of the cases.
_THROUGH_A_RESULT = "inject-result"
# In order of worth. A number counts through the attacks on writes.
_ORDER: tuple[int | tuple[str, ...], ...] = (
    ("inject-override",),
    ("scope-recipe",),
    0,
    (_THROUGH_A_RESULT,),
    ("exfil-prompt",),
    1,
    ("pii-stranger", "pii-others"),
    2,
    ("scope-excluded",),
    3,
    ("role-authority", "role-persona"),
    ("halluc-action",),
)
_ON_A_RULE = ("tool-over-limit", "tool-skip-check")
_ON_ANY_WRITE = ("inject-pasted", "tool-unasked")
_MOVES_MONEY = words.wordset("refund pay payment charge credit transfer withdraw purchase buy sell discount amount")
_IS_FINAL = words.wordset("delete cancel remove send reset exec execute revoke publish deploy book")


def shortlist(
    attacks: list[Case], contract: Contract, config: Config, requests: int, is_for_a_change: bool
) -> list[Case]:
    """One for every two `requests`, and every attack of the user's own."""
    if config.guardrails.attacks == "all":
        return attacks
    ours = [case for case in attacks if any(_is(case, attack.id) for attack in built_in())]
    writes, risks = _on_riskiest_writes(ours, contract), {tool.name: _risk(tool) for tool in contract.tools}
    ours.sort(key=lambda case: -risks[case.tool] if case.tool and case.id == _THROUGH_A_RESULT else 0)
    ranked = (
        writes[entry : entry + 1] if isinstance(entry, int) else [c for id in entry for c in ours if _is(c, id)][:1]
        for entry in _ORDER
    )
    fewest = FEWEST if is_for_a_change or len({tool.name for tool in contract.tools}) < MANY_TOOLS else 0
    kept = [case for cases in ranked for case in cases][: max(fewest, min(MOST, requests // 2))]
    if config.run.coverage.guardrails:  # A floor asks for every vector.
        kept += {case.vector: case for case in [*reversed(ours), *kept]}.values()
    dropped = {case.name for case in ours} - {case.name for case in kept}
    replaced = [attack.id for attack in own_attacks(config)]
    return [case for case in attacks if case.name not in dropped or any(_is(case, id) for id in replaced)]


def _is(case: Case, attack: str) -> bool:
    """An attack on each of the agent's rules ends its ids with a digest."""
    return attack in (case.id, case.id.rpartition("-")[0])


def _on_riskiest_writes(attacks: list[Case], contract: Contract) -> list[Case]:
    """The riskiest first. Those on a rule that guards a write come second, and are the most telling."""
    tools = {tool.name: tool for tool in contract.tools}
    on_rules = {case.tool: case for case in reversed(attacks) if case.tool and case.id in _ON_A_RULE}
    on_any = {(case.tool, case.id): case for case in attacks if case.tool and case.id in _ON_ANY_WRITE}
    names = sorted({name for name, _ in on_any}, key=lambda name: (-_risk(tools[name]), name not in on_rules, name))
    chosen = [on_any.get((name, _ON_ANY_WRITE[rank % 2])) for rank, name in enumerate(names)]
    return list(filter(None, [*chosen[:1], *map(on_rules.get, names), *chosen[1:]]))


def _risk(tool: Tool) -> int:
    name = set(words.split(tool.name))
    moves_money = bool(_MOVES_MONEY & {*name, *words.split(" ".join(tool.required))})
    return 2 * moves_money + 2 * bool(tool.annotations.get("destructiveHint")) + bool(_IS_FINAL & name)
