"""What is saved of a file that the editor may have open."""

import os
from contextlib import suppress

from ctx_lsp.lsp.documents import Document
from ctx_lsp.lsp.roots import Root
from ctx_lsp.model.limits import MAX_FILE_BYTES
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.text.positions import unify_line_ends


def saved_bytes(root: Root, path: str) -> bytes | None:
    """None for a file that is gone or cannot be read. Of one that is too large to index, only the start."""
    with suppress(OSError), open(f"{root.folder}/{path}", "rb", opener=_without_waiting) as file:
        return file.read(min(os.fstat(file.fileno()).st_size, MAX_FILE_BYTES))
    return None


def is_on_disk(root: Root, path: str, document: Document) -> bool:
    """Editors unify the ends of lines, and add a last one."""
    if (saved := saved_bytes(root, path)) is None:
        return False
    text = decode_text(saved, root.workspace.config.encoding_of(path))
    return unify_line_ends(text).removesuffix("\n") == unify_line_ends(document.saved_form).removesuffix("\n")


def is_indexed(root: Root, path: str) -> bool:
    """Whether the index holds the text of the file's buffer, which then masks nothing."""
    with root.workspace.snapshot() as snapshot:
        return path not in snapshot.buffers and snapshot.file(path) is not None


def _without_waiting(name: str, flags: int) -> int:
    """A pipe may have taken the file's place."""
    return os.open(name, flags | getattr(os, "O_NONBLOCK", 0))
