"""DocBook."""

from ctx_lsp.extract.docs.facts import facts_of
from ctx_lsp.extract.docs.outline import Outline
from ctx_lsp.extract.docs.tags import tagged_blocks
from ctx_lsp.model.facts import Facts


def read_docbook(text: str) -> Facts:
    return facts_of(Outline(text, tagged_blocks(text)[0]))
