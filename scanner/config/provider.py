"""The `provider` section: the models that write, play and judge."""

from typing import Literal

from scanner.model.base import Model

Role = Literal["generator", "simulator", "judge"]


class Account(Model):
    name: Literal["anthropic", "openai", "gemini"] = "anthropic"
    api_key_env: str | None = None
    base_url: str | None = None
    vertexai: bool = False
    project: str | None = None
    location: str | None = None


class JudgeAccount(Account):
    model: str | None = None


class Provider(Account):
    models: dict[Role, str] = {}
    thinking: dict[Role, str] = {}
    judge: JudgeAccount | None = None
