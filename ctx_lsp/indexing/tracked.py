"""Reads files as git holds them, to lay them over the index. No ignore rule applies to a tracked file."""

from collections.abc import Collection, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor

from ctx_lsp.config import Config
from ctx_lsp.indexing.changes import is_storable
from ctx_lsp.indexing.discovery import SkippedFolders, marked_folders
from ctx_lsp.indexing.ignore import access_to
from ctx_lsp.indexing.pool import Pool, workers_for
from ctx_lsp.indexing.tasks import Access, Parsed, Task
from ctx_lsp.store.writer import Source


def readable(paths: Iterable[str], tree: Collection[str], config: Config) -> set[str]:
    """Those of the `paths` in `tree` that an index of it would read in full."""
    skipped = SkippedFolders(marked_folders(tree))
    return {
        path
        for path in paths
        if is_storable(path) and not skipped.holds(path) and access_to(path, False, config) is Access.FULL
    }


def parse_tracked(pool: Pool, contents: Mapping[str, bytes], config: Config) -> dict[str, Parsed]:
    """On as many cores as the work is worth."""
    tasks = [Task(Source(path, "", ""), Access.FULL, size=len(content)) for path, content in contents.items()]
    with ThreadPoolExecutor() as threads, pool.hire(workers_for(tasks)) as hired:
        workers = hired or [pool.resident]

        def parse_share(number: int) -> dict[str, Parsed]:
            share = list(contents)[number :: len(workers)]
            return {
                path: pool.parse(
                    workers[number], path, contents[path], Access.FULL, config.encoding_of(path), config.format_of(path)
                )
                for path in share
            }

        return {path: each for share in threads.map(parse_share, range(len(workers))) for path, each in share.items()}
