"""What was not checked says so, and is never counted as free of conflicts."""

from tests.lsp.test_lifecycle import change_folders
from tests.lsp.uart import CONFIG, FILES, SOURCE, write_uart

WITH_STATUS = {"notifications": True}
AGREEING = {CONFIG: FILES[CONFIG].replace("300", "500")}


def status_when(client, condition):
    def last():
        return [
            each for each in client.params_of("ctxLsp/statusChanged")[-1:] if not each["indexing"] and condition(each)
        ]

    return client.wait_for(last)[0]


def test_broken_settings_are_the_status_until_they_are_mended(connect, project):
    write_uart(project, **AGREEING, **{".ctx-lsp.toml": "exclude = [\n", ".gitignore": ".ctx-lsp.toml\n"})
    client = connect(options=WITH_STATUS)
    status = status_when(client, lambda status: status["unchecked"])
    assert status["conflicts"] is None
    assert "was not checked" in status["unchecked"][0] and ".ctx-lsp.toml" in status["unchecked"][0]
    assert client.request("ctxLsp/conflicts")["unchecked"] == status["unchecked"]
    assert ".ctx-lsp.toml" in client.params_of("window/showMessage")[0]["message"]

    project.write_file(".ctx-lsp.toml", "")
    assert status_when(client, lambda status: not status["unchecked"])["conflicts"] == 0
    project.write_file(".ctx-lsp.toml", "exclude = 3\n")
    assert status_when(client, lambda status: status["unchecked"])["conflicts"] is None


def test_a_refused_folder_is_the_status_until_it_is_removed(connect, project):
    clean, conflicting, gone = write_uart(project, "a/", **AGREEING), write_uart(project, "b/"), project.root / "gone"
    client = connect(clean, gone, options=WITH_STATUS)
    assert client.request("ctxLsp/conflicts")["unchecked"] == [f"{gone} is not a folder, so it is not indexed"]
    assert client.request("ctxLsp/status")["conflicts"] is None
    change_folders(client, added=[conflicting])
    assert status_when(client, lambda status: status["conflicts"] == 1)["unchecked"]
    change_folders(client, removed=[conflicting, gone])
    assert status_when(client, lambda status: status["conflicts"] == 0)["unchecked"] == []


def test_without_a_folder_the_first_open_file_gets_a_message(connect, project):
    root = write_uart(project)
    client = connect()
    change_folders(client, removed=[root])
    client.open(root / SOURCE)
    client.open(root / CONFIG)
    status = client.request("ctxLsp/status")
    assert (status["conflicts"], status["unchecked"]) == (None, ["no folder is open, so nothing is checked"])
    assert [each["message"] for each in client.params_of("window/showMessage")] == [
        f"ctx-lsp: {status['unchecked'][0]}"
    ]


def test_files_that_were_not_read_are_counted(connect, project):
    write_uart(project, **{CONFIG: "\0\1\2"})
    client = connect(options=WITH_STATUS)
    assert status_when(client, lambda status: status["conflicts"] == 0)["unreadFiles"] == 1
    assert [problem["path"] for problem in client.request("ctxLsp/conflicts")["problems"]] == [CONFIG]
