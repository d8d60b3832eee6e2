"""The server's log on standard error, which editors keep in files."""

import logging
import re
import traceback

_METHOD_OR_ID = re.compile(r"[A-Za-z$]+(?:/\w+)+|initialized?|\d{1,9}")


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_is_no_late_cancellation)
    handler.addFilter(_without_message_contents)
    logging.basicConfig(level=logging.WARNING, format="ctx-lsp: %(message)s", handlers=[handler])


def _is_no_late_cancellation(record: logging.LogRecord) -> bool:
    """pygls warns when a request is cancelled just after its answer, which happens all the time."""
    return not (record.name.startswith("pygls") and str(record.msg).startswith("Cancel notification"))


def _without_message_contents(record: logging.LogRecord) -> bool:
    """pygls quotes a message that it could not handle, and that may hold a document with its secrets."""
    if record.name.startswith("pygls"):
        record.args = tuple(each if _METHOD_OR_ID.fullmatch(str(each)) else "..." for each in record.args or ())
        if record.exc_info and (error := record.exc_info[1]):
            record.exc_text = "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__
    return True
