import pytest

from tests.index.support import Parses


@pytest.fixture
def parses(monkeypatch, tmp_path):
    return Parses(monkeypatch, tmp_path / "parses.log")
