"""A project's keys, one a line."""

from collections.abc import Iterator

from rich.cells import cell_len
from rich.text import Text

from ctx_lsp.cli.views.terminal import FAINT, NAME, PLACE, counted, line
from ctx_lsp.wire.shapes import SettingsJson

_NAME_WIDTH = 48
_MOST_PLACES = 3


def settings_lines(answer: SettingsJson) -> Iterator[Text]:
    settings = answer["settings"]
    width = min(max((cell_len(each["name"]) for each in settings), default=0), _NAME_WIDTH)
    for setting in settings:
        places = list(dict.fromkeys(f"{each['path']}:{each['line']}" for each in setting["locations"]))
        more = len(places) - _MOST_PLACES
        gap = " " * max(width - cell_len(setting["name"]), 0)
        shown = "  ".join(places[:_MOST_PLACES])
        yield line((setting["name"], NAME), f"{gap}  ", (shown, PLACE), (f"  and {more} more" * (more > 0), FAINT))
    noun = f"{' and '.join(answer['only'])} setting".lstrip()
    yield line((f"{counted(len(settings), noun)}." if settings else f"No {noun}s.", NAME))
