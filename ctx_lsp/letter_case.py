"""Windows and macOS open a file under any letter case, while the index knows it under one."""

import os
from contextlib import suppress
from pathlib import Path


def spelled_as_on_disk(folder: Path, path: str) -> str:
    """`path` starts at `folder` and has `/`. A step that does not exist stays as it is."""
    steps = path.split("/")
    for number, step in enumerate(steps):
        parent = os.path.join(folder, *steps[:number])
        # Where case counts, this costs one call and no listing.
        if step != step.swapcase() and os.path.lexists(os.path.join(parent, step.swapcase())):
            with suppress(OSError):
                names = os.listdir(parent)
                if step not in names and os.path.lexists(os.path.join(parent, step)):
                    steps[number] = next((name for name in names if name.lower() == step.lower()), step)
    return "/".join(steps)


def resolved(path: Path | str) -> Path:
    """Without links, and spelled as on disk, which `realpath` does not see to on macOS."""
    real = Path(os.path.realpath(path))
    return Path(real.anchor, spelled_as_on_disk(Path(real.anchor), "/".join(real.parts[1:])))
