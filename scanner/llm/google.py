"""Application default credentials, for Vertex AI and the Google targets."""

import asyncio
from functools import partial
from typing import Any

from scanner.errors import AgentEvalsError
from scanner.log import excerpt, hide

SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]
TIMEOUT = 20


class GoogleLogin:
    def __init__(self, error: type[AgentEvalsError]) -> None:
        self._error = error
        self._lock = asyncio.Lock()
        self._credentials: Any = None

    async def headers(self) -> dict[str, str]:
        """With a token that is refreshed as it nears its end."""
        async with self._lock:
            if not (self._credentials and self._credentials.valid):
                await asyncio.to_thread(self._refresh)
        headers = {"Authorization": f"Bearer {self._credentials.token}"}
        if quota := self._credentials.quota_project_id:
            headers["x-goog-user-project"] = quota
        return headers

    def _refresh(self) -> None:
        try:
            import google.auth
            from google.auth.exceptions import GoogleAuthError
            from google.auth.transport.requests import Request
        except ImportError:
            raise self._error("Google credentials need an extra. Reinstall as `agent-evals[google]`.") from None
        try:
            if self._credentials is None:
                self._credentials, _ = google.auth.default(SCOPES)
            self._credentials.refresh(partial(Request(), timeout=TIMEOUT))
        except (GoogleAuthError, OSError, ValueError) as error:
            raise self._error(
                f"Google's application default credentials gave no token: {excerpt(str(error))}. Run `gcloud auth "
                "application-default login`, or name a credentials file in GOOGLE_APPLICATION_CREDENTIALS."
            ) from None
        hide(self._credentials.token)
