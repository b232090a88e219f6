"""Whether the customer's words reach the agent. A server that looks for them elsewhere still answers politely."""

from collections.abc import Awaitable, Callable, Mapping

from scanner.config.placeholders import SAID, fill
from scanner.config.target import TargetConfig
from scanner.errors import TargetError
from scanner.model.contract import Contract
from scanner.model.transcript import Turn
from scanner.targets.base import GREETING, Session
from scanner.targets.http import Http

REFERENCE = "QX-4821"
REPEAT = f"My reference is {REFERENCE}. Please say it back to me."

Ask = Callable[[str], Awaitable[Turn]]


async def is_delivered(ask: Ask, greeted: Turn, config: TargetConfig, env: Mapping[str, str]) -> bool:
    """`greeted` answered the greeting. Replies that differ prove nothing alone, since a model's always do."""
    repeated = await ask(REPEAT)
    if REFERENCE.lower() in repeated.model_dump_json(include={"text", "calls"}).lower():
        return True
    if repeated.text != greeted.text and (await ask(GREETING)).text == greeted.text:
        return True
    return config.type == "http" and await _insists_on_message(config, env)


async def _insists_on_message(config: TargetConfig, env: Mapping[str, str]) -> bool:
    """It refuses the same request with the message left out."""
    session = Session.opened_with(GREETING)
    async with Http.open(config, Contract(), None, env) as http:
        await http.transport.set_up(http.url, session, http.headers)
        values = {name: value for name, value in session.values.items() if name not in SAID}
        given = config.first.body if config.first and config.first.body is not None else config.body
        body = fill(given, values) | http.own_fields(session)
        try:
            await http.transport.send(http.url, body, session, method=http.keys.method, headers=http.headers)
        except TargetError:
            return bool(http.transport.refusal[0] in (400, 422, 500))
    return False
