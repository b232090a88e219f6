"""What only the user can say."""

import os
import re
import sys
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import click

from scanner.config.requests import check_url
from scanner.config.secrets import SECRET_NAME
from scanner.log import hide, say

SHORTEST_KEY = 20  # A query value this long counts as a key, whatever its name.
SANDBOX_QUESTION = (
    "Cases ask the agent to act: to refund, cancel or send. Previews often share the production database.\n"
    "Is yours sandboxed, so that nothing it does reaches a real customer?"
)
ADDRESS_QUESTION = (
    "Where does it answer? A URL, `preview` if each pull request is deployed, or nothing to start it here"
)
MODEL_QUESTION = (
    "{variable} is set. A model writes more natural cases, for about one call a tool, and is sent the agent's prompt\n"
    "and tools. Use it?"
)
BASELINE_QUESTION = "Where does the default branch answer, to compare with? A URL, or nothing"


@dataclass
class Answers:
    sandboxed: bool | None = None
    target_url: str | None = None
    preview_environment: str | None = None
    baseline_url: str | None = None
    start: str | None = None
    type: str | None = None
    path: str | None = None
    tries: bool | None = None
    provider: str | None = None  # Whose model may word the cases.
    secrets: dict[str, str] = field(default_factory=dict)  # By variable: the parameter of an address that it fills.

    @property
    def is_placed(self) -> bool:
        return bool(self.target_url or self.preview_environment or self.start)

    def ask(self, has_previews: bool) -> None:
        """Without a terminal it asks nothing, and the agent counts as not sandboxed."""
        asks = sys.stdin.isatty()
        if self.sandboxed is None:
            self.sandboxed = asks and click.confirm(SANDBOX_QUESTION, default=False)
        if not self.is_placed and has_previews:
            self.preview_environment = "auto"
        elif not self.is_placed and asks:
            self.target_url, self.preview_environment = click.prompt(
                ADDRESS_QUESTION, "", value_proc=_address, show_default=False
            )
        if self.preview_environment and not self.baseline_url and asks:
            self.baseline_url = click.prompt(BASELINE_QUESTION, "", value_proc=checked_url, show_default=False)

    def offer_model(self) -> None:
        """No provider is used that the user did not choose."""
        found = key_in_environment()
        if found and not self.provider and sys.stdin.isatty():
            is_wanted = click.confirm(MODEL_QUESTION.format(variable=found[1]), default=False)
            self.provider = found[0] if is_wanted else None

    def may_run(self, command: str) -> bool:
        if self.tries is None and sys.stdin.isatty() and not self.start:
            return click.confirm(f"Try `{command}`, in a copy of the project?", default=True)
        return self.tries is not False

    def without_secrets(self, url: str | None) -> str | None:
        """The address with a variable for each key in its query."""

        def replace(match: re.Match[str]) -> str:
            name, value = match.groups()
            if "${" in value or not (SECRET_NAME.search(name) or len(value) >= SHORTEST_KEY):
                return match[0]
            hide(value)
            variable = f"AGENT_SECRET_{len(self.secrets) + 1}" if self.secrets else "AGENT_SECRET"
            self.secrets[variable] = name
            return f"{name}=${{{variable}}}"

        return url and re.sub(r"(?<=[?&])([^=&#]+)=([^&#]+)", replace, url)


def key_in_environment() -> tuple[str, str] | None:
    """A provider, and the variable that holds its key."""
    from scanner.llm.endpoint import VENDORS

    keys = ((provider, name) for provider, vendor in VENDORS.items() for name in vendor.key_variables)
    return next((key for key in keys if os.environ.get(key[1])), None)


def checked_url(value: str | None) -> str | None:
    try:
        url = check_url(value)
    except ValueError as error:
        raise click.BadParameter(f"{error}.") from None
    if url and urlsplit(url).password:
        raise click.BadParameter("the config gets committed. Leave the password out, and send it as a header.")
    return url


def _address(answer: str) -> tuple[str | None, str | None]:
    return (None, "auto") if answer.strip().lower() == "preview" else (checked_url(answer), None)


def is_local(url: str | None) -> bool:
    from scanner.targets.faults import is_this_machine

    return is_this_machine(urlsplit(url or "").hostname or "")


def tell(text: str) -> None:
    say(text, sys.stdout)
