"""Files in any encoding are read or named, and a garbled value is never compared."""

import encodings.aliases
from types import SimpleNamespace

import pytest

from ctx_lsp.indexing.logs import read_log_text
from ctx_lsp.model.facts import Span
from ctx_lsp.text.decoding import decode_text
from ctx_lsp.workspace import Workspace
from tests.cli.calls import call, reported_values

MARKED = ["utf-8", "utf-16-le", "utf-16-be"]


def check(project):
    result = call(project, "check", "--format", "json")
    return reported_values(result), {problem["path"]: problem["message"] for problem in result.json["problems"]}


def test_every_codec_name_of_python_means_what_it_does_there():
    tried = 0
    for name in {*encodings.aliases.aliases, *encodings.aliases.aliases.values(), "utf-8-sig", "GBK"}:
        for text in ("wait = 3", "Größe", "超时", "тест", "\x80"):
            try:
                data = text.encode(name)
            except (LookupError, UnicodeError):
                continue
            assert decode_text(data, name) == data.decode(name), name
            tried += 1
    assert tried > 500


@pytest.mark.parametrize("encoding", MARKED)
def test_a_byte_order_mark_decides_for_settings_config_and_code(project, encoding):
    files = {
        ".ctx-lsp.toml": 'exclude = ["old/"]\n[encodings]\n"*.ini" = "gbk"\n',
        "pump.ini": "[pump]\r\nqueue_depth = 7 ; 队列\r\n",
        "old/pump.ini": "[pump]\nqueue_depth = 9\n",
        "pump.py": "QUEUE_DEPTH = 9\n",
    }
    for path, text in files.items():
        project.write_file(path, f"\ufeff{text}".encode(encoding))
    assert check(project) == ([["7", "9"]], {})


@pytest.mark.parametrize("encoding", [*MARKED, "utf-32-le"])
def test_a_log_with_a_byte_order_mark(tmp_path, encoding):
    (tmp_path / "log").write_bytes("\ufeff构建\r\nFAILED\r\n".encode(encoding))
    assert read_log_text(tmp_path / "log", "utf-32" if "32" in encoding else "utf-8") == "构建\nFAILED\n"


@pytest.mark.parametrize(("label", "encoding"), [("Kärnten", "latin-1"), ("模式", "gbk"), ("华东", "gbk")])
def test_a_garbled_value_is_named_and_not_compared(project, label, encoding):
    text = "# 水泵\n".encode("gbk") + f"pump.site_label={label}\npump.queue_depth=7\n".encode(encoding)
    project.write_file("pump.properties", text)
    project.write_file("pump.py", f'SITE_LABEL = "{label}"\nQUEUE_DEPTH = 9\n')
    values, problems = check(project)
    assert values == [["7", "9"]]
    assert "[encodings]" in problems["pump.properties"]


def test_a_number_whose_unit_is_garbled_is_not_compared(project):
    project.write_file("README.md", "## `drain_wait_s`\n\nDefault: 2 分钟\n".encode("gbk"))
    project.write_file("pump.py", 'config.get("drain_wait_s", 120)\n')
    values, problems = check(project)
    assert (values, list(problems)) == ([], ["README.md"])


def test_check_names_unread_docs_and_code_but_no_ordinary_binary_file(project):
    for path in ("guide.md", "pump.c", "vendor/lib.c", "notes.txt"):
        project.write_file(path, "// 水泵\n".encode("gbk"))
    project.write_file("Pump.cs", "class Pump {}\n".encode("utf-16-be"))
    for path in ("logo.png", "clip.ts", "firmware.bin", "._pump.c"):
        project.write_file(path, bytes(range(256)))
    _, problems = check(project)
    assert list(problems) == ["Pump.cs", "guide.md", "pump.c"]
    assert "UTF-16" in problems["Pump.cs"]


def test_the_last_change_of_a_value_follows_the_encodings_setting(project):
    project.write_file(".ctx-lsp.toml", '[encodings]\n"*.py" = "gbk"\n')
    for subject, site in (("Start", "华东"), ("Move north", "华北")):
        project.write_file("app.py", f'SITE = "{site}"\n'.encode("gbk"))
        project.commit(subject)
    statement = SimpleNamespace(path="app.py", name="SITE", value='"华北"', span=Span(1, 8, 1, 12))
    statement.name_span = Span(1, 1, 1, 5)
    assert Workspace(project.root).history.last_change(statement).subject == "Move north"
