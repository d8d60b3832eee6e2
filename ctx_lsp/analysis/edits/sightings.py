"""A literal with all that its file says of it: its names, the words around it, and its role."""

import re
from bisect import bisect_right
from dataclasses import replace
from typing import NamedTuple

from ctx_lsp.analysis.edits.literals import Literal, numbers_in
from ctx_lsp.analysis.edits.names import MOST_USES, names_around, telling_names
from ctx_lsp.analysis.edits.owners import LABEL, Owner, Tie, comment_text, owner_in_syntax
from ctx_lsp.analysis.edits.prose_owners import owner_in_prose
from ctx_lsp.analysis.settings.assertions import Assertion, resolve, role_of, users
from ctx_lsp.analysis.settings.constants import evaluate
from ctx_lsp.extract.formats import PLAIN
from ctx_lsp.model.facts import Claim, ContextType, Form, Kind, Region, Span, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.model.settings import Role
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import context_words, near_words, setting_name
from ctx_lsp.text.values.kinds import Number, Value
from ctx_lsp.text.values.literals import read_literal
from ctx_lsp.text.values.units import unit_named

_SPARED_PURPOSES = (Purpose.TEST, Purpose.HISTORY, Purpose.VENDORED, Purpose.DATA, Purpose.TOOLING)
_HISTORY_HEADING = re.compile(
    r"(?i)\b(?:change ?log|history$|release notes|what'?s new|upgrad(?:e|ing) (?:from|to|notes|guide)"
    r"|migrati\w+ (?:from|to|guide)|breaking changes)\b|(?:^|[/.> ])\[?v?\d+\.\d+\.\d+\]?(?:$|[/> ])"
    r"|更新日志|变更记录|版本历史|升级说明"
)
_HOST = re.compile(r"""(?://[\w.-]+|localhost|\d\.\d+|[(=\s]["']):$""")
_RUNNING_TEXT = re.compile(r"(?i)\b(?:the|is|to|of|be|by|are|with|will) [a-z]+ |default:? |[^\x00-\x7f]{2}")
_TRAILING_COMMENT = re.compile(r"""^(?:[^"']|"[^"]*"|'[^']*')*?\s(?:#(?![0-9a-fA-F]{3})|//|/\*|<!--)""")
_DEFINITION = re.compile(
    r"\s*(?:[\w ]*\b(?:const|final|static|define|constexpr)\b[^()]*|(?:\w+ )*[A-Z][A-Z\d_]+[^()]*=|@\w+|define\(.*,)"
    r"[\s\"']*$"
)
_MIGRATION_OR_TOOL = re.compile(r"(?i)(?:^|/)(?:migrat(?:e|ions?)/.*|alembic/.*|V\d[\d._]*__\w+\.sql|\.settings/.*)$")


class Sighting(NamedTuple):
    file: FileInfo
    span: Span
    written: str
    value: Value
    """With the unit that its name states."""
    names: tuple[str, ...]
    name_line: int
    tie: Tie
    sentence: str
    subject: str
    role: Role
    section: frozenset[str]
    """The telling words of the nearest key, type or heading around it."""
    words: frozenset[str]
    """Those of all that is around it, and of its path."""
    is_declared: bool
    """It gives a setting its value, as opposed to an argument or an assignment in passing."""
    is_in_an_address: bool
    is_nested: bool
    is_a_constant: bool
    is_a_read: bool
    claim: Claim | None

    @property
    def name(self) -> str:
        return self.names[0] if self.names else "the value"

    @property
    def placed(self) -> PlacedClaim:
        """As the reader's claim where that is of this very literal, so that a baseline knows it under any rule."""
        if self.claim and (self.claim.value or "").strip("\"'`") == self.written:
            return PlacedClaim(self.file, self.claim)
        form = Form.DOCUMENTED if self.sentence else Form.CONSTANT if self.is_code else Form.ENTRY
        name_span = Span(self.name_line, 1, self.name_line, 1)
        return PlacedClaim(self.file, Claim(self.name, form, name_span, self.written, self.span))

    @property
    def is_code(self) -> bool:
        return self.file.type == ContextType.SOURCE_CODE and self.role not in (Role.DOCUMENTED, Role.EXAMPLE)


def is_spared(file: FileInfo) -> bool:
    """Tests, history and what others wrote may keep any value."""
    is_sample_program = (
        file.purpose == Purpose.EXAMPLE and file.type == ContextType.SOURCE_CODE and file.format != PLAIN
    )
    return (
        file.purpose in _SPARED_PURPOSES
        or bool(_MIGRATION_OR_TOOL.search(file.path))
        or file.type == ContextType.BUILD_LOG
        or is_sample_program
    )


def claim_at(snapshot: Snapshot, path: str, line: int, start: int, end: int) -> Claim | None:
    """The one whose value holds these columns, which count from 0."""
    return next(
        (
            claim
            for claim, span in _claims_by_line(snapshot, path).get(line, ())
            if span.column - 1 <= start and end < span.end_column
        ),
        None,
    )


@remembered
def _claims_by_line(snapshot: Snapshot, path: str) -> dict[int, list[tuple[Claim, Span]]]:
    found: dict[int, list[tuple[Claim, Span]]] = {}
    for claim in snapshot.claims(path):
        if (span := claim.value_span) and span.line == span.end_line:
            found.setdefault(span.line, []).append((claim, span))
    return found


@remembered
def sighting_of(snapshot: Snapshot, file: FileInfo, line: int, literal: Literal) -> Sighting | None:
    """None where the literal states nothing: in arithmetic, as a bound or an example, in a test or in history."""
    lines, (start, end, value, _) = snapshot.lines(file.path), literal
    text, region = lines[line - 1], _region_at(snapshot, file.path, line)
    claim = claim_at(snapshot, file.path, line, start, end)
    assertion = resolve(snapshot, PlacedClaim(file, claim)) if claim else None
    is_doc = file.type == ContextType.DOCUMENTATION
    if region.type == ContextType.TEST or (is_doc and _HISTORY_HEADING.search(region.qualified_name)):
        return None
    is_prose = is_doc or _is_in_prose(text, start, end, file.format)
    if is_prose:
        owner = owner_in_prose(lines, line - 1, start, end, region.line - 1 if is_doc else -1)
    else:
        owner = owner_in_syntax(lines, line - 1, start, end)
    if owner and not owner.names and is_doc and region.kind == Kind.SECTION:
        owner = owner._replace(names=(region.name,), line=region.name_line - 1)
    if claim and assertion:
        owner = _as_parsed(snapshot, assertion, owner, text[start:end])
    if owner is None or (role := _role(snapshot, file, assertion, owner, text, is_prose)) in (Role.TEST, Role.BOUND):
        return None
    names = telling_names(snapshot, file, line, owner.names, claim, is_prose)
    around = names_around(lines, owner.line, region, claim, names)
    is_passing = (
        claim and claim.form in (Form.ARGUMENT, Form.INITIAL) and not claim.traits & (Trait.STARTING | Trait.GUARDED)
    )
    if isinstance(value, Number) and value.unit is None:
        units = [setting_name(name).unit for name in names] + [unit_named(claim.unit) if claim else None]
        value = replace(value, unit=next(filter(None, units), None))
    is_quoted_key = any(mark + name in lines[owner.line] for name in names[:1] for mark in ("'", '"', "${"))
    is_defined = file.format == PLAIN and bool(_DEFINITION.match(text[:start]))
    context = map(context_words, (*around, *names, *file.path.split("/")[-3:-1]))
    return Sighting(
        file=file,
        span=Span(line, start + 1, line, end + 1),
        written=text[start:end],
        value=value,
        names=names,
        name_line=owner.line + 1,
        tie=owner.tie,
        sentence=owner.sentence,
        subject=owner.subject,
        role=role,
        section=next(filter(None, map(context_words, around)), frozenset()),
        words=near_words(file.path, ()).union(*context),
        is_declared=owner.tie is not Tie.PASSING and not is_passing,
        is_in_an_address=bool(_HOST.search(text[:start])),
        is_nested=text.startswith(" "),
        is_a_constant=claim.form == Form.CONSTANT if claim else is_defined,
        is_a_read=claim.form == Form.READ if claim else is_quoted_key,
        claim=claim,
    )


def meaning_at(snapshot: Snapshot, place: Sighting, written: str) -> Value | None:
    """What `written` would mean in place of the value of `place.placed`."""
    if place.placed.claim == place.claim:
        value = evaluate(snapshot, place.placed, written)
    else:
        whole = [each.value for each in numbers_in(written) if each.end - each.start == len(written)]
        value = whole[0] if whole else read_literal(written)
    if isinstance(value, Number) and value.unit is None and isinstance(place.value, Number):
        return replace(value, unit=place.value.unit)
    return value


def _region_at(snapshot: Snapshot, path: str, line: int) -> Region:
    regions = snapshot.regions(path)
    for index in range(bisect_right(regions, line, key=lambda region: region.line) - 1, 0, -1):
        if line <= regions[index].end_line and regions[index].kind != Kind.CHUNK:
            return regions[index]
    return regions[0]


def _is_in_prose(line: str, start: int, end: int, format: str) -> bool:
    """In a comment, or in a text between quotes or tags, or on a line that is part of one."""
    code = line[:start].replace("//", "/") if format == "python" else line[:start]
    if comment_text(line) is not None or _TRAILING_COMMENT.match(code):
        return True
    before, after = re.split(r"[<>]", line[:start])[-1], re.split(r"[<>]", line[end:])[0]
    if re.search(r"[=(]", before.partition('"')[0]) or before.lstrip().startswith('"'):
        before, after = before.rpartition('"')[2], after.partition('"')[0]
    return (
        len(f"{before} {after}".split()) > 2 and bool(_RUNNING_TEXT.search(f"{before}0{after}")) and "=" not in before
    )


def _as_parsed(snapshot: Snapshot, assertion: Assertion, owner: Owner | None, written: str) -> Owner:
    """A reader knows better than the layout does, and also knows the keys that fall back on a constant."""
    claim = assertion.claim
    keys = [user for user in users(snapshot, assertion)[:MOST_USES] if user.claim.form in (Form.READ, Form.INITIAL)]
    parsed = [name.written for each in (assertion, *keys) for name in each.names if not LABEL.fullmatch(name.written)]
    is_part = len((claim.value or "").strip("\"'`")) > len(written) and owner and owner.tie is Tie.PASSING
    tie = Tie.PASSING if is_part else Tie.CALLED_DEFAULT if assertion.has(Trait.LOOSE) else Tie.DIRECT
    names = tuple(dict.fromkeys((*parsed, *(owner.names if owner else ()))))
    return Owner(names, claim.name_span.line - 1, tie, owner.sentence if owner else "")


def _role(
    snapshot: Snapshot, file: FileInfo, parsed: Assertion | None, owner: Owner, line: str, is_prose: bool
) -> Role:
    if parsed and parsed.claim.form not in (Form.COMMENTED, Form.DOCUMENTED):
        return role_of(snapshot, parsed)
    if is_prose:
        is_sample = not (parsed or owner.sentence or "|" in line or comment_text(line) is not None)
        return Role.EXAMPLE if is_sample else Role.DOCUMENTED
    by_purpose = {Purpose.EXAMPLE: Role.EXAMPLE, Purpose.DEPLOYMENT: Role.OVERRIDE, Purpose.DEFAULTS: Role.DEFAULT}
    if role := by_purpose.get(Purpose(file.purpose)):
        return role
    return Role.CONFIGURED if file.type == ContextType.CONFIG else Role.DEFAULT
