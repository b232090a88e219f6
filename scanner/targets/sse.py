"""Server-sent events. The installed parsers all belong to other HTTP clients."""

import codecs

_DATA = (b"data:", codecs.BOM_UTF8 + b"data:")  # The format allows a byte order mark before the first line.


class EventParser:
    """Turns chunks, cut anywhere, into the data of each event."""

    def __init__(self) -> None:
        self._unfinished = bytearray()
        self._data: list[bytes] = []
        self._after_return = False

    def feed(self, chunk: bytes) -> list[bytes]:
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
            if line.startswith(_DATA):
                self._data.append(line.partition(b":")[2].removeprefix(b" "))
            elif not line:
                events.append(b"\n".join(self._data))
                self._data.clear()
        return [event for event in events if event]

    def finish(self) -> list[bytes]:
        """Hand-made servers often leave out the last blank line."""
        self._after_return = False
        return self.feed(b"\n\n")
