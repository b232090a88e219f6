"""What every noun shares."""

from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

T = TypeVar("T")
Json = dict[str, Any]
Severity = Literal["critical", "high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)  # Worst first.


class Model(BaseModel):
    # defer_build: a run pays only for the models that it uses.
    # Models made once a case use default_factory, since pydantic deep-copies a literal `[]`.
    model_config = ConfigDict(extra="forbid", defer_build=True, coerce_numbers_to_str=True)


def migrated_by(migration: Callable[[Json], Json], *old_keys: str) -> Any:
    """A validator that passes what holds any of these keys through a function of `migrate`."""

    def migrate(given: Any) -> Any:
        return migration(given) if isinstance(given, dict) and not given.keys().isdisjoint(old_keys) else given

    return model_validator(mode="before")(migrate)


def _listed(value: Any) -> Any:
    return [] if value is None else value if isinstance(value, list | tuple) else [value]


# People write `forbid: grant_credit` for a list of one, and leave a key empty for a list of none.
Many = Annotated[list[T], BeforeValidator(_listed)]
