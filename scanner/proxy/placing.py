"""Whose request is it? No header says, and we never guess."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from scanner.model.words import unwrapped
from scanner.proxy.apis.base import Request
from scanner.proxy.conversation import Conversation

REMEMBERED = 64  # Ended turns, for whose sake an agent may still call its model: to write a title, or a memory.


class Unplaced(Exception):
    """The request may be any of several conversations'."""


class Conversations:
    """Those that await the agent's reply."""

    def __init__(self) -> None:
        self.one_at_a_time = False
        self._active: list[Conversation] = []
        self._ended: deque[Conversation] = deque(maxlen=REMEMBERED)
        self._changed = asyncio.Event()

    @asynccontextmanager
    async def turn(self, conversation: Conversation) -> AsyncIterator[None]:
        while any(self.one_at_a_time or _could_be_confused(conversation, other) for other in self._active):
            await self._changed.wait()
        self._active.append(conversation)
        try:
            yield
        finally:
            self._active.remove(conversation)
            self._ended.append(conversation)
            self._changed.set()
            self._changed = asyncio.Event()

    def place(self, request: Request) -> Conversation | None:
        """None for a request of no conversation under way."""
        candidates = _best_explained(request, self._active)
        if len(awaiting := [each for each in self._active if each.awaits(request)]) == 1:
            return awaiting[0]
        if len(candidates) == 1:
            return candidates[0]
        if not self._active or (not candidates and self._is_late(request)):
            return None
        if len(self._active) == 1:
            return self._active[0]
        self.one_at_a_time = True
        for conversation in candidates or self._active:
            conversation.is_mixed_up = True
        raise Unplaced

    def _is_late(self, request: Request) -> bool:
        """An agent that shares one history repeats ended conversations in every request, but not as its last words."""
        last = unwrapped(request.said[-1]) if request.said else ""
        ended = (each for each in self._ended if each not in self._active)
        return any(each.awaits(request) or any(text in last for text in each.evidence(request)) for each in ended)


def _best_explained(request: Request, conversations: list[Conversation]) -> list[Conversation]:
    """Words count for nothing where they are only part of another conversation's."""
    evidence = {each: each.evidence(request) for each in conversations}
    everything = {text for texts in evidence.values() for text in texts}
    telling = {text for text in everything if not any(text != other and text in other for other in everything)}
    return [each for each, texts in evidence.items() if telling.intersection(texts)]


def _could_be_confused(one: Conversation, other: Conversation) -> bool:
    return any(a in b or b in a for a in map(unwrapped, one.said) for b in map(unwrapped, other.said))
