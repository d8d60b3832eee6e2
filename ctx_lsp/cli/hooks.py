"""Adds a marked block to git's hooks, and takes it out again.

A shell hook gets the block after its first line. Any other hook is moved, and a new shell hook calls it. Hook managers
go by a hook's name and look for files beside and above it, so it keeps its name, in a folder beside the hooks.
"""

import os
import re
import shlex
import sys
from pathlib import Path

from ctx_lsp.git import git_line
from ctx_lsp.indexing.trees import path_from_top, require_repository
from ctx_lsp.model.errors import UserError
from ctx_lsp.writing import real_path, replace_file

KEPT_SUFFIX = ".before-ctx-lsp"

# -P keeps the repository's own modules off the import path.
_FIND_PROGRAM = """\
  [ -d {root} ] || exit 0
  set -- {python} -P -m ctx_lsp
  "$@" --version >/dev/null 2>&1 || set -- ctx-lsp
"""
# Other hooks may be links to this script.
# Status 1 means conflicts. A failure of the tool itself prints its cause and blocks no commit.
_CHECK = f"""\
(
  case $0 in *pre-commit*) ;; *) exit 0 ;; esac
{_FIND_PROGRAM}\
  command -v "$1" >/dev/null || {{{{ echo 'ctx-lsp: not installed, so this commit is not checked' >&2; exit 0; }}}}
  "$@" check --staged --quiet --root {{root}} ||
    case $? in 1) exit 1 ;; *) echo 'ctx-lsp: the check failed, so this commit is not checked' >&2 ;; esac
) </dev/null || {{{{ echo 'ctx-lsp: commit refused; `git commit --no-verify` skips the check' >&2; exit 1; }}}}
"""
_REFRESH = f"""\
(
{_FIND_PROGRAM}\
  exec "$@" index --quiet --root {{root}}
) </dev/null >/dev/null 2>&1 &
"""
HOOKS = {"pre-commit": _CHECK, "post-checkout": _REFRESH, "post-merge": _REFRESH}

_NEW_SCRIPT = b"#!/bin/sh\n# Written by `ctx-lsp hook install`, and removed by `ctx-lsp hook uninstall`.\n"
# The links are made at each run, so that the hook also finds what was put beside it after the install.
_CALL_KEPT = """\
hooks=$(CDPATH= cd -P -- "${0%/*}" && pwd) || exit
kept=$hooks@SUFFIX@
for file in "$hooks"/* "$hooks"/.[!.]*; do
  link=$kept/${file##*/}
  [ ! -e "$file" ] || [ -e "$link" ] || [ -h "$link" ] || command -p ln -s "../${hooks##*/}/${file##*/}" "$link"
done
if [ -x "$kept/@NAME@" ] && ! [ "$kept/@NAME@" -ef "$0" ]; then exec "$kept/@NAME@" "$@"; fi
""".replace("@SUFFIX@", KEPT_SUFFIX)
_SHELL_LINE = re.compile(rb"#![^\n]*[/ ](?:ba|da|k|z|a)?sh(?: [^\r\n]*)?\n")


def hooks_folder(root: Path) -> Path:
    """Git's own answer, which covers `core.hooksPath` and linked work trees."""
    require_repository(root, "a hook")
    folder = real_path(root / git_line(root, "rev-parse", "--git-path", "hooks"), root)
    if folder.exists() and not folder.is_dir():
        raise UserError(f"core.hooksPath is {folder}, which is no folder; unset it or name a folder")
    return folder


def install(root: Path) -> list[Path]:
    """Returns the hooks. A second run replaces the block."""
    folder, name = hooks_folder(root), _root_name(root)
    hooks = [folder / hook for hook in HOOKS]
    moving = [hook for hook in hooks if os.path.lexists(hook) and not _takes_a_block(hook)]
    for hook in moving:
        _require_movable(hook, root)
    for hook in hooks:
        if hook in moving:
            script = _caller_of(hook)
            if _is_mirror(_kept(hook)):
                _kept(hook).unlink()
        else:
            script = _without_block(hook.read_bytes(), name) if hook.exists() else _NEW_SCRIPT
        first_line, _, rest = script.partition(b"\n")
        body = HOOKS[hook.name].format(root=shlex.quote(name), python=shlex.quote(Path(sys.executable).as_posix()))
        begin, end = _marks(name)
        _write(root, hook, first_line + b"\n" + begin + os.fsencode(body) + end + rest, hook in moving)
    return hooks


def uninstall(root: Path) -> list[Path]:
    """Returns the hooks that held the block."""
    folder, name = hooks_folder(root), _root_name(root)
    changed = []
    for hook in (folder / hook for hook in HOOKS):
        script = hook.read_bytes() if hook.is_file() and not hook.is_symlink() else b""
        rest = _without_block(script, name)
        if rest == script:
            continue
        changed.append(hook)
        if rest not in (_NEW_SCRIPT, _caller_of(hook)):
            _write(root, hook, rest)
        elif rest != _NEW_SCRIPT and _holds_a_hook(_kept(hook)):
            _put_back(hook, root)
        else:
            hook.unlink()
    return changed


def _write(root: Path, hook: Path, script: bytes, moves_aside: bool = False) -> None:
    """The script holds all of the present file but the block, unless that file is moved aside."""
    replace_file(
        hook,
        script,
        root=root,
        kind="a shell script",
        is_ours=lambda old: bool(_SHELL_LINE.match(old)),
        executable=True,
        keep_as=_kept(hook) if moves_aside else None,
    )


def _require_movable(hook: Path, root: Path) -> None:
    real_path(_kept(hook).parent, root)
    if _holds_a_hook(_kept(hook)):
        raise UserError(f"both {hook} and {_kept(hook)} exist; delete the one that is not wanted")
    for other in hook.parent.iterdir():
        if other.is_symlink() and os.path.normpath(hook.parent / other.readlink()) == str(hook):
            raise UserError(
                f"{other} is a link to {hook.name}, which therefore stays as it is; "
                "have that script run `ctx-lsp check --staged` before a commit"
            )


def _put_back(hook: Path, root: Path) -> None:
    folder = real_path(_kept(hook).parent, root)
    (folder / hook.name).replace(hook)
    if all(map(_is_mirror, links := list(folder.iterdir()))):
        for link in links:
            link.unlink()
        folder.rmdir()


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
    return re.sub(begin + rb"(?:(?!" + begin + rb").)*?" + end, b"", script, flags=re.DOTALL)


def _caller_of(hook: Path) -> bytes:
    return _NEW_SCRIPT + _CALL_KEPT.replace("@NAME@", hook.name).encode()


def _kept(hook: Path) -> Path:
    return hook.parent.with_name(hook.parent.name + KEPT_SUFFIX) / hook.name


def _is_mirror(entry: Path) -> bool:
    """Whether it is one of the links by which a moved hook finds its old neighbours."""
    return entry.is_symlink() and entry.readlink() == Path(
        "..", entry.parent.name.removesuffix(KEPT_SUFFIX), entry.name
    )


def _holds_a_hook(entry: Path) -> bool:
    return os.path.lexists(entry) and not _is_mirror(entry)


def _takes_a_block(hook: Path) -> bool:
    """A link's target belongs to someone else, and a hook that is switched off must stay so."""
    is_runnable = hook.is_file() and not hook.is_symlink() and os.access(hook, os.X_OK)
    return is_runnable and bool(_SHELL_LINE.match(hook.read_bytes()))
