"""Tools that one server takes over from another, under a prefix."""

from collections.abc import Callable

from scanner.extract.python.sites import Site
from scanner.extract.python.tools import Tools
from scanner.extract.python.values import CallResult, Instance, Value, first, is_data, plain
from scanner.model.contract import Tool

MAX_NESTING = 4


def _parts(mount: Site) -> tuple[Value, Value]:
    """The server and the prefix, which versions of one framework take in either order."""
    server = first(mount.get(mount.api.server) if mount.api.server else mount.subject)
    prefix = plain(mount.get(mount.api.prefix))
    return (prefix, server.strip("/")) if isinstance(server, str) else (server, prefix)


def server_of(mount: Site) -> Value:
    return _parts(mount)[0]


def prefix_of(mount: Site) -> str | None:
    server, prefix = _parts(mount)
    is_known = isinstance(server, CallResult | Instance) and isinstance(prefix, str) and is_data(prefix)
    return prefix if is_known and prefix else None


def mounted(mounts: list[Site], tools: Tools, listed_by: Callable[[Site], list[Site]]) -> list[Tool]:
    by_receiver: dict[int, list[Site]] = {}
    for site in tools.finder.found.sites:
        by_receiver.setdefault(id(site.receiver), []).append(site)
    nested = {id(server_of(site)) for site in tools.finder.found.sites if site.api.kind == "mount" and prefix_of(site)}

    def exposed(site: Site, depth: int) -> list[Tool]:
        if site.api.kind == "agent":
            return [tool for each in listed_by(site) for tool in exposed(each, depth)]
        if site.api.kind != "mount":
            return [outcome.tool for outcome in tools.of(site) if outcome.tool]
        inner = by_receiver.get(id(server_of(site)), []) if depth < MAX_NESTING else []
        prefix = f"{prefix_of(site)}_" if prefix_of(site) else ""
        return [
            tool.model_copy(update={"name": prefix + tool.name, "defined_as": tool.defined_as or tool.name})
            for each in inner
            for tool in exposed(each, depth + 1)
        ]

    return [tool for site in mounts if id(site.receiver) not in nested for tool in exposed(site, 0)]
