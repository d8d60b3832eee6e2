"""The protocol's framing, on descriptors that nothing else can write to."""

import json
import logging
import os
import re
from contextlib import suppress

MOST_BODY_BYTES = 256 * 2**20
_MOST_HEADER_BYTES = 1024
_HEADER = re.compile(rb"([\w-]+):(.*)\n")
_PARSE_ERROR = -32700

logger = logging.getLogger(__name__)


def refusal(id: int | str | None, code: int, message: str) -> bytes:
    """A whole error response. pygls has no public way to send one for a message that it never saw."""
    body = json.dumps({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}).encode()
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


class Stdio:
    """Takes over standard input and output, so that a stray print or a child process cannot enter the stream."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)

    def read(self) -> bytes | None:
        """The body of the next message, or None when the client is gone or its headers are wrong."""
        try:
            length = self._read_length()
            body = self._input.read(length)
        except (OSError, EOFError):
            return None
        except ValueError as error:  # Nothing tells where the next message begins.
            logger.error("%s; the server ends", error)
            self.write(refusal(None, _PARSE_ERROR, str(error)))
            return None
        return body if len(body) == length else None

    def _read_length(self) -> int:
        length, has_headers = None, False
        while line := self._input.readline(_MOST_HEADER_BYTES):
            if line.isspace():
                if length is not None:
                    return length
                if has_headers:
                    raise ValueError("a message has no Content-Length")
            elif header := _HEADER.fullmatch(line):
                has_headers = True
                if header[1].lower() == b"content-length":
                    if not header[2].strip().isdigit() or int(header[2]) > MOST_BODY_BYTES:
                        raise ValueError(f"Content-Length must be a number from 0 to {MOST_BODY_BYTES}")
                    if length not in (None, int(header[2])):
                        raise ValueError("a message has two values for Content-Length")
                    length = int(header[2])
            else:
                raise ValueError("a message does not begin with headers such as Content-Length")
        raise EOFError

    def write(self, data: bytes) -> None:
        # A client that has closed this end is about to close the other, which ends the server.
        with suppress(OSError):
            self._output.write(data)
            self._output.flush()

    def close(self) -> None:
        with suppress(OSError):
            self._output.close()
