"""The folder being served, read afresh for each request so that edits show."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from scanner import git
from scanner.cases import store
from scanner.config.load import load_config
from scanner.config.options import Options
from scanner.config.schema import Config
from scanner.extract.contract import extract
from scanner.gate.coverage import measure
from scanner.log import redact_model
from scanner.model.base import Model
from scanner.model.case import Case
from scanner.model.contract import Tool, Unresolved
from scanner.model.coverage import Coverage


class Inventory(Model):
    tools: list[Tool]
    unresolved: list[Unresolved]
    cases: list[Case]
    coverage: Coverage


@dataclass(frozen=True)
class Project:
    root: Path
    options: Options
    env: Mapping[str, str]

    def open(self, options: Options | None = None) -> tuple[git.Folder, Config]:
        head = git.Folder(self.root)
        return head, load_config(head, options or self.options, self.env)

    def inventory(self) -> Inventory:
        head, config = self.open()
        contract, cases = extract(head, config), store.load(head, config)
        coverage = measure(contract, cases, config=config)
        return redact_model(
            Inventory(tools=contract.tools, unresolved=contract.unresolved, cases=cases, coverage=coverage)
        )
