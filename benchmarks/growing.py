"""How costs grow with the workspace."""

from benchmarks.generated import write_components
from benchmarks.harness import ctx_lsp, p95, ratio, scratch, timed, typical
from benchmarks.serving import Bench, hover_times, symbol_times
from tests.lsp.client import document
from tests.support import Project

COMPONENTS = 200
USES = 300
LINEAR = 12
"""Ten times, with room for noise. A quadratic step would give a hundred."""


def _costs_of_files(components):
    with scratch() as root:
        bench = Bench(write_components(root, components))
        build, targets = timed(ctx_lsp, root, "index"), bench.targets
        with bench.editor() as editor:
            hover, symbol = p95(list(hover_times(editor, targets))), p95(symbol_times(editor, targets))
        bench.probe.configure(300)
        Project(root).git("add", "--all")
        return build, hover, symbol, typical(ctx_lsp, root, "check", "--staged")


def more_files():
    bounds = {"index time": 11, "hover p95": 2, "workspace symbol p95": 2, "`check --staged`": 2}
    few, many = _costs_of_files(COMPONENTS), _costs_of_files(COMPONENTS * 10)
    for (name, bound), before, after in zip(bounds.items(), few, many, strict=True):
        yield ratio(f"ten times the files: {name}", after, before, bound)


def _costs_of_uses(uses):
    """One key, which every file states, reads or documents."""
    texts = {
        "py": 'import os\n\nWAIT = os.getenv("REQUEST_TIMEOUT_MS", "{}")\n',
        "c": "#define REQUEST_TIMEOUT_MS {}\n",
        "yaml": "request_timeout_ms: {}\n",
        "md": "# Requests\n\n`REQUEST_TIMEOUT_MS` defaults to {}.\n",
    }
    with scratch() as root:
        for number in range(uses):
            suffix = list(texts)[number % len(texts)]
            Project(root).write_file(f"part{number // 20}/use{number}.{suffix}", texts[suffix].format(100 + number % 3))
        bench = Bench(root)
        build, check = timed(ctx_lsp, root, "index"), timed(ctx_lsp, root, "check")
        with bench.editor() as editor:
            return build, check, p95(list(hover_times(editor, bench.targets[-40:])))


def _cost_of_uses_in_one_file(uses):
    with scratch() as root:
        reads = [f'wait{number} = os.getenv("REQUEST_TIMEOUT_MS", "500")\n' for number in range(uses)]
        Project(root).write_file("app.py", "".join(reads))
        Project(root).write_file("README.md", "# Requests\n\n`REQUEST_TIMEOUT_MS` defaults to 300.\n")
        file = {"textDocument": document(root / "app.py")}
        start = {"line": 0, "character": 0}
        at_start = file | {"range": {"start": start, "end": start}, "context": {"diagnostics": []}}
        with Bench(root).editor() as editor:
            editor.open(root / "app.py")
            requests = {"diagnostic": file, "codeLens": file, "codeAction": at_start}
            return sum(timed(editor.request, f"textDocument/{name}", params) for name, params in requests.items())


def more_uses():
    names = ("index time", "full `check`", "hover p95", "warnings, lenses and fixes, all uses in one file")
    few, many = ((*_costs_of_uses(uses), _cost_of_uses_in_one_file(uses)) for uses in (USES, USES * 10))
    for name, before, after in zip(names, few, many, strict=True):
        yield ratio(f"ten times the uses of one key: {name}", after, before, LINEAR)
