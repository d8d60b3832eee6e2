"""Adds a marked block to git's hooks, and takes it out again.

A shell hook gets the block after its first line. Any other hook is renamed, and a new shell hook calls it.
"""

import os
import re
import shlex
import sys
from pathlib import Path

from ctx_lsp.analysis.changes import path_from_top, require_repository
from ctx_lsp.git import run_git
from ctx_lsp.model.errors import UserError

KEPT_SUFFIX = ".before-ctx-lsp"

# -P keeps the repository's own modules off the import path.
_FIND_PROGRAM = """\
  [ -d {root} ] || exit 0
  set -- {python} -P -m ctx_lsp
  "$@" --version >/dev/null 2>&1 || set -- ctx-lsp
"""
# Status 1 means conflicts. A failure of the tool itself prints its cause and blocks no commit.
_CHECK = f"""\
(
{_FIND_PROGRAM}\
  command -v "$1" >/dev/null || {{{{ echo 'ctx-lsp: not installed, so this commit is not checked' >&2; exit 0; }}}}
  "$@" check --staged --quiet --root {{root}} || [ $? -ne 1 ]
) </dev/null || {{{{ echo 'ctx-lsp: commit refused; `git commit --no-verify` skips the check' >&2; exit 1; }}}}
"""
_REFRESH = f"""\
(
{_FIND_PROGRAM}\
  exec "$@" index --quiet --root {{root}}
) </dev/null >/dev/null 2>&1 &
"""
HOOKS = {"pre-commit": _CHECK, "post-checkout": _REFRESH, "post-merge": _REFRESH}

_OWN_SCRIPT = f"""\
#!/bin/sh
# Written by `ctx-lsp hook install`, and removed by `ctx-lsp hook uninstall`.
if [ -x "$0{KEPT_SUFFIX}" ]; then exec "$0{KEPT_SUFFIX}" "$@"; fi
""".encode()
_SHELL_LINE = re.compile(rb"#![^\n]*[/ ](?:ba|da|k|z|a)?sh(?: [^\r\n]*)?\n")


def hooks_folder(root: Path) -> Path:
    """Git's own answer, which covers `core.hooksPath` and linked work trees."""
    require_repository(root, "a hook")
    folder = (root / os.fsdecode(run_git(root, "rev-parse", "--git-path", "hooks") or b"").removesuffix("\n")).resolve()
    if folder.exists() and not folder.is_dir():
        raise UserError(f"core.hooksPath is {folder}, which is no folder; unset it or name a folder")
    return folder


def install(root: Path) -> list[Path]:
    """Returns the hooks. A second run replaces the block."""
    folder, name = hooks_folder(root), _root_name(root)
    hooks = [folder / hook for hook in HOOKS]
    for hook in hooks:
        if _must_step_aside(hook) and os.path.lexists(_kept(hook)):
            raise UserError(f"both {hook} and {_kept(hook).name} exist; delete the one that is not wanted")
    folder.mkdir(parents=True, exist_ok=True)
    for hook in hooks:
        if _must_step_aside(hook):
            hook.rename(_kept(hook))
        if not hook.exists():
            hook.write_bytes(_OWN_SCRIPT)
            hook.chmod(0o755)
        first_line, _, rest = _without_block(hook.read_bytes(), name).partition(b"\n")
        body = HOOKS[hook.name].format(root=shlex.quote(name), python=shlex.quote(Path(sys.executable).as_posix()))
        begin, end = _marks(name)
        hook.write_bytes(first_line + b"\n" + begin + os.fsencode(body) + end + rest)
    return hooks


def uninstall(root: Path) -> list[Path]:
    """Returns the hooks that held the block."""
    folder, name = hooks_folder(root), _root_name(root)
    changed = []
    for hook in (folder / hook for hook in HOOKS):
        script = hook.read_bytes() if hook.is_file() else b""
        rest = _without_block(script, name)
        if rest == script:
            continue
        changed.append(hook)
        if rest != _OWN_SCRIPT:
            hook.write_bytes(rest)
        elif os.path.lexists(_kept(hook)):
            _kept(hook).replace(hook)
        else:
            hook.unlink()
    return changed


def _root_name(root: Path) -> str:
    """Git runs hooks at the top of whichever work tree is in use, so the root is named from there."""
    name = "./" + path_from_top(root)
    if "\n" in name:
        raise UserError("a hook cannot name a root with a line break in its path; rename the folder")
    return name


def _marks(root_name: str) -> tuple[bytes, bytes]:
    return os.fsencode(f"# ctx-lsp: begin {root_name}\n"), os.fsencode(f"# ctx-lsp: end {root_name}\n")


def _without_block(script: bytes, root_name: str) -> bytes:
    begin, end = map(re.escape, _marks(root_name))
    return re.sub(begin + rb".*?" + end, b"", script, flags=re.DOTALL)


def _kept(hook: Path) -> Path:
    return hook.with_name(hook.name + KEPT_SUFFIX)


def _must_step_aside(hook: Path) -> bool:
    """A link's target belongs to someone else, and a hook that is switched off must stay so."""
    if hook.is_symlink():
        return True
    return hook.exists() and not (os.access(hook, os.X_OK) and _SHELL_LINE.match(hook.read_bytes()))
