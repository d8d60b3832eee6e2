"""The state of the index as text."""

from collections.abc import Iterator

from rich.filesize import decimal
from rich.text import Text

from ctx_lsp.cli.views.terminal import HEADING, NAME, PLACE, counted, line
from ctx_lsp.wire.shapes import StatusJson


def status_lines(status: StatusJson) -> Iterator[Text]:
    yield line(("Root      ", NAME), status["root"])
    yield line(("Database  ", NAME), f"{status['database']} ({decimal(status['size'])})")
    yield line(("Files     ", NAME), f"{status['files']:,}")
    yield line(("Contexts  ", NAME), f"{sum(status['contexts'].values()):,}")
    for type, count in status["contexts"].items():
        yield line(f"  {type:<14}{count:>9,}")
    for title, problems in (("Skipped", status["skipped"]), ("Not read in full", status["damaged"])):
        if problems:
            yield from (line(), line((title, HEADING)))
            yield from (line("  ", (problem["path"], PLACE), ": ", problem["message"]) for problem in problems)


def index_summary(status: StatusJson) -> str:
    summary = f"{counted(status['files'], 'file')} and {counted(sum(status['contexts'].values()), 'context')} indexed"
    if unread := {problem["path"] for problem in (*status["skipped"], *status["damaged"])}:
        summary += f"; `ctx-lsp status` lists {len(unread):,} skipped or damaged"
    return summary
