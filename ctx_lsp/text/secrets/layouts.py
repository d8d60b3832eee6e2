"""Where the value stands that belongs to a name, in code, config and prose."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.text.secrets.names import is_unlike_a_word, looks_random

_CODE = frozenset({"python", "c", "cpp", "java", "go", "javascript", "typescript", "tsx", "rust", "csharp"})
_LINE_CONFIG = frozenset({"yaml", "toml", "json", "ini", "properties", "dotenv", "dockerfile"})
_LOOK_BEHIND = 240

_STRING = r"""(?:
    (?:[rbufLU@]|u8|rb)?(?: "{3}(?P<long>(?:[^"]|"(?!"")){1,4000}+)"{3} | "(?P<double>(?:[^"\\\n]|\\.){0,4000}+)"
                          | '(?P<single>(?:[^'\\\n]|\\.|''){0,4000}+)' | `(?P<back>[^`\n]{0,4000}+)` )
    | \\"(?P<escaped>[^"\\\n]{0,4000}+)\\"
)"""
_QUOTED = re.compile(rf"(?:(?:\[\]byte|String::from|SecretStr|new[ ]String|Some|_T|F)\()?{_STRING}", re.VERBOSE)
_ASSIGNS = re.compile(
    r"""(?:\\?["'`]\]?|\*\*)?(?:\[\w*+\]|\?)?
        (?:(?:[ \t]*+:[ \t]*+[\w&'\[\]|.<> ]{1,40}+|[ ](?:string|PROGMEM))(?=[ \t]*+=[ \t]*+[rb]?["'`]))?
        (?P<separator>[ \t]*+(?:===?|!==?|=>|[:?+]?=
            |:(?![:/])(?!(?<=["'][ ]:)[a-z])|\)?[ ]*+(?:\|\||\?\?|or(?=[ ]["'])))(?:\*\*)?[ \t]*+)""",
    re.VERBOSE,
)
_NEXT_LINE = re.compile(r"(?:[(\\][ \t]*+)?\n[ \t]*+")
_ARGUMENT = re.compile(r"""["'][ \t]*+,\s*+""")
_CALL = re.compile(r"(?:[\w>][ ]?\(\s*+(?:&[\w.]++,\s*+)?|^\s*+\()[\"']$", re.IGNORECASE)
_DEFAULT_ARGUMENT = re.compile(r"[^\n]{0,120}?\b(?:[Dd]efault(?:Value|_value)?[=:(]|unwrap_or\(|orElse\()[ ]?")
_PAIRED = re.compile(
    r"""(?:["']|</[\w:-]++>)?[\s,]*+(?:(?!value|default)[\w:-]++="[^"\n]*+"\s*+){0,4}+
        (?:>\s*+)?(?:<(?:\w++[:-])?(?:value|default)[^<>]{0,80}+(?P<element>>)
          |["']?(?:value|default(?:_?value)?)["']?[ \t]*+[:=][ \t]*+)""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMES_A_PAIR = re.compile(r"""(?:name|key)["']?[ \t]*+[:=>]\s*+["']?$""", re.IGNORECASE)
_EARLIER_VALUE = re.compile(r"""\b(?:value|default)=["']([^"'<>]*+)["'][^<>]*+$""", re.IGNORECASE)
_CONTENT = re.compile(r"[^<>]{0,200}+>\s*+(?:<!\[CDATA\[(.*?)\]\]>|([^<]{1,4000}?))\s*+</")
_FALLBACK = re.compile(r"\$\{[\w.-]++(?::[-=]?|=)(?![?+])([^{}\n]*+)\}")
_STARTS_ENTRY = re.compile(
    r"""[ \t]*+(?P<comment>[#;!]++|//++)?[ \t]*+(?:- )?(?:(?:export|ENV|ARG|set)[ \t]++)?["']?"""
)
_REST_OF_ENTRY = re.compile(r"(?:&\w++[ ]++)?((?:\\\n|[^ \t\n]|[ \t]++(?![#;]|$))*+)", re.MULTILINE)
_WORD = re.compile(r"""(?:[^\s"'`<>;&,\\\x80-\U0010ffff]|[;&,](?![\w .-]{1,40}+=|[\s"']|amp;|$))*+""", re.MULTILINE)
_CLOSING_BRACKET = re.compile(r"[)\]}](?![A-Za-z0-9])")
_COMMENT_MARK = re.compile(r"(?:^|\s)(?:#(?!define)|//|/?\*)")
_EXPRESSION = re.compile(
    r"[A-Za-z_][\w.]*+[(\[]|(?:self|this|resp\w*+|\w*(?:conf|settings|opt|arg|env|req|user)\w*+)\.[A-Za-z_]"
)
_SENTENCE = re.compile(r"""[`"']?[ ](?:is|was|to|defaults[ ]to|(?:is[ ])?set[ ]to):?[ ]""")
_CHANGE = re.compile(r"set|chang|rotat|updat", re.IGNORECASE)
_KCONFIG_DEFAULT = re.compile(r"""(?:\n(?![ \t]*+(?:menu)?config\b).*){0,8}?\n[ \t]*+default[ \t]++(?=")""")
_CELL = re.compile(r"\|[ ]*+`?([^\s|`]++)`?[ ]*+(?=\|)")
_ITEM = re.compile(r"""\s*+(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s,\]\[{}"']++))\s*+[,\]]""")
_BLOCK_LINE = re.compile(r"\n(?:[ ]*+\n)*+([ ]*+)(?P<lead>-[ ]++|[\w-]++:(?:[ ]++|$))?.*", re.MULTILINE)


class Mention(NamedTuple):
    """A name that may hold a secret, at its place in a text."""

    text: str
    format: str
    name: str
    start: int
    end: int


class Candidate(NamedTuple):
    start: int
    end: int
    may_be_name: bool


def candidates(mention: Mention) -> Iterator[Candidate]:
    text, format, name, start, end = mention
    before = text[max(0, start - _LOOK_BEHIND) : start].rpartition("\n")[2]
    if before.endswith("${") and (fallback := _FALLBACK.match(text, start - 2)):
        yield _unquoted(text, *fallback.span(1))
    elif before.endswith("<") or (before.endswith(":") and re.search(r"<\w++:$", before)):
        yield from _paired(mention, before)
    elif before.endswith(("? '", '? "')) or "typeof " in before[-12:]:
        return
    elif assigns := _ASSIGNS.match(text, end):
        yield from _assigned(mention, before, assigns.end(), assigns["separator"])
    elif _NAMES_A_PAIR.search(before[-16:]):
        yield from _paired(mention, before)
    elif argument := _ARGUMENT.match(text, end):
        yield from _arguments(mention, before, argument.end())
    elif text[end] == "(":
        if re.search(r"(?:^|\.)(?:set|with)|\.password$", name, re.IGNORECASE):
            yield from _quoted(mention, end + 1)
    elif format == "kconfig":
        if before.strip() == "config" and (default := _KCONFIG_DEFAULT.match(text, end)):
            yield from _quoted(mention, default.end())
    elif before.startswith("|"):
        cells = _CELL.finditer(text, end, end + len(text[end : end + 400].partition("\n")[0]))
        yield from (Candidate(*cell.span(1), True) for cell in cells if is_unlike_a_word(cell[1]))
    elif sentence := _SENTENCE.match(text, end):
        found = next(_quoted(mention, sentence.end()), None) or _word(text, sentence.end())
        sets_it = sentence[0].strip("`\"' ") != "to" or _CHANGE.search(before)
        if (
            sets_it
            and is_unlike_a_word(text[found.start : found.end])
            and (format not in _CODE or _is_text_in_code(before))
        ):
            yield found
    elif text[end] in " \t":
        yield from _after_space(mention, before)


def _assigned(mention: Mention, before: str, position: int, separator: str) -> Iterator[Candidate]:
    text, format = mention[:2]
    if format in _CODE and (wrapped := _NEXT_LINE.match(text, position)) and separator.strip() == "=":
        position = wrapped.end()
    # In `"password=" + x + "&"`, the quote after the sign closes a string.
    is_in_string = text[mention.end] not in "\"'" and before.count(text[position : position + 1] or "\n") % 2
    if quoted := list(_quoted(mention, position)):
        yield from () if is_in_string else quoted
    elif text.startswith("[", position):
        yield from _items(mention, position + 1)
    elif format in _CODE and not _is_text_in_code(before + text[mention.start : position]):
        if default := _DEFAULT_ARGUMENT.match(text, position):
            yield from _quoted(mention, default.end())
    elif format in _LINE_CONFIG and (entry := _STARTS_ENTRY.fullmatch(before)) and not is_in_string:
        yield from _entry(mention, before, position, is_prose=bool(entry["comment"]) and ":" in separator)
    elif text.startswith(("Basic ", "Bearer ", "Token ", "token "), position):
        yield from _in_sentence(text, text.index(" ", position) + 1)
    elif separator == "=" or (format == "yaml" and "{" in before):
        if not _EXPRESSION.match(text, position):
            yield _word(text, position)
    else:
        word = _word(text, position)
        is_sample = format not in _CODE and not before.strip() and text[word.end : word.end + 1] in ("", "\n")
        if is_sample and mention.name != "PASS" and not _EXPRESSION.match(text, position):
            yield word
        else:
            yield from _in_sentence(text, position)


def _entry(mention: Mention, before: str, position: int, *, is_prose: bool) -> Iterator[Candidate]:
    """The value of a key that starts its line in a config file. It may hold spaces."""
    text, format = mention[:2]
    found = _REST_OF_ENTRY.match(text, position)
    value = found[1] if found else ""
    if format == "yaml" and re.fullmatch(r"(?:[|>][+\d-]*+|#.*)?", value):
        yield from _block(mention, len(before), text.find("\n", position), is_scalar=value[:1] in ("|", ">"))
    elif found is None or value.startswith("{"):
        return
    elif format == "dockerfile" and text[position - 1] == "=":
        yield _word(text, position)
    elif is_prose and " " in value:
        yield from _in_sentence(text, position)
    elif fallback := _FALLBACK.fullmatch(text, *found.span(1)):
        yield _unquoted(text, *fallback.span(1))
    else:
        closers = {"json": ",}", "ini": ";"}.get(format, "") + (before[-1] if before.endswith(("'", '"')) else "")
        yield Candidate(found.start(1), found.start(1) + len(value.rstrip(closers)), False)


def _block(mention: Mention, indent: int, position: int, *, is_scalar: bool) -> Iterator[Candidate]:
    """What YAML nests below a key: a block of text, a list, or the `value` or `default` of a record."""
    text, start = mention.text, None
    for _ in range(200):
        line = _BLOCK_LINE.match(text, position) if position >= 0 else None
        if line is None or len(line[1]) < indent + (is_scalar or not (line["lead"] or "").startswith("-")):
            break
        position, lead = line.end(), (line["lead"] or "").strip()
        if is_scalar:
            start = line.end(1) if start is None else start
        elif lead in ("", "-", "value:", "default:"):
            found = _REST_OF_ENTRY.match(text, max(line.end(1), line.end("lead")))
            if found and not re.search(r":(?: |$)|^#", found[1]):
                yield _unquoted(text, *found.span(1))
    if start is not None:
        yield Candidate(start, position, False)


def _paired(mention: Mention, before: str) -> Iterator[Candidate]:
    """`<password>x</password>`, or the value beside `name="password"`, `<name>password</name>` or `name: password`."""
    text, _, _, start, end = mention
    paired = _PAIRED.match(text, end)
    if paired and not paired["element"]:
        if (quoted := list(_quoted(mention, paired.end()))) or mention.format in _CODE:
            yield from quoted
        else:
            yield from _entry(mention, "", paired.end(), is_prose=False)
    elif earlier := _EARLIER_VALUE.search(before):
        yield Candidate(start - len(before) + earlier.start(1), start - len(before) + earlier.end(1), False)
    elif not text.startswith("</", end) or paired:
        content = _CONTENT.match(text, paired.end() - 1 if paired else end)
        if content and "<" in before and not re.search(r"<(?:a|input|label|td|div|span)\s[^<]*+$", before):
            yield _without_placeholder(text, *content.span(content.lastindex or 0), mention.format != "xml")


def _arguments(mention: Mention, before: str, position: int) -> Iterator[Candidate]:
    """`getenv("DB_PASSWORD", "x")`, a flag's `default="x"`, and the cells of a SQL row."""
    text = mention.text
    is_call = bool(_CALL.search(before)) or before.strip() in ("'", '"')
    if mention.format == "sql":
        cells = re.finditer(r"'([^'\s]++)'", text[position : position + 400].partition("\n")[0].partition(")")[0])
        if is_call or before.endswith((", '", ",'")):
            yield from (Candidate(position + c.start(1), position + c.end(1), True) for c in cells if c[1] != "default")
    elif is_call and (default := _DEFAULT_ARGUMENT.match(text, position)):
        yield from _quoted(mention, default.end())
    else:
        for found in _quoted(mention, position):
            value = text[found.start : found.end]
            is_sole = before.rstrip("\"' ").endswith("(") and text[found.end + 1 : found.end + 2] == ")"
            is_fallback = is_sole and len(value) > 2 and " " not in value
            if is_fallback or (is_call and is_unlike_a_word(value)) or looks_random(value):
                yield found


def _after_space(mention: Mention, before: str) -> Iterator[Candidate]:
    """`#define PASSWORD "x"`, `--password x`, SQL's `PASSWORD 'x'`, and `requirepass x` in a config file."""
    text, format, name, _, end = mention
    position = end + len(text[end : end + 80]) - len(text[end : end + 80].lstrip(" \t"))
    entry = _STARTS_ENTRY.fullmatch(before) if format in ("ini", "properties", "dockerfile") else None
    is_flag = name.startswith("--") and text[position : position + 1] != "-"
    quoted = list(_quoted(mention, position))
    if quoted and (entry or is_flag or format == "sql" or before.rstrip().endswith(("define", "set", "set("))):
        yield from quoted
    elif entry:
        yield from _entry(mention, before, position, is_prose=bool(entry["comment"]))
    elif is_flag and format in ("shell", "log", "yaml", "dockerfile") and "#" not in before:
        yield _word(text, position)
    elif is_flag:
        yield from _in_sentence(text, position)
    elif format not in _CODE or _is_text_in_code(before):
        word = quoted[0] if quoted else _word(text, position)
        if looks_random(text[word.start : word.end]) and name.lower() != "key":
            yield word


def _quoted(mention: Mention, position: int) -> Iterator[Candidate]:
    text, format = mention[:2]
    if (found := _QUOTED.match(text, position)) and not (format == "shell" and found.lastgroup == "back"):
        start, end = found.span(found.lastgroup or 0)
        if scheme := re.match(r"(?:Basic|Bearer|[Tt]oken) ", text[start:end]):
            start += scheme.end()
        yield _without_placeholder(text, start, end, format not in _LINE_CONFIG and format != "xml")


def _without_placeholder(text: str, start: int, end: int, may_be_name: bool) -> Candidate:
    fallback = _FALLBACK.fullmatch(text, start, end)
    return Candidate(*(fallback.span(1) if fallback else (start, end)), may_be_name)


def _items(mention: Mention, position: int) -> Iterator[Candidate]:
    while item := _ITEM.match(mention.text, position):
        if item[3] is None or mention.format == "yaml":
            yield Candidate(*item.span(item.lastindex or 0), True)
        position = item.end()
        if item[0].endswith("]"):
            return


def _unquoted(text: str, start: int, end: int) -> Candidate:
    is_quoted = end - start > 1 and text[start] in "\"'" and text[end - 1] == text[start]
    return _without_placeholder(text, start + is_quoted, end - is_quoted, False)


def _word(text: str, position: int) -> Candidate:
    found = _WORD.match(text, position, position + 4000)
    word = _CLOSING_BRACKET.split(found[0], 1)[0] if found else ""
    if fallback := _FALLBACK.match(text, position):
        return Candidate(*fallback.span(1), False)
    return Candidate(position, position + len(word.rstrip(".:")), True)


def _in_sentence(text: str, position: int) -> Iterator[Candidate]:
    word = _word(text, position)
    if is_unlike_a_word(text[word.start : word.end]) and not _EXPRESSION.match(text, position):
        yield word


def _is_text_in_code(before: str) -> bool:
    """Whether the place is in a comment or string. A bare word elsewhere in code is a name, and must stay."""
    if len(before) >= _LOOK_BEHIND:
        return False
    return bool(before.count('"') % 2 or before.count("'") % 2 or before.count("`") % 2 or _COMMENT_MARK.search(before))
