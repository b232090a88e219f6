"""System prompts that have a file of their own."""

from scanner.config.load import beside
from scanner.config.schema import Config
from scanner.errors import UsageError
from scanner.extract.scanned import ScannedFiles, matcher
from scanner.extract.sources import unreadable
from scanner.git import Revision
from scanner.model.contract import Contract, Prompt

_TEXT = ("md", "txt", "j2", "jinja", "jinja2", "hbs", "mustache", "yaml", "yml")
_USUAL = [
    *(
        f"{name}.{suffix}"
        for name in ("*system*prompt*", "prompt", "*[-_.]prompt", "**/prompts/**/*")
        for suffix in _TEXT
    ),
    *("*.prompt", "*.prompty"),
    # Dot folders hold prompts for coding assistants, and docs only describe them.
    *("!**/.*/**", "!**/docs/**", "!readme.*"),
]


class PromptFiles:
    def __init__(self, config: Config, scanned: ScannedFiles) -> None:
        self._scanned = scanned
        self._is_named = matcher(config.scan.prompts, "scan.prompts")
        simulated = config.target and config.target.system_prompt_file
        self._simulated = beside(config, simulated) if simulated else None

    def __contains__(self, path: str) -> bool:
        if path == self._simulated or self._is_named(path):
            return True
        return "prompt" in path.lower() and matcher(_USUAL, "defaults")(path.lower()) and path in self._scanned

    def read(self, revision: Revision) -> dict[str, Contract]:
        return {path: _read(revision, path) for path in sorted(revision.paths) if path in self}


def _read(revision: Revision, path: str) -> Contract:
    try:
        text = revision.read(path).decode("utf-8-sig", errors="replace").replace("\r\n", "\n").strip()
    except UsageError as error:
        return unreadable(path, str(error).removeprefix(f"{path}: "))
    return Contract(prompts=[Prompt(text=text, file=path)] if text else [])
