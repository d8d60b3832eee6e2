"""From bytes to a file's record. It runs in workers, where a parser's crash costs only the one file."""

import os
import re
import stat
from pathlib import Path

from ctx_lsp.extract.config.spring import with_signed_fallbacks
from ctx_lsp.extract.dispatch import extract
from ctx_lsp.extract.formats import FORMATS, describe_file
from ctx_lsp.indexing.tasks import Access
from ctx_lsp.model import limits
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo, FileRecord
from ctx_lsp.store.known_facts import KnownFacts
from ctx_lsp.store.records import content_hash
from ctx_lsp.store.status import BINARY
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.text.positions import unify_line_ends
from ctx_lsp.text.secrets import mask_private_dotenv, mask_secrets

_HEAD_BYTES = 8192
_SPACED_BY_NULS = re.compile(r"\0{0,3}(?:[\t\n\r -~]\0{1,3}){4}")
_UNMARKED_WIDE_TEXT = 'it looks like UTF-16 or UTF-32; set its encoding, such as "utf-16-le", under [encodings]'
_OPEN_FLAGS = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)
_FORCED_FORMATS = {Access.PRIVATE: "dotenv", Access.LOG: "log"}


class Skipped(Exception):
    """Why a file is not indexed."""


def check_size(size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise Skipped(limits.file_too_large(size))


def read_regular_file(path: Path) -> bytes:
    """Neither waits for a pipe nor follows a link that has taken the file's place."""
    with open(path, "rb", opener=lambda name, flags: os.open(name, flags | _OPEN_FLAGS)) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise Skipped("not a regular file")
        check_size(status.st_size)
        return file.read()


def decode(data: bytes, encoding: str) -> tuple[str, str]:
    """The text, and a problem if some bytes are not text in this encoding."""
    check_size(len(data))
    if "\0" in (head := decode_text(data[:_HEAD_BYTES], encoding)):
        raise Skipped(_UNMARKED_WIDE_TEXT if _SPACED_BY_NULS.match(head) else BINARY)
    try:
        return decode_text(data, encoding, "strict"), ""
    except UnicodeError:
        text = decode_text(data, encoding)
    name = encoding.removesuffix("-sig")
    line = unify_line_ends(text.partition("\ufffd")[0]).count("\n") + 1
    return text, f"line {line}: bytes that are not {name} were replaced; set the file's encoding under [encodings]"


def masked_text(path: str, text: str, access: Access, format: str | None = None) -> tuple[FileInfo, str]:
    text = unify_line_ends(text)
    info = describe_file(path, text, _FORCED_FORMATS.get(access, format))
    _check_lines(info, text)
    if access is Access.PRIVATE:
        return info, mask_private_dotenv(text)
    return info, mask_secrets(text, info.format, path.rpartition("/")[2])


def _check_lines(info: FileInfo, text: str) -> None:
    is_code = FORMATS[info.format].type is ContextType.SOURCE_CODE
    if is_code and len(text) > max(
        limits.MINIFIED_FROM_LENGTH, (text.count("\n") + 1) * limits.MINIFIED_MEAN_LINE_LENGTH
    ):
        raise Skipped(f"minified: its mean line is over the limit of {limits.MINIFIED_MEAN_LINE_LENGTH} characters")
    start = 0
    while len(text) - start > limits.MAX_LINE_LENGTH:
        if (end := text.rfind("\n", start, start + limits.MAX_LINE_LENGTH + 1)) < 0:
            line = text.count("\n", 0, start) + 1
            raise Skipped(f"line {line} is over the limit of {limits.MAX_LINE_LENGTH:,} characters for a line")
        start = end + 1


def record_of(info: FileInfo, text: str, known: KnownFacts | None) -> tuple[FileRecord, str]:
    """The record and its hash. A text whose facts are `known` is not parsed."""
    hash = content_hash(info.format, text)
    facts = known(hash) if known else None
    facts = with_signed_fallbacks(info.path, info.format, text, facts or extract(info.format, text))
    return FileRecord(info, text, facts), hash
