"""The files that a run was asked to leave."""

from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from scanner import files
from scanner.config.options import Options
from scanner.errors import UsageError
from scanner.model.report import Report
from scanner.report import saved

FORMATS = ("output", "markdown", "html", "junit", "sarif", "patch")  # As `Options` names them.


def render(report: Report, name: str) -> str:
    if name == "output":
        return saved.dump(report)
    if name == "patch":
        return report.patch
    rendered: str = import_module(f"scanner.report.{name}").render(report)
    return rendered


def write(report: Report, options: Options, save: Callable[[Path, str], None] = files.write) -> list[Path]:
    """A path that cannot be written costs none of the other files. By default a link is replaced, not followed."""
    paths = {name: path for name in FORMATS if (path := getattr(options, name))}
    faults = []
    for name, path in paths.items():
        try:
            save(path, render(report, name))
        except UsageError as error:
            faults.append(str(error))
    if faults:
        raise UsageError("\n".join(faults))
    return list(paths.values())
