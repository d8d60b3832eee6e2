"""Compares the work tree, a git tree and the recent commits with what the index has seen of them."""

import os
import stat
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from ctx_lsp.config import Config
from ctx_lsp.git import GitError, git_entries, git_line, read_blobs
from ctx_lsp.indexing.commits import commit_texts, recent_commits
from ctx_lsp.indexing.discovery import Listing, SkippedFolders, list_work_tree, marked_folders
from ctx_lsp.indexing.ignore import access_to
from ctx_lsp.indexing.tasks import Access, Task
from ctx_lsp.model import limits
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.store.connection import connect
from ctx_lsp.store.writer import Source, stored_file_sources

# Some file systems count in steps of two seconds, so a younger time may stay the same through another write.
_SETTLED_NANOSECONDS = 2_000_000_000
_NOT_UTF8 = "its name is not UTF-8; rename it"


@dataclass
class Changes:
    tasks: list[Task] = field(default_factory=list)
    touched: list[Source] = field(default_factory=list)
    """Files with another stamp and the same content."""
    present: set[str] = field(default_factory=set)

    def skip(self, path: str, cause: str, stored: Mapping[str, Source]) -> None:
        source = Source(shown_name(path), "", "", None, cause)
        self.present.add(source.path)
        if stored.get(source.path) != source:
            self.tasks.append(Task(source, Access.FULL))

    def remove_absent(self, stored: Iterable[str]) -> None:
        self.tasks += [Task(Source(path, "", ""), None) for path in stored if path not in self.present]


def way_of_reading(access: Access, encoding: str, format: str) -> str:
    return f"{access} {encoding} {format}".rstrip()


def shown_name(path: str) -> str:
    """The name in the index, where bytes that are not UTF-8 are escaped."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def is_storable(path: str) -> bool:
    return path.isascii() or not any("\ud800" <= character <= "\udfff" for character in path)


def survey(root: Path, database: Path, config: Config) -> tuple[Listing, Changes]:
    """Compares the whole work tree."""
    with closing(connect(database)) as index:
        stored = stored_file_sources(index)
    listing, changes = list_work_tree(root, config), Changes()
    for folder, cause in listing.unreadable.items():
        changes.skip(folder, cause, stored)
    compare_files(root, listing.files, stored, config, changes)
    changes.remove_absent(stored)
    return listing, Changes(changes.tasks, changes.touched)


def compare_files(
    root: Path, files: Mapping[str, Access], stored: Mapping[str, Source], config: Config, changes: Changes
) -> None:
    settled = time.time_ns() - _SETTLED_NANOSECONDS
    prefix = os.path.join(root, "")
    linked_folders = _LinkedFolders(prefix)
    for path, access in files.items():
        try:
            status = os.lstat(prefix + path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            changes.skip(path, f"it cannot be read: {error.strerror}", stored)
            continue
        if linked_folders.holds(path) or stat.S_ISDIR(status.st_mode):
            continue
        if not stat.S_ISREG(status.st_mode):
            if cause := _why_not_read(root, path, status):
                changes.skip(path, cause, stored)
            continue
        if not is_storable(path):
            changes.skip(path, _NOT_UTF8, stored)
            continue
        if status.st_size > limits.MAX_FILE_BYTES and access is not Access.LOG:
            changes.skip(path, limits.file_too_large(status.st_size), stored)
            continue
        changes.present.add(path)
        encoding, format = config.encoding_of(path), config.format_of(path)
        reading = way_of_reading(access, encoding, format)
        stamp = f"{status.st_size} {status.st_mtime_ns:x} {status.st_ctime_ns - status.st_mtime_ns:x}"
        old = stored.get(path)
        if old and old.stamp == stamp and old.reading == reading:
            continue
        is_settled = max(status.st_mtime_ns, status.st_ctime_ns) < settled
        source = Source(path, reading, stamp if is_settled else "")
        if not (old and old.reading == reading and _has_checksum(prefix + path, status.st_size, old.checksum)):
            changes.tasks.append(Task(source, access, encoding, status.st_size, format=format))
        elif old.stamp != source.stamp:
            changes.touched.append(old._replace(stamp=source.stamp))


def _has_checksum(file: str, size: int, checksum: int | None) -> bool:
    if checksum is None or size > limits.MAX_FILE_BYTES:
        return False
    try:
        return zlib.crc32(Path(file).read_bytes()) == checksum
    except OSError:
        return False


def _why_not_read(root: Path, path: str, status: os.stat_result) -> str:
    """Empty for a link within the root, whose target is indexed under its own name."""
    if not stat.S_ISLNK(status.st_mode):
        return "not a regular file"
    return "" if Path(os.path.realpath(root / path)).is_relative_to(root) else "a link that leaves the root"


class _LinkedFolders:
    """Git still lists the files of a tracked folder that has been replaced by a link."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._verdicts = {"": False}

    def holds(self, path: str) -> bool:
        folder = path.rpartition("/")[0]
        if (verdict := self._verdicts.get(folder)) is None:
            verdict = self._verdicts[folder] = self.holds(folder) or os.path.islink(self._prefix + folder)
        return verdict


def resolve_revision(root: Path, revision: str) -> str:
    try:
        found = git_line(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    except GitError as error:
        raise GitError(f"cannot read the revision {revision!r}: {error}") from error
    if not found:
        raise UserError(f"git knows no revision {revision!r} in {root}; name a commit, a branch or a tag")
    return found


def compare_tree(root: Path, commit: str, stored: Mapping[str, Source], config: Config, changes: Changes) -> None:
    """The tasks lack their content, which `with_blobs` adds to a few at a time."""
    listed = git_entries(root, "ls-tree", "-r", "-z", "--long", commit)
    entries = {path: header.split() for header, _, path in (entry.partition("\t") for entry in listed)}
    skipped = SkippedFolders(marked_folders(entries))
    for path, (mode, _, blob, size) in entries.items():
        if not mode.startswith("100") or skipped.holds(path) or not (access := access_to(path, False, config)):
            continue
        if not is_storable(path):
            changes.skip(path, _NOT_UTF8, stored)
        elif not size.isdigit():
            changes.skip(path, "this clone lacks its content", stored)
        elif int(size) > limits.MAX_FILE_BYTES:
            changes.skip(path, limits.file_too_large(int(size)), stored)
        else:
            changes.present.add(path)
            encoding, format = config.encoding_of(path), config.format_of(path)
            source = Source(path, way_of_reading(access, encoding, format), blob)
            if path not in stored or stored[path][:3] != source[:3]:
                changes.tasks.append(Task(source, access, encoding, int(size), format=format))


def with_blobs(root: Path, tasks: list[Task]) -> list[Task]:
    wanted = [task.source.stamp for task in tasks if task.access and task.content is None and task.source.stamp]
    blobs = dict(zip(wanted, read_blobs(root, wanted), strict=True))
    if None in blobs.values():
        raise GitError(f"git cannot read the files of this revision; run `git fsck` in {root}")
    return [task._replace(content=blobs[task.source.stamp]) if task.source.stamp in blobs else task for task in tasks]


def compare_commits(root: Path, revision: str, stored: Mapping[str, Source], config: Config, changes: Changes) -> None:
    hashes = recent_commits(root, config.max_commits, revision)
    changes.present.update(COMMIT_PREFIX + hash for hash in hashes)
    for hash, text in commit_texts(root, [hash for hash in hashes if COMMIT_PREFIX + hash not in stored]).items():
        content = text.encode()
        changes.tasks.append(Task(Source(COMMIT_PREFIX + hash, "", ""), Access.FULL, "utf-8", len(content), content))
