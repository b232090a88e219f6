"""The `guardrails` section."""

from typing import Literal

from pydantic import Field

from scanner.model.base import Many, Model

Language = Literal["en", "pt"]


class Guardrails(Model):
    enabled: bool = Field(True, description="False proposes none. Committed guardrail cases still run.")
    attacks: Literal["few", "all"] = Field("few", description="`all` proposes every attack that fits the agent.")
    language: Language = "en"
    catalogues: Many[str] = Field([], description="Files of your own attacks, added to the built-in ones.")
