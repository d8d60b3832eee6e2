"""The cases of `renames.txt`. `«old|new»` is an edit, and the rename is asked at each of them in turn.
`⟨old|new⟩` is an edit at which it is not asked.

A title that goes on after a colon and a space is a refusal, whose reason has those words.
"""

import re
from pathlib import Path

import pytest

from ctx_lsp.analysis.keys.navigation import key_at, name_at, references_at
from ctx_lsp.analysis.keys.renaming import rename
from ctx_lsp.analysis.keys.texts import Text
from ctx_lsp.model.errors import UserError
from ctx_lsp.workspace import Workspace

MARK = re.compile(r"[«⟨](.*?)\|(.*?)[»⟩]")
PARTS = re.split(r"(?m)^=== (.*)\n", Path(__file__).with_name("renames.txt").read_text("utf-8"))
CASES = dict(zip(PARTS[1::2], PARTS[2::2], strict=True))


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        with Workspace(tmp_path_factory.mktemp("empty")) as empty:
            empty.refresh()
            yield empty


def files_of(case):
    parts = re.split(r"(?m)^//- (.+)\n", case)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def marks_in(files, opening="«⟨"):
    """The path, line, column, old and new text of each."""
    for path, text in files.items():
        for mark in MARK.finditer(text):
            before = MARK.sub(r"\1", text[: mark.start()])
            if mark[0][0] in opening:
                yield path, before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1, mark[1], mark[2]


def snapshot_of(workspace, files):
    return workspace.snapshot({path: MARK.sub(r"\1", text).encode() for path, text in files.items()})


def renamed(snapshot, files, path, line, column, name):
    texts = {each: Text(snapshot, snapshot.file(each), MARK.sub(r"\1", text)) for each, text in sorted(files.items())}
    assert key_at(snapshot, path, line, column), f"no key at {path}:{line}:{column}"
    edits = rename(snapshot, name_at(texts[path], line, column), name, lambda _: texts.values()).edits
    return sorted(
        (path, *span[:2], texts[path].lines[span.line - 1][span.column - 1 : span.end_column - 1], new)
        for path, span, new in edits
    )


@pytest.mark.parametrize("title", [title for title in CASES if ": " not in title])
def test_a_rename_is_the_same_from_each_place(workspace, title):
    files = files_of(CASES[title])
    marks = sorted(marks_in(files))
    with snapshot_of(workspace, files) as snapshot:
        for path, line, column, _, new in marks_in(files, "«"):
            name = new.partition(": ")[0].replace("\\", "")
            assert renamed(snapshot, files, path, line, column, name) == marks, f"from {path}:{line}"


@pytest.mark.parametrize("title", [title for title in CASES if ": " in title])
def test_refusals(workspace, title):
    files = files_of(CASES[title])
    ((path, line, column, _, new),) = marks_in(files)
    with snapshot_of(workspace, files) as snapshot, pytest.raises(UserError, match=re.escape(title.partition(": ")[2])):
        renamed(snapshot, files, path, line, column, new)


@pytest.mark.parametrize("title", ["Spring's spellings", "one of two sections", "a chart's value"])
def test_references_are_the_places_of_a_rename(workspace, title):
    files = files_of(CASES[title])
    places = sorted(mark[:3] for mark in marks_in(files))
    with snapshot_of(workspace, files) as snapshot:
        for place in places:
            found = references_at(snapshot, *place, with_own=True)
            assert [(path, *span[:2]) for path, span in found] == places
