"""Coloured lines. They are built from plain pieces, so nothing in them is read as markup."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from ctx_lsp.cli.output import printable

Piece = str | tuple[str, str] | Text
PLACE, NAME, FAINT, HEADING = "cyan", "bold", "dim", "bold underline"


class Terminal(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with 1, which here means "conflicts found".


def line(*pieces: Piece) -> Text:
    """A piece is plain text, a text with its style, or a finished line."""
    text = Text()
    for piece in pieces:
        if isinstance(piece, Text):
            text.append_text(piece)
        else:
            content, style = (piece, "") if isinstance(piece, str) else piece
            text.append(printable(content), style)
    return text


def print_lines(lines: Iterable[Text]) -> None:
    """Long lines are left for the terminal to wrap, so that a place stays in one piece."""
    if listed := list(lines):
        Terminal(soft_wrap=True).print(Text("\n").join(listed))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def one_line(text: str, width: int) -> str:
    squeezed = " ".join(text.split())
    return squeezed if len(squeezed) <= width else squeezed[: width - 3] + "..."
