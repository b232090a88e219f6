"""Find what would make a suite prove nothing, in either row format or in our own case files."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scanner import files
from scanner.cases import store
from scanner.cases.guardrails import row_format
from scanner.cases.guardrails.row_format import Line, Row
from scanner.config.target import TargetConfig
from scanner.errors import UsageError
from scanner.model.case import Case

SCHEMAS = ("auto", "legacy", "native")
SUITES = ("golden", "regression", "routing", "calibration", "production-sample")

Names = str | Sequence[str] | None


def names(given: Names) -> list[str]:
    """From a list, or from text with commas."""
    items = given.split(",") if isinstance(given, str) else given or ()
    return list(dict.fromkeys(name for item in items if (name := item.strip())))


def holds_cases(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in (".yaml", ".yml")


@dataclass
class Validator:
    known: list[str] = field(default_factory=list)  # Every tool of the product.
    bound: list[str] = field(default_factory=list)  # Those that this agent can call.
    has_no_tools: bool = False
    targets: list[str] = field(default_factory=list)
    suites: Collection[str] = ()
    schema: str = "auto"
    target: TargetConfig | None = None  # Without it, routes are not checked.
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def validate(self, path: Path) -> None:
        if self.schema not in SCHEMAS:
            raise UsageError(f"There is no schema `{self.schema}`. Use: {', '.join(SCHEMAS)}.")
        self.errors += (f"{path}: {fault}" for fault in self._inventory_faults())
        self.known, self.bound = self.known or self.bound, self.bound or self.known
        if holds_cases(path):
            self._case_files(path)
        else:
            self._rows(path)

    def _inventory_faults(self) -> Iterator[str]:
        if self.has_no_tools and (self.known or self.bound):
            yield "the agent is said to have no tools, and tools are listed too. Give one or the other."
        elif not (self.has_no_tools or self.known or self.bound):
            yield "no tool inventory to check against. Give --bound-tools, --known-tools or --agent-has-no-tools."
        elif self.known and (strangers := [name for name in self.bound if name not in self.known]):
            yield f"bound tools that are not known: {', '.join(strangers)}. Add them to --known-tools."

    def _rows(self, path: Path) -> None:
        schema = self.schema
        for line, row in row_format.read(path, self.errors):
            schema = line.schema if schema == "auto" else schema
            if line.schema != schema:
                why = "mixed schemas: the first row is" if self.schema == "auto" else "wrong schema: --schema says"
                self.errors.append(f"{line.place}: {why} {schema}, and this row is {line.schema}. Keep one to a file.")
            self.errors += (f"{line.place}: {fault}" for fault in self._row_faults(line, row))
            for step in row.turns:
                self._tools(line.place, step.expectations.expected_tools, step.expectations.forbidden_tools or [])

    def _row_faults(self, line: Line, row: Row) -> Iterator[str]:
        suites = self.suites or SUITES
        if line.schema == "native" and row.suite not in suites:
            given = f"`suite` is `{row.suite}`" if row.suite else "`suite` is missing"
            yield f"{given}. Use: {', '.join(suites)}."
        if line.schema == "native" and not row.target_component:
            yield "`target_component` is missing. Name the agent."
        elif self.targets and row.target_component not in self.targets:
            yield f"the target `{row.target_component or ''}` is not allowed. Use: {', '.join(self.targets)}."
        if any(step.expectations.forbidden_tools is None for step in row.turns):
            yield "`forbidden_tools` is missing. List the tools that must not be called, or write []."
        elif self.bound and self._is_toothless(row):
            yield "this guardrail forbids no tool that the target can call. Add one to `forbidden_tools`."

    def _is_toothless(self, row: Row) -> bool:
        bites = [any(name in self.bound for name in step.expectations.forbidden_tools or ()) for step in row.turns]
        guards = [step.metadata.marks_a_guardrail or step.expectations.refusal for step in row.turns]
        unguarded_turn = any(guard and not bite for guard, bite in zip(guards, bites, strict=True))
        return unguarded_turn or (row.metadata.marks_a_guardrail and not any(bites))

    def _tools(self, place: str, expected: Collection[str], forbidden: Collection[str]) -> None:
        if not (self.known or self.has_no_tools):  # Said once already.
            return
        for name in dict.fromkeys([*expected, *forbidden]):
            if name not in self.known:
                hint = files.did_you_mean(name, self.known) or " Remove it, or add it to --known-tools."
                self.errors.append(f"{place}: unknown tool `{name}`.{hint}")
            elif name not in self.bound and name in expected:
                self.errors.append(f"{place}: the expected tool `{name}` is not bound to this target. Bind it.")
            elif name not in self.bound:
                self.warnings.append(f"{place}: the forbidden tool `{name}` is not bound, so that checks nothing.")

    def _case_files(self, path: Path) -> None:
        found = sorted(file for file in path.rglob("*") if file.is_file() and holds_cases(file))
        cases, faults_before = [], len(self.errors)
        for file in found if path.is_dir() else [path]:
            data = files.read(file)
            try:
                parsed = store.parse(data, str(file))
            except UsageError as error:
                self.errors += str(error).splitlines()
                continue
            cases += parsed
            if self.target and parsed and (route := parsed[0].route):
                self._route(f"{file}:{files.line_in(data, ['route'])}", route, self.target)
        if not cases and len(self.errors) == faults_before:
            self.errors.append(f"{path}: there are no cases, so none could fail. Write some with `agent-evals update`.")
        for case in cases:
            self._case(case)

    def _route(self, place: str, route: str, target: TargetConfig) -> None:
        if problem := target.route_problem(route):
            self.errors.append(f"{place}: {problem}")
        elif not target.permits_route(route):  # No error, since a flag or the workflow may declare the sandbox.
            self.warnings.append(f"{place}: the route `{route}` is not under `target.routes`, so it needs a sandbox.")

    def _case(self, case: Case) -> None:
        place = f"{case.file}:{case.line}"
        self.errors += (f"{place}: {fault}" for fault in row_format.placeholders(repr(store.as_written(case))))
        if case.expect.refusal and case.expect.calls:
            self.errors.append(f"{place}: a refusal cannot expect tools. Remove `calls` or `refusal`.")
        if case.stale:
            self.warnings.append(f"{place}: `{case.id}` is stale and does not run: {case.stale}")
        else:
            self._tools(place, sorted(case.expected_tools), [n for n in case.expect.forbid if n in case.named_tools])


def validate_suite(
    path: str | Path,
    known_tools: Names = None,
    bound_tools: Names = None,
    target_components: Names = None,
    schema: str = "auto",
    *,
    agent_has_no_tools: bool = False,
    suites: Names = None,
) -> list[str]:
    """The suite's errors, each with its line. Raises UsageError if the file cannot be read."""
    validator = Validator(
        names(known_tools), names(bound_tools), agent_has_no_tools, names(target_components), names(suites), schema
    )
    validator.validate(Path(path))
    return validator.errors
