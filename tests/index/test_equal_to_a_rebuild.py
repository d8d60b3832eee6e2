"""After any edits, renames, ignore rules and checkouts, every answer is that of a fresh index of the same text."""

import shutil

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from ctx_lsp.analysis.conflicts.queries import all_findings
from ctx_lsp.analysis.graph.walk import whole_graph
from ctx_lsp.analysis.search.engine import search
from ctx_lsp.analysis.symbols import find_symbols
from tests.index.support import fingerprint
from tests.support import Project

TEXTS = {
    "uart.py": "import retry\n\nUART_TIMEOUT_MS = {}\n\ndef connect_uart():\n    return retry.again(UART_TIMEOUT_MS)\n",
    "retry.py": "import os\n\ndef again(limit):\n    return os.getenv('RETRY_LIMIT', '{}')\n",
    "test_uart.py": "from uart import connect_uart\n\ndef test_connect_uart():\n    assert connect_uart() == {}\n",
    "app.yaml": "uart:\n  # 串口超时\n  timeout_ms: {}\n",
    "guide.md": "# Uart\n\nCall `connect_uart()` in uart.py.\n\n## Retries\n\n`RETRY_LIMIT` defaults to {}.\n",
    ".env": "RETRY_LIMIT={}\nGREETING=hello\n",
    "go.mod": "module example.org/m{}\n",
}
FOLDERS = ("", "lib/", "config/")
SYMBOL_QUERIES = ("connectUart", "timeout", "retr", "cu")
SEARCHES = ("uart timeout", "retry limit", "超时", "hello")

names = st.sampled_from(sorted(TEXTS))
folders = st.sampled_from(FOLDERS)
contents = st.sampled_from([300, 500, 700, "half typed", "empty"])


def text_of(name, content):
    whole = TEXTS[name].format(content)
    return {"half typed": whole[: len(whole) * 2 // 3] + '["', "empty": ""}.get(content, whole)


def answers(workspace, with_search):
    with workspace.snapshot() as snapshot:
        return {
            "files": [(file, snapshot.text(file.path)) for file in snapshot.files()],
            "problems": snapshot.problems(),
            "findings": all_findings(snapshot),
            "symbols": [find_symbols(snapshot, query) for query in SYMBOL_QUERIES],
            "links": whole_graph(snapshot),
            "search": with_search and [search(snapshot, query) for query in SEARCHES],
        }


def test_answers_equal_those_of_a_rebuild(project, tmp_path):
    project.write("//- .ctx-lsp.toml\nmax_commits = 0\n")
    for name, content in zip(TEXTS, (500, 300, 300, 300, 500, 700, 300), strict=True):
        project.write_file(name, text_of(name, content))
    first_commit = project.commit()
    copy = project.enter_context(Project(tmp_path / "copy"))
    # Both live through all examples, since starting their workers would take most of the time.
    workspace, fresh = project.workspace(), copy.workspace()
    seen = {"findings": 0, "links": 0, "buffers": 0}

    class Editing(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.buffers = {}
            self.commits = [first_commit]
            self.check_out(0)

        def teardown(self):
            for path in self.buffers:
                workspace.close_buffer(path)

        @initialize(typed=st.lists(st.tuples(folders, names, contents), max_size=2))
        def open_buffers(self, typed):
            for arguments in typed:
                self.type(*arguments)

        @rule(folder=folders, name=names, content=contents)
        def write(self, folder, name, content):
            project.write_file(folder + name, text_of(name, content))
            workspace.refresh([folder + name])

        @rule(folder=folders, name=names, content=contents)
        def type(self, folder, name, content):
            self.buffers[folder + name] = text_of(name, content)
            workspace.set_buffer(folder + name, self.buffers[folder + name])

        @precondition(lambda self: self.buffers)
        @rule(saves=st.booleans())
        def close(self, saves):
            path, text = self.buffers.popitem()
            if saves:
                project.write_file(path, text)
                workspace.refresh([path])
            workspace.close_buffer(path)

        @rule(name=names, source=folders, destination=folders)
        def move(self, name, source, destination):
            if (project.root / source / name).exists():
                (project.root / destination).mkdir(exist_ok=True)
                (project.root / source / name).replace(project.root / destination / name)
                workspace.refresh([source + name, destination + name])

        @rule(path=st.sampled_from([*FOLDERS[1:], *sorted(TEXTS)]))
        def delete(self, path):
            shutil.rmtree(project.root / path, ignore_errors=True)
            (project.root / path).unlink(missing_ok=True)
            workspace.refresh([path])

        @rule(rules=st.sets(st.sampled_from(["lib/", "*.yaml", ".env", "*.md"])))
        def ignore(self, rules):
            project.write_file(".gitignore", "\n".join(sorted(rules)))
            workspace.refresh([".gitignore"])

        @rule()
        def commit(self):
            self.commits.append(project.commit())
            workspace.refresh()

        @rule(number=st.integers(0, 3))
        def check_out(self, number):
            project.git("checkout", "--force", self.commits[number % len(self.commits)])
            project.git("clean", "-fdx")
            workspace.refresh()

        @invariant()
        def equals_a_rebuild(self):
            shutil.rmtree(copy.root)
            shutil.copytree(project.root, copy.root, ignore=shutil.ignore_patterns("hooks", "??", "logs"))
            for path, text in self.buffers.items():
                copy.write_file(path, text)
            fresh.rebuild()
            is_saved = not self.buffers
            found = answers(workspace, is_saved)
            for name, expected in answers(fresh, is_saved).items():
                assert found[name] == expected, name
            assert not is_saved or fingerprint(workspace) == fingerprint(fresh)
            seen["findings"] += len(found["findings"])
            seen["links"] += len(found["links"].links)
            seen["buffers"] += len(self.buffers)

    # Shrinking a failure would take many minutes.
    limits = settings(
        phases=[Phase.generate], max_examples=8, stateful_step_count=10, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(Editing, settings=limits)
    assert all(seen.values()), seen


def test_an_unsaved_package_marker_gives_its_neighbours_one_scope_in_every_link(project):
    for path in ("retry.py", "config/.env", "guide.md"):
        project.write_file(path, text_of(path.rpartition("/")[2], 300))
    workspace = project.workspace()
    workspace.set_buffer("config/go.mod", text_of("go.mod", 1))
    unsaved = answers(workspace, with_search=False)
    project.write_file("config/go.mod", text_of("go.mod", 1))
    workspace.refresh()
    assert unsaved == answers(workspace, with_search=False)
