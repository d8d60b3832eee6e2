"""The cost of a keystroke, a branch switch and a commit."""

import random
import re
import time
from statistics import median

from benchmarks.generated import Words, python_function
from benchmarks.harness import Figure, commit_all, ctx_lsp, ratio, timed, typical
from ctx_lsp.workspace import Workspace
from tests.lsp.client import document
from tests.support import Project

LONG_FILE_LINES = 5000
DIFFERING_FILES = 1000
_NUMBER = re.compile(rb"(?<=[=:] )[1-9]\d{1,8}\b")


def _value_range(constant, digits):
    start = {"line": 0, "character": len(f"{constant} = ")}
    return {"start": start, "end": start | {"character": start["character"] + digits}}


def keystroke(bench):
    """From the edit to the new warning, and to the lenses."""
    probe, words = bench.probe, Words(0)
    functions = [python_function(words, f"{words.name()}_{n}", probe.constant) for n in range(LONG_FILE_LINES // 8)]
    where = _value_range(probe.constant, 3)
    warnings, lenses = [], []
    with bench.editor() as editor:
        editor.open(probe.source, f"{probe.constant} = 400\n" + "".join(functions))
        for value in range(401, 421):
            time.sleep(0.5)
            editor.change(probe.source, str(value), where)
            if value % 2:
                warnings.append(timed(editor.wait_for, lambda value=value: probe.is_warned_of(editor, value)))
            else:
                lenses.append(timed(editor.request, "textDocument/codeLens", {"textDocument": document(probe.source)}))
    yield ratio(f"keystroke in {LONG_FILE_LINES:,} lines to warning / ripgrep", median(warnings), bench.ripgrep, 0.5)
    yield ratio(f"keystroke in {LONG_FILE_LINES:,} lines to lenses / ripgrep", median(lenses), bench.ripgrep)


def left_behind(bench):
    """Each edit starts from the committed value."""
    probe, times = bench.documented, []
    where = _value_range(probe.constant, len(str(probe.value)))
    with bench.editor() as editor:
        editor.open(probe.source)
        for value in range(probe.value + 1, probe.value + 11):
            time.sleep(0.5)
            editor.change(probe.source, str(value), where)
            times.append(timed(editor.wait_for, lambda: probe.warnings(editor)))
            editor.change(probe.source, str(probe.value), where)
            editor.wait_for(lambda: not probe.warnings(editor))
    yield ratio("changed value to `left-behind` warning / ripgrep", median(times), bench.ripgrep, 1)


def full_check(bench):
    yield ratio("full `check` / `ctags -R`", bench.full_check, bench.ctags, 1.5)


def large_diff(bench):
    """In each file, the first number of several digits that follows `=` or `:` changes."""
    unchanged = bench.full_check
    with Workspace(bench.root) as workspace, workspace.snapshot() as snapshot:
        paths = [file.path for file in snapshot.files() if file.format not in ("text", "log")]
    originals = {}
    for path in random.Random(4).sample(paths, len(paths)):
        if len(originals) < DIFFERING_FILES and _NUMBER.search(content := (bench.root / path).read_bytes()):
            originals[path] = content
            (bench.root / path).write_bytes(_NUMBER.sub(lambda number: b"%d" % (int(number[0]) + 1), content, 1))
    ctx_lsp(bench.root, "index")
    seconds = timed(ctx_lsp, bench.root, "check")
    for path, content in originals.items():
        (bench.root / path).write_bytes(content)
    yield ratio(f"`check` with a diff of {len(originals):,} files / full `check`", seconds, unchanged)


def branches(bench):
    git = Project(bench.root).git
    with Workspace(bench.root) as workspace:
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            paths = [file.path for file in snapshot.files() if file.format != "text"]
        paths = random.Random(3).sample(paths, min(DIFFERING_FILES, len(paths)))
        git("checkout", "-b", "other")
        for path in paths:
            with open(bench.root / path, "ab") as file:
                file.write(b"\n")
        commit_all(bench.root, "Change many files")
        there = timed(workspace.refresh)
        with workspace.snapshot() as snapshot:
            known = set(snapshot.connection.execute("SELECT hash FROM files UNION SELECT hash FROM retired"))
        git("checkout", "main")
        back = timed(workspace.refresh)
        with workspace.snapshot() as snapshot:
            parsed = sum(row not in known for row in snapshot.connection.execute("SELECT hash FROM files"))
    yield ratio(f"switch to a branch that differs in {len(paths):,} files / `ctags -R`", there, bench.ctags)
    yield ratio("switch back / `ctags -R`", back, bench.ctags)
    yield Figure("files on the way back whose facts were not kept", parsed, 0)


def staged(bench):
    full = bench.full_check
    bench.probe.configure(300)
    git = Project(bench.root).git
    git("add", str(bench.probe.config))
    assert bench.probe.constant in ctx_lsp(bench.root, "check", "--staged")
    one_file = typical(ctx_lsp, bench.root, "check", "--staged")
    bench.probe.configure(1)
    git("add", str(bench.probe.config))
    yield ratio("`check --staged` of one file / full `check`", one_file, full, 1)
