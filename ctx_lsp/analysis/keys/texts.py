"""A file's text beside its facts. It may be the real text, where the snapshot's has its secrets masked."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from ctx_lsp.analysis.graph.cursor import language_of
from ctx_lsp.analysis.keys.quoting import Quotes
from ctx_lsp.extract.formats import FORMATS, PLAIN
from ctx_lsp.model.facts import Claim, ContextType, Region, Span
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.positions import LineIndex

UNWRITTEN = (ContextType.BUILD_LOG, ContextType.COMMIT)
"""The types of file that nobody edits."""
_SCRIPT_OR_TEMPLATE = re.compile(
    r"(?:^|/)\.?[^/.]*$|\.(?:bat|cmd|ps1|fish|tpl|tmpl|j2|template|in|dist|example|sample)$"
)
_BETWEEN_LETTERS = b"_-.:\\"


def holds_letters(text: str, letters: str) -> bool:
    """A quick test of whether a name in any spelling may end in these letters."""
    squeezed = text.encode(errors="replace").translate(None, _BETWEEN_LETTERS)
    return letters.encode() in squeezed.lower() if letters.isascii() else letters in squeezed.decode().lower()


class Text:
    def __init__(self, snapshot: Snapshot, file: FileInfo, content: str) -> None:
        self.snapshot, self.file, self.content = snapshot, file, content
        self.is_config = FORMATS[file.format].type is ContextType.CONFIG
        self.is_doc = file.type == ContextType.DOCUMENTATION
        is_a_script = file.format == "shell" or (file.format == PLAIN and _SCRIPT_OR_TEMPLATE.search(file.path))
        self.language = None if is_a_script else language_of(file)
        """None where there are no identifiers. A shell's variables are the environment's."""

    @cached_property
    def index(self) -> LineIndex:
        return LineIndex(self.content)

    @property
    def lines(self) -> list[str]:
        return self.index.lines

    @cached_property
    def regions(self) -> tuple[Region, ...]:
        return self.snapshot.regions(self.file.path)

    @cached_property
    def quotes(self) -> Quotes:
        return Quotes(self.content, self.language or "")

    @cached_property
    def claims_by_line(self) -> dict[int, list[Claim]]:
        by_line = defaultdict(list)
        for claim in self.snapshot.claims(self.file.path):
            by_line[claim.name_span.line].append(claim)
        return dict(by_line)

    def written_at(self, span: Span) -> str:
        return "".join(line[span.column - 1 : span.end_column - 1] for line in self.lines[span.line - 1 : span.line])

    def where(self, offset: int) -> str:
        return f"{self.file.path}:{self.index.position(offset)[0]}"


Texts = Callable[[str], Iterable[Text]]
"""Every text of the workspace that may hold these letters."""
