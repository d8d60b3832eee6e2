import os
import shutil
import signal
import time
from contextlib import suppress

import psutil
import pytest

from tests.lsp.client import PATIENCE, Client, ResponseError, document
from tests.lsp.uart import CONFIG, DOC, FILES, SOURCE, hover_on, wait_until_clean, warning_in, write_uart


def error_code(client, method, params=None):
    with pytest.raises(ResponseError) as refusal:
        client.request(method, params)
    return refusal.value.code


def symbol_names(client, query):
    return [symbol["name"] for symbol in client.request("workspace/symbol", {"query": query})]


def change_folders(client, added=(), removed=()):
    def folders(paths):
        return [{"uri": path.as_uri(), "name": path.name} for path in paths]

    event = {"added": folders(added), "removed": folders(removed)}
    client.notify("workspace/didChangeWorkspaceFolders", {"event": event})


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE  # Workers have a low priority.
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def end_and_wait_for_children(client, ending, children):
    if ending == "closed input":
        client.process.stdin.close()
    else:
        client.process.send_signal(ending)
    assert client.process.wait(30) == (-ending if ending == signal.SIGKILL else 1)
    wait_until(lambda: all(map(has_ended, children)))


def test_requests_are_refused_before_initialize_and_after_shutdown(project):
    client = project.enter_context(Client())
    assert error_code(client, "workspace/symbol", {"query": "a"}) == -32002
    client.initialize(write_uart(project)).wait_until_indexed()
    assert client.request("shutdown") is None
    assert error_code(client, "workspace/symbol", {"query": "a"}) == -32600
    client.notify("exit")
    assert client.process.wait(30) == 0


@pytest.mark.parametrize("ending", ["closed input", signal.SIGTERM, signal.SIGKILL])
def test_no_process_outlives_the_server_in_the_middle_of_a_build(project, ending):
    for number in range(200):
        project.write_file(f"m{number}.py", "".join(f"def f{number}_{k}(): pass\n" for k in range(300)))
    client = project.enter_context(Client()).initialize(project.root)
    client.open(project.root / "m0.py")
    assert client.hover(project.root / "m0.py", 0, 0) == ""
    children = psutil.Process(client.process.pid).children(recursive=True)
    assert children
    end_and_wait_for_children(client, ending, children)


@pytest.mark.parametrize("ending", ["closed input", signal.SIGKILL])
def test_neither_git_nor_a_check_outlives_the_server(connect, project, tmp_path, monkeypatch, ending):
    write_uart(project)
    project.commit()
    server_id = tmp_path / "server-id"
    git = tmp_path / "bin" / "git"
    git.parent.mkdir()
    # The server's own passes go on: one that stalled would hold the lock, and the check would never reach git.
    is_of_a_check = f'[ -s "{server_id}" ] && [ "$PPID" != "$(cat "{server_id}")" ]'
    stalls = f'case "$*" in *" -L"*) exec sleep 600;; esac; {is_of_a_check} && exec sleep 600'
    git.write_text(f'#!/bin/sh\n{stalls}\nexec {shutil.which("git")} "$@"\n')
    git.chmod(0o755)
    monkeypatch.setenv("PATH", str(git.parent), prepend=os.pathsep)
    client = connect()
    server = psutil.Process(client.process.pid)

    def stalled_below(depth):
        for child in server.children(recursive=True):
            with suppress(psutil.Error):
                if child.name() == "sleep" and child.parents().index(server) == depth:
                    return True
        return False

    client.open(project.root / SOURCE)
    hover_on(client, project.root / SOURCE, "MS 500")
    wait_until(lambda: stalled_below(0))
    server_id.write_text(str(server.pid))
    client.send_request("ctxLsp/conflicts")
    wait_until(lambda: stalled_below(1))
    end_and_wait_for_children(client, ending, server.children(recursive=True))


def test_an_idle_server_does_not_wake(connect, project):
    root = write_uart(project)
    client = connect()
    client.open(root / SOURCE)
    warning_in(client, root / SOURCE)
    server = psutil.Process(client.process.pid)

    def used():
        return sum(sum(each.cpu_times()[:2]) for each in [server, *server.children(recursive=True)])

    def rests():
        before = used()
        time.sleep(0.5)
        return used() == before

    assert any(rests() for _ in range(10))


def test_a_cancelled_request_is_answered_as_cancelled(connect, project):
    source = write_uart(project) / SOURCE
    client = connect()
    client.open(source)
    client.change(source, FILES[SOURCE] + "\n")
    number = client.send_request("textDocument/codeLens", {"textDocument": document(source)})
    client.notify("$/cancelRequest", {"id": number})
    client.notify("$/cancelRequest", {"id": "unknown"})
    with pytest.raises(ResponseError) as refusal:
        client.result(number)
    assert refusal.value.code == -32800
    assert "300 ms" in hover_on(client, source, "MS 500")
    client.notify("exit")
    assert client.process.wait(30) == 1, "no shutdown came first"


def test_roots_come_and_go(project):
    first, second = write_uart(project, "a/"), write_uart(project, "b/", **{CONFIG: FILES[CONFIG].replace("300", "20")})
    client = project.enter_context(Client()).initialize().wait_until_indexed()
    client.open(first / SOURCE)
    client.open(second / SOURCE)
    assert hover_on(client, first / SOURCE, "MS 500") == ""
    assert symbol_names(client, "baudrate") == []

    change_folders(client, added=[first, second])
    client.wait_until_indexed(passes=2)
    assert symbol_names(client, "baudrate") == ["baudrate", "baudrate"]
    warning_in(client, first / SOURCE, "300 ms")
    warning_in(client, second / SOURCE, "20 ms")

    change_folders(client, removed=[first])
    wait_until_clean(client, first / SOURCE, first / CONFIG)
    assert symbol_names(client, "baudrate") == ["baudrate"]


def test_files_keep_the_names_that_the_client_uses(connect, project, tmp_path):
    link = tmp_path / "link"
    link.symlink_to(write_uart(project))
    client = connect(link)
    spelled = (link / SOURCE).as_uri().replace("uart.cpp", "%75art.cpp")
    client.open(spelled, FILES[SOURCE])
    (warning,) = client.wait_for(lambda: client.diagnostics.get(spelled))
    assert warning["relatedInformation"][0]["location"]["uri"] == (link / CONFIG).as_uri()

    # The client takes both spellings for one file, so clearing the first would wipe the second's warning.
    warning_in(client, link / CONFIG)
    respelled = (link / CONFIG).as_uri().replace("uart.xml", "%75art.xml")
    client.open(respelled, FILES[CONFIG])
    client.request("ctxLsp/conflicts")
    assert client.diagnostics[respelled] == client.diagnostics[(link / CONFIG).as_uri()] != []

    # An editor that reloads a file forgets its diagnostics.
    client.diagnostics.clear()
    client.close(spelled)
    client.open(spelled, FILES[SOURCE])
    assert client.wait_for(lambda: client.diagnostics.get(spelled))[0]["message"] == warning["message"]


def test_a_missing_folder_and_the_home_folder_are_named_and_left_alone(connect, project, monkeypatch):
    monkeypatch.setenv("HOME", str(write_uart(project)))
    client = connect(project.root, project.root / "gone")
    messages = [params["message"] for params in client.params_of("window/showMessage")]
    assert len(messages) == len(set(messages)) == 2
    assert "open a project's folder" in messages[0] and "gone is not a folder" in messages[1]
    assert symbol_names(client, "baudrate") == []


def test_reindexing_reports_progress_and_keeps_the_answers(connect, project):
    write_uart(project)
    client = connect()
    client.request("workspace/executeCommand", {"command": "ctxLsp.reindex"})
    client.wait_until_indexed(passes=2)
    assert symbol_names(client, "baudrate") == ["baudrate"]
    created = [params["token"] for params in client.params_of("window/workDoneProgress/create")]
    assert [
        params["token"] for params in client.params_of("$/progress") if params["value"]["kind"] == "begin"
    ] == created


def test_a_pipe_does_not_hold_up_a_hover(connect, project):
    root = write_uart(project)
    client = connect()
    os.mkfifo(root / "pipe")
    assert client.hover(root / "pipe", 0, 0) == ""
    os.replace(root / "pipe", root / DOC)
    client.hover(root / DOC, 0, 0)
    assert "300 ms" in hover_on(client, root / SOURCE, "MS 500")


def test_the_log_quotes_no_message_that_failed(project, tmp_path):
    item = document(project.root / "a.py") | {"languageId": "python", "version": "Pl4nted", "text": "Pl4nted"}
    with (tmp_path / "log").open("w") as log, Client(stderr=log) as client:
        client.initialize(project.root).notify("textDocument/didOpen", {"textDocument": item})
        assert error_code(client, "workspace/executeCommand", {"command": "none", "arguments": ["Pl4nted"]})
    written = (tmp_path / "log").read_text()
    assert "Unable to deserialize" in written and "Pl4nted" not in written
