"""The requests that a config spells out: their addresses, headers and the values kept from their replies."""

import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from scanner.config import placeholders
from scanner.model import dotted
from scanner.model.base import Json, Model

FROM_HEADER = "header:"


def check_url(url: str | None) -> str | None:
    """A variable that is still unset is reported later, and only if the run needs it."""
    url = placeholders.tidied((url or "").strip())
    if url and "${" not in url:
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            usable = False
        if not usable or re.search(r"[\s\\]", url):
            raise ValueError("this is not a web address. Write it as https://host/path or http://host:port/path")
        if "{{" in parts.netloc:
            raise ValueError("a placeholder cannot choose the host. Use it in the path or the query")
    return url or None


def _check_path(path: str) -> str:
    if re.match(r"\s*https?://", path):
        raise ValueError("this is a whole address. Give only its path here, such as /chat, or give it as `url`")
    return placeholders.tidied(path.strip())


def _check_headers(headers: Any) -> Any:
    if not isinstance(headers, dict):
        return headers
    checked = {}
    for name, value in headers.items():
        if isinstance(value, bool):
            value = str(value).lower()
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", str(name), re.ASCII):
            raise ValueError("a header's name has no space or colon. Write each as `Name: value`")
        if isinstance(value, str) and not (value := value.strip()).isprintable():
            raise ValueError(
                f"the value of `{name}` holds a line break, a no-break space or another unseen character. Retype it"
            )
        if placeholders.holds_message(value):
            raise ValueError(f"`{name}` cannot carry the customer's words. Put them in `body` or `path`")
        checked[name] = value
    return checked


def check_dotted(path: str) -> str:
    dotted.parse(path)
    return path


def _check_keep(keep: dict[str, str]) -> dict[str, str]:
    for name, path in keep.items():
        if not re.fullmatch(r"[A-Za-z_][\w-]*", name, re.ASCII):
            raise ValueError(f"`{name}` cannot be a placeholder. Write `name: dotted.path`, as in `token: data.jwt`")
        if name in placeholders.OURS:
            raise ValueError(f"`{{{{{name}}}}}` is filled by agent-evals. Keep the value under another name")
        check_dotted(path)
    return keep


def _upper(method: Any) -> Any:
    return method.strip().upper() if isinstance(method, str) else method


Address = Annotated[str | None, AfterValidator(check_url)]
UrlPath = Annotated[str, AfterValidator(_check_path)]
DottedPath = Annotated[str, AfterValidator(check_dotted)]
Headers = Annotated[dict[str, str], BeforeValidator(_check_headers)]
Keep = Annotated[dict[str, str], AfterValidator(_check_keep)]
Method = Annotated[Literal["GET", "POST", "PUT", "PATCH", "DELETE"], BeforeValidator(_upper)]


class SetupStep(Model):
    """A request before each conversation, such as a login."""

    path: UrlPath = Field("", description="On the target's host, from its root.")
    url: Address = Field(None, description="In place of `path`. Another host gets none of the target's headers.")
    method: Method = "POST"
    headers: Headers = {}
    body: Json | None = Field(None, description="Sent as JSON.")
    form: dict[str, str] | None = Field(None, description="Sent as a form, in place of `body`.")
    keep: Keep = Field({}, description="By placeholder: a dotted path in the reply, or `header:Name`.")

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        if bool(self.path) == bool(self.url):
            raise ValueError("a step has either a `path` on the target's host or a whole `url`")
        if self.body is not None and self.form is not None:
            raise ValueError("a step sends either `body`, as JSON, or `form`. Remove one")
        return self


class FirstRequest(Model):
    """What differs for the message that opens a conversation."""

    path: UrlPath = ""
    body: Json | None = None
