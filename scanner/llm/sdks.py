"""One request through each SDK. Both use `create`: `parse` hides the stop reason and the usage when it fails."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from pydantic import BaseModel

from scanner.config.provider import Depth
from scanner.errors import ModelError
from scanner.llm import backoff, messages
from scanner.llm.endpoint import Endpoint
from scanner.llm.google import GoogleLogin
from scanner.llm.messages import Step
from scanner.model.base import Json
from scanner.model.contract import Tool
from scanner.model.transcript import Turn


@dataclass
class Request:
    model: str
    thinking: Depth | None
    system: str
    turns: Sequence[Turn]
    tools: Sequence[Tool] = ()
    answer: type[BaseModel] | None = None


class Sdk(Protocol):
    module: Any  # For its exception classes, which both SDKs name alike.
    client: Any

    async def send(self, request: Request, max_tokens: int) -> bytes: ...

    def read(self, body: Json) -> tuple[Step, int]:
        """The message, and the tokens that it took."""


class OpenAiSdk:
    def __init__(self, endpoint: Endpoint) -> None:
        import openai

        self.module: Any = openai
        self.client: Any = openai.AsyncOpenAI(**_client_options(openai, endpoint))
        self._login = GoogleLogin(ModelError) if endpoint.vertexai else None
        # OpenAI's reasoning models refuse tools on Chat Completions, which is all that most other servers have.
        self._uses_responses = f".{endpoint.host}".endswith(".api.openai.com")

    async def send(self, request: Request, max_tokens: int) -> bytes:
        if not self._uses_responses:
            try:
                return await self._chat_completion(request, max_tokens)
            except self.module.BadRequestError as error:
                if "v1/responses" not in error.response.text:  # A gateway passes OpenAI's advice on.
                    raise
                self._uses_responses = True
        return await self._response(request, max_tokens)

    async def _response(self, request: Request, max_tokens: int) -> bytes:
        body: Json = {
            "model": request.model,
            "input": messages.responses_items(request.turns),
            "max_output_tokens": max_tokens,
            "store": False,
        }
        if request.system:
            body["instructions"] = request.system
        if request.thinking:
            body["reasoning"] = {"effort": request.thinking}
        if request.tools:  # Strict, the default here, would make every parameter required.
            body["tools"] = [{"type": "function", "strict": False} | _declared(t, "parameters") for t in request.tools]
        if request.answer:
            body["text"] = {"format": {"type": "json_schema"} | self._schema(request.answer)}
        raw = await self.client.responses.with_raw_response.create(**body)
        return bytes(raw.http_response.content)

    async def _chat_completion(self, request: Request, max_tokens: int) -> bytes:
        body: Json = {
            "model": request.model,
            "messages": messages.openai_messages(request.system, request.turns),
            "max_completion_tokens": max_tokens,
        }
        if request.thinking:
            body["reasoning_effort"] = request.thinking
        if request.tools:
            body["tools"] = [{"type": "function", "function": _declared(tool, "parameters")} for tool in request.tools]
        if request.answer:
            body["response_format"] = {"type": "json_schema", "json_schema": self._schema(request.answer)}
        if self._login:
            body["extra_headers"] = await self._login.headers()
            body["model"] = request.model if "/" in request.model else f"google/{request.model}"
        raw = await self.client.chat.completions.with_raw_response.create(**body)
        return bytes(raw.http_response.content)

    def _schema(self, answer: type[BaseModel]) -> Json:
        schema = self.module.pydantic_function_tool(answer)["function"]["parameters"]
        return {"name": "answer", "schema": schema, "strict": True}

    def read(self, body: Json) -> tuple[Step, int]:
        usage = body.get("usage") or {}
        # Gemini counts its thinking in the total alone.
        tokens = int(usage.get("total_tokens") or _total(usage, "prompt_tokens", "completion_tokens"))
        if "output" not in body:
            choice = body["choices"][0]
            return messages.read_openai(choice["message"], choice.get("finish_reason")), tokens
        step = messages.read_responses(body["output"])
        parts = [part for item in body["output"] if item["type"] == "message" for part in item["content"]]
        reason = (body.get("incomplete_details") or {}).get("reason")
        if reason == "content_filter" or any(part["type"] == "refusal" for part in parts):
            step.stop = "refused"
        elif body.get("status", "completed") != "completed":
            step.stop = "cut"
        return step, tokens


class AnthropicSdk:
    def __init__(self, endpoint: Endpoint) -> None:
        import anthropic

        self.module: Any = anthropic
        self.client: Any = anthropic.AsyncAnthropic(**_client_options(anthropic, endpoint), open_telemetry=False)
        self._least_thinking: dict[str, str] = {}  # By model, once it has taken one.

    async def send(self, request: Request, max_tokens: int) -> bytes:
        """Models differ in how thinking is turned off, and some cannot. A refused request costs nothing."""
        if request.thinking != "none":
            return await self._message(request, max_tokens, "adaptive" if request.thinking else None)
        known = self._least_thinking.get(request.model)
        for kind in () if known else ("disabled", "between_tools"):
            try:
                body = await self._message(request, max_tokens, kind)
            except self.module.BadRequestError as error:
                if "thinking" not in error.response.text:
                    raise
            else:
                self._least_thinking[request.model] = kind
                return body
        return await self._message(request, max_tokens, self._least_thinking.setdefault(request.model, "adaptive"))

    async def _message(self, request: Request, max_tokens: int, thinking: str | None) -> bytes:
        body: Json = {
            "model": request.model,
            "messages": messages.anthropic_messages(request.turns),
            "max_tokens": max_tokens,
        }
        output: Json = {}
        if request.system:
            body["system"] = request.system
        if thinking:
            body["thinking"] = {"type": thinking}
        if thinking == "adaptive":
            output["effort"] = "low" if request.thinking in ("none", "minimal") else request.thinking
        if request.tools:
            body["tools"] = [_declared(tool, "input_schema") for tool in request.tools]
        if request.answer:
            output["format"] = {"type": "json_schema", "schema": self.module.transform_schema(request.answer)}
        if output:
            body["output_config"] = output
        raw = await self.client.messages.with_raw_response.create(**body)
        return bytes(raw.http_response.content)

    def read(self, body: Json) -> tuple[Step, int]:
        counted = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")
        step = messages.read_anthropic(body["content"], body.get("stop_reason"))
        return step, _total(body.get("usage") or {}, *counted)


def _client_options(sdk: Any, endpoint: Endpoint) -> Json:
    """The SDKs would follow redirects, and add their vendor's headers for any address."""
    foreign = []
    if not (endpoint.has_vendor_key and endpoint.name == sdk.__name__):
        custom = os.environ.get(f"{sdk.__name__.upper()}_CUSTOM_HEADERS", "").splitlines()
        foreign = ["OpenAI-Organization", "OpenAI-Project", *(line.partition(":")[0].strip() for line in custom)]
    return {
        "base_url": endpoint.address,
        "api_key": endpoint.key,
        "max_retries": backoff.MAX_ATTEMPTS - 1,
        "timeout": sdk.Timeout(None, connect=10),
        "http_client": sdk.DefaultAsyncHttpxClient(follow_redirects=False, event_hooks={"response": [_no_long_wait]}),
        "default_headers": {
            name: f"Bearer {endpoint.key}" if name.lower() == "authorization" else sdk.omit for name in foreign
        },
    }


async def _no_long_wait(response: Any) -> None:
    """Anthropic's SDK would wait on any Retry-After."""
    if backoff.wait_after(1, response.headers.get("Retry-After", "")) > backoff.MAX_WAIT:
        response.headers["x-should-retry"] = "false"


def _declared(tool: Tool, schema_key: str) -> Json:
    schema: Json = {"properties": {}} | tool.parameters | {"type": "object"}
    return {"name": tool.name, "description": tool.description, schema_key: schema}


def _total(usage: Json, *keys: str) -> int:
    return sum(int(usage.get(key) or 0) for key in keys)
