"""The secrets of one text: by shape, by name, and by the kind of file."""

from ctx_lsp.text.secrets.assignments import assigned_secrets
from ctx_lsp.text.secrets.logins import login_secrets
from ctx_lsp.text.secrets.shapes import shaped_secrets


def find_secrets(text: str, format: str, file_name: str) -> list[tuple[int, int]]:
    """The spans are in no order, and may overlap."""
    # One byte for each character, so offsets agree, and bytes are searched faster than wide strings.
    narrow = text.encode("ascii", "replace")
    logins = login_secrets(text, file_name) if format == "text" else ()
    return [*shaped_secrets(text, narrow, format), *assigned_secrets(text, narrow.lower(), format), *logins]
