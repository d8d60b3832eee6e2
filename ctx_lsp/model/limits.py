"""The stated limits. Past one, a file is skipped or a request refused, with a message that names it."""

MAX_FILE_BYTES = 5_000_000
MAX_LINE_LENGTH = 100_000
MINIFIED_MEAN_LINE_LENGTH = 500
"""Code of more than `MINIFIED_FROM_LENGTH` characters counts as minified when its mean line is longer."""
MINIFIED_FROM_LENGTH = 10_000
MAX_QUERY_LENGTH = 2_000

MAX_CPU_SECONDS_PER_FILE = 20
MAX_WORKER_BYTES = 2_000_000_000
"""With the CPU time, the backstop behind each reader's own bounds: the worker that passes one is ended."""

MAX_WATCHED_FOLDERS = 8_000
MAX_RETIRED_FACT_BYTES = 32_000_000
"""How much is kept of the facts of files that have left the work tree."""


def file_too_large(size: int) -> str:
    return f"{size:,} bytes is over the limit of {MAX_FILE_BYTES:,} for a file"
