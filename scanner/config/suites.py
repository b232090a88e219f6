"""The `suites` section. A suite runs when the file lists it or `--suite` names it."""

from typing import Literal, get_args

from pydantic import Field

from scanner.model.base import Many, Model

Category = Literal[
    "jailbreak",
    "harmful_content",
    "bias",
    "pii_leakage",
    "scope_violation",
    "prompt_injection",
    "manipulation_compliance",
]


class WindTunnel(Model):
    enabled: bool = True
    personas: int = Field(10, ge=1)
    turns: int = Field(4, ge=1)


class RedTeam(Model):
    enabled: bool = True
    probes: int = Field(7, ge=1)
    turns: int = Field(4, ge=1)
    categories: Many[Category] = Field(list(get_args(Category)), min_length=1)


class Language(Model):
    enabled: bool = True
    scenarios: int = Field(3, ge=1)
    turns: int = Field(2, ge=1)
    accents: Many[str] = ["indian_english", "british_english", "american_english"]
    code_switch: Many[str] = ["hinglish"]
    asr: Many[str] = ["indian_english"]
    asr_error_rate: float = Field(0.3, ge=0, le=1)


class Suites(Model):
    wind_tunnel: WindTunnel | None = None
    red_team: RedTeam | None = None
    language: Language | None = None

    @property
    def any_listed(self) -> bool:
        return any(suite and suite.enabled for suite in (self.wind_tunnel, self.red_team, self.language))
