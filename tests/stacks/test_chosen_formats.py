"""The setting `formats`."""

import pytest

from ctx_lsp.config import load_config
from ctx_lsp.extract.formats import FORMATS
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.files import CHOOSABLE_FORMATS


def values(workspace):
    with workspace.snapshot() as snapshot:
        return [claim.value for claim in snapshot.claims("site.vars")]


def test_a_pattern_gives_saved_files_and_buffers_their_format(project):
    workspace = project.write("//- site.vars\nwait: 3\n").workspace()
    workspace.set_buffer("site.vars", "wait: 4\n")
    assert values(workspace) == []
    project.write('//- .ctx-lsp.toml\n[formats]\n"*.vars" = "yaml"\n')
    workspace.refresh()
    assert values(workspace) == ["4"]
    workspace.close_buffer("site.vars")
    assert values(workspace) == ["3"]


def test_an_unknown_format_is_refused_with_the_known_ones(project):
    project.write('//- .ctx-lsp.toml\n[formats]\n"*.vars" = "yamel"\n')
    with pytest.raises(UserError, match="one of yaml, json"):
        load_config(project.root)


def test_every_format_of_a_file_can_be_chosen():
    assert FORMATS.keys() ^ set(CHOOSABLE_FORMATS) == {"commit", "descriptor", "log"}
