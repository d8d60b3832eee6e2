"""Finds the occurrences of a name in a text. Claims help, but they leave out repeats and much else."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ctx_lsp.analysis.keys.entries import OPTION_PREFIX
from ctx_lsp.analysis.keys.nesting import sections_at
from ctx_lsp.analysis.keys.occurrences import Occurrence, Usage
from ctx_lsp.analysis.keys.quoting import Quoting
from ctx_lsp.analysis.keys.read_sites import REACH, holds_a_key, is_joined, read_site
from ctx_lsp.analysis.keys.texts import Text
from ctx_lsp.analysis.platforms.charts import reads_a_chart
from ctx_lsp.extract.formats import PLAIN
from ctx_lsp.model.facts import Claim, Form, Kind, Span, Trait
from ctx_lsp.text.key_paths import letters_of, lists_variables, own_sections, split_key
from ctx_lsp.text.tokens import CJK

_LETTER = r"[^\W_]"
_SNAKE = rf"[A-Z][A-Z\d]*+(?:\\?_++[A-Z\d]++)++(?!{_LETTER}|\\?_++{_LETTER})"
_EXPANDED = r"(?:(?<=\$)|(?<=\$\{))[A-Z\d]++(?![a-z_])"
_STEP = rf"(?:{_EXPANDED}|{_SNAKE}|{_LETTER}++(?:\\?(?:_++|-(?!{_SNAKE})){_LETTER}++)*+)"
_CHAIN = re.compile(rf"_*+{_STEP}(?:(?:(?:\[\w*\])*+\.{_STEP})++|(?::(?!\d){_STEP})++)?_*+")
_UNSPACED = re.compile(f"[{CJK}]")
"""These scripts put no space between their words and a key."""
_VARIABLE_IN_A_CHAIN = re.compile(rf"(?<![^.:/])(?:_*+{_SNAKE}_*+|{_EXPANDED})")
_TOUCHES_A_NAME = re.compile(
    r"""(?<![\w-])-D(?=\w) | \\f[BIRP] | \\[ntr] | (?:(?<=\$\{)|(?<=\$))(?:env|sys)[:.] | \bvar\.
    | (?<![\w$])(?P<marks>_{1,2})(?P<emphasized>[^\W_][\w.-]*?)(?P=marks)(?!\w)""",
    re.VERBOSE,
)
_IDENTIFIER = re.compile(r"[\w$]++")
_ACCESS = r"(?:[?&!]?\.(?<!\.\.)|->|::)\s*+"
_OWNERS = re.compile(rf"(?:(?<![\w$])[\w$]++(?:\(\))?\s*+|(?<=[)\]])\s*+){_ACCESS}(?:[\w$]++(?:\(\))?\s*+{_ACCESS})*+$")
_WHOLE_STRING = re.compile(r"""(?<=(["'`]))(?:--)?(?P<key>[\w.:/\[\]-]+?)(?=(?:\[\d*\])*\1)""")
_WITHOUT_PROFILE_AND_INDEX = re.compile(r"(?:%[\w,-]++\.)?(.+?)(?:\[\w*\])*")
_CLOSING_TAG = re.compile(r"(?<=</)[\w.:-]++(?=\s*+>)")
_ADDRESS = re.compile(r"://|^/|/.*\.")
_SETS = re.compile(r"""["']?\s*+(?::(?!\S)|:\s*+["'\d{\[]|=(?!=))|[^<>]*+>[^<]*+</""")
_STARTS_A_LINE = re.compile(r"""(?:\s*+(?:[#;]|//)?\s*+(?:-\s++|export\s++)?|.*[{,]\s*+(?=["'])|.*>\s*+(?=<))["'<]?""")
_IS_COMPARED = re.compile(r"(?:cmp\((?:[^(),]++,)?|\.equals\w*+\(|\bcase|==)\s*+$")
_IN_A_REMARK = re.compile(r"(?:^|\s)(?:#|//)|^\s*;|<!--")
_IN_A_PLACEHOLDER = re.compile(
    r"(?:\$\{[!#]?(?:env[:.]|sys:|\?)?|\$\(?|\$env:|\$ENV\{|%\(|\{\{-?\s*+|%env\((?:\w*+:)*+|\bvar\.|(?<![\w%])%)$"
)
_IN_A_TAG = re.compile(r'\b(?:env\w*|mapstructure|koanf|yaml|toml|ini|hcl):"$')
_ENVIRONMENT = r"(?:process|import\.meta|Bun)\.env\b(?![?!]?[.\[])"
_IN_A_PATTERN = re.compile(rf"[^{{}}]*+\}}\s*+(?::[^=;]*+)?=\s*+{_ENVIRONMENT}")
_IN_THE_ENVIRONMENTS_TYPE = re.compile(r"\binterface (?:ProcessEnv|ImportMetaEnv)\b[^{}]*+\{[^{}]*+$")
_SETTING_FORMS = (Form.ENTRY, Form.DECLARED, Form.COMMENTED)
_NEAR, _FAR = 400, 4000


def occurrences_in(text: Text, letters: str) -> Iterator[Occurrence]:
    """The names that end in these letters."""
    seen: set[Span] = set()
    for hit in _ending_in(letters).finditer(text.content):
        found = occurrence_at(text, *text.index.position(hit.end() - 1))
        if found and found.span not in seen and letters_of(found.written).endswith(letters):
            seen.add(found.span)
            yield found
    for claim in text.snapshot.claims(text.file.path) if text.file.format == "yaml" and "*" in text.content else ():
        if letters_of(claim.name).endswith(letters) and text.written_at(claim.name_span).startswith("*"):
            yield Occurrence(text, claim.name_span, claim.name, Usage.INHERITED, claim.qualifiers, claim)


@lru_cache(maxsize=16)
def _ending_in(letters: str) -> re.Pattern[str]:
    return re.compile(r"[-_.:\\]{0,2}".join(map(re.escape, letters)) + r"(?![a-z\d])", re.IGNORECASE)


def occurrence_at(text: Text, line: int, column: int) -> Occurrence | None:
    """The name that has the character at this place."""
    if closing := _as_closing_tag(text, line, column):
        return closing
    on_the_line = text.claims_by_line.get(line, ())
    claims = (each for each in on_the_line if each.name_span.column <= column < each.name_span.end_column)
    claim = min(claims, key=lambda each: each.form not in (*_SETTING_FORMS, Form.READ), default=None)
    if claim and (known := _as_claimed(text, claim)):
        return known
    if text.language is None:
        is_remark = not text.is_doc and bool(_IN_A_REMARK.search(text.lines[line - 1][: column - 1][-_NEAR:]))
        return _as_region(text, line, column) or _in_prose(text, line, column, claim, is_remark)
    quoting = text.quotes.at(text.index.offset(line, column))
    if quoting is not Quoting.COMMENT and (found := _match_at(_WHOLE_STRING, text.lines[line - 1], column)):
        is_a_path = any(part[0] != found["key"] for part in _VARIABLE_IN_A_CHAIN.finditer(found["key"]))
        is_in_a_message = text.quotes.is_inside(text.index.offset(line, found.start())) and found[1] == "`"
        if not (is_a_path or is_in_a_message or _ADDRESS.search(found["key"])):
            return _as_string(text, Span(line, found.start("key") + 1, line, found.end() + 1), found.start(), claim)
    elif quoting is Quoting.CODE:
        return _in_code(text, line, column, claim)
    return _in_prose(text, line, column, claim, quoting is Quoting.COMMENT)


def _match_at(pattern: re.Pattern[str], line: str, column: int) -> re.Match[str] | None:
    near = pattern.finditer(line, max(column - _NEAR, 0), column + _NEAR)
    return next((each for each in near if each.start() < column <= each.end()), None)


def _as_closing_tag(text: Text, line: int, column: int) -> Occurrence | None:
    """It is whatever its opening tag is."""
    found = _match_at(_CLOSING_TAG, text.lines[line - 1], column) if "</" in text.lines[line - 1] else None
    if found is None or text.language:
        return None
    end, name = text.index.offset(line, found.start() + 1), found[0]
    start = max(text.content.rfind(f"<{name}{after}", 0, end) for after in "> \t\n")
    opening = occurrence_at(text, *text.index.position(start + 1)) if start >= 0 else None
    is_its_own = opening is not None and opening.written == name
    return (
        replace(opening, span=Span(line, found.start() + 1, line, found.end() + 1)) if opening and is_its_own else None
    )


def _as_claimed(text: Text, claim: Claim) -> Occurrence | None:
    span, name, sections = claim.name_span, claim.name, claim.qualifiers
    if text.written_at(span) != name or not re.fullmatch(r"[\w.:/\[\]%-]+", name):
        return None
    if reads_a_chart(claim):
        return Occurrence(text, span, name, Usage.READ, sections[1:], claim)
    if (bare := _WITHOUT_PROFILE_AND_INDEX.fullmatch(name)) and (name := bare[1]) != claim.name:
        span = span._replace(column=span.column + bare.start(1), end_column=span.column + bare.end(1))
    if claim.form not in _SETTING_FORMS or text.is_doc or text.language not in (None, "php"):
        return None
    if text.language:  # Laravel's `config/mail.php` holds `mail.*`.
        sections = (text.file.path.rpartition("/")[2].partition(".")[0], *sections)
    return Occurrence(text, span, name, Usage.ENTRY, sections, claim, is_comment=claim.form == Form.COMMENTED)


def _as_region(text: Text, line: int, column: int) -> Occurrence | None:
    """A section, or an entry without a claim: one that a later one replaces, or one of a schema."""
    for region in text.regions if text.is_config else ():
        if region.name_line == line and region.kind in (Kind.TABLE, Kind.KEY) and " " not in region.name:
            span = Span(line, region.name_column, line, region.name_column + len(region.name))
            if span.column <= column < span.end_column and text.written_at(span) == region.name:
                around = split_key(region.qualified_name.partition("~")[0].removesuffix(region.name))
                sections = tuple(step for step in around if not step.isdigit() and step != "properties")
                # A manifest describes a variable with a table.
                usage = Usage.ENTRY if region.kind == Kind.KEY or lists_variables(sections) else Usage.SECTION
                return Occurrence(text, span, region.name, usage, sections)
    return None


def _as_string(text: Text, span: Span, quote_column: int, claim: Claim | None) -> Occurrence:
    quote, end = text.index.offset(span.line, quote_column), text.index.offset(*span[2:]) + 1
    before, after = text.content[max(quote - REACH, 0) : quote], text.content[end : end + REACH]
    site = read_site(before, text.snapshot.config.reading_idioms)
    sections = tuple(step for section in site.sections for step in split_key(section)) if site else ()
    is_claimed = claim is not None and claim.form == Form.READ
    is_sure = claim is not None and is_claimed and not claim.traits & (Trait.LOOSE | Trait.PARTIAL)
    if is_joined(before, after):
        usage = Usage.PIECE
    elif (
        is_sure
        or (site and site.is_certain)
        or _IN_A_TAG.search(before + '"')
        or holds_a_key(before, text.written_at(span))
    ):
        usage = Usage.READ
    else:
        usage = (
            Usage.LOOKUP
            if (site and site.is_lookup) or is_claimed or _IS_COMPARED.search(before[-80:])
            else Usage.STRING
        )
    if usage is Usage.STRING and re.match(r"\s*+(?::|=>)", after):
        around = sections_at(text.lines, span.line, quote_column, has_headers=False)
        sections = tuple(step for step in around if f'"{step}"' in text.content or f"'{step}'" in text.content)
    return Occurrence(text, span, text.written_at(span), usage, sections, claim)


def _in_code(text: Text, line: int, column: int, claim: Claim | None) -> Occurrence | None:
    if (found := _match_at(_IDENTIFIER, text.lines[line - 1], column)) is None:
        return None
    written = found[0].lstrip("$")
    span = Span(line, found.end() - len(written) + 1, line, found.end() + 1)
    start = text.index.offset(line, span.column)
    before = text.content[max(start - 120, 0) : start].rstrip()
    owners = _OWNERS.search(before) if before.endswith((".", "->", "::")) else None
    if owners and text.quotes.at(max(start - 120, 0) + len(before) - 1) is Quoting.CODE:
        sections = tuple(_IDENTIFIER.findall(owners[0]))
        if sections and _is_the_environment(text.content, ".".join(sections)):
            return Occurrence(text, span, written, Usage.READ, (), claim)
        return Occurrence(text, span, written, Usage.MEMBER, sections, claim)
    if text.file.format in ("ruby", PLAIN) and re.search(r"(?<![\w:]):$", text.content[max(start - 2, 0) : start]):
        return _as_string(text, span, span.column - 1, claim)  # A symbol.
    if text.file.format in ("c", "cpp"):
        return Occurrence(
            text, span, written, Usage.READ if written.startswith(OPTION_PREFIX) else Usage.NAME, (), claim
        )
    end, starts_a_line = start + len(written), not text.lines[line - 1][: span.column - 1].strip()
    if (starts_a_line or before.endswith(("{", ",", "readonly"))) and "env" in text.content.lower():
        if _IN_A_PATTERN.match(text.content, end, end + _FAR):
            is_shorthand = not text.content[end : end + 9].lstrip().startswith(":")
            return Occurrence(text, span, written, Usage.READ, (), claim, is_shorthand=is_shorthand)
        if _IN_THE_ENVIRONMENTS_TYPE.search(text.content, max(start - _FAR, 0), start):
            return Occurrence(text, span, written, Usage.READ, (), claim)
    return Occurrence(text, span, written, Usage.NAME, (), claim)


@lru_cache(maxsize=64)
def _is_the_environment(content: str, owner: str) -> bool:
    """JavaScript's, also under a name that the file gives it."""
    if re.search(rf"(?<![\w$]){_ENVIRONMENT}$", owner):
        return True
    if "process" not in content or "." in owner:
        return False
    taken = r"""\{[^{}]*\benv\b[^{}]*\}\s*+(?:=\s*+process\b(?!\.)|from ["'](?:node:)?process["'])"""
    given = re.search(rf"\b{re.escape(owner)}\b[^=\n;]*+=\s*+{_ENVIRONMENT}", content)
    return bool(given or (owner == "env" and re.search(taken, content)))


def _in_prose(text: Text, line: int, column: int, claim: Claim | None, is_comment: bool) -> Occurrence | None:
    if (where := _name_in_prose(text.lines[line - 1], column, text.is_doc)) is None:
        return None
    start, end = where
    span, whole = Span(line, start + 1, line, end + 1), text.lines[line - 1]
    written, before, after = whole[start:end], whole[max(start - REACH, 0) : start], whole[end : end + REACH]
    is_claimed = claim is not None and claim.form == Form.READ and claim.name == written
    is_expanded = _IN_A_PLACEHOLDER.search(before[-40:]) or _IN_A_TAG.search(before[-40:])
    if not (text.is_doc or is_comment) and (is_claimed or is_expanded):
        return Occurrence(text, span, written, Usage.READ, (), claim)
    if (sets := _SETS.match(after)) and _STARTS_A_LINE.fullmatch(before):
        around = sections_at(text.lines, line, start + 1, has_headers="=" in sets[0])
        sections = own_sections(around, written, "xml" if before.endswith("<") else "")
        return Occurrence(text, span, written, Usage.SAMPLE, sections, claim, is_comment)
    return Occurrence(text, span, written, Usage.MENTION, (), claim, is_comment)


def _name_in_prose(line: str, column: int, has_emphasis: bool) -> tuple[int, int] | None:
    blanked = line if _UNSPACED.match(line, column - 1) else _blanked(line, has_emphasis)
    if (found := _match_at(_CHAIN, blanked, column)) is None:
        return None
    start, end = found.span()
    # A variable is one name wherever it stands: `environment.HOME_DIR`, `$HOME.log`.
    for part in re.finditer(r"[^.:]+", found[0]):
        is_expanded = not part.start() and blanked[:start].endswith(("$", "${")) and part[0].isupper()
        if part.start() < column - start <= part.end() and (is_expanded or _VARIABLE_IN_A_CHAIN.fullmatch(part[0])):
            return start + part.start(), start + part.end()
    if ":" in found[0] and _IN_A_PLACEHOLDER.search(line[max(start - 40, 0) : start]):
        end = start + found[0].index(":")  # The fallback follows.
    return (start, end) if column <= end else None


@lru_cache(maxsize=64)
def _blanked(line: str, has_emphasis: bool) -> str:
    """With spaces for the marks that touch a name."""

    def blank(mark: re.Match[str]) -> str:
        if not mark["emphasized"]:
            return " " * len(mark[0])
        is_a_mark = has_emphasis or len(mark["marks"]) == 2  # `__SHOP_PORT__` is a template's placeholder.
        return mark["emphasized"].center(len(mark[0])) if is_a_mark else mark[0]

    return _TOUCHES_A_NAME.sub(blank, _UNSPACED.sub(" ", line))
