"""One small file per model API."""

from scanner.proxy.apis.anthropic import Messages
from scanner.proxy.apis.base import Api
from scanner.proxy.apis.chat import ChatCompletions
from scanner.proxy.apis.gemini import GenerateContent
from scanner.proxy.apis.responses import Responses

APIS: tuple[Api, ...] = (ChatCompletions(), Responses(), Messages(), GenerateContent())


def api_at(path: str) -> Api | None:
    return next((api for api in APIS if api.path.search(path.rstrip("/"))), None)
