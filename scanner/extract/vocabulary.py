"""The `metadata` keys that a rule of any language may have. docs/frameworks.md explains each."""

from scanner.model.base import Json, Many, Model

PARTS = ("name", "description", "parameters", "handler", "annotations", "approval", "tools", "prompt", "model")


class Vocabulary(Model):
    """Each part is a list of paths, of which the first that is given counts.

    A path starts with a keyword, an argument's position or `*` for any argument, and goes on with keys.
    """

    framework: str = "custom"
    packages: Many[str] = []  # As imported.
    positional: Many[str] = []  # The keyword that each position stands for.
    name: Many[str] = []
    description: Many[str] = []
    parameters: Many[str] = []
    default_parameters: Json = {}
    handler: Many[str] = []
    annotations: Many[str] = []
    approval: Many[str] = []
    runs_agent: bool = False
    tools: Many[str] = []
    prompt: Many[str] = []
    model: Many[str] = []


def is_position(step: str) -> bool:
    return step.removeprefix("-").isdecimal()
