"""`file:` URIs to paths and back."""

import ntpath
import os
import posixpath
import re
from functools import lru_cache
from pathlib import Path, PurePath, PureWindowsPath
from typing import TypeVar
from urllib.parse import quote, unquote, unquote_to_bytes

_FILE_URI = re.compile(r"file:(?://(?P<host>[^/]*))?(?P<path>/.*)", re.IGNORECASE | re.DOTALL)
_DRIVE = re.compile(r"^/+(?=[A-Za-z]:)")
"""The slashes before one. Some clients write it in the place of the host."""

P = TypeVar("P", bound=PurePath)


def path_of(uri: str) -> Path | None:
    """None for a URI that names no file of this machine."""
    return parse_file_uri(uri, Path)


def parse_file_uri(uri: str, flavour: type[P]) -> P | None:
    match = _FILE_URI.fullmatch(uri)
    if match is None:
        return None
    try:
        path = os.fsdecode(unquote_to_bytes(os.fsencode(match["path"])))
    except UnicodeError:
        return None
    host = match["host"] if (match["host"] or "").lower() != "localhost" else None
    if "\0" in path:
        return None
    if not isinstance(flavour(), PureWindowsPath):
        return None if host else flavour(posixpath.normpath(path))
    return flavour(ntpath.normpath(_DRIVE.sub("", f"//{unquote(host)}{path}" if host else path)))


@lru_cache(maxsize=2048)
def child_uri(folder_uri: str, path: str) -> str:
    """The URI of a relative path. Everything that could end a Markdown link is percent-encoded."""
    return f"{folder_uri.removesuffix('/')}/{quote(os.fsencode(path))}"
