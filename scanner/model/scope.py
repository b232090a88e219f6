"""How much a pull request has to run, and the files that say so."""

from typing import Literal

from scanner.model.base import Model

Scope = Literal["none", "sample", "tools", "all"]
# Files that the agent's process leaves alone, unless its code imports or names them.
UnrelatedKind = Literal["docs", "tests", "ci", "styles", "interface", "scripts", "other_package", "excluded", "version"]
SampleCause = Literal["loadable", "used", "submodule", "lfs_pointer", "unread_language", "no_known_tool"]

_UNRELATED: dict[str, str] = {
    "docs": "docs",
    "tests": "tests",
    "ci": "CI and editor settings",
    "styles": "styles and images",
    "interface": "interface components",
    "scripts": "scripts",
    "other_package": "another package",
    "excluded": "files under `scan.exclude`",
    "version": "a package's own version number",
}
_SAMPLED: dict[str, str] = {
    "loadable": "which the agent may load or read",
    "used": "which the agent's `{used_by}` imports or names",
    "submodule": "a submodule that we cannot look into",
    "lfs_pointer": "whose content is in Git LFS",
    "unread_language": "in a language that we cannot read",
    "no_known_tool": "which may be the agent's, since no tool was found",
}


class ChangedFile(Model):
    """A changed file that no change to a tool, a case or the agent accounts for."""

    path: str
    reason: SampleCause | UnrelatedKind
    used_by: str | None = None  # The agent's file that imports or names it, directly or through others.

    @property
    def needs_sample(self) -> bool:
        return self.reason in _SAMPLED

    @property
    def why(self) -> str:
        """A noun for an unrelated file. For any other, a clause that follows its path."""
        return (_SAMPLED | _UNRELATED)[self.reason].format(used_by=self.used_by)
