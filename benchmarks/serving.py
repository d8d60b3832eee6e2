"""Start-up, queries and memory of the real server, beside `ctags -R` and one ripgrep scan."""

import random
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cached_property
from statistics import median

from benchmarks.generated import DocumentedProbe, Probe
from benchmarks.harness import (
    Figure,
    PeakMemory,
    commit_all,
    cpu_seconds,
    ctx_lsp,
    empty_the_cache,
    p95,
    ratio,
    timed,
    typical,
)
from ctx_lsp.workspace import Workspace
from tests.lsp.client import Client

SAMPLES = 200
COMMON_QUERIES = ["s", "se", "get", "name", "timeout", "config", "error", "value", "default port"]
POINTING_SECONDS = 0.1
"""Between opening a file and hovering in it."""
IDLE_SECONDS = 10
BUILD_SECONDS = 3600


class Bench:
    def __init__(self, root):
        self.root = root
        self.probe = Probe(root)
        self.documented = DocumentedProbe(root)
        commit_all(root, "Import")

    def _baseline(self, *command):
        if not shutil.which(command[0]):
            sys.exit(f"the benchmarks compare with {command[0]}; install Universal Ctags and ripgrep")
        return typical(lambda: subprocess.run(command, cwd=self.root, capture_output=True, check=True))

    @cached_property
    def ctags(self):
        return self._baseline("ctags", "-R", "--excmd=number", "-f", self.root.parent / "tags", ".")

    @cached_property
    def ripgrep(self):
        return self._baseline("rg", "-i", "-c", "timeout", ".")

    @cached_property
    def targets(self):
        """Names with their places: half of them definitions, half settings in code, from files drawn with a seed."""
        draw = random.Random(1)
        definitions, settings = [], []
        with Workspace(self.root) as workspace:
            workspace.refresh()
            with workspace.snapshot() as snapshot:
                paths = [file.path for file in snapshot.files() if file.type == "source_code" and file.format != "text"]
                for path in draw.choices(paths, k=SAMPLES * 5):
                    if regions := snapshot.regions(path)[1:]:
                        region = draw.choice(regions)
                        definitions.append((region.name, self.root / path, region.name_line - 1, region.name_column))
                    if claims := snapshot.claims(path):
                        name, _, span, *_ = draw.choice(claims)
                        settings.append((name, self.root / path, span.line - 1, span.column))
        return definitions[: SAMPLES // 2] + settings[: SAMPLES // 2]

    @cached_property
    def full_check(self):
        """On a current index, with nothing changed since the last commit."""
        ctx_lsp(self.root, "index")
        return timed(ctx_lsp, self.root, "check")

    @contextmanager
    def editor(self):
        with Client() as editor:
            yield editor.initialize(self.root).wait_until_indexed(seconds=BUILD_SECONDS)


def start(bench):
    empty_the_cache()
    yield ratio("cold index / `ctags -R`", timed(ctx_lsp, bench.root, "index"), bench.ctags, 7)
    with Workspace(bench.root) as workspace, workspace.snapshot() as snapshot:
        text = sum((bench.root / file.path).stat().st_size for file in snapshot.files())
        status = workspace.status()
    counts = f"{status.files:,} files, {sum(status.contexts.values()):,} contexts"
    yield Figure(
        "index size / text", status.size / text, 0.8, f"{status.size / 1e6:.0f} MB / {text / 1e6:.0f} MB; {counts}"
    )

    def time_to_ready():
        began = time.perf_counter()
        with bench.editor():
            return time.perf_counter() - began

    yield ratio(
        "start to ready, nothing changed / `ctags -R`", median(time_to_ready() for _ in range(5)), bench.ctags, 0.3
    )


def first_hover(bench):
    """From the start of the process until a hover on a constant shows its config, which is in a file that is closed."""
    probe = bench.probe

    def time_to_answer():
        empty_the_cache()
        began = time.perf_counter()
        with Client() as editor:
            editor.initialize(bench.root).open(probe.source)
            while probe.config.name not in (editor.hover(probe.source, 0, 1) or ""):
                assert time.perf_counter() - began < BUILD_SECONDS
                time.sleep(POINTING_SECONDS)
            return time.perf_counter() - began

    seconds = median(time_to_answer() for _ in range(3))
    yield ratio("first right hover with no index / `ctags -R`", seconds, bench.ctags, 2)


def hover_times(editor, targets):
    for _, path, line, character in targets:
        editor.open(path)
        time.sleep(POINTING_SECONDS)
        yield timed(editor.hover, path, line, character)
        editor.close(path)


def symbol_times(editor, targets):
    partial_names = [name[: max(3, len(name) * 2 // 3)] for name, *_ in targets]
    return [timed(editor.request, "workspace/symbol", {"query": query}) for query in partial_names + COMMON_QUERIES * 4]


def queries(bench):
    targets, ripgrep, probe = bench.targets, bench.ripgrep, bench.probe
    with bench.editor() as editor, PeakMemory(editor.process.pid) as memory:
        yield ratio("hover p95 / ripgrep", p95(list(hover_times(editor, targets))), ripgrep, 0.06)
        yield ratio("workspace symbol p95 / ripgrep", p95(symbol_times(editor, targets)), ripgrep, 0.05)
        editor.open(probe.source)
        saves = []
        for value in range(301, 311):
            time.sleep(0.3)
            probe.configure(value)
            saves.append(timed(editor.wait_for, lambda value=value: probe.is_warned_of(editor, value)))
        probe.configure(1)
        yield ratio("config saved to warning updated / ripgrep", median(saves), ripgrep, 3)
        yield Figure("server at work, MB", memory.own, 120, f"{memory.total:.0f} MB with its resident worker")
        time.sleep(3)
        before = cpu_seconds(editor.process.pid)
        time.sleep(IDLE_SECONDS)
        yield Figure(f"CPU seconds in {IDLE_SECONDS} idle seconds", cpu_seconds(editor.process.pid) - before, 0.01)


def during_a_build(bench):
    """The same hovers, in the same order, during a cold build and after it."""
    targets = random.Random(2).sample(bench.targets, len(bench.targets))
    empty_the_cache()
    with Client() as editor, PeakMemory(editor.process.pid) as memory:
        cold = timed(editor.initialize, bench.root)
        busy = []
        for seconds in hover_times(editor, targets):
            if any(params["value"]["kind"] == "end" for params in editor.params_of("$/progress")):
                break
            busy.append(seconds)
        editor.wait_until_indexed(seconds=BUILD_SECONDS)
    with Client() as editor:
        yield ratio("`initialize` with no index / with one", cold, timed(editor.initialize, bench.root), 2)
        editor.wait_until_indexed()
        if len(busy) >= 20:
            idle = list(hover_times(editor, targets[: len(busy)]))
            yield ratio("hover p95 during a cold build / idle", p95(busy), p95(idle), 3)
    yield Figure("server during a cold build, MB", memory.own, 150)
    yield Figure("all processes during a cold build, MB", memory.total, 600)
