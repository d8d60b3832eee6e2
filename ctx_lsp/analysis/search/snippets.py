"""The line of a context that matches best."""

import re
from collections.abc import Iterable

from ctx_lsp.analysis.search.forms import Form, root_of
from ctx_lsp.analysis.search.scoring import Scored
from ctx_lsp.model.contexts import Context, Hit
from ctx_lsp.model.facts import Kind
from ctx_lsp.store import postings
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.tokens import fold, is_cjk

MAX_SNIPPET_LENGTH = 200
_LEAD_IN = 60


def highlights(forms: Iterable[Form]) -> tuple[str, ...]:
    """Lower-case strings that the matching words of a text start with."""
    found: list[str] = []
    for form in forms:
        if all(map(is_cjk, form.words)):
            found.append("".join(word[0] for word in form.words[:-1]) + form.words[-1])
        else:
            found += [root_of(word) for word in form.words if len(word) > 1 or len(form.words) == 1]
    return tuple(dict.fromkeys(found))


def pattern_of(strings: Iterable[str]) -> re.Pattern[str]:
    """For text that is folded and in lower case."""
    return re.compile("|".join(map(re.escape, sorted(strings, key=len, reverse=True))) or "(?!)")


def hit_of(snapshot: Snapshot, scored: Scored, pattern: re.Pattern[str]) -> Hit:
    """Of lines that match equally well, the one with the name wins, and then the first."""
    name_line, own_lines = postings.saved_text(snapshot, scored.context)
    is_nameless = scored.context.kind in (Kind.FILE, Kind.CHUNK)
    lines = [each for each in own_lines if each[1].strip()] if is_nameless else []
    lines = lines or [name_line, *own_lines]
    plain = fold("\n".join([line for _, line in lines])).lower().split("\n")
    matches = [len(set(found)) if found else 0 for found in map(pattern.findall, plain)]
    best = matches.index(max(matches))
    first = pattern.search(plain[best])
    context = snapshot.context_by_rowid(scored.context.rowid)
    return hit_at(context, scored, lines[best][1], lines[best][0], first.start() if first else 0)


def hit_at(context: Context, scored: Scored, line: str, number: int, column: int, reason: str = "") -> Hit:
    """A long line is cut around `column`."""
    snippet = line.strip()
    if len(snippet) > MAX_SNIPPET_LENGTH:
        start = column - _LEAD_IN if column > MAX_SNIPPET_LENGTH - _LEAD_IN else 0
        end = start + MAX_SNIPPET_LENGTH - 2
        snippet = "…" * (start > 0) + line[start:end].strip() + "…" * (end < len(line))
    parts = tuple((name, value) for name, value in scored.parts if value)
    return Hit(context, scored.score, snippet, number, reason, parts)
