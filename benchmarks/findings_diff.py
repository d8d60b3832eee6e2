"""Prints how the findings of `check` differ between two revisions of ctx-lsp, over a folder of projects.

    python -m benchmarks.findings_diff BASE [NEW] FOLDER [--only NAME...]

Each subfolder is a project; none is written to. Indexes and results are cached, so only code or a project that has
changed is run again. Exit status: 0 no difference, 1 a difference, 2 a wrong call or a revision failed on a project.
"""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

REPOSITORY = Path(__file__).resolve().parents[1]
_PRODUCT = ("ctx_lsp", "schema")
_SIGNS = {"added": "+", "removed": "-", "changed": "~"}
_LONGEST_LINE = 160


class Failure(Exception):
    pass


class Finding(NamedTuple):
    rule: str
    severity: str
    setting: str
    places: dict[tuple[str, int], str]
    """The source line at each path and line number."""


class Change(NamedTuple):
    old: Finding | None
    new: Finding | None

    @property
    def kind(self) -> str:
        return "changed" if self.old and self.new else "added" if self.new else "removed"


class Revision:
    """A copy of the product, so that edits during a run do not reach it. No name means the work tree."""

    def __init__(self, name: str | None, repository: Path, folder: Path) -> None:
        self.name, self._folder = name or "the work tree", folder
        if name is None:
            for part in _PRODUCT:
                shutil.copytree(repository / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            command = ["git", "archive", "--format=zip", "--end-of-options", name, *_PRODUCT]
            exported = subprocess.run(command, cwd=repository, capture_output=True)
            if exported.returncode:
                raise Failure(f"cannot export {name}: {_last_line(exported.stderr)}")
            zipfile.ZipFile(io.BytesIO(exported.stdout)).extractall(folder)
        self._digest = _digest([(path.relative_to(folder), path.read_bytes()) for path in _files(folder)])

    def findings(self, project: Path, cache: Path, timeout: float) -> list[Finding]:
        states = [(path, stat.st_size, stat.st_mtime_ns) for path in _files(project) for stat in [path.lstat()]]
        saved = cache / "results" / f"{project.name}-{_digest([self._digest, sys.version, project, states])}.json"
        if not saved.exists():
            report = self._check(project, cache / "indexes", timeout)
            saved.parent.mkdir(parents=True, exist_ok=True)
            unfinished = saved.with_suffix(f".{os.getpid()}")
            unfinished.write_bytes(report)
            unfinished.replace(saved)
        return _read(saved.read_bytes())

    def _check(self, project: Path, indexes: Path, timeout: float) -> bytes:
        command = [sys.executable, "-P", "-m", "ctx_lsp", "check", "--format=json", f"--root={project}"]
        # Without the last one, git may refresh a project's own index.
        own = {"PYTHONPATH": str(self._folder), "CTX_LSP_CACHE_DIR": str(indexes), "GIT_OPTIONAL_LOCKS": "0"}
        try:
            done = subprocess.run(command, cwd=self._folder, env=os.environ | own, capture_output=True, timeout=timeout)
        except subprocess.TimeoutExpired:
            raise Failure(f"{self.name} failed: no answer in {timeout:g} s") from None
        failure = Failure(f"{self.name} failed with status {done.returncode}: {_last_line(done.stderr)}")
        if done.returncode not in (0, 1):
            raise failure
        try:
            _read(done.stdout)  # A traceback too ends with status 1.
        except (ValueError, KeyError, TypeError):
            raise failure from None
        return done.stdout


def _files(folder: Path) -> list[Path]:
    return sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)


def _digest(parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=10).hexdigest()


def _last_line(stderr: bytes) -> str:
    return stderr.decode(errors="replace").strip().rpartition("\n")[2] or "no message"


def _read(report: bytes) -> list[Finding]:
    return [
        Finding(
            found["rule"],
            found["severity"],
            found["setting"],
            {(at["path"], at["line"]): at.get("line_text", "") for at in found["locations"]},
        )
        for found in json.loads(report)["findings"]
    ]


def changes_between(before: list[Finding], after: list[Finding]) -> list[Change]:
    """Two findings are one when they have the rule and a place in common. The most alike are paired first."""
    pairs = [
        (len(old.places.keys() ^ new.places.keys()), old.severity != new.severity, old_index, new_index)
        for old_index, old in enumerate(before)
        for new_index, new in enumerate(after)
        if old.rule == new.rule and not old.places.keys().isdisjoint(new.places)
    ]
    removed, added = dict(enumerate(before)), dict(enumerate(after))
    changes = []
    for other_places, is_other_severity, old_index, new_index in sorted(pairs):
        if old_index in removed and new_index in added:
            change = Change(removed.pop(old_index), added.pop(new_index))
            if other_places or is_other_severity:
                changes.append(change)
    return [*(Change(None, new) for new in added.values()), *(Change(old, None) for old in removed.values()), *changes]


def change_lines(change: Change) -> Iterator[str]:
    old, new = change.old or change.new, change.new or change.old
    assert old and new
    severity = " -> ".join(dict.fromkeys((old.severity, new.severity)))
    yield f"{_SIGNS[change.kind]} {new.rule} ({severity}) {new.setting}"
    for place, text in sorted((old.places | new.places).items()):
        sign = "+" if place not in old.places else "-" if place not in new.places else " "
        yield f"  {sign} {place[0]}:{place[1]}: {text.strip()[:_LONGEST_LINE]}"


def _tally(counts: Counter[str]) -> str:
    kinds = ", ".join(f"{counts[kind]} {kind}" for kind in _SIGNS)
    return f"{kinds} ({counts['before']} -> {counts['after']} findings)"


def compare(revisions: list[Revision], projects: list[Path], cache: Path, timeout: float) -> int:
    totals: Counter[str] = Counter()
    failed = []
    for project in projects:
        sides = []
        for revision in revisions:
            try:
                sides.append(revision.findings(project, cache, timeout))
            except (Failure, OSError) as failure:
                print(f"{project.name}: {failure}", flush=True)
        if len(sides) < len(revisions):
            failed.append(project.name)
            continue
        before, after = sides
        changes = changes_between(before, after)
        counts = Counter(change.kind for change in changes) + Counter(before=len(before), after=len(after))
        totals += counts
        lines = [f"  {line}" for change in changes for line in change_lines(change)]
        print(f"{project.name}: {_tally(counts)}", *lines, sep="\n", flush=True)
    print(f"\nTotal of {len(projects) - len(failed)} compared: {_tally(totals)}")
    if failed:
        print(f"Failed, and not counted: {', '.join(failed)}")
    return 2 if failed else int(any(totals[kind] for kind in _SIGNS))


def _projects(folder: Path, only: list[str]) -> list[Path]:
    projects = sorted(path for path in folder.resolve().iterdir() if path.is_dir() and not path.name.startswith("."))
    chosen = {part: [path for path in projects if part.lower() in path.name.lower()] for part in only or [""]}
    for part, named in chosen.items():
        if not named:
            raise Failure(f"{folder} has no subfolder" + (f" with {part} in its name" if part else ""))
    return sorted({path for named in chosen.values() for path in named})


def main(argv: list[str] | None = None, repository: Path = REPOSITORY) -> int:
    parser = argparse.ArgumentParser(
        "python -m benchmarks.findings_diff", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("base", metavar="BASE", help="a git revision of ctx-lsp")
    parser.add_argument("new", metavar="NEW", nargs="?", help="another one (default: the work tree)")
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--only", nargs="+", metavar="NAME", help="the projects with one of these in their name")
    parser.add_argument("--cache", type=Path, default=user_cache_path("ctx-lsp-findings-diff"), help="(%(default)s)")
    parser.add_argument("--timeout", type=float, default=900, help="seconds for one check (%(default)s)")
    arguments = parser.parse_args(argv)
    cache = arguments.cache.resolve()
    try:
        projects = _projects(arguments.folder, arguments.only)
        if cache.is_relative_to(arguments.folder.resolve()):
            raise Failure(f"the cache {cache} is among the projects; give another --cache")
        with tempfile.TemporaryDirectory(prefix="ctx-lsp-revisions-") as copies:
            base = Revision(arguments.base, repository, Path(copies, "base"))
            new = Revision(arguments.new, repository, Path(copies, "new"))
            return compare([base, new], projects, cache, arguments.timeout)
    except (Failure, OSError) as failure:
        parser.error(str(failure))


if __name__ == "__main__":
    sys.exit(main())
