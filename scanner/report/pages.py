"""HTML and XML from templates. Every value is redacted, cut and escaped on its way in."""

import base64
import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from scanner import resources
from scanner.report import definitions, evidence, summary, text

LONGEST_VALUE, LONGEST_WHOLE = 20_000, 1_000_000


@dataclass(frozen=True)
class Assets:
    """The style and script that a page carries inside it, and the policy that lets nothing else load or run."""

    style: Markup
    script: Markup

    @property
    def policy(self) -> str:
        return (
            f"default-src 'none'; style-src {_source(self.style)}; script-src {_source(self.script)}; "
            "img-src data:; base-uri 'none'"
        )


def assets(stems: Sequence[str]) -> Assets:
    def joined(suffix: str) -> Markup:
        return Markup("".join((resources.TEMPLATES / f"{stem}.{suffix}").read_text("utf-8") for stem in stems))

    return Assets(joined("css"), joined("js"))


def render(template: str, /, **values: Any) -> str:
    return environment().get_template(template).render(values)


@cache
def environment() -> Environment:
    pages = resources.environment().overlay(finalize=_clipped)
    modules = {"definitions": definitions, "evidence": evidence, "summary": summary}
    pages.globals = {**pages.globals, **modules, "count": text.count, "line": text.line, "sentence": sentence}
    pages.globals["uncut"] = uncut
    return pages


def sentence(words: str) -> Markup:
    """Names in backticks become code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text.clip(words, LONGEST_VALUE)))))


def uncut(value: Any) -> Markup:
    """A reply or a result, uncut so that its end can be searched."""
    return escape(text.clip(value, LONGEST_WHOLE) if isinstance(value, str) else evidence.shown(value, LONGEST_WHOLE))


def _clipped(value: Any) -> Any:
    return text.clip(value, LONGEST_VALUE) if type(value) is str else value


def _source(content: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()}'"
