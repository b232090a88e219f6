"""Scan source with the real Semgrep and rules."""

import textwrap

from scanner.config.schema import Config
from scanner.extract.contract import extract
from scanner.git import Folder


def scan(root, files, config=None):
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).encode())
    return extract(Folder(root), config or Config())


def scan_apart(root, projects):
    """Many small projects in one start of Semgrep. Gives each its own part of the answer."""
    files = {
        f"{name}/{path}": content
        for name, project in projects.items()
        for path, content in (project if isinstance(project, dict) else {"app.py": project}).items()
    }
    whole = scan(root, files)
    return {
        name: whole.model_copy(
            update={
                part: [item for item in getattr(whole, part) if getattr(item, "file", item).startswith(f"{name}/")]
                for part in ("tools", "unresolved", "unreadable", "prompts", "agents")
            }
        )
        for name in projects
    }


def outline(contract):
    """`name(required, optional?)` for each tool."""
    return sorted(
        f"{tool.name}({', '.join(name + '?' * (name not in tool.required) for name in tool.properties)})"
        for tool in contract.tools
    )
