"""agent-evals: did this change break what the agent does with its tools?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scanner.planner.plan import generate
    from scanner.planner.validate import validate_suite

__all__ = ["generate", "validate_suite"]

_HOMES = {"generate": "scanner.planner.plan", "validate_suite": "scanner.planner.validate"}


def __getattr__(name: str) -> Any:
    """Imported on first use, since every command passes through this file."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
