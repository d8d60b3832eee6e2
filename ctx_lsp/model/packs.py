"""Source passages that answer a question within a budget of tokens."""

from dataclasses import dataclass

from ctx_lsp.model.contexts import Context
from ctx_lsp.model.settings import Finding


@dataclass(frozen=True, slots=True)
class Passage:
    context: Context
    line: int
    end_line: int
    """The lines that `text` holds, which may be only a part of the context."""
    text: str
    reason: str


@dataclass(frozen=True, slots=True)
class Pack:
    question: str
    budget: int
    tokens: int
    """The estimated size of `markdown`; never above the budget."""
    passages: tuple[Passage, ...]
    """Best first. No two share a line."""
    findings: tuple[Finding, ...]
    """The conflicts that touch a passage."""
    truncated: bool
    """Whether something relevant was left out for lack of room."""
    markdown: str
    """The passages and conflicts, ready for a prompt."""
