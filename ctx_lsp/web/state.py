"""What the page knows of the background indexer."""

import sys


class IndexState:
    """The workspace's listener. The page polls it, and asks again when `generation` has moved."""

    def __init__(self) -> None:
        self.is_built = False
        """Whether the first pass has ended. From then on every answer is complete."""
        self.percentage: int | None = None
        self.generation = 0

    def progress(self, done: int, total: int) -> None:
        self.percentage = 100 * done // max(total, 1)

    def ready(self) -> None:
        self.is_built = True
        self.percentage = None
        self.changed()

    def changed(self) -> None:
        self.generation += 1

    def notice(self, message: str) -> None:
        print(f"ctx-lsp: {message}", file=sys.stderr)
