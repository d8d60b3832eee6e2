import pytest

from tests.support import Project


@pytest.fixture(scope="module")
def snapshot_of(tmp_path_factory):
    """Cases are laid over one empty workspace, which spares each a worker process of its own."""
    with pytest.MonkeyPatch.context() as patch, Project(tmp_path_factory.mktemp("cases")) as project:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield project.workspace().snapshot
