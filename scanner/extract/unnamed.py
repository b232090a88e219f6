"""Where a program hands tools to a model, when no definition of one was found. In any language."""

import re
from contextlib import suppress

from scanner.errors import UsageError
from scanner.extract.languages import SUFFIXES
from scanner.extract.scanned import ScannedFiles
from scanner.extract.sources import read_source
from scanner.git import Revision
from scanner.model.contract import Contract, Unresolved

MAX_PLACES = 3
_REASON = "a model's tools are used here, and their definitions were not found. Commit their list as JSON"
_OTHER_SOURCE = (".go", ".rs", ".java", ".kt", ".cs", ".rb", ".php", ".swift", ".ex", ".dart", ".cpp")
_PROTOCOL = ["tool_call", "oolCall", "tool_use", "oolUse", "function_call", "FunctionCall", "tool_choice", "oolChoice"]
# Likeliest to be the request first: tools that are passed, then calls that are read.
_PLACES = [
    re.compile(rb"""(?m)^[^#/*\n]*\b(?:[tT]ools|functions)["']?\]?\s*(?:=(?!=)|:(?!:)|\()"""),
    re.compile(rb"""(?m)^[^#/*\n]*(?:tool_calls|\.[tT]oolCalls|["']tool_use["'])"""),
]


def unnamed_tools(revision: Revision, contract: Contract, scanned: ScannedFiles) -> list[Unresolved]:
    """An MCP server's tools are for other programs' models, so they explain nothing here."""
    if contract.blind_spots or any(tool.framework != "mcp" for tool in contract.tools):
        return []
    places = [(0, agent.file, agent.line) for agent in contract.agents if agent.partial]
    globs = [f"*{suffix}" for suffixes in (*SUFFIXES.values(), _OTHER_SOURCE) for suffix in suffixes]
    for path in [] if places or contract.tools else filter(scanned.__contains__, revision.grep(_PROTOCOL, globs)):
        with suppress(UsageError):
            data = read_source(revision, path)
            found = ((rank, match) for rank, pattern in enumerate(_PLACES) if (match := pattern.search(data)))
            places += [(rank, path, data.count(b"\n", 0, match.start()) + 1) for rank, match in found][:1]
    return [Unresolved(file=file, line=line, reason=_REASON) for _, file, line in sorted(places)[:MAX_PLACES]]
