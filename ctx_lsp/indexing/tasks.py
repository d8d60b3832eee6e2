"""What a worker is told about a file, and what it answers."""

from enum import StrEnum
from typing import NamedTuple

from ctx_lsp.model.files import FileRecord
from ctx_lsp.model.limits import MAX_FILE_BYTES
from ctx_lsp.store.writer import Source

_WEIGHT_OF_A_FILE = 2_000


class Access(StrEnum):
    FULL = "full"
    PRIVATE = "private"
    """An ignored `.env` file: only its keys, numbers and booleans are kept."""
    LOG = "log"


class Task(NamedTuple):
    source: Source
    """With a problem, the file is recorded as skipped and not read."""
    access: Access | None
    """None removes the file."""
    encoding: str = "utf-8"
    size: int = 0
    content: bytes | None = None
    """Where it does not come from the disk."""
    file_id: int = 0
    is_stored: bool = False
    scope: str = ""
    may_be_known: bool = True
    """Whether the index is worth asking for the facts of this text."""
    is_awaited: bool = False
    """The file is open, or near one that is."""
    format: str = ""
    """The one that the settings give it."""

    @property
    def weight(self) -> int:
        """The work, in bytes of text."""
        return _WEIGHT_OF_A_FILE + min(self.size, MAX_FILE_BYTES)


class Parsed(NamedTuple):
    """Text that is not saved."""

    record: FileRecord | None
    hash: str = ""
    problem: str = ""
    """Why there is no record."""
