import pytest

from tests.cli.calls import UART
from tests.support import Project


@pytest.fixture(scope="session")
def _uart_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uart")
    Project(folder / "project").write(UART)
    return folder


@pytest.fixture
def uart(_uart_folder, private_cache, monkeypatch):
    """The UART project outside git, for tests that change nothing. They share it, so it is indexed once."""
    monkeypatch.setenv("CTX_LSP_CACHE_DIR", str(_uart_folder / "cache"))
    return _uart_folder / "project"
