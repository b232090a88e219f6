"""The `target` and `baseline` sections: where an agent is, and what it speaks."""

from typing import Literal

from pydantic import Field

from scanner.model.base import Json, Many, Model

TargetType = Literal[
    "http",
    "openai",
    "openai_responses",
    "anthropic",
    "vercel_ai",
    "ag_ui",
    "langgraph",
    "adk",
    "mcp",
    "dialogflow_cx",
    "cx_agent_studio",
    "simulated",
]


class TargetConfig(Model):
    type: TargetType = "http"
    url: str | None = None
    path: str = Field("", description="Joined to the address of a discovered preview.")
    headers: dict[str, str] = {}
    body: Json = Field({}, description="Extra fields for each request.")
    timeout: float | None = Field(None, gt=0, description="Seconds for one reply.")
    sandboxed: bool = Field(False, description="Its writes reach no real customer, so cases may ask for them.")
    tool_calls: bool = Field(True, description="False for an agent that returns only text.")
    allowed_hosts: Many[str] = Field([], description="Hosts that may be sent secrets, such as *-acme.vercel.app.")

    reply_field: str = "reply"
    tool_calls_field: str = "tool_calls"
    session_field: str | None = None

    base_url: str | None = None
    model: str | None = None
    api_key_env: str | None = None
    system_prompt: str | None = None
    system_prompt_file: str | None = None

    agent: str | None = None
    environment: str = "draft"
    language_code: str = "en"
    app: str | None = None
    deployment: str | None = None
    entry_agent: str | None = None
    use_tool_fakes: bool = False
    api_version: str = "v1"
    access_token: str | None = None
    quota_project: str | None = None
    endpoint: str | None = None

    @property
    def is_sandboxed(self) -> bool:
        return self.sandboxed or self.type == "simulated"

    @property
    def is_located(self) -> bool:
        """False while it still waits for `--target-url` or a preview."""
        return bool(self.url or self.base_url) or self.type in ("simulated", "dialogflow_cx", "cx_agent_studio")
