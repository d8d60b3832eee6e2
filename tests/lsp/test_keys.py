"""Completion, navigation and rename over the protocol: positions, buffers, versions, and files as they are saved."""

import pytest

from tests.lsp.client import ResponseError, at

FILES = """
//- .env
FERRY_DOCK=north
//- app.py
import os

FERRY_DOCK = os.getenv("FERRY_DOCK", "east")
oars = os.getenv("FERRY_OARS", "4")
//- README.md
Set `FERRY_DOCK`.
"""
VERSIONED = {"workspace": {"workspaceEdit": {"documentChanges": True}}}


@pytest.fixture
def root(project):
    project.write(FILES).commit()
    return project.root


def rename(client, root, name="PIER"):
    return client.request("textDocument/rename", at(root / ".env", 0, 3) | {"newName": name})


def start_of(where):
    return where["range"]["start"]["line"], where["range"]["start"]["character"]


def starts(root, edit):
    changes = edit.get("changes") or {each["textDocument"]["uri"]: each["edits"] for each in edit["documentChanges"]}
    return {uri.removeprefix(f"{root.as_uri()}/"): list(map(start_of, edits)) for uri, edits in changes.items()}


def test_completion_follows_the_typing(connect, root):
    client = connect()
    client.open(root / "app.py")
    client.open(root / ".env")
    client.change(root / "app.py", 'import os\n\nmasts = os.getenv("FERRY_MASTS", "2")  # How many masts.\n')
    client.change(root / ".env", "\ufeffFERRY_M")
    (item,) = client.request("textDocument/completion", at(root / ".env", 0, 8))["items"]
    assert (item["label"], item["detail"], start_of(item["textEdit"])) == ("FERRY_MASTS", "integer · default 2", (0, 1))
    assert client.request("completionItem/resolve", item)["detail"] == item["detail"]

    line = 'boat = "🚢" + os.getenv("FERRY_D'
    client.change(root / "app.py", f"import os\r\n{line}")
    client.change(root / ".env", "FERRY_DOCK=north\n")
    (item,) = client.request("textDocument/completion", at(root / "app.py", 1, len(line) + 1))["items"]
    assert (item["label"], start_of(item["textEdit"])) == ("FERRY_DOCK", (1, line.index("FERRY") + 1))
    assert client.request("textDocument/completion", at(root / "app.py", 99, 0)) is None

    client.notify("workspace/didChangeConfiguration", {"settings": {"ctxLsp": {"completion": False}}})
    assert client.request("textDocument/completion", at(root / "app.py", 1, len(line) + 1)) is None


def test_a_choice_is_quoted_where_the_format_needs_that(connect, project, root):
    project.write_file("config.py", 'class Settings(BaseSettings):\n    boat_pace: Literal["slow", "brisk"]\n')
    client = connect()
    for typed, inserted in (("boat_pace = ", '"slow"'), ('boat_pace = "', "slow")):
        client.open(root / "config.toml", typed)
        items = client.request("textDocument/completion", at(root / "config.toml", 0, len(typed)))["items"]
        assert (items[0]["label"], items[0]["textEdit"]["newText"]) == ("slow", inserted)
        client.close(root / "config.toml")


def test_only_keys_are_answered(connect, root):
    client = connect()
    key, identifier = at(root / "app.py", 2, 26), at(root / "app.py", 2, 3)
    extras = {"context": {"includeDeclaration": False}, "newName": "PIER"}
    for method in ("definition", "references", "prepareRename", "rename"):
        assert client.request(f"textDocument/{method}", identifier | extras) is None
    (definition,) = client.request("textDocument/definition", key)
    assert definition["uri"] == (root / ".env").as_uri()
    found = client.request("textDocument/references", key | extras)
    assert [each["uri"] for each in found] == [(root / path).as_uri() for path in (".env", "README.md")]
    whole = {"start": {"line": 2, "character": 24}, "end": {"line": 2, "character": 34}}
    assert client.request("textDocument/prepareRename", key) == whole


def test_a_rename_is_one_versioned_edit_of_the_unsaved_text(connect, root):
    client = connect(capabilities=VERSIONED)
    client.open(root / "README.md")
    version = client.change(root / "README.md", "\n🚢 `FERRY_DOCK`\n")
    client.open(root / "new.sh", "echo $FERRY_DOCK\n")
    edit = rename(client, root)
    assert starts(root, edit) == {".env": [(0, 0)], "README.md": [(1, 4)], "app.py": [(2, 24)], "new.sh": [(0, 6)]}
    assert [each["textDocument"]["version"] for each in edit["documentChanges"]] == [None, version, None, 0]
    with pytest.raises(ResponseError, match=r"Not renamed: FERRY_OARS is taken, at app.py:4"):
        rename(client, root, "FERRY_OARS")


def test_a_rename_reads_files_as_they_are_saved(connect, project, root):
    project.write_file(".ctx-lsp.toml", '[encodings]\n"gbk.md" = "gbk"\n')
    project.write_file(".gitignore", ".env.local\n")
    project.write_file(".env.local", "URL=http://user:${FERRY_DOCK}@host\n")
    project.write_file("gbk.md", "码头 FERRY_DOCK\n".encode("gbk"))
    project.write_file("wide.md", "\r\n🚢 FERRY_DOCK\r\n".encode("utf-16"))
    client = connect()
    project.write_file("marked.env", "\ufeffFERRY_DOCK=1\r\n")
    found = starts(root, rename(client, root))
    expected = {".env.local": [(0, 18)], "gbk.md": [(0, 3)], "wide.md": [(1, 3)], "marked.env": [(0, 0)]}
    assert {path: found[path] for path in expected} == expected


def test_a_rename_reaches_more_places_than_a_list_holds(connect, project, root):
    for number in range(150):
        project.write_file(f"tests/test_{number}.py", 'os.environ["FERRY_DOCK"]\n' * 3)
    assert sum(map(len, starts(root, rename(connect(), root)).values())) == 453


def test_a_rename_is_refused_for_a_file_that_it_cannot_edit(connect, project, root):
    project.write_file(".gitignore", "compose.override.yaml\n")
    client = connect()
    for path, content, reason in (
        ("compose.override.yaml", "FERRY_DOCK: 1\n", "is not indexed"),
        ("large.yaml", "a: " + "x" * 5_000_000 + "\nFERRY_DOCK: 1\n", "is not indexed"),
        ("unmarked.yaml", "FERRY_DOCK: 1\n".encode("utf-16-le"), "is not indexed"),
        ("latin.md", "Café FERRY_DOCK\n".encode("latin-1"), "is in another encoding"),
    ):
        project.write_file(path, content)
        with pytest.raises(ResponseError, match=f"{path}.*{reason}"):
            rename(client, root)
        (root / path).unlink()
    assert set(starts(root, rename(client, root))) == {".env", "README.md", "app.py"}
