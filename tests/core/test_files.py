"""What paths say about files, and what every reader's facts have in common."""

import pytest

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.extract.formats import describe_file
from ctx_lsp.text.ids import context_id, parse_context_id

REGISTERS = "".join(f"#define UART_F{bit}_Pos {bit}U\n#define UART_F{bit} (1U << {bit})\n" for bit in range(150))


@pytest.mark.parametrize(
    ("path", "head", "format", "purpose"),
    [
        ("CONFIG/APP.YML", "", "yaml", "main"),
        (".env.example", "", "dotenv", "example"),
        ("conf/app-default.xml", "<configuration>", "xml", "defaults"),
        ("man/tool.xml", "<refentry>", "docbook", "main"),
        ("tool.1", ".TH TOOL 1", "man", "main"),
        ("Web.config", "<?xml", "xml", "main"),
        ("bin/run", "#!/usr/bin/env bash", "shell", "main"),
        ("src/main/java/com/example/demo/App.java", "", "java", "main"),
        ("src/AppTest.java", "", "java", "test"),
        ("src/contest.py", "", "python", "main"),
        ("third_party/zlib/tests/a.c", "", "c", "vendored"),
        ("deploy/prod.yaml", "", "yaml", "deployment"),
        ("docs/changelog.md", "", "markdown", "history"),
        ("package-lock.json", "", "text", "data"),
        ("trunk/utest/config.cpp", "", "cpp", "test"),
        ("checks/config.cpp", "#include <gtest/gtest.h>\n", "cpp", "test"),
        ("src/Shop.Examples.Web/Startup.cs", "", "csharp", "example"),
        ("src/wwwroot/lib/tabs/tabs.js", "", "javascript", "vendored"),
        ("docs/conf.py", "", "python", "tooling"),
        ("usb_config_template.h", "", "cpp", "example"),
        pytest.param("chip/uart.h", REGISTERS, "text", "data", id="register map"),
        pytest.param("board/options.h", REGISTERS.replace("_Pos", "_SIZE"), "cpp", "main", id="many options"),
        ("report.json", '{"findings": []', "text", "data"),
    ],
)
def test_format_and_purpose(path, head, format, purpose):
    info = describe_file(path, head)
    assert (info.format, info.purpose) == (format, purpose)


def test_no_two_regions_share_a_name():
    facts = extract("markdown", "# A\n# A\n# A~2\n")
    assert len({region.qualified_name for region in facts.regions}) == len(facts.regions) == 4


def test_an_id_keeps_every_character_of_its_path():
    id = context_id("local", "文档/a #1 50%.md", "超时 #2")
    assert id == "mcp://local/文档/a%20%231%2050%25.md#超时%20%232"
    assert parse_context_id(id) == ("文档/a #1 50%.md", "超时 #2")
