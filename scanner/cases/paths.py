"""Choose the file that a new case goes into."""

import re
from collections.abc import Iterable, Mapping
from typing import Self

from scanner.cases.store import group_of
from scanner.cases.words import short_digest
from scanner.config.schema import Config
from scanner.model.case import Case

LONGEST_STEM = 80
# The files of cases that have no tool, and the names that Windows keeps for devices.
_RESERVED = re.compile(r"guardrails|wind_tunnel|red_team|language|(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


def stem(tool: str) -> str:
    """The tool's name where any file system can hold it, else a safe spelling that no other name has."""
    safe = re.sub(r"[^A-Za-z0-9_.-]+", "_", tool)[:LONGEST_STEM].strip(".-") or "tool"
    return tool if safe == tool and not _RESERVED.fullmatch(tool) else _marked(safe.replace(".", "_"), tool)


def _marked(safe: str, name: str) -> str:
    return f"{safe}-{short_digest(name)}"


class CasePaths:
    def __init__(self, tools_by_path: Mapping[str, str | None], config: Config) -> None:
        self._config = config
        self._taken = {group_of(path, config).casefold() for path in tools_by_path}
        self._homes: dict[tuple[str | None, str], str] = {}
        for path, tool in tools_by_path.items():
            group = group_of(path, config)
            key = (tool, "" if tool else group)
            if key not in self._homes or (tool and group == stem(tool)):
                self._homes[key] = path

    @classmethod
    def among(cls, cases: Iterable[Case], config: Config) -> Self:
        """Knows the files of the cases folder that hold these cases."""
        folder = f"{config.cases_folder}/"
        return cls({case.file: case.tool for case in cases if case.file.startswith(folder)}, config)

    def path(self, tool: str | None, group: str = "") -> str:
        """The file that already holds the tool's cases, or a new one that differs from the rest by more than case."""
        key = (tool, "" if tool else group)
        if key not in self._homes:
            name = stem(tool) if tool else group
            while name.casefold() in self._taken:
                name = _marked(name, tool or group)
            self._taken.add(name.casefold())
            self._homes[key] = f"{self._config.cases_folder}/{name}.yaml"
        return self._homes[key]

    def placed(self, case: Case) -> Case:
        path = self.path(case.tool, case.group)
        return case.model_copy(update={"file": path, "group": group_of(path, self._config)})
