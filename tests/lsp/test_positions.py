import re
from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol.types import Position, Range

from ctx_lsp.lsp.documents import Document
from ctx_lsp.lsp.positions import DocumentText
from ctx_lsp.lsp.uris import child_uri, parse_file_uri
from tests.lsp.uart import range_of

ENCODINGS = st.sampled_from(["utf-8", "utf-16", "utf-32"])
PIECES = st.lists(st.sampled_from(["a", "é", "超", "😀", "\f", "\u2028", "\x85", "\n", "\r\n", "\ra"])).map("".join)


def position_after(before, encoding):
    return Position(**range_of(before + "@", "@", encoding)["start"])


@given(PIECES, PIECES, ENCODINGS)
def test_a_position_is_a_line_and_a_code_point_and_back(before, after, encoding):
    lines = re.split(r"\r\n|\r|\n", before)
    cursor = (len(lines), len(lines[-1]) + 1)
    text = DocumentText(before + after, encoding)
    assert text.cursor(position_after(before, encoding)) == cursor
    assert text.position(*cursor) == position_after(before, encoding)


@given(PIECES, PIECES, PIECES, PIECES, ENCODINGS)
def test_an_edit_replaces_its_range(before, old, after, new, encoding):
    where = Range(position_after(before, encoding), position_after(before + old, encoding))
    assert DocumentText(before + old + after, encoding).edited(where, new).content == before + new + after


def test_a_position_past_the_end_stands_at_the_end():
    text = DocumentText("a😀\r\nb", "utf-16")
    assert text.cursor(Position(0, 99)) == (1, 3)
    assert text.edited(Range(Position(0, 99), Position(0, 99)), "!").content == "a😀!\r\nb"
    assert text.edited(Range(Position(1, 0), Position(99, 0)), "c").content == "a😀\r\nc"


def test_a_position_inside_a_character_stands_before_it():
    assert DocumentText("a😀", "utf-16").cursor(Position(0, 2)) == (1, 2)


def test_a_byte_order_mark_in_a_buffer_takes_no_column():
    text = DocumentText("\ufeffport=1", "utf-8")
    assert text.position(1, 6) == Position(0, 8)
    assert text.cursor(Position(0, 8)) == (1, 6)
    assert Document("file:///a", 1, text).saved_form == "port=1"


def test_half_a_surrogate_pair_keeps_its_column():
    assert Document("file:///a", 1, DocumentText("a\ud83db", "utf-16")).saved_form == "a\ufffdb"


@pytest.mark.parametrize("uri", ["file:///c%3A/My%20Code/a.c", "file:///C:/My Code/a.c", "FILE:/c:/my%20code/a.c"])
def test_spellings_of_a_windows_path_are_one_path(uri):
    assert parse_file_uri(uri, PureWindowsPath) == PureWindowsPath(r"C:\My Code\a.c")


def test_a_host_is_a_share_on_windows():
    assert parse_file_uri("file://nas/code/a.c", PureWindowsPath) == PureWindowsPath(r"\\nas\code\a.c")


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("file://localhost/w/a;b+c.c", "/w/a;b+c.c"),
        ("file:///w/%E5%9B%BA件/%23%ff", "/w/固件/#\udcff"),
        ("file:///w/../etc/a", "/etc/a"),
        ("file://other/w/a.c", None),
        ("file:///w/%00", None),
        ("untitled:Untitled-1", None),
        ("git:/w/a.c?ref=HEAD", None),
    ],
)
def test_uris_on_posix(uri, path):
    assert parse_file_uri(uri, PurePosixPath) == (path and PurePosixPath(path))


def test_a_child_uri_holds_nothing_that_ends_a_link():
    assert child_uri("file:///", "a (b) #1/<固>.c") == "file:///a%20%28b%29%20%231/%3C%E5%9B%BA%3E.c"
