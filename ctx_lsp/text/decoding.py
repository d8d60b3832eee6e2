"""The one place where a file's bytes become text."""

import codecs
from collections.abc import Iterable, Iterator

import webencodings


def decode_text(data: bytes, encoding: str = "utf-8", errors: str = "replace") -> str:
    """A byte-order mark overrides `encoding`, which is any of Python's codec names, and is not part of the text."""
    if _is_utf32(encoding):
        return data.decode(encoding, errors)
    return webencodings.decode(data, _codec(encoding), errors)[0]


def decode_blocks(blocks: Iterable[bytes], encoding: str) -> Iterator[str]:
    """`decode_text` for a file of any size."""
    if _is_utf32(encoding):
        return codecs.iterdecode(blocks, encoding, "replace")
    return webencodings.iter_decode(blocks, _codec(encoding))[0]


def _codec(encoding: str) -> webencodings.Encoding:
    """The web's own labels lack most of Python's, and give some of them another meaning."""
    return webencodings.Encoding(encoding, codecs.lookup(encoding))


def _is_utf32(encoding: str) -> bool:
    """The web knows no UTF-32, and takes its mark for that of UTF-16."""
    return codecs.lookup(encoding).name.startswith("utf-32")
