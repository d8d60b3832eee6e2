"""The protocol's framing, on descriptors that nothing else can write to."""

import os
from contextlib import suppress


class Stdio:
    """Takes over standard input and output, so that a stray print or a child process cannot enter the stream."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)

    def read(self) -> bytes | None:
        """The body of the next message, or None when the client is gone."""
        length = None
        with suppress(OSError):
            while header := self._input.readline():
                name, _, value = header.partition(b":")
                if name.lower() == b"content-length" and value.strip().isdigit():
                    length = int(value)
                elif length is not None and header.isspace():
                    return self._input.read(length)
        return None

    def write(self, data: bytes) -> None:
        # A client that has closed this end is about to close the other, which ends the server.
        with suppress(OSError):
            self._output.write(data)
            self._output.flush()

    def close(self) -> None:
        with suppress(OSError):
            self._output.close()
