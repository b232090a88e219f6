"""What Google's two agent platforms share: an address from a resource name, and credentials."""

from abc import abstractmethod
from functools import cached_property

from yarl import URL

from scanner.errors import TargetError
from scanner.llm.google import GoogleLogin
from scanner.log import hide
from scanner.model.base import Json
from scanner.model.transcript import Call
from scanner.targets.base import Session
from scanner.targets.wire import SteppedWire, under, web_address


class GoogleWire(SteppedWire):
    @abstractmethod
    def _host(self) -> str: ...

    def _endpoint(self) -> URL:
        return web_address(self.config.url or self.config.endpoint or f"https://{self._host()}")

    @cached_property
    def _login(self) -> GoogleLogin:
        return GoogleLogin(TargetError)

    async def _call(self, session: Session, path: str, body: Json) -> Json:
        if token := (self.config.access_token or "").strip():
            hide(token)
            self.headers |= self._key_headers(token)
        elif not (self.config.api_key_env or "authorization" in map(str.lower, self.config.headers)):
            self.headers |= await self._login.headers()
        if self.config.quota_project:
            self.headers["x-goog-user-project"] = self.config.quota_project
        return self._object(await self._post(session, body, url=under(self.url, path)))

    def _named_call(self, names: list[str | None], arguments: Json | None, id: str | None = None) -> Call:
        """A call has several names here: the one that the source uses wins, otherwise the first."""
        given = [name.rpartition("/")[2] for name in names if name]
        return Call.read(next(filter(self.contract.tool, given), given[0]), arguments, id)
