"""Writes documents and messages. Whatever comes from the workspace is made harmless to a terminal here."""

import json
import re
import sys

# C0 and C1 controls but for tab, the separators that end a line, and the marks that reorder text.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(line: str) -> str:
    """One mark for each control character, so that columns stay where they are."""
    return _CONTROL.sub("\ufffd", line)


def print_message(message: str) -> None:
    print("ctx-lsp:", printable(" ".join(message.split("\n"))), file=sys.stderr)


def json_text(document: object) -> str:
    text = json.dumps(document, ensure_ascii=False, indent=2)
    return _CONTROL.sub(lambda match: match[0] if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text) + "\n"


def print_json(document: object) -> None:
    _print_utf8(json_text(document))


def print_document(text: str) -> None:
    """For formats that programs read: Markdown, Mermaid, DOT, annotations."""
    _print_utf8("".join(printable(line) + "\n" for line in text.removesuffix("\n").split("\n")))


def _print_utf8(text: str) -> None:
    """These formats are UTF-8 in every locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode())
