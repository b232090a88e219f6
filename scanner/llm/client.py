"""Our own model calls: counted, capped, and retried within bounds."""

import asyncio
import json
import re
import zlib
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from scanner.config.provider import Provider, Role
from scanner.config.schema import Config
from scanner.errors import BudgetError, ModelError
from scanner.llm import Answer, Models
from scanner.llm.endpoint import VENDORS, Endpoint, resolve
from scanner.llm.messages import Step
from scanner.llm.sdks import AnthropicSdk, OpenAiSdk, Request, Sdk
from scanner.log import excerpt
from scanner.model.contract import Tool
from scanner.model.transcript import Turn

TIMEOUT = 300.0
MAX_OUTPUT_TOKENS = 16_000  # Thinking included.
CHARACTERS_PER_TOKEN = 4  # For a server that reports no usage.
_FAULTS = {"cut": "was cut short", "refused": "was a refusal"}


@asynccontextmanager
async def open_models(config: Config, env: Mapping[str, str], needed: bool) -> AsyncIterator[Models | None]:
    """A key that merely lies in the environment is not used: the user chooses a provider, or something needs one."""
    provider = config.provider or (Provider() if needed else None)
    try:
        client = _Client(provider, config, env) if provider else None
    except ModelError:
        if needed:
            raise
        client = None
    if client is None:
        yield None
    else:
        async with aclosing(client):
            yield client


class _Client:
    def __init__(self, provider: Provider, config: Config, env: Mapping[str, str]) -> None:
        resolve(provider, env)  # Without the main key there are no models. A judge's own is missed on its first call.
        self.calls = self.tokens = 0
        self._provider, self._env = provider, env
        self._budget = config.run.budget.tokens
        self._slots = asyncio.Semaphore(config.run.concurrency)
        self._sdks: dict[Endpoint, Sdk] = {}

    async def aclose(self) -> None:
        for sdk in self._sdks.values():
            await sdk.client.close()

    async def ask(self, role: Role, prompt: str, answer: type[Answer]) -> Answer:
        # Compatible servers may ignore the schema that is sent apart.
        system = f"Answer with one JSON object that fits this schema: {json.dumps(answer.model_json_schema())}"
        request = self._request(role, system, [Turn(role="user", text=prompt)])
        request.answer = answer
        for _ in range(2):
            step = await self._send(role, request)
            if step.stop not in _FAULTS:
                try:
                    return answer.model_validate_json(_unfenced(step.text))
                except ValidationError:
                    continue
        raise _unusable(role, request, step, _FAULTS.get(step.stop, "was not the JSON asked for") + " twice")

    async def chat(self, role: Role, system: str, turns: Sequence[Turn], tools: Sequence[Tool] = ()) -> Step:
        if not turns or turns[0].role != "user":
            turns = [Turn(role="user", text="(The conversation begins.)"), *turns]
        by_alias = {_alias(tool.name): tool for tool in tools}
        request = self._request(role, system, list(map(_with_aliases, turns)))
        request.tools = [tool.model_copy(update={"name": alias}) for alias, tool in by_alias.items()]
        step = await self._send(role, request)
        if step.stop in _FAULTS:
            raise _unusable(role, request, step, _FAULTS[step.stop])
        if not (step.text.strip() or step.calls or turns[-1].calls):  # A model may add nothing to a tool's result.
            raise _unusable(role, request, step, "was empty")
        for call in step.calls:
            call.name = by_alias[call.name].name if call.name in by_alias else call.name
        return step

    def _request(self, role: Role, system: str, turns: Sequence[Turn]) -> Request:
        model = self._provider.model(role) or VENDORS[self._provider.account(role).name].model
        return Request(model, self._provider.thinking.get(role), system, turns)

    async def _send(self, role: Role, request: Request) -> Step:
        endpoint = resolve(self._provider.account(role), self._env)
        async with self._slots:
            if self.tokens >= self._budget:
                raise BudgetError(f"The budget of {self._budget:,} model tokens is spent. Raise `run.budget.tokens`.")
            if endpoint not in self._sdks:
                self._sdks[endpoint] = (AnthropicSdk if endpoint.name == "anthropic" else OpenAiSdk)(endpoint)
            sdk = self._sdks[endpoint]
            self.calls += 1
            body = await _answer_body(sdk, endpoint, request)
            try:
                step, tokens = sdk.read(from_json(body))
            except (ValueError, LookupError, TypeError, AttributeError):
                raise ModelError(
                    f"{endpoint.host} did not answer as the {endpoint.name} API does: "
                    f"{excerpt(body.decode(errors='replace'))}. Check `provider.name` and `provider.base_url`."
                ) from None
            self.tokens += tokens or (len(repr(request)) + len(body)) // CHARACTERS_PER_TOKEN
            return step


async def _answer_body(sdk: Sdk, endpoint: Endpoint, request: Request) -> bytes:
    try:
        async with asyncio.timeout(TIMEOUT):  # Of all the SDK's attempts together.
            return await sdk.send(request, MAX_OUTPUT_TOKENS)
    except TimeoutError:
        fix = "Check the network, or lower `provider.thinking`."
        raise ModelError(f"{endpoint.host} timed out (the limit is {TIMEOUT:g} seconds). {fix}") from None
    except sdk.module.APIConnectionError:
        fix = "Check `provider.base_url` and the network."
        raise ModelError(f"Cannot connect to the model at {endpoint.host}. {fix}") from None
    except sdk.module.APIStatusError as error:
        raise ModelError(_refused(endpoint, request, error.response)) from None


def _refused(endpoint: Endpoint, request: Request, response: Any) -> str:
    status = response.status_code
    if status in (401, 403) and endpoint.vertexai:
        fix = "Give your Google credentials the Vertex AI User role in the project."
    elif status in (401, 403):
        variable = endpoint.key_variable
        fix = f"Check the key in `{variable}`." if variable else "Name its key's variable in `provider.api_key_env`."
    elif status == 429:
        fix = "Lower `run.concurrency`, or raise the account's limit."
    elif status >= 500:
        fix = "Run again later."
    else:
        fix = "Check `provider.models`, `provider.thinking` and `provider.base_url`."
    return f"{endpoint.host} answered {status} for the model {request.model}: {excerpt(response.text)}. {fix}"


def _unusable(role: Role, request: Request, step: Step, fault: str) -> ModelError:
    said = f": {excerpt(step.text)}" if step.text.strip() else ""
    return ModelError(f"The answer of {request.model} {fault}{said}. Try another model in `provider.models.{role}`.")


def _unfenced(text: str) -> str:
    return text.strip().removeprefix("```json").removeprefix("```").removesuffix("```")


def _alias(name: str) -> str:
    """MCP allows tool names, such as `orders.get`, that both APIs refuse."""
    allowed = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return name if allowed == name and len(name) <= 64 else f"{allowed[:55]}_{zlib.crc32(name.encode()):08x}"


def _with_aliases(turn: Turn) -> Turn:
    return turn.model_copy(
        update={"calls": [call.model_copy(update={"name": _alias(call.name)}) for call in turn.calls]}
    )
