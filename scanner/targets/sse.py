"""Server-sent events. The installed parsers all belong to other HTTP clients."""

import codecs


class Event(bytes):
    """An event's data."""

    name = ""


class EventParser:
    """Turns chunks, cut anywhere, into the data of each event."""

    def __init__(self) -> None:
        self._unfinished = bytearray()
        self._data: list[bytes] = []
        self._name = ""
        self._after_return = False

    def feed(self, chunk: bytes) -> list[Event]:
        if self._after_return:
            chunk = chunk.removeprefix(b"\n")
        self._after_return = chunk.endswith(b"\r")
        events = []
        for piece in chunk.splitlines(keepends=True):
            self._unfinished += piece
            if not piece.endswith((b"\n", b"\r")):
                break
            line = bytes(self._unfinished).rstrip(b"\r\n")
            self._unfinished.clear()
            # The format allows a byte order mark before the first line.
            field, _, value = line.removeprefix(codecs.BOM_UTF8).partition(b":")
            if field == b"data":
                self._data.append(value.removeprefix(b" "))
            elif field == b"event":
                self._name = value.strip().decode(errors="replace")
            elif not line:
                events.append(Event(b"\n".join(self._data)))
                events[-1].name, self._name, self._data = self._name, "", []
        return [event for event in events if event or event.name]

    def finish(self) -> list[Event]:
        """Hand-made servers often leave out the last blank line."""
        self._after_return = False
        return self.feed(b"\n\n")
