import pytest

from tests.lsp.client import Client


@pytest.fixture
def connect(project):
    """Starts a server on the project, or on other roots, and waits for its index."""

    def connected(*roots, **keywords):
        return project.enter_context(Client()).initialize(*(roots or [project.root]), **keywords).wait_until_indexed()

    return connected
