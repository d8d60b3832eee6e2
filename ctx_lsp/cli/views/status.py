"""The state of the index as text."""

from collections.abc import Iterator
from itertools import filterfalse
from mimetypes import guess_type

from rich.filesize import decimal
from rich.text import Text

from ctx_lsp.cli.views.terminal import HEADING, NAME, PLACE, counted, line
from ctx_lsp.extract.formats import describe_file
from ctx_lsp.wire.shapes import ProblemJson, StatusJson

_MEDIA = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")


def status_lines(status: StatusJson) -> Iterator[Text]:
    yield line(("Root      ", NAME), status["root"])
    yield line(("Database  ", NAME), f"{status['database']} ({decimal(status['size'])})")
    yield line(("Files     ", NAME), f"{status['files']:,}")
    yield line(("Contexts  ", NAME), f"{sum(status['contexts'].values()):,}")
    for type, count in status["contexts"].items():
        yield line(f"  {type:<14}{count:>9,}")
    if ordinary := sum(map(_is_ordinary, status["skipped"])):
        yield line(("Left out  ", NAME), counted(ordinary, "binary or minified file"), "; `--format json` lists all")
    sections = {
        "Skipped": list(filterfalse(_is_ordinary, status["skipped"])),
        "Not read in full": status["damaged"],
    }
    for title, problems in sections.items():
        if problems:
            yield from (line(), line((title, HEADING)))
            yield from (line("  ", (problem["path"], PLACE), ": ", problem["message"]) for problem in problems)


def index_summary(status: StatusJson) -> str:
    summary = f"{counted(status['files'], 'file')} and {counted(sum(status['contexts'].values()), 'context')} indexed"
    if unread := {problem["path"] for problem in (*filterfalse(_is_ordinary, status["skipped"]), *status["damaged"])}:
        summary += f"; `ctx-lsp status` lists {len(unread):,} skipped or damaged"
    return summary


def _is_ordinary(skipped: ProblemJson) -> bool:
    """Nobody expects images, archives and bundles to be read. A binary `config.xml` is news."""
    path, cause = skipped["path"], skipped["message"]
    if describe_file(path, "").format != "text":
        return cause.startswith("minified")
    return cause == "binary" or (guess_type(path)[0] or "").startswith(_MEDIA)
