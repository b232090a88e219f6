"""How a case has done: what stands in for a base that cannot be asked."""

from collections import Counter
from typing import Any, Self

from pydantic import Field

from scanner.model.base import Json, Model

MOST_TRIALS = 40  # Older trials fade beyond this, so that a tally follows a slow drift.

# By tool, then by how its calls ended in one conversation ("answered", "error paused"), the number of conversations.
Endings = dict[str, dict[str, int]]
TURN = "(turn)"  # Stands for a tool where the whole turn crashed.


class SteadyResult(Model):
    """What one call gave each time that it was made."""

    tool: str
    arguments: Json = Field(default_factory=dict)
    values: dict[str, str] = Field(default_factory=dict)  # By path. Words that varied are left out.
    times: int = 1


class ChangedResult(Model):
    tool: str
    arguments: Json = Field(default_factory=dict)
    before: dict[str, str] = Field(default_factory=dict)  # By path, only where the two differ.
    after: dict[str, str] = Field(default_factory=dict)
    only_shape: bool = False  # The baseline kept the types, and no values.
    masked: bool = False  # The values may be a real customer's.


class Tally(Model):
    passes: int = Field(0, ge=0)
    trials: int = Field(0, ge=0)
    endings: Endings = Field(default_factory=dict)
    shapes: dict[str, dict[str, str]] = Field(default_factory=dict)  # By tool, the type at each path of its results.
    results: list[SteadyResult] = Field(default_factory=list)  # Never committed: they may be a customer's.

    @property
    def failures(self) -> int:
        return max(0, self.trials - self.passes)

    @property
    def is_unsteady(self) -> bool:
        return 0 < self.passes < self.trials

    def after(self, earlier: "Tally", **merged: Any) -> Self:
        kept = min(1, max(0, MOST_TRIALS - self.trials) / max(1, earlier.trials))
        endings = {tool: Counter(counts) for tool, counts in self.endings.items()}
        for tool, counts in earlier.endings.items():
            endings[tool] = endings.get(tool, Counter()) + Counter({key: int(kept * n) for key, n in counts.items()})
        passes, failures = (round(kept * count) for count in (earlier.passes, earlier.failures))
        counted = {"passes": self.passes + passes, "trials": self.trials + passes + failures}
        return self.model_copy(update=counted | {"endings": {t: dict(c) for t, c in endings.items() if c}} | merged)
