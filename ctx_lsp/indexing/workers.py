"""Child processes that start on first use, and again after a crash."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from ctx_lsp.children import child_group
from ctx_lsp.model import limits
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.resources import PACKAGE_DIR

# The package comes from where the parent has it, and nothing else comes from there.
_BOOTSTRAP = """\
import sys
home, is_background, *path = sys.argv[1:]
sys.path[:] = [*path, home]
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
spec = PathFinder.find_spec("ctx_lsp", [home])
sys.path.pop()
spec.loader.exec_module(sys.modules.setdefault("ctx_lsp", module_from_spec(spec)))
from ctx_lsp.indexing.worker_main import main
main(is_background == "True")
"""
_READY = ("os", "getpid", ())
if sys.platform == "win32":
    _OUT_OF_TIME = 1
else:
    _OUT_OF_TIME = -signal.SIGPROF


class Closed(Exception):
    """The workspace was closed while this was at work."""


class WorkerDied(Exception):
    def __init__(self, status: int) -> None:
        if status == _OUT_OF_TIME:
            super().__init__(f"reading it took over the limit of {limits.MAX_CPU_SECONDS_PER_FILE} s of CPU time")
        else:
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            super().__init__(f"its parser crashed ({how})")


def _import_path(root: Path) -> list[str]:
    """The parent's, without the workspace, the current folder and the folder of the parent's script."""
    installed = [Path(prefix).resolve() for prefix in (sys.prefix, sys.base_prefix)]
    kept = []
    for entry in sys.path[0 if sys.flags.safe_path else 1 :]:
        folder = Path(entry).resolve()
        is_library = folder.name in ("site-packages", "dist-packages") or any(
            folder.is_relative_to(prefix) and not root.is_relative_to(prefix) for prefix in installed
        )
        is_standard = folder.is_relative_to(Path(os.__file__).resolve().parent)
        if os.path.isabs(entry) and (is_library or is_standard or not folder.is_relative_to(root)):
            kept.append(entry)
    return kept


class Worker:
    """Calls are served one at a time."""

    def __init__(self, root: Path, is_background: bool) -> None:
        self._root = root
        self._is_background = is_background
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False
        self._turn = threading.Lock()
        self._life = threading.Lock()

    def call(self, module: str, function: str, *arguments: Any) -> Any:
        """Raises what the function raises, or `WorkerDied`. Naming the function spares this process its imports."""
        with self._turn:
            if self._process is None or self._process.poll() is not None:
                self._start()
            return self._exchange((f"ctx_lsp.{module}", function, arguments))

    def _start(self) -> None:
        options = ("-P", "-X", f"utf8={sys.flags.utf8_mode}", "-c", _BOOTSTRAP)
        arguments = (str(PACKAGE_DIR.parent), str(self._is_background), *_import_path(self._root))
        try:
            with self._life:
                if self._is_closed:
                    raise Closed
                self._stop()
                self._process = subprocess.Popen(
                    [sys.executable, *options, *arguments],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=None if os.environ.get("CTX_LSP_DEBUG") else subprocess.DEVNULL,
                    cwd=PACKAGE_DIR.anchor,
                    process_group=child_group(),
                    env={name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
                )
            # A worker that cannot even start must not be taken for a crash on some file.
            self._exchange(_READY)
        except (OSError, WorkerDied) as error:
            raise UserError(f"cannot start a worker with {sys.executable}; set CTX_LSP_DEBUG=1 to see why") from error

    def _exchange(self, request: tuple[str, str, tuple[Any, ...]]) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            pickle.dump(request, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except BaseException as failure:
            # After an interrupt too, since the next call would get this one's answer.
            self._stop()
            if self._is_closed:
                raise Closed from None
            if isinstance(failure, (EOFError, OSError, pickle.UnpicklingError)):
                raise WorkerDied(process.returncode) from None
            raise
        if error:
            raise error
        return result

    def _stop(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()

    def close(self) -> None:
        """Does not wait for a call to end: that call raises `Closed`."""
        with self._life:
            self._is_closed = True
            if self._process:
                self._process.kill()
        with self._turn:
            self._stop()
