"""Any API: the config spells out the request, and dotted paths pick the answer out of JSON or a stream of it."""

from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import Field

from scanner.config.requests import Method
from scanner.errors import TargetError
from scanner.model.base import Json
from scanner.model.transcript import Turn
from scanner.targets.base import Reply, Session
from scanner.targets.http.reading import ReplyFields
from scanner.targets.replies import read_any
from scanner.targets.wire import Wire

if TYPE_CHECKING:
    from scanner.targets.transport import Reader


class Http(Wire):
    class Keys(ReplyFields):
        method: Method = Field("POST", description="the method of each message's request.")
        session_field: str | None = Field(None, description="the request field that takes the conversation's id.")

    keys: Keys
    usual_timeout = 30

    async def reply(self, session: Session) -> Turn:
        try:
            return self.read(await self.fetch(session), session)
        except TargetError as error:
            error.calls = self.keys.calls_so_far(session.received, session.effects.knows)
            raise

    async def fetch(self, session: Session) -> Reply:
        return await self._post(session, {"messages": session.messages})

    def read(self, reply: Reply, session: Session) -> Turn:
        return self.keys.read(reply, self._place, session.effects.knows)

    def own_fields(self, session: Session) -> Json:
        return _nested(self.keys.session_field, session.id) if self.keys.session_field else {}

    def _reader(self, session: Session) -> "Reader":
        return partial(read_any, is_last=self.keys.is_last, received=session.received)


def _nested(path: str, value: Any) -> Json:
    key, _, rest = path.partition(".")
    return {key: _nested(rest, value) if rest else value}


FORMAT = Http
