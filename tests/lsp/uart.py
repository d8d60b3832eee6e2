"""A workspace with one conflict, and ways to find places in it without counting."""

import re
from urllib.parse import unquote

from tests.lsp.client import at

SOURCE, CONFIG, DOC = "src/uart.cpp", "config/uart.xml", "docs/uart.md"
FILES = {
    SOURCE: "#define TIMEOUT_MS 500\n\nint open_uart() {\n  int spare = 0;\n  return poll(TIMEOUT_MS) + spare;\n}\n",
    CONFIG: '<uart>\n  <baudrate>9600</baudrate>\n  <timeout unit="ms">300</timeout>\n</uart>\n',
    DOC: "# UART\n\n串口模块。\n\n## Timeout\n\nThe UART timeout limits every read.\n",
}
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def write_uart(project, folder="", **changes):
    for path, text in (FILES | changes).items():
        project.write_file(folder + path, text)
    return project.root / folder


def range_of(text, needle, encoding="utf-16"):
    """The LSP range of the last `needle` in `text`."""
    codec, size = _CODECS[encoding]
    lines = re.split(r"\r\n|\r|\n", text[: text.rindex(needle)])
    start = len(lines[-1].encode(codec)) // size
    end = start + len(needle.encode(codec)) // size
    return {"start": {"line": len(lines) - 1, "character": start}, "end": {"line": len(lines) - 1, "character": end}}


def at_word(path, needle):
    start = range_of(path.read_bytes().decode(), needle)["start"]
    return at(path, start["line"], start["character"])


def hover_on(client, path, needle):
    return client.hover(path, **at_word(path, needle)["position"])


def links_in(markdown, root):
    """Each link as a relative path and a line."""
    found = re.findall(r"\]\(file://([^\s()]+)#L(\d+)\)", markdown)
    return [(unquote(path).removeprefix(f"{root}/"), int(line)) for path, line in found]


def warning_in(client, path, text=""):
    """Waits for a pushed diagnostic whose message holds `text`."""

    def found():
        return next((each for each in client.diagnostics.get(path.as_uri(), ()) if text in each["message"]), None)

    return client.wait_for(found)


def wait_until_clean(client, *paths):
    client.wait_for(lambda: all(client.diagnostics.get(path.as_uri()) == [] for path in paths))
