"""The text of a hover."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ctx_lsp.analysis.related.lenses import stands_on
from ctx_lsp.lsp.hover_rows import TESTS, Row, adds_words, arrange
from ctx_lsp.lsp.labels import PATH_WIDTH, counted, hit_kind, place_label
from ctx_lsp.lsp.markup import PlainText
from ctx_lsp.lsp.uris import child_uri
from ctx_lsp.model.contexts import Commit, Hit, Read, Related
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.settings import Finding, Severity, Statement
from ctx_lsp.text.left_out import more_files

MOST_FINDINGS = 2
MOST_ENTRIES = 2
LINKS_IN_A_GROUP = 2
LINKS_TO_FILL = 5
"""Where a setting has few other places, its reads and examples show more links."""
HITS_BESIDE_A_SETTING = 3
HITS_ALONE = 5
_NAME_WIDTH, _VALUE_WIDTH, _EXCERPT_WIDTH, _SENTENCE_WIDTH = 60, 44, 84, 168


@dataclass(frozen=True, slots=True)
class HoverText:
    markup: PlainText
    root_uri: str
    path: str
    line: int
    _linked: set[str] = field(default_factory=set, init=False)
    """The files that the text links to so far."""

    def of(self, related: Related, change: tuple[Statement, Commit] | None, in_force: str = "") -> str:
        setting = related.setting
        blocks = [self.markup.strong(self.markup.code(setting.name if setting else related.name, _NAME_WIDTH))]
        blocks.append(in_force)
        others = [hit for hit in related.hits if all(hit not in read.hits for read in related.reads)]
        entries = [hit for hit in others if hit.is_entry and setting][:MOST_ENTRIES]
        if setting:
            blocks += [self._conflict(finding) for finding in setting.findings[:MOST_FINDINGS]]
            blocks.append(self._statements(setting.statements, entries, related.name))
        if change:
            blocks.append(self._change(*change))
        if related.reads:
            more = ["- …"] * related.unlisted.has_reads
            blocks.append("\n".join(["Reads:", *map(self._read, related.reads), *more]))
        follows = bool(setting or related.reads)
        room = HITS_BESIDE_A_SETTING - len(entries) if follows else HITS_ALONE
        if hits := _with_a_test([hit for hit in others if hit not in entries], room, bool(setting)):
            blocks.append("\n".join(["Related:"] * follows + [self._hit(hit, related.name) for hit in hits]))
        blocks.append(self._left_out(related))
        return "\n\n".join(filter(None, blocks))

    def _left_out(self, related: Related) -> str:
        statements = related.setting.statements if related.setting else ()
        known = {each.path for each in statements} | {hit.context.path for hit in related.hits if hit.context.path}
        count = len((known | related.unlisted.paths) - self._linked - {self.path})
        return more_files(count, related.unlisted.is_exact) if count else ""

    def _read(self, read: Read) -> str:
        name, value = self.markup.code(read.name, _NAME_WIDTH), self.markup.code(read.value, _VALUE_WIDTH)
        links = self._links((hit.context.path, hit.snippet_line) for hit in read.hits if hit.context.path)
        return f"- {name}{f' = {value}' * bool(read.value)} · {links}"

    def _conflict(self, finding: Finding) -> str:
        """Worded from the place that is nearest to the cursor."""
        markup = self.markup
        there, message = min(
            zip(finding.locations, finding.messages, strict=True),
            key=lambda each: (each[0].path != self.path, abs(each[0].span.line - self.line)),
        )
        if there.path != self.path:
            message = message.replace(" here", f" in {place_label(there.path, there.span.line)}", 1)
        label = "Conflict:" if finding.severity in (Severity.ERROR, Severity.WARNING) else "Note:"
        lines = [f"{markup.strong(label)} {markup.prose(message, _SENTENCE_WIDTH * 2)}"]
        if finding.reason:
            lines.append(f"Same setting: {markup.prose(finding.reason, _SENTENCE_WIDTH)}")
        return markup.line_break.join(lines)

    def _statements(self, statements: Sequence[Statement], entries: Sequence[Hit], name: str) -> str:
        rows, groups = arrange(statements, self.path, self.line)
        lines = [self._row(row) for row in rows] + [self._hit(hit, name) for hit in entries]
        room = LINKS_TO_FILL - len(entries) - sum(each.path != self.path for row in rows for each in row.statements)
        for noun, members in groups.items():
            places = _places(members)
            shown = places[: max(LINKS_IN_A_GROUP, room if noun != TESTS else 0)]
            room -= len(shown)
            lines.append(f"- {counted(len(places), noun)} · {self._links(shown)}{', …' * (shown != places)}")
        return "\n".join(lines)

    def _row(self, row: Row) -> str:
        head = f"- {row.role} {self.markup.code(row.value, _VALUE_WIDTH)}".rstrip()
        links = self._links(_places(row.statements))
        return self._with_excerpt(f"{head} · {links}", self.markup.prose(row.note, _SENTENCE_WIDTH))

    def _change(self, statement: Statement, commit: Commit) -> str:
        markup = self.markup
        file = markup.prose(statement.path.rpartition("/")[2], PATH_WIDTH)
        where = "" if stands_on(statement, self.path, self.line) else f" in {file}"
        return (
            f"Last changed{where} on {markup.prose(commit.date[:10], 10)} by {markup.prose(commit.author, 30)}"
            f" · {markup.code(commit.hash[:7], 7)} {markup.prose(commit.subject, _NAME_WIDTH)}"
        )

    def _hit(self, hit: Hit, name: str) -> str:
        context, markup = hit.context, self.markup
        where = self._links([(context.path, hit.snippet_line)]) if context.path else markup.code(context.name, 12)
        if context.type in (ContextType.DOCUMENTATION, ContextType.COMMIT):
            # A line that holds only the name says less than the heading above it.
            text = next((text for text in (hit.snippet, context.name) if adds_words(text, name)), "")
            excerpt = markup.prose(text, _EXCERPT_WIDTH)
        else:
            excerpt = markup.code(hit.snippet, _EXCERPT_WIDTH)
        return self._with_excerpt(f"- {hit_kind(hit)} · {where}", excerpt)

    def _links(self, places: Iterable[tuple[str, int]]) -> str:
        places = list(places)
        self._linked.update(path for path, _ in places)
        return ", ".join(
            self.markup.link(
                "this line" if (path, line) == (self.path, self.line) else place_label(path, line),
                f"{child_uri(self.root_uri, path)}#L{line}",
            )
            for path, line in places
        )

    def _with_excerpt(self, row: str, excerpt: str) -> str:
        return f"{row}{self.markup.line_break}  ↳ {excerpt}" if excerpt else row


def _with_a_test(hits: list[Hit], room: int, is_of_a_setting: bool) -> list[Hit]:
    """The best that fit. Those of a function or type end with its test, however many docs it has."""
    tests = [] if is_of_a_setting else [hit for hit in hits if hit.context.type == ContextType.TEST][:1]
    return hits[:room] if not tests or tests[0] in hits[:room] else hits[: room - 1] + tests


def _places(statements: Iterable[Statement]) -> list[tuple[str, int]]:
    return list(dict.fromkeys((each.path, each.span.line) for each in statements))
