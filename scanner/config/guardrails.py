"""The `guardrails` section."""

from typing import Literal

from pydantic import Field

from scanner.model.base import Many, Model


class Guardrails(Model):
    enabled: bool = True
    language: Literal["en", "pt"] = "en"
    catalogues: Many[str] = Field([], description="Files of your own attacks, added to the built-in ones.")
