"""Where rules/ and templates/ are: inside the package once installed, beside it in a checkout."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

_PACKAGE = Path(__file__).parent
_HOME = _PACKAGE if (_PACKAGE / "rules").is_dir() else _PACKAGE.parent
RULES = _HOME / "rules"
TEMPLATES = _HOME / "templates"


@cache
def environment() -> "Environment":
    """HTML and XML templates escape by themselves. Markdown needs an explicit filter on each value."""
    import jinja2

    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html.j2", "xml.j2"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def render(template: str, /, **values: Any) -> str:
    return environment().get_template(template).render(values)
