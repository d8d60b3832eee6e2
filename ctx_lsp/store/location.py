"""Where indexes are kept, and when old ones go."""

import os
import re
import shutil
import time
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path

from ctx_lsp.model.resources import PACKAGE_DIR, SCHEMA_DIR

_DAY = 24 * 3600
_UNUSED_SECONDS = 30 * _DAY
_SUPERSEDED_SECONDS = _DAY
_OWN_NAME = re.compile(r"(?P<root>.*-[0-9a-f]{12})-[0-9a-f]{12}(?P<temporary>\.\w+)?")


def cache_folder() -> Path:
    if chosen := os.environ.get("CTX_LSP_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("ctx-lsp", appauthor=False)


def index_folder(root: Path) -> Path:
    """Named by the root and by the code that fills it, so that no release reads what another wrote."""
    name = re.sub(r"[^A-Za-z0-9_.-]", "_", root.name)[:40]
    return cache_folder() / f"{name}-{blake2b(os.fsencode(root), digest_size=6).hexdigest()}-{_code_hash()}"


@cache
def _code_hash() -> str:
    digest = blake2b(digest_size=6)
    for top in (*(PACKAGE_DIR / name for name in ("model", "text", "extract", "store", "indexing")), SCHEMA_DIR):
        for folder, _, names in sorted(os.walk(top)):
            for name in sorted(names):
                if name.endswith((".py", ".scm", ".sql", ".toml")):
                    digest.update(Path(folder, name).read_bytes())
    return digest.hexdigest()


def mark_used(folder: Path) -> None:
    with suppress(OSError):
        os.utime(folder)


def prune_beside(folder: Path) -> None:
    """Marks `folder` as used, and deletes indexes that have not been: those of other releases sooner."""
    own = _OWN_NAME.fullmatch(folder.name)
    mark_used(folder)
    with suppress(OSError):
        for entry in os.scandir(folder.parent):
            # The cache folder may be one that holds other things too.
            if own and (other := _OWN_NAME.fullmatch(entry.name)) and os.path.exists(Path(entry, "context.db")):
                is_superseded = other["root"] == own["root"] or other["temporary"]
                if time.time() - entry.stat().st_mtime > (_SUPERSEDED_SECONDS if is_superseded else _UNUSED_SECONDS):
                    shutil.rmtree(entry, ignore_errors=True)
