"""The text of a hover. It fits a screen, however many places a setting has."""

from collections.abc import Sequence
from dataclasses import dataclass

from ctx_lsp.analysis.related.lenses import stands_on
from ctx_lsp.lsp.markup import PlainText, one_line
from ctx_lsp.lsp.uris import child_uri
from ctx_lsp.model.contexts import Commit, Hit, Related
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.settings import Finding, Role, Severity, Statement

MOST_ROWS = 7
MOST_ROWS_OF_THIS_FILE = 3
MOST_NOTES = 2
MOST_FINDINGS = 2
LINKS_IN_A_GROUP = 3
HITS_BESIDE_A_SETTING = 3
HITS_ALONE = 5

_NAME_WIDTH, _VALUE_WIDTH, _PATH_WIDTH, _EXCERPT_WIDTH, _SENTENCE_WIDTH = 60, 44, 48, 76, 160
_GROUPS = {Role.READ: "read", Role.EXAMPLE: "example", Role.HISTORY: "release note", Role.TEST: "test"}
_OTHERS = "other place"
_HIT_KINDS: dict[str, str] = {
    ContextType.SOURCE_CODE: "code",
    ContextType.CONFIG: "config",
    ContextType.DOCUMENTATION: "doc",
    ContextType.TEST: "test",
    ContextType.BUILD_LOG: "build",
    ContextType.COMMIT: "commit",
}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def hit_kind(hit: Hit) -> str:
    return _HIT_KINDS.get(hit.context.type, "related")


def place_label(path: str, line: int) -> str:
    """A long path keeps its first folder, which tells modules apart, and as much of its end as fits."""
    first, *rest = path.split("/")
    while len(path) > _PATH_WIDTH and len(rest) > 1:
        del rest[0]
        path = "/".join([first, "…", *rest])
    return f"{one_line(path, _PATH_WIDTH * 3)}:{line}"


def summary_of(statement: Statement) -> str:
    value = statement.meaning or statement.value
    return f"{statement.role}: {value}" if value else str(statement.role)


def dated_statement(related: Related, path: str, line: int) -> Statement | None:
    """The value whose last change a hover tells: the one under the cursor, else the first."""
    valued = [each for each in related.setting.statements if each.value_span] if related.setting else []
    here = (each for each in valued if stands_on(each, path, line))
    return next(here, valued[0] if valued else None)


@dataclass(frozen=True, slots=True)
class HoverText:
    markup: PlainText
    root_uri: str
    path: str
    line: int

    def of(self, related: Related, change: tuple[Statement, Commit] | None) -> str:
        setting = related.setting
        blocks = [self.markup.strong(self.markup.code(setting.name if setting else related.name, _NAME_WIDTH))]
        if setting:
            blocks += [self._conflict(finding) for finding in setting.findings[:MOST_FINDINGS]]
            blocks.append(self._statements(setting.statements))
        if change:
            blocks.append(self._change(*change))
        if hits := related.hits[: HITS_BESIDE_A_SETTING if setting else HITS_ALONE]:
            blocks.append("\n".join(["Related:"] * bool(setting) + [self._hit(hit) for hit in hits]))
        return "\n\n".join(filter(None, blocks))

    def _is_here(self, statement: Statement) -> bool:
        return stands_on(statement, self.path, self.line)

    def _link(self, path: str, line: int) -> str:
        label = "this line" if (path, line) == (self.path, self.line) else place_label(path, line)
        return self.markup.link(label, f"{child_uri(self.root_uri, path)}#L{line}")

    def _conflict(self, finding: Finding) -> str:
        """Worded from the place that is nearest to the cursor."""
        distances = [(each.path != self.path, abs(each.span.line - self.line)) for each in finding.locations]
        nearest = distances.index(min(distances))
        there = finding.locations[nearest]
        message = finding.messages[nearest]
        if there.path != self.path:
            message = message.replace(" here", f" in {place_label(there.path, there.span.line)}", 1)
        label = "Conflict:" if finding.severity in (Severity.ERROR, Severity.WARNING) else "Note:"
        text = f"{self.markup.strong(label)} {self.markup.prose(message, _SENTENCE_WIDTH * 2)}"
        return (
            f"{text}{self.markup.line_break}Same setting: {self.markup.prose(finding.reason, _SENTENCE_WIDTH)}"
            if finding.reason
            else text
        )

    def _statements(self, statements: Sequence[Statement]) -> str:
        rows: list[Statement] = []
        groups: dict[str, list[Statement]] = {}
        for each in statements:
            is_crowding = (
                each.path == self.path and sum(row.path == self.path for row in rows) >= MOST_ROWS_OF_THIS_FILE
            )
            if each.role in _GROUPS or len(rows) >= MOST_ROWS or is_crowding:
                groups.setdefault(_GROUPS.get(each.role, _OTHERS), []).append(each)
            else:
                rows.append(each)
        noted = self._notes(rows)
        lines = [self._row(row, noted.get(row, "")) for row in rows]
        return "\n".join(lines + [self._group(noun, members) for noun, members in groups.items()])

    def _notes(self, rows: Sequence[Statement]) -> dict[Statement, str]:
        """The docs' own sentences come first. A comment at the cursor is already on the screen."""
        notes: dict[Statement, str] = {}
        for row in sorted(rows, key=lambda row: row.type != ContextType.DOCUMENTATION):
            if row.note and not self._is_here(row) and row.note not in notes.values() and len(notes) < MOST_NOTES:
                notes[row] = row.note
        return notes

    def _row(self, statement: Statement, note: str) -> str:
        value = self.markup.code(statement.meaning or statement.value or "", _VALUE_WIDTH)
        row = f"- {statement.role} {value}".rstrip()
        return self._with_excerpt(
            f"{row} · {self._link(statement.path, statement.span.line)}", self.markup.prose(note, _SENTENCE_WIDTH)
        )

    def _group(self, noun: str, members: Sequence[Statement]) -> str:
        places = list(dict.fromkeys((each.path, each.span.line) for each in members))
        links = ", ".join(self._link(*place) for place in places[:LINKS_IN_A_GROUP])
        more = ", …" if len(places) > LINKS_IN_A_GROUP else ""
        return f"- {counted(len(places), noun)} · {links}{more}"

    def _change(self, statement: Statement, commit: Commit) -> str:
        markup = self.markup
        where = (
            "" if self._is_here(statement) else f" in {markup.prose(statement.path.rpartition('/')[2], _PATH_WIDTH)}"
        )
        return (
            f"Last changed{where} on {markup.prose(commit.date[:10], 10)} by {markup.prose(commit.author, 30)}"
            f" · {markup.code(commit.hash[:7], 7)} {markup.prose(commit.subject, _EXCERPT_WIDTH)}"
        )

    def _hit(self, hit: Hit) -> str:
        context, markup = hit.context, self.markup
        is_prose = context.type in (ContextType.DOCUMENTATION, ContextType.COMMIT)
        excerpt = (markup.prose if is_prose else markup.code)(hit.snippet, _EXCERPT_WIDTH)
        where = self._link(context.path, hit.snippet_line) if context.path else markup.code(context.name, _NAME_WIDTH)
        return self._with_excerpt(f"- {hit_kind(hit)} · {where}", excerpt)

    def _with_excerpt(self, row: str, excerpt: str) -> str:
        return f"{row}{self.markup.line_break}  ↳ {excerpt}" if excerpt else row
