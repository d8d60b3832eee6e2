"""What environments add to a hover in a firmware with many boards, in CPU time.

python -m benchmarks.boards [BOARDS]
"""

import gc
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from ctx_lsp.analysis.related.queries import related_at
from ctx_lsp.lsp.environments import prepare, values_line
from ctx_lsp.lsp.markup import Markdown
from ctx_lsp.workspace import Workspace

SYMBOLS, OVERRIDDEN, SOURCE = 120, 40, "src/main.c"


def write_firmware(root: Path, boards: int) -> None:
    """Boards override the first symbols, and a switch that the next ones depend on."""
    chance = random.Random(1)
    texts = {"prj.conf": "CONFIG_RADIO=y\n", "Kconfig": 'config RADIO\n\tbool "Radio"\n', SOURCE: ""}
    for number in range(SYMBOLS):
        condition = "\tdefault 250 if RADIO\n" * (OVERRIDDEN <= number < 2 * OVERRIDDEN)
        texts["Kconfig"] += f'config PUMP{number}_POLL_MS\n\tint "Poll"\n{condition}\tdefault 40\n'
        texts[SOURCE] += f"int poll{number}(void) {{ return CONFIG_PUMP{number}_POLL_MS; }}\n"
    for board in range(boards):
        lines = [f"CONFIG_PUMP{n}_POLL_MS={chance.randint(1, 9)}0\n" for n in chance.sample(range(OVERRIDDEN), 12)]
        texts[f"boards/board{board}.conf"] = "".join(lines) + "CONFIG_RADIO=n\n" * (board % 4 == 0)
    for path, text in texts.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text)


def hover(workspace: Workspace, line: int) -> tuple[float, float]:
    """The milliseconds for the rest of the hover, and for its line of values."""
    with workspace.snapshot() as snapshot:
        start = time.process_time()
        related = related_at(snapshot, SOURCE, line, 36)
        middle = time.process_time()
        assert related and related.setting
        text = values_line(snapshot, related.setting, SOURCE, line, "", Markdown())
        assert bool(text) == (line <= 2 * OVERRIDDEN), text
        return (middle - start) * 1000, (time.process_time() - middle) * 1000


def report(title: str, times: list[tuple[float, float]]) -> None:
    rest, own = (
        f"{statistics.median(each):5.2f} / {statistics.quantiles(each, n=20)[-1]:5.2f}"
        for each in zip(*times, strict=True)
    )
    print(f"{title:<36} {own} ms for the values, {rest} ms for the rest (median / p95)")


def main() -> None:
    gc.set_threshold(50_000, 100, 100)  # As the server has it.
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CTX_LSP_CACHE_DIR"] = f"{folder}/cache"
        (root := Path(folder, "firmware")).mkdir()
        write_firmware(root, int(sys.argv[1]) if sys.argv[1:] else 200)
        with Workspace(root) as workspace:
            workspace.refresh()
            hover(workspace, 1)
            for number, title in enumerate(("set by boards", "depends on what boards set", "the same on every board")):
                report(title, [hover(workspace, number * OVERRIDDEN + line) for line in range(2, OVERRIDDEN + 1)])
            for path, pauses in (("src/other.c", False), ("boards/board0.conf", False), ("boards/board0.conf", True)):
                times = []
                for line in range(1, SYMBOLS, 4):
                    with (root / path).open("a") as file:
                        file.write("\n")
                    workspace.refresh()
                    if pauses:
                        with workspace.snapshot() as snapshot:
                            prepare(snapshot, path)
                    times.append(hover(workspace, line))
                report("the same, and a pause" if pauses else f"after an edit of {path}", times)


if __name__ == "__main__":
    main()
