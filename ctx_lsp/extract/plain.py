"""Any other text, in chunks, so that it can be searched."""

from ctx_lsp.model.facts import Facts, Kind, Region

CHUNK_LINES = 80


def read_plain(text: str) -> Facts:
    """The file's own region holds the first chunk."""
    last = text.count("\n") + (not text.endswith("\n"))
    return Facts(
        tuple(
            Region(Kind.CHUNK, f"part {number}", f"part-{number}", line, min(line + CHUNK_LINES - 1, last), line, 1)
            for number, line in enumerate(range(CHUNK_LINES + 1, last + 1, CHUNK_LINES), 2)
        )
    )
