"""The keys that code read before the uncommitted edits, with the reads that took their place."""

import re
from collections.abc import Iterator

from ctx_lsp.analysis.keys.uses import Use, uses_in
from ctx_lsp.model.errors import UserError
from ctx_lsp.store.key_names import LIVE_PURPOSES
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot


@remembered
def renamed_reads(snapshot: Snapshot) -> list[tuple[str, Use]]:
    """Each read with the key that it had."""
    if (past := snapshot.past) is None:
        return []
    try:
        paths = sorted({*past.changed_paths(), *snapshot.buffers})
        files = [file for file in map(snapshot.file, paths) if file and file.purpose in LIVE_PURPOSES]
        unknown = [file for file in files if file.path in snapshot.buffers or (Use, file) not in past.memo]
        texts = past.texts([file.path for file in unknown if uses_in(snapshot, file)])
    except UserError:  # The rule that follows edited values reports it.
        return []
    fresh = {file: list(_renamed(snapshot, uses_in(snapshot, file), texts.get(file.path, ""))) for file in unknown}
    past.memo.update(((Use, file), found) for file, found in fresh.items() if file.path not in snapshot.buffers)
    return [each for file in files for each in (fresh[file] if file in fresh else past.memo[Use, file])]


def _renamed(snapshot: Snapshot, uses: list[Use], earlier: str) -> Iterator[tuple[str, Use]]:
    """A line that is gone is this one, but for the key and for a variable that is named after it."""
    for use in uses if earlier else ():
        lines, (number, start, _, end) = snapshot.lines(use.file.path), use.claim.name_span
        line = lines[number - 1]
        name = line[start - 1 : end - 1]
        if (
            line in earlier
            or not name
            or re.search(rf"{re.escape(name)}(?!\w)", earlier)
            or not use.key.lower().endswith(name.lower())
        ):
            continue
        before, after = (
            re.escape(part).replace(re.escape(name), r"\w+") for part in (line[: start - 1], line[end - 1 :])
        )
        gone = [
            found[1] for found in re.finditer(rf"(?m)^{before}([\w.:-]+){after}$", earlier) if found[0] not in lines
        ]
        if len(gone) == 1:
            yield use.key[: -len(name)] + (gone[0].upper() if use.key.isupper() else gone[0]), use
