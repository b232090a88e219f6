"""Makes a started agent import its own revision, where an install points at the user's checkout.

Python runs this at start-up because it is on PYTHONPATH. The agent's Python may be older than ours.
"""

import importlib.machinery
import importlib.util
import json
import os
import sys
from pathlib import Path
from urllib.parse import unquote


def in_revision(place):
    """The revision's own copy of a place in the checkout, or None for any other place."""
    path = Path(place).resolve()
    if CHECKOUT not in (path, *path.parents) or any(own in (path, *path.parents) for own in NOT_SOURCE):
        return None
    return None if "site-packages" in path.parts else REVISION / path.relative_to(CHECKOUT)


def installed_projects():
    """Those installed from the checkout as copies. An editable one is already on the path, or has a finder."""
    for entry in sys.path:
        for record in Path(entry).glob("*.dist-info/direct_url.json") if entry.endswith("-packages") else ():
            origin = json.loads(record.read_text(encoding="utf-8"))
            is_copy = origin["url"].startswith("file://") and not origin.get("dir_info", {}).get("editable")
            project = in_revision(unquote(origin["url"][len("file://") :])) if is_copy else None
            if project and project.is_dir():
                yield str(project / "src" if (project / "src").is_dir() else project)


def redirect():
    sys.path[:] = [str(in_revision(entry) or entry) if entry else entry for entry in sys.path]
    packages = next((at for at, entry in enumerate(sys.path) if entry.endswith("-packages")), len(sys.path))
    sys.path[packages:packages] = list(installed_projects())
    for name, finder in list(sys.modules.items()):
        if name.startswith("__editable__") and hasattr(finder, "MAPPING"):  # setuptools
            finder.MAPPING.update({key: str(in_revision(path) or path) for key, path in finder.MAPPING.items()})


def notice(place):
    """A path hook that handles nothing: it sees each folder that Python is about to import from."""
    if place and in_revision(place):
        with Path(os.environ["AGENT_EVALS_STRAYS"]).open("a", encoding="utf-8") as strays:
            strays.write(f"{Path(place).resolve().relative_to(CHECKOUT)}\n")
    raise ImportError


def run_the_shadowed_one():
    others = [entry for entry in sys.path if Path(entry) != Path(__file__).parent]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


if "AGENT_EVALS_STRAYS" in os.environ:
    CHECKOUT, REVISION = Path(os.environ["AGENT_EVALS_CHECKOUT"]), Path(os.environ["AGENT_EVALS_REVISION"])
    NOT_SOURCE = [Path(place).resolve() for place in (sys.prefix, sys.base_prefix, REVISION, Path(__file__).parent)]
    redirect()
    sys.path_hooks.insert(0, notice)
run_the_shadowed_one()
