"""The files that a run was asked to leave."""

from importlib import import_module
from pathlib import Path

from scanner import files
from scanner.config.options import Options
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


def write(report: Report, options: Options) -> list[Path]:
    """The JSON comes first: should another file fail, `show` can still make it from that."""
    paths = {name: path for name in FORMATS if (path := getattr(options, name))}
    for name, path in paths.items():
        files.write(path, render(report, name))
    return list(paths.values())
