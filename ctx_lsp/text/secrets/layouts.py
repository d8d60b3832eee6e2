"""Where the value stands that belongs to a name, in code, config and prose."""

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property

from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.text.secrets import records
from ctx_lsp.text.secrets.expressions import literals
from ctx_lsp.text.secrets.extents import CODE, CONFIG, content, entry, flow, quoted, shell_word, word
from ctx_lsp.text.secrets.names import Sensitivity, sensitivity_of
from ctx_lsp.text.secrets.values import Belonging, Value

_LOOK_BEHIND = 240
_DECLARES = re.compile(
    r"""(?:[ ]?\[[\w ]*+\])?(?:[?!]?[ \t]*+:[ \t]*+[\w&'\[\]|.<>? ]{1,60}+|[ ]++[\w\[\]]++|\s*+\{[\w;\s]{1,80}+\})?
        (?P<sign>[ \t]*+=[ \t]*+)(?![=>])""",
    re.VERBOSE,
)
_ASSIGNS = re.compile(
    r"""(?:\\?["'`]\]?|\*\*|\[\w*+\])?
        (?P<sign>[ \t]*+(?:(?:===?|!==?|=>)(?=[\s"'`])|[:?+]=|=|：|:(?![:/])(?!(?<=["'][ ]:)[a-z])
            |[)\]]?[ ]*+(?:\|\|=?|\?[?:]|or)(?=\s*+["'`])|\(\)[ ]*+(?:\{\s*+return|=>))(?:\*\*(?=[ ]))?[ \t]*+)""",
    re.VERBOSE,
)
_STARTS_ENTRY = re.compile(
    r"""[ \t]*+(?P<comment>[\#;!]++|//++)?[ \t]*+(?:-[ ]++)*+(?:(?:export|ENV|ARG|set)[ \t]++)?
        (?:[\w.:/\[\]-]*+(?<=[\]:/])|(?P<quote>["']))?""",
    re.VERBOSE,
)
_LABELLED = re.compile(r"""([\w:-]+?)["']?[ \t]*+[:=>][ \t]*+["']?$""")
_COMMENT_MARK = re.compile(r"(?:^|\s)(?:#(?![ \t]*+define|\[)|//|/\*(?!.*\*/))|^\s*+\*\s")
_LONG_STRING = {name: language.long_string for name, language in LANGUAGES.items() if language.long_string}
_READS = re.compile(
    r"[$@]?[A-Za-z_](?:[\w.]|::|->)*+[(\[]|(?:self|this|var|local|resp\w*+|\w*(?:conf|settings|opt|arg|env|req|user)\w*+)\.[A-Za-z_]"
)
_SCHEME = re.compile(r"(?:Basic|Bearer|[Tt]oken)[ ]")
_LINE_END = re.compile(r"[ \t]*+(?:$|#|;$)", re.MULTILINE)
_SPACE = re.compile(r"(?:[ \t]|\\\n)*+")
_BASE64 = re.compile(r"\w++[ ](?=.[a-z\d]*+[A-Z])[\w+/.-]{8,}+=*+")
_COLLECTION = re.compile(r"""\[\s*+(?:"[^"\n]*+"|'[^'\n]*+')\s*+[,\]]|\{(?:\n|\s*+["']?[\w-]++["']?[ ]*+[:=][ "'])""")
_UP_TO_A_SEMICOLON = re.compile(r"""[^;"'\n<]++(?=;)""")
_NEXT_ITEM = re.compile(r"""["']?[ \t]*+(?:,\s*+|\n[ \t]*+-[ ]++)""")
_OPENS_CALL = re.compile(r"(?:\(\s*+(?:&[\w.]++,\s*+)?|^\s*+)[\"']$")
_COPIES = re.compile(r"cpy\([\w.>-]++$|cmp\([\w.>-]*pass\w*+$", re.IGNORECASE)
_TAKES_A_SECRET = re.compile(r"(?:^|\.)(?:set|with)|^\.|\.password$", re.IGNORECASE)
_ANNOTATION = re.compile(r'[ \t]*+(?:#?\[|@).{0,200}?[dD]efault(?:_?[vV]alue)?[ ]?[(=][ ]?(?=")')
_NETRC_LOGIN = re.compile(r"\bmachine[ ]\S++[ ]++login[ ]\S++[ ]++$")
_STRUCT_TAG = re.compile(r"[ \t]++[\w.*\[\]]++[ \t]++`")
_IN_HTML_TAG = re.compile(r"<(?:a|input|label|td|div|span|h\d)\s[^<]*+$")
_SENTENCE = re.compile(
    r"""[`"']?(?:[ ](?:is|was|to|defaults[ ]to|(?:is[ ])?set[ ]to):?[ ]|[ *]*+(?:默认|[改设]置?)?[为是][：: *]*+)"""
)
_CHANGE = re.compile(r"set|chang|rotat|updat", re.IGNORECASE)
_KCONFIG_DEFAULT = re.compile(r"\n[ \t]*+(?:default[ \t]++|(?P<end>(?:menu)?config\b))")
_EARLIER_TARGETS = re.compile(r"(?:^|[{;])\s*+(?:(?:var|const|let)[ ])?[\[(]?((?:[\w.]++,[ ]?)*+)$")
_LATER_TARGETS = re.compile(r"(?:,[ ]?[\w.]++)*+[\])]?[ ]:?=[ ][\[(]?")
_ITEM = r"""(?:"[^"\n]*+"|'[^'\n]*+'|[\w.]++),[ ]?"""
_BARE_MACRO = re.compile(r"[A-Za-z]*[a-z]{3}[^\s_(]*+(?!\S)")
_CELL = re.compile(r"\|[ ]*+`?([^\s|`]++)`?[ ]*+(?=\|)")


class Layouts:
    """Finds the values of the names in one text."""

    def __init__(self, text: str, format: str) -> None:
        self._text = text
        self._format = format
        self._sure = Belonging.CONFIG if format in CONFIG or format in ("xml", "kconfig") else Belonging.CODE

    def values(self, start: int, end: int) -> Iterator[Value]:
        """Those that may belong to the name from `start` to `end`."""
        text = self._text
        before = text[max(0, start - _LOOK_BEHIND) : start].rpartition("\n")[2]
        if self._format in CODE:
            yield from self._annotated(start - len(before), before)
            if (later := _LATER_TARGETS.match(text, end)) and (earlier := _EARLIER_TARGETS.search(before)):
                skipped = re.compile(f"(?:{_ITEM}){{{earlier[1].count(',')}}}").match(text, later.end())
                if skipped and "," in earlier[1] + later[0]:
                    yield from literals(text, self._format, skipped.end(), Belonging.CODE, Belonging.STRAY)
        if before.endswith("${"):
            yield word(text, start - 2, Belonging.CONFIG)
        elif before.endswith("<") or (before.endswith(":") and re.search(r"<\w++:$", before)):
            if self._format not in CODE or not text.startswith(('>"', ">'"), end):
                yield from records.element_content(text, end, self._sure, text[start:end])
                yield from records.later_fields(text, end, self._sure)
        elif before.endswith(("? '", '? "')) or "typeof " in before[-12:]:
            return
        elif assigns := self._assignment(end, before):
            yield from self._assigned(start, end, before, assigns)
        elif sentence := _SENTENCE.match(text, end):
            sets_it = sentence[0].strip("`\"' ") != "to" or _CHANGE.search(before)
            if sets_it and (self._format not in CODE or self._is_text_in_code(before)):
                yield word(text, sentence.end(), Belonging.PROSE)
        elif text.startswith("</", end):
            if (label := _LABELLED.search(before[-24:])) and records.is_name_label(label[1]):
                opening = text.rfind("<", 0, start)
                yield from records.sibling_elements(text, opening, text.find(">", end) + 1, self._sure)
        elif text[end] in "\"'," or (self._format == "yaml" and _LINE_END.match(text, end)):
            yield from self._listed(start, end, before)
        elif text[end] in "({":
            if text[end + 1 : end + 2] != ")" and (
                _TAKES_A_SECRET.search(text[start:end]) or before.endswith(("string ", "String "))
            ):
                # A login is several arguments.
                is_login = sensitivity_of(text[start:end]) is Sensitivity.LOGIN
                yield from literals(text, self._format, end + (not is_login), Belonging.CODE, Belonging.STRAY)
        else:
            yield from self._after_space(start, end, before)

    def _annotated(self, line_start: int, before: str) -> Iterator[Value]:
        """The default in an annotation above a declaration."""
        if self._text.endswith((")]\n", ")\n"), 0, line_start) and "(" not in before:
            above = self._text.rfind("\n", 0, line_start - 1) + 1
            if default := _ANNOTATION.match(self._text, above, line_start):
                yield word(self._text, default.end(), Belonging.CODE)

    def _assignment(self, end: int, before: str) -> re.Match[str] | None:
        """Outside code, `password: a=b` declares no type."""
        if self._format not in CONFIG and (declares := _DECLARES.match(self._text, end)):
            if self._format in CODE and not self._is_text_in_code(before):
                return declares
            if self._text[end] == ":" and declares["sign"].endswith(" ") and quoted(self._text, declares.end()):
                return declares
        return _ASSIGNS.match(self._text, end)

    def _assigned(self, start: int, end: int, before: str, assigns: re.Match[str]) -> Iterator[Value]:
        text, format, position, sign = self._text, self._format, assigns.end(), assigns["sign"]
        fields = Belonging.PROSE if text[start:end].lower().endswith(("keys", "passwords")) else Belonging.STRAY
        # The name stands inside a string with its value, as in `"password=" + x` or `- "PASSWORD=a b"`.
        quote = "" if text[end] in "\"'" else next((mark for mark in "\"'" if before.count(mark) % 2), "")
        if (quote and text.startswith(quote, position)) or (sign == ":" and before.endswith(":")):
            return
        starts = _STARTS_ENTRY.fullmatch(before) if format in CONFIG else None
        marks = len(before) - len(before.rstrip(quote))
        if format in CODE and not self._is_text_in_code(before + text[start:position]):
            is_text = format in _LONG_STRING and _STARTS_ENTRY.fullmatch(before) and self._is_in_long_string(start)
            opens_block = format == "python" and text.startswith(":\n", end)
            if not is_text and not opens_block:
                yield from literals(text, format, position, Belonging.CODE, fields)
            elif is_text and not text.startswith(_LONG_STRING[format], position):
                yield from self._inline(start, before, position, sign)
        elif format in ("json", "toml") and not quote and text[position : position + 1] in "\n[{" and sign != "=":
            yield from literals(text, format, position, Belonging.CONFIG, fields)
        elif quote and sign == "=" and marks and (string := quoted(text, start - marks)):
            whole = content(string, self._sure)
            is_one = format in CONFIG and not re.search(r"[;& ]\w++=", text[position : whole.end])
            yield whole._replace(start=position) if is_one else word(text, position, Belonging.CODE)
        elif starts and not (format == "dockerfile" and sign == "="):
            yield from self._entry(before, position, fields, bool(starts["comment"]), sign)
        elif format == "yaml" and sign.strip() == ":" and before.rstrip("\"' ").endswith(("{", ",")) and "{" in before:
            yield from flow(text, position, fields)
        elif format in ("shell", "dockerfile") and sign == "=" and not quote and before[-1:] not in ("?", "&"):
            yield from shell_word(text, position)
        else:
            yield from self._inline(start, before, position, sign)

    def _entry(self, before: str, position: int, fields: Belonging, is_comment: bool, sign: str) -> Iterator[Value]:
        text, format = self._text, self._format
        if format in ("toml", "json", "ini") and _COLLECTION.match(text, position):
            yield from literals(text, format, position, Belonging.CONFIG, fields)
        elif not is_comment:
            indent = len(before.rstrip("\"'")) if format == "yaml" else len(before) - len(before.lstrip())
            yield from entry(text, format, position, indent, fields)
        elif "=" in sign or quoted(text, position) or _LINE_END.match(text, word(text, position, Belonging.CODE).end):
            # A setting that is commented out ends with its line.
            line = text[position : position + 4000].partition("\n")[0]
            for value in entry(line, format, 0, 0):
                yield Value(position + value.start, position + value.end, value.place)
        else:
            yield word(text, position, Belonging.PROSE)

    def _inline(self, start: int, before: str, position: int, sign: str) -> Iterator[Value]:
        """In prose, a log, a comment or a string, or in a language that has no reader."""
        text = self._text
        if string := quoted(text, position, may_span_lines=self._format == "xml" and sign == "="):
            if string.lastgroup != "back" or before.count("`") % 2 == 0:
                yield content(string, Belonging.CONFIG if self._format in ("xml", "json", "toml") else Belonging.CODE)
        elif _READS.match(text, position) or _COLLECTION.match(text, position):
            is_map = self._format == "hcl" and text[start:position].lower().rstrip(" =").endswith(("words", "secrets"))
            fields = Belonging.CODE if is_map else Belonging.STRAY
            yield from literals(text, self._format, position, Belonging.CODE, fields)
        elif sign == "=" and before.endswith(";") and (rest := _UP_TO_A_SEMICOLON.match(text, position)):
            yield Value(*rest.span(), Belonging.CODE)
        elif sign == "=":
            yield word(text, position, Belonging.CODE)
        else:
            value = word(text, position, Belonging.PROSE)
            is_sample = self._format not in CODE and before.strip() in ("", "-") and _LINE_END.match(text, value.end)
            is_credential = _BASE64.fullmatch(text, value.start, value.end)
            is_sure = is_credential or (is_sample and not text.startswith("PASS:", start) and "：" not in sign)
            yield value._replace(place=Belonging.CODE) if is_sure else value

    def _listed(self, start: int, end: int, before: str) -> Iterator[Value]:
        """The name is itself a value: a record's field, a call's argument, or a flag in a list."""
        text, format = self._text, self._format
        after = end + (text[end] in "\"'")
        item = _NEXT_ITEM.match(text, end)
        lead = before.rstrip("\"' ")[-1:]
        if text.startswith("--", start) and item and lead != "(":
            is_value = lead in "-,[{" and not text.startswith(("-", '"-', "'-"), item.end())
            if is_value and (format == "yaml" or quoted(text, item.end())):
                is_block, at = "\n" in item[0] and "," not in item[0], item.end()
                yield from entry(text, format, at, len(before)) if is_block else flow(text, at, Belonging.STRAY)
            return
        label = _LABELLED.search(before[-24:])
        is_name = label is not None and records.is_name_label(label[1])
        if format == "yaml" and label and "{" not in before:
            if is_name:
                yield from records.sibling_lines(text, start - len(before), len(before) - len(before.lstrip(" -")))
            return
        block = re.match(r"[ ]*+\{", text[after : after + 8]) if after > end else None
        found = list(records.later_fields(text, after + (block.end() if block else 0), self._sure))
        if label and (is_name or "`" in before) and not found:
            found += records.earlier_fields(text, start - len(label[0]), self._sure)
            if format not in CODE and "<" in before and not _IN_HTML_TAG.search(before):
                found += records.element_content(text, end, self._sure)
        yield from found
        if format == "sql" and item and text.startswith("'default'", item.end()):
            item = _NEXT_ITEM.match(text, item.end() + len("'default'"))
        if item and not label and (string := quoted(text, item.end())):
            value = content(string, Belonging.STRAY)
            if _OPENS_CALL.search(before) or format == "sql" or _COPIES.search(before + text[start:end]):
                is_last = text.startswith(")", string.end()) and before.rstrip("\"' ").endswith("(")
                is_word = value.end - value.start > 2 and (" " not in string[0] or _SCHEME.search(string[0]))
                is_cell = format == "sql" and string.lastgroup == "single"
                value = value._replace(place=Belonging.CODE if is_word and (is_last or is_cell) else Belonging.PROSE)
            yield value

    def _after_space(self, start: int, end: int, before: str) -> Iterator[Value]:
        text, format = self._text, self._format
        position = gap.end() if (gap := _SPACE.match(text, end)) else end
        starts = _STARTS_ENTRY.fullmatch(before)
        if format == "kconfig" and before.strip() in ("config", "menuconfig"):
            for line in _KCONFIG_DEFAULT.finditer(text, end):
                if line["end"]:
                    break
                yield from literals(text, format, line.end(), Belonging.CONFIG, Belonging.STRAY)
        elif format == "go" and (tag := _STRUCT_TAG.match(text, end)):
            yield from records.later_fields(text, tag.end(), Belonging.CODE)
        elif before.startswith("|"):
            cells = _CELL.finditer(text, end, end + len(text[end : end + 400].partition("\n")[0]))
            yield from (Value(*cell.span(1), Belonging.PROSE) for cell in cells)
        elif position == end:
            return
        elif before.rstrip().endswith(("define", "set(")):
            yield from [word(text, position, Belonging.PROSE)] if _BARE_MACRO.match(text, position) else ()
            yield from literals(text, format, position, Belonging.CODE, Belonging.STRAY)
        elif starts and format in ("ini", "properties", "dockerfile"):
            yield from self._entry(before, position, Belonging.STRAY, bool(starts["comment"]), " ")
        elif format not in CODE or self._is_text_in_code(before):
            value = word(text, position, Belonging.STRAY)
            if text.startswith("--", start) and not text.startswith("-", position):
                is_command = format in ("shell", "log", "yaml", "dockerfile") and "#" not in before
                yield value._replace(place=Belonging.CODE if is_command or value.start > position else Belonging.PROSE)
            elif _NETRC_LOGIN.search(before) or (
                value.start > position and (format == "sql" or before.endswith(("set ", "WITH ")))
            ):
                yield value._replace(place=Belonging.CODE)
            elif starts and format == "text" and _LINE_END.match(text, value.end + (value.start > position)):
                yield value._replace(place=Belonging.PROSE)
            elif text[start:end].lower() != "key":
                yield value

    def _is_text_in_code(self, before: str) -> bool:
        """Whether the place is in a comment or string. A bare word elsewhere in code is a name, and must stay."""
        if len(before) >= _LOOK_BEHIND:
            return False
        is_comment = _COMMENT_MARK.search(before) or (self._format == "lua" and "--" in before)
        return bool(is_comment) or any(before.count(mark) % 2 for mark in "\"'`")

    def _is_in_long_string(self, position: int) -> bool:
        return bisect(self._fences, position) % 2 == 1

    @cached_property
    def _fences(self) -> list[int]:
        # One that stands between quotes opens nothing.
        fence = _LONG_STRING[self._format]
        return [found.start() for found in re.finditer(f"""{fence}(?!(?<=["']`)["'])""", self._text)]
