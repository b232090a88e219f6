"""What Google's two agent platforms share: an address from a resource name, and credentials."""

import re
from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property

from pydantic import Field, field_validator
from yarl import URL

from scanner.config.target import check_url
from scanner.errors import TargetError
from scanner.llm.google import GoogleLogin
from scanner.log import hide
from scanner.model.base import Json
from scanner.model.transcript import Call
from scanner.targets.base import OwnKeys, Session
from scanner.targets.wire import SteppedWire, under, web_address


class GoogleKeys(OwnKeys):
    access_token: str | None = Field(None, description="in place of application default credentials.")
    quota_project: str | None = None
    endpoint: str | None = Field(None, description="in place of Google's own host.")

    @field_validator("endpoint")
    @classmethod
    def _check_endpoint(cls, endpoint: str | None) -> str | None:
        return check_url(f"https://{endpoint}" if endpoint and "://" not in endpoint else endpoint)


def resource_check(kind: str, key: str) -> Callable[[str], str]:
    def check(name: str) -> str:
        if "${" not in name and not re.fullmatch(rf"projects/[\w.:-]+/locations/[a-z0-9-]+/{key}s/[\w-]+", name):
            raise ValueError(f"type {kind} needs `{key}: projects/PROJECT/locations/LOCATION/{key}s/ID`")
        return name

    return check


class GoogleWire(SteppedWire):
    keys: GoogleKeys
    signs_in = True

    @abstractmethod
    def _host(self) -> str: ...

    def _endpoint(self) -> URL:
        return web_address(self.config.url or self.keys.endpoint or f"https://{self._host()}")

    @cached_property
    def _login(self) -> GoogleLogin:
        return GoogleLogin(TargetError)

    async def _call(self, session: Session, path: str, body: Json) -> Json:
        if token := (self.keys.access_token or "").strip():
            hide(token)
            self.headers |= self._key_headers(token)
        elif not (self.config.api_key_env or "authorization" in map(str.lower, self.config.headers)):
            self.headers |= await self._login.headers()
        if self.keys.quota_project:
            self.headers["x-goog-user-project"] = self.keys.quota_project
        return self._object(await self._post(session, body, url=under(self.url, path)))

    def _named_call(self, names: list[str | None], arguments: Json | None, id: str | None = None) -> Call:
        """A call has several names here: the one that the source uses wins, otherwise the first."""
        given = [name.rpartition("/")[2] for name in names if name]
        return Call.read(next(filter(self.contract.tool, given), given[0]), arguments, id)
