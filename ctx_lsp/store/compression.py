"""The blobs of the index. Level 5 would make the texts 5% smaller, in three times the time."""

import threading

import zstandard

from ctx_lsp.store.connection import damage_error


class _Contexts(threading.local):
    """Making one costs as much as packing a small file, and no two threads may share one."""

    def __init__(self) -> None:
        self.compressor = zstandard.ZstdCompressor(level=3, write_checksum=True)
        self.decompressor = zstandard.ZstdDecompressor()


_contexts = _Contexts()


def compress(data: bytes) -> bytes:
    return _contexts.compressor.compress(data)


def decompress(packed: bytes) -> bytes:
    try:
        return _contexts.decompressor.decompress(packed)
    except (zstandard.ZstdError, MemoryError) as error:  # A damaged header can ask for any size.
        raise damage_error() from error
