"""The one way in which ctx-lsp writes a file of the user's."""

import os
import stat
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from ctx_lsp.model.errors import UserError


def replace_file(
    file: Path,
    content: bytes,
    *,
    root: Path,
    kind: str,
    is_ours: Callable[[bytes], bool],
    executable: bool = False,
    keep_as: Path | None = None,
) -> None:
    """Afterwards the file is whole, either new or as it was, and has its old permissions.

    What is there must be empty or pass `is_ours`. With `keep_as` it may be anything, and is moved there instead.
    """
    folder = real_path(file.parent, root)
    target = folder / file.name if keep_as else real_path(file, root)
    replaces = keep_as is None and target.exists()
    if replaces and not (target.is_file() and (not (old := target.read_bytes()).strip() or is_ours(old))):
        raise UserError(f"{file}: not {kind}, so it was left alone; name another file, or delete this one")
    draft = target.with_name(f".ctx-lsp-{os.urandom(6).hex()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o777 if executable else 0o666)) as out:
            if replaces:
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            out.write(content)
            out.flush()
            os.fsync(out.fileno())
        if keep_as:
            real_path(keep_as.parent, root).mkdir(exist_ok=True)
            target.rename(keep_as)
        draft.replace(target)
    except OSError as error:
        raise UserError(f"cannot write {file}: {error.strerror}; it is as it was, so correct that and retry") from error
    finally:
        if os.path.lexists(draft):
            with suppress(OSError):
                draft.chmod(0o600)  # Windows deletes no file that is read-only.
            draft.unlink()
            if keep_as and os.path.lexists(keep_as) and not os.path.lexists(target):
                keep_as.rename(target)


def real_path(path: Path, root: Path) -> Path:
    """Follows the user's own links, but refuses one in the work tree around `root`, which a clone can bring along."""
    tree = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), root)
    place, steps, links = Path(), list(path.absolute().parts), 0
    while steps:
        place = Path(os.path.normpath(place / steps.pop(0)))
        if place.is_symlink():
            if place.is_relative_to(tree) and not place.is_relative_to(tree / ".git"):
                raise UserError(f"{place} is a link in the work tree, and so is not followed; name its target")
            if (links := links + 1) > 40:
                raise UserError(f"{path}: its links form a loop; correct them")
            place, steps = place.parent, [*place.readlink().parts, *steps]
    return place
