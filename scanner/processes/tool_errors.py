"""The exceptions of a Node agent's tools, as templates/node/tool-errors.cjs notes them."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from scanner.resources import TEMPLATES


@dataclass(frozen=True)
class ToolErrors:
    file: Path

    def variables(self, env: Mapping[str, str]) -> dict[str, str]:
        script = json.dumps(str(TEMPLATES / "node" / "tool-errors.cjs"), ensure_ascii=False)
        given = env.get("NODE_OPTIONS", "")
        is_taken = re.search(r"(^|\s)(--require|-r)\b", given)  # Next.js joins the values of a repeated option.
        options = f"{'--import' if is_taken else '--require'} {script} {given}"
        return {"NODE_OPTIONS": options.strip(), "AGENT_EVALS_TOOL_ERRORS": str(self.file)}

    def __contains__(self, message: object) -> bool:
        with suppress(OSError):
            return json.dumps(message, ensure_ascii=False) in self.file.read_text("utf-8", "replace").split("\n")
        return False
