"""A workspace written as one string: `//- path` starts a file, and `$0` marks the cursor."""

import re
import shutil
import subprocess
import sys
import textwrap
from contextlib import ExitStack
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
FIXTURES = REPOSITORY / "fixtures"
COMMAND = [sys.executable, "-m", "ctx_lsp"]


def manual_section(page, heading):
    return (REPOSITORY / "docs" / page).read_text("utf-8").split(f"\n## {heading}\n")[1].split("\n## ")[0]


class Project(ExitStack):
    def __init__(self, root):
        super().__init__()
        self.root = root
        self.cursor = None
        """The path, line and column of the last `$0`."""
        root.mkdir(parents=True, exist_ok=True)

    def write(self, files):
        parts = re.split(r"^//- (.+)\n", textwrap.dedent(files), flags=re.MULTILINE)
        for path, text in zip(parts[1::2], parts[2::2], strict=True):
            before, mark, after = text.partition("$0")
            if mark:
                self.cursor = (path, before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1)
            self.write_file(path, before + after)
        return self

    def write_file(self, path, content):
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())

    def copy_fixture(self, name):
        shutil.copytree(FIXTURES / name, self.root, dirs_exist_ok=True)
        return self

    def workspace(self):
        """The project, indexed as it is now."""
        from ctx_lsp.workspace import Workspace

        workspace = self.enter_context(Workspace(self.root))
        workspace.refresh()
        return workspace

    def snapshot(self):
        return self.enter_context(self.workspace().snapshot())

    def run(self, *arguments, **options):
        """Runs `ctx-lsp` in the root."""
        command = [*COMMAND, *map(str, arguments)]
        return subprocess.run(command, cwd=self.root, capture_output=True, encoding="utf-8", timeout=120, **options)

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        done = subprocess.run(["git", *identity, *arguments], cwd=self.root, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def commit(self, message="Change"):
        if not (self.root / ".git").exists():
            self.git("init", "-b", "main")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")
