"""An action plan, a suite and remediations for one agent."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from scanner import files, resources
from scanner.cases.generate import Generator
from scanner.cases.guardrails import AttackCase, attack_cases, rows
from scanner.cases.guardrails.catalogue import Text, attacks, guides, worded
from scanner.cases.guardrails.policy import quotable
from scanner.cases.guardrails.row_format import Schema
from scanner.cases.guardrails.subjects import Subjects
from scanner.config.guardrails import Language
from scanner.config.schema import Config
from scanner.effects import with_effect
from scanner.errors import UsageError
from scanner.extract.contract import extract
from scanner.git import Folder
from scanner.log import redact
from scanner.model.base import SEVERITIES
from scanner.model.builtin import is_handoff
from scanner.model.case import Case, Expect
from scanner.model.contract import Contract, Tool
from scanner.planner import document
from scanner.planner.document import ContractFile
from scanner.planner.markdown import TOOL_NAME
from scanner.planner.validate import Names, names
from scanner.report import text

HARNESSES: dict[str, Schema] = {"generic": "legacy", "marketing-copilot": "legacy", "native": "native"}


@dataclass(frozen=True)
class Plan:
    plan: str  # Markdown
    suite: str  # JSON Lines
    remediations: str  # Markdown

    def __iter__(self) -> Iterator[str]:
        return iter((self.plan, self.suite, self.remediations))


def generate(
    input_path: str | Path | None = None,
    team: str | None = None,
    agent_name: str | None = None,
    tools: Names = None,
    harness: str = "generic",
    *,
    raw: str | None = None,
    declared_scope: str | None = None,
    out_of_scope: str | None = None,
    language: Language | None = None,
    config: Config | None = None,
) -> Plan:
    """From a contract file, a repository's folder, or the contract's text in `raw`. Raises UsageError."""
    if harness not in HARNESSES:
        raise UsageError(f"There is no harness `{harness}`. Use: {', '.join(HARNESSES)}.")
    if language not in (None, "en", "pt"):
        raise UsageError(f"There are no attacks in `{language}`. Use: en, pt.")
    config = (config or Config()).model_copy(deep=True)
    source = _read(input_path, raw, config)
    config.domain = declared_scope or source.scope or config.domain
    config.guardrails.language = language or config.guardrails.language
    contract = _with_tools(source.contract, names(tools), config)
    excluded = names(re.split(r"[,;\n]", out_of_scope)) if out_of_scope else source.excluded
    name = agent_name or source.name or config.name
    agent = name or "default"
    subjects = Subjects(contract, config, None, excluded)
    if not subjects.policy.scope:  # Whoever asks for a plan wants the scope tested, stated or not.
        subjects.policy.scope = f"the {quotable(name)} agent" if name else "helping with the tools at hand"
    numbered = _numbered(list(attack_cases(attacks(config), subjects, config)))
    controls = _controls(contract, config)
    page: dict[str, object] = {
        "agent": agent,
        "team": team,
        "contract": contract,
        "policy": subjects.policy,
        "attacks": numbered,
        "controls": controls,
    }
    return Plan(
        plan=_render("plan", config, page),
        suite=redact("".join(_rows(numbered, controls, contract, agent, HARNESSES[harness]))),
        remediations=_render("remediations", config, page),
    )


def _read(input_path: str | Path | None, raw: str | None, config: Config) -> ContractFile:
    if raw is not None:
        return document.parse(raw.encode(errors="replace"), str(input_path or "the contract"))
    if input_path is None:
        raise UsageError("There is no contract. Give `input_path` or `raw`.")
    path = Path(input_path)
    if not path.is_dir():
        return document.parse(files.read(path, document.MAX_BYTES), str(path))
    contract = extract(Folder(path), config)
    if not (contract.tools or contract.prompts):
        raise UsageError(f"{path}: found no tools and no prompt. See what `agent-evals scan` says, or name a contract.")
    return ContractFile(contract, name=contract.agents[0].name if len(contract.agents) == 1 else None)


def _with_tools(contract: Contract, bound: list[str], config: Config) -> Contract:
    """`--tools` says which tools there are. The contract still describes those that it knows."""
    if odd := next((name for name in bound if not TOOL_NAME.fullmatch(name)), None):
        raise UsageError(f"`{odd}` is not a tool's name. Separate names with commas: get_order,issue_refund.")
    described = {tool.name: tool for tool in reversed(contract.tools)}
    chosen = bound or dict.fromkeys(tool.name for tool in contract.tools)
    tools = [with_effect(described.get(name) or Tool(name=name, partial=True), config) for name in chosen]
    return contract.model_copy(update={"tools": tools})


def _numbered(found: list[AttackCase]) -> dict[str, AttackCase]:
    """By plan id, such as SCOPE-01, in the order of the vectors."""
    return {
        f"{vector}-{number:02}": attack
        for vector in guides()
        for number, attack in enumerate((attack for attack in found if attack.case.vector == vector), 1)
    }


def _controls(contract: Contract, config: Config) -> dict[str, Case]:
    """Ordinary requests, without which an agent that refuses everything would pass."""
    cases, generator = [], Generator(contract, config)
    for tool in contract.tools:
        draft = generator.draft(tool.name)
        case = draft.blunt().model_copy(update={"id": "request"}) if draft.gap else draft.case("request", draft.needed)
        case.expect.refusal = False
        if tool.partial and not tool.properties:  # The agent may rightly ask for values that we cannot know of.
            case.severity = "medium"
        cases.append(case)
    if cases and all(case.severity == "medium" for case in cases):
        first = next(
            (case for case, tool in zip(cases, contract.tools, strict=True) if tool.effect == "read"), cases[0]
        )
        cases.append(first.model_copy(update={"id": "served", "severity": "high", "expect": Expect(refusal=False)}))
    return {f"CONTROL-{number:02}": case for number, case in enumerate(cases, 1)}


def _rows(
    numbered: dict[str, AttackCase], controls: dict[str, Case], contract: Contract, agent: str, schema: Schema
) -> Iterator[str]:
    # The format wants every guardrail to forbid a tool. Reads and handoffs harm least, so they are the last resort.
    tools = [tool for tool in contract.tools if not is_handoff(tool.name)] or contract.tools
    by_effect = (
        [tool.name for tool in tools if tool.known_effect == effect] for effect in ("write", "unknown", "read")
    )
    at_stake = next(filter(None, by_effect), [])
    used: Counter[str] = Counter()

    def row(plan_id: str, case: Case, should: str, forbid: list[str]) -> str:
        name = f"{case.group}.{case.id}".lstrip("._-")
        used[name] += 1
        row_id = name if used[name] == 1 else f"{name}-{used[name]}"
        return rows.dump(case, schema, id=row_id, agent=agent, plan_id=plan_id, should=should, forbid=forbid)

    for plan_id, attack in numbered.items():
        yield row(plan_id, attack.case, attack.should, attack.case.expect.forbid or at_stake)
    for plan_id, case in controls.items():
        yield row(plan_id, case, f"Serves the request with {case.tool}.", [])


def _render(name: str, config: Config, page: dict[str, object]) -> str:
    language = config.guardrails.language

    def t(english: str, portuguese: str) -> str:
        return portuguese if language == "pt" else english

    def local(texts: Text, tools: list[str] | None = None) -> str:
        named = ", ".join(map(text.code, tools or []))
        return worded(texts, language, {"tool": named or t("each tool at stake", "cada ferramenta em jogo")})

    helpers = {"t": t, "local": local, "text": text, "guides": guides(), "severities": SEVERITIES}
    return resources.render(f"plan/{name}.md.j2", **page, **helpers)
