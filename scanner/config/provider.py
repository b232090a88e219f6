"""The `provider` section: the models that write, play and judge."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from scanner.config.target import check_url, check_variable
from scanner.model.base import Model

Role = Literal["generator", "simulator", "judge"]


def _depth(value: Any) -> Any:
    word = str(value).lower()
    return "none" if word in ("off", "false") else word


Depth = Annotated[Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"], BeforeValidator(_depth)]


class Account(Model):
    name: Literal["anthropic", "openai", "gemini"] = "anthropic"
    api_key_env: str | None = Field(
        None, description="The variable that holds the key. Needed to send one to `base_url`."
    )
    base_url: str | None = Field(None, description="Any compatible address, as the provider's SDK takes it.")
    vertexai: bool = Field(False, description="Gemini on Vertex AI, with application default credentials.")
    project: str | None = None
    location: str | None = None

    _check_url = field_validator("base_url")(check_url)
    _check_variable = field_validator("api_key_env")(check_variable)

    @model_validator(mode="after")
    def _settle_name(self) -> Self:
        if "name" not in self.model_fields_set:
            if self.vertexai:
                self.name = "gemini"
            elif self.base_url and self.base_url.rstrip("/").endswith("/v1"):  # Anthropic's SDK adds /v1 itself.
                self.name = "openai"
        if self.vertexai and self.name != "gemini":
            raise ValueError("`vertexai` serves Gemini. Set `name: gemini`")
        return self


class JudgeAccount(Account):
    model: str | None = None


class Provider(Account):
    models: dict[Role, str] = {}
    thinking: dict[Role, Depth] = {}
    judge: JudgeAccount | None = Field(None, description="Another account or model family for the judge.")

    def account(self, role: Role) -> Account:
        """A judge of the same family at the same address inherits what it leaves out."""
        if role != "judge" or self.judge is None:
            return self
        given = self.judge.model_dump(exclude_unset=True, exclude={"model"})
        if any(key in given and given[key] != getattr(self, key) for key in ("name", "base_url", "vertexai")):
            return self.judge
        return self.model_copy(update=given)

    def model(self, role: Role) -> str | None:
        """None leaves the choice to the provider's default."""
        account = self.account(role)
        if role == "judge" and self.judge and (self.judge.model or account.name != self.name):
            return self.judge.model
        # Another server is unlikely to have the provider's default model.
        return self.models.get(role) or (next(iter(self.models.values()), None) if account.base_url else None)
