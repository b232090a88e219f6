"""The recipe of docs/targets.md, run as printed."""

import re
import sys
from pathlib import Path
from types import ModuleType

RECIPE = re.search(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/targets.md").read_text(), re.DOTALL)[1]


def app_for(source):
    """`source` is the user's module, which defines `agent`."""
    support, server = ModuleType("support"), {}
    exec(source, vars(support))
    sys.modules["support"] = support
    try:
        exec(RECIPE, server)
    finally:
        del sys.modules["support"]
    return server["app"]
