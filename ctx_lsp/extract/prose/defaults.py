"""The defaults and bounds that a paragraph or comment states."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.extract.prose.literals import Literal, literal_at
from ctx_lsp.extract.prose.markup import as_one_line, without_markup
from ctx_lsp.extract.prose.names import is_compound, is_key
from ctx_lsp.extract.prose.rewriting import Rewritten
from ctx_lsp.extract.prose.sentences import sentence_starts
from ctx_lsp.extract.prose.units import stated_unit
from ctx_lsp.extract.prose.wordings import CUE, Directness, read_wording
from ctx_lsp.model.facts import Form


class StatedDefault(NamedTuple):
    value: str
    """The text from `start` to `end`, except that escapes and the indents of further lines are gone."""
    start: int
    end: int
    sentence: str
    subject: str
    """The key that the sentence gives the value to, if it names one."""
    unit: str
    form: str
    conditional: bool
    topic: str = ""
    """What else the sentence gives the value to: `port` in "the default port is 80"."""
    directness: int = Directness.SENTENCE


MAX_STATEMENTS = 200
_SENTENCE_REACH = 400
_BOUND = re.compile(
    r"(?:\b(?:[Mm](?:in|ax)(?:imum)?|[Ll]owest|[Hh]ighest)(?:\s(?:allow(?:ed|able)|acceptable|possible|supported))?"
    r"(?:(?:\svalue)?(?:\sof|:|\sallowed\sis)|(?:\s[a-z]++){0,5}?\sis)|最[大小]值?[为是:：]?)\s*+(?=`?-?\d)"
    r"|(?<![\w.])(?=\d[\w.]*+(?: \w++)? is the m(?:in|ax)imum)"
)
_NOT_NOW = re.compile(
    r"""\bused\s+to\s+\Z|\b(?:old|former|previous|original|legacy|[Ii]f\s+the|[Ww]hen\s+the|case\s+the|no|not)\s+\Z
    |\b(?:[Pp]reviously|[Ff]ormerly|[Hh]istorically|[Oo]riginally|[Pp]rior\s+to|[Ss]uppose|[Aa]ssuming|[Cc]hanged\s+in
      |(?:[Bb]efore|[Uu]ntil|[Uu]p\s+to)\s+(?:\w++\s+)?v?\d++\.\d
      |(?:[Oo]lder|[Ee]arlier|[Pp]revious|[Ff]uture|next|upcoming)\s+(?:\w++\s+)?(?:version|release)s?|the\s+future)
    |\A\W*+(?:For\s+(?:example|instance)|E\.g\.|例如|比如)|(?:之前|以前|旧|早期|未来|后续)的?版本|版本[之以]前|原来|曾经""",
    re.VERBOSE,
)
_NOT_NOW_AFTER = re.compile(r"\s+in\s+(?:a|the)\s+(?:future|next)|\s+(?:before|prior\s+to|until)\s+(?:\w++\s+)?v?\d")
_WHEN_UNSET = re.compile(
    r"""(?:if|when|unless)\s+(?:[\w`.'-]++\s+){0,5}?(?:unset|omitted|unspecified|absent|missing|empty|blank|undefined
    |(?:not|n't)\s+(?:\w++\s+)?(?:set|specif|give|provide|define|configure|present|suppl|pass|use)\w*+
    |overridden|(?:specified|set|configured)\s+otherwise|otherwise\s+\w++)\b|if\s+no\s""",
    re.VERBOSE | re.IGNORECASE,
)
_CONDITION_BEFORE = re.compile(
    r"""\A\W*+(?:If|When|On|For|With|Under|During|In\s(?!\w*seconds))\b(?!\s++(?:set\b|enabled|\W*+(?i:true|false)))
    [^,;]*+(?:,[^,;]*+)?\Z | \b[Oo]therwise\b | \bin\scase\sof\b | \b\d\s*+=\s*+\Z
    | 否则 | (?:为|等于|小于|大于)\s*+-?\d++\s*+时[，,]?\Z
    | \b(?:if|when)\s[^,;]*\b(?:it|this)\s++(?:will\s++)?\Z""",
    re.VERBOSE,
)
_CONDITION_AFTER = re.compile(
    r"(?:\s\(\d[^()]{0,12}\))?[\s,(]*+(?:\w++\s+)??"
    r"(?:(?:if|when|unless|except|otherwise|or|only|depending)\b|(?:on|for|in|with)\s+"
    r"(?![^.()]{0,30}\b(?:format|syntax|notation)\b)(?:[A-Z`]|\w++\s++(?:mode|that|which|whose)\b|.*\b(?:and|or)\b))"
)
_BY_DEFAULT_WHERE = re.compile(r",?\s+(?:if|when|unless|except|on|for|in)\s")
_ALTERNATIVE = re.compile(
    r"\b(?:otherwise|else|or|and|but|fallback)\b[:,]?\s*+(?:to\s+)?|[(,;（，]\s*+|/\s++|否则为?\s*+"
)
_QUALIFIED = re.compile(r"\s*+(?:\w++\s+)??(?:\(?(?:if|when|on|for|in|with)\s|otherwise\b)")
_GENERIC = re.compile(
    r"\b(?:the|this|these|that|its?|a|an|both|all|of|for|values?|settings?|options?|parameters?|propert(?:y|ies)|flag"
    r"|config(?:uration)?|field|variable|directive|feature|behaviou?r|which|one|used|note)\b"
    r"|[该此本的]|取?值|配置项?|设置|参数|选项|功能|状态",
    re.IGNORECASE,
)
_PLACE = re.compile(r"\s(?:on|in|for|under)\s+(?!(?:this|these|both|the|all|\w*seconds)\b)[^`]*+\Z")
_NAMED = re.compile(r"`(?:--?|\$)?([^`=]++)[^`]*+`|([A-Za-z][A-Za-z0-9_.-]*+)")


def may_state_default(text: str) -> bool:
    """A test that costs far less than `stated_defaults`."""
    if "efault" in text or "imum" in text or "DEFAULT" in text or "owest " in text:
        return True
    if "f not " in text or "unset" in text or "omitted" in text or "unspecified" in text or "is not s" in text:
        return True
    return not text.isascii() and any(cue in text for cue in ("默认", "缺省", "预设", "最大", "最小"))


def stated_defaults(text: str) -> list[StatedDefault]:
    """Offsets are into `text`, which may still hold comment marks and markup."""
    if not may_state_default(text):
        return []
    prose = without_markup(text)
    plain = prose.text
    cues, bounds = list(CUE.finditer(plain)), list(_BOUND.finditer(plain))
    if not cues and not bounds:
        return []
    starts = sentence_starts(plain)
    found: dict[int, StatedDefault] = {}
    for cue in (cues + bounds)[:MAX_STATEMENTS]:
        index = bisect_right(starts, cue.start())
        start = max(starts[index - 1], cue.start() - _SENTENCE_REACH)
        end = min(starts[index], cue.end() + _SENTENCE_REACH)
        for statement in (_bound if cue.re is _BOUND else _defaults)(prose, cue, start, end):
            found.setdefault(statement.start, statement)
    return sorted(found.values(), key=lambda statement: statement.start)


def labelled_defaults(text: str) -> list[StatedDefault]:
    """The defaults in a text that a column header or a label announces: it starts with the value."""
    prose = without_markup(text)
    plain = prose.text
    literal = literal_at(plain, len(plain) - len(plain.lstrip()))
    if not literal:
        return []
    end = next(start for start in sentence_starts(plain) if start >= literal.after)
    end = min(end, literal.after + _SENTENCE_REACH)
    first = _statement(prose, literal, 0, end)._replace(directness=Directness.LABEL)
    return list(_with_alternatives(prose, first, literal, end))


def _bound(prose: Rewritten, cue: re.Match[str], start: int, end: int) -> Iterator[StatedDefault]:
    if literal := literal_at(prose.text, cue.end()):
        yield _statement(prose, literal, start, end)._replace(form=Form.BOUND)


def _defaults(prose: Rewritten, cue: re.Match[str], start: int, end: int) -> Iterator[StatedDefault]:
    plain = prose.text
    before = plain[start : cue.start()]
    is_in_code = before.count("`") % 2 and not (before.endswith("`") and plain.startswith(":", cue.end()))
    wording = None if is_in_code else read_wording(plain, cue, start)
    if not wording or _NOT_NOW.search(before) or _NOT_NOW_AFTER.match(plain, wording.literal.after):
        return
    literal = wording.literal
    end = max(end, literal.after)
    place = _PLACE.search(wording.about)
    subject, topic = _subject_and_topic(wording.about[: place.start()] if place else wording.about)
    is_later = literal.start > cue.start() and before.rfind("(") <= before.rfind(")")
    has_condition = is_later and _CONDITION_BEFORE.search(before) and not _WHEN_UNSET.search(before)
    first = _statement(prose, literal, start, end)._replace(
        subject=subject, topic=topic, directness=wording.directness, conditional=bool(place or has_condition)
    )
    if literal.start < cue.start():
        is_qualified = _BY_DEFAULT_WHERE.match(plain, cue.end()) and not _WHEN_UNSET.search(plain, cue.end(), end)
        yield first._replace(conditional=first.conditional or bool(is_qualified))
        return
    opened = before.rfind("(") > before.rfind(")") and plain.find(")", literal.after, end)
    yield from _with_alternatives(prose, first, literal, opened if opened and opened > 0 else end)


def _with_alternatives(prose: Rewritten, first: StatedDefault, literal: Literal, end: int) -> Iterator[StatedDefault]:
    """ "5 on Linux, otherwise 10" and "`true` (`false` on a tablet)" each give two conditional defaults."""
    plain = prose.text
    has_condition = _CONDITION_AFTER.match(plain, literal.after, end) and not _WHEN_UNSET.search(
        plain, literal.after, end
    )
    others = []
    for link in _ALTERNATIVE.finditer(plain, literal.after, end):
        other = literal_at(plain, link.end())
        if not other or other.is_bare or plain.count("`", literal.after, link.start()) % 2:
            continue
        between = plain[literal.after : link.start()].strip(" ,(\n_")
        is_parallel = not between or has_condition or _QUALIFIED.match(between)
        is_qualified = bool(is_parallel and _QUALIFIED.match(plain, other.after))
        is_qualified = is_qualified or (between.endswith(")") and plain.startswith((" (", " _("), other.after))
        is_restatement = link[0][0] in "(（" and not _CONDITION_AFTER.match(plain, other.after, end)
        if (is_qualified and not is_restatement) or link[0].startswith(("otherwise", "else", "fallback", "否则")):
            others.append(other)
    yield first._replace(conditional=first.conditional or bool(others or has_condition))
    for other in others:
        start, stop = prose.source_range(other.start, other.end)
        value = plain[other.start : other.end]
        yield first._replace(value=value, start=start, end=stop, unit=other.unit, conditional=True)


def _statement(prose: Rewritten, literal: Literal, start: int, end: int) -> StatedDefault:
    plain = prose.text
    value = plain[literal.start : literal.end]
    unit = literal.unit
    if not unit and is_plain_number(value):
        unit = stated_unit(plain[start:end]) or stated_unit(plain[max(0, start - _SENTENCE_REACH) : end + 80])
    sentence = as_one_line(plain[start if literal.end - start < 230 else literal.end - 200 : end].lstrip(" |#/"))
    return StatedDefault(
        value, *prose.source_range(literal.start, literal.end), sentence, "", unit, Form.DOCUMENTED, False
    )


def is_plain_number(value: str) -> bool:
    return value.strip("\"'+-").replace(".", "").replace(",", "").replace("_", "").isdigit()


def _subject_and_topic(about: str) -> tuple[str, str]:
    for found in _NAMED.finditer(about):
        name = found[1] or found[2]
        if is_key(name) and (found[1] or (is_compound(name) and ("_" in name or name[0].islower()))):
            rest = _GENERIC.sub(" ", about.replace(found[0], " ")).split()
            return (name, "") if len(rest) < 3 else ("", about)
    return "", " ".join(_GENERIC.sub(" ", about).split())
