"""Context ids: `mcp://NAMESPACE/relative/path#qualified.name`."""

import re
from urllib.parse import unquote

_RESERVED_IN_PATH = re.compile(r"[%#?\s\x00-\x1f\x7f]")
_RESERVED_IN_NAME = re.compile(r"[%#\s\x00-\x1f\x7f]")
_ID = re.compile(r"mcp://[^/]+/([^#]+)(?:#(.*))?", re.DOTALL)


def _escape(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())


def context_id(namespace: str, path: str, qualified_name: str = "") -> str:
    """Only what would end a part of the id is escaped, so Chinese names stay readable."""
    fragment = "#" + _RESERVED_IN_NAME.sub(_escape, qualified_name) if qualified_name else ""
    return f"mcp://{namespace}/{_RESERVED_IN_PATH.sub(_escape, path)}{fragment}"


def parse_context_id(text: str) -> tuple[str, str] | None:
    """The path and the qualified name, or None when `text` is no id."""
    match = _ID.fullmatch(text)
    return (unquote(match[1]), unquote(match[2] or "")) if match else None
