import pytest

from ctx_lsp.analysis.symbols import find_symbols
from tests.support import Project

FILES = """
    //- uart.c
    int connect_uart(void) {}
    int connect(void) {}
    int set_uart_timeout(void) {}
    int Timeout;
    //- tests/test_uart.c
    int connect(void) {}
    //- uart.yaml
    uart:
      timeout: 3
    spi:
      # 片选保持时间
      timeout: 4
      mode: 0  # 时钟极性
    //- README.md
    # 串口超时

    # Café menu
"""


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Project(tmp_path_factory.mktemp("symbols")) as project:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield project.write(FILES).snapshot()


def found(snapshot, query, limit=100):
    return [context.qualified_name for context in find_symbols(snapshot, query, limit)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        *((query, ["connect_uart"]) for query in ("connectUart", "CONNECT-UART", "connect_u", "cu", "conUa")),
        ("conn", ["connect", "connect_uart", "connect"]),
        ("Timeout", ["Timeout", "uart.timeout", "spi.timeout", "set_uart_timeout"]),
        ("uart timeout", ["uart.timeout", "set_uart_timeout"]),
        ("spi.time", ["spi.timeout"]),
        ("sut", ["set_uart_timeout"]),
        ("超时", ["串口超时"]),
        ("片选保持", ["spi.timeout"]),
        ("极性", ["spi.mode"]),
        ("spi.", ["spi.timeout", "spi.mode"]),
        ("connect_uart.", ["connect_uart"]),
        ("cafe", ["café-menu"]),
        *((query, []) for query in ('"', "%", "nothing", ".", "。", "\ud800")),
    ],
)
def test_symbols(snapshot, query, expected):
    assert found(snapshot, query) == expected


def test_a_limit_keeps_the_likelier_definition(snapshot):
    assert [context.path for context in find_symbols(snapshot, "connect", 1)] == ["uart.c"]
    assert len(found(snapshot, "", 3)) == 3


def test_a_buffer_gives_the_symbols_that_saving_it_would(project):
    workspace = project.write(FILES).workspace()
    edited = "// 片选\nint connect_spi(void) {}\nstruct uart { int timeout; };\nint get_uart_timeout(void) {}\n"

    def answers():
        with workspace.snapshot() as snapshot:
            return [
                find_symbols(snapshot, query)
                for query in ("conn", "timeout", "uart timeout", "gut", "spi", "uart.", "片选")
            ]

    workspace.set_buffer("uart.c", edited)
    unsaved = answers()
    workspace.close_buffer("uart.c")
    project.write_file("uart.c", edited)
    workspace.refresh()
    assert unsaved == answers()
    assert [context.name for context in unsaved[0]] == ["connect_spi", "connect"]
