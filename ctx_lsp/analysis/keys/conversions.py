"""What the code around a read makes of the text that it gets."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from ctx_lsp.analysis.keys.declared import member_at, up_to_its_end
from ctx_lsp.analysis.keys.known import known
from ctx_lsp.analysis.keys.uses import Binding, Use
from ctx_lsp.analysis.platforms.charts import reads_a_chart
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.model.facts import Span
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot


class Taken(StrEnum):
    TRUTH = "truth"
    """As true unless it is empty."""
    PRESENCE = "presence"
    """As true if it is set at all."""
    INTEGER = "integer"
    NUMBER = "number"
    DURATION = "duration"
    """As Go does, which wants a unit."""
    WORD = "word"
    """As a switch, by comparing it with some words."""


AS_TRUE = (Taken.TRUTH, Taken.PRESENCE)


class Conversion(NamedTuple):
    taken: Taken
    words: tuple[str, ...] = ()
    ignores_case: bool = False


class Read(NamedTuple):
    """The call or lookup that gives a key's value, and the rest of its line."""

    getter: str
    arguments: str
    """Those after the key."""
    before: str
    after: str

    @property
    def is_of_the_environment(self) -> bool:
        return bool(_RAW_VARIABLE.search(self.getter))


_CHAIN = r"(?<![\w.$])[\w$]++(?:(?:\??\.|::|->)\w++|\(\)|\[[^\[\]]*+\](?=[\[.]))*+"
_GETTER = re.compile(rf"""({_CHAIN}(?:<\w+>)?)(?:[(\[] ?(?:["'][\w.-]+["'], )?["']?|(?<=env)\.)\Z""")
_RAW_VARIABLE = re.compile(
    r"(?i:\bgetenv|\benviron(?:\.get)?|\.env)$|^ENV(?:\.fetch)?$|\$_ENV|env::var$|GetEnvironmentVar"
)
_TYPED_GETTERS = {
    Taken.INTEGER: re.compile(r"(?i)(?:get_?(?:as_?)?|env_?(?:as_?)?|env\.|<)(?:u?int(?:eger|\d*)|long)>?$"),
    Taken.NUMBER: re.compile(r"(?i)(?:get_?|env_?|env\.|<)(?:float\d*|double)>?$"),
}
_KEEPS_THE_TEXT = re.compile(
    r"""§(?:\??\.(?:strip|trim|unwrap|unwrap_or|expect|c_str|as_str)\([^()]*(?:\(\))?\)|!!?(?!=)|\?(?=\.)
    |[ ](?:or|\|\||\?\?|\?:)[ ](?:\d[\d.]*|"[^"]*"|'[^']*'))""",
    re.VERBOSE,
)
_ASSIGNS = re.compile(
    r"(?:(\w+)(?:, ?\w+)?(?:: ?[\w\[\] |]+)? ?:?=|#\s*define (\w+)|^\s*(\w+):) ?(?:\([a-z_ \d]+\) ?)?((?:[\w.:]+\()*)\Z"
)
_COMPARES = re.compile(
    r"""§(?P<folds>\??\.(?:lower|upper|casefold|to(?:Lower|Upper)(?:Case)?|(?:down|up|lower)case)(?:\(\))?)?
    (?:[ ]?[=!]==?[ ]?(?P<one>["']\w+["'])|[ ](?:not[ ])?in[ ][(\[{](?P<some>[^()\[\]{}]+)[)\]}])""",
    re.VERBOSE,
)
_ONLY_TRUE = re.compile(r"\bBoolean\.(?:parseBoolean|valueOf)\(§\)|§\.toBoolean\(\)|\"true\"\.equalsIgnoreCase\(§\)")
_SPARE_SPACE = re.compile(r"(?<=[(\[ ])\s+|\s+(?=[)\]]|\??\.\w)")
_LINES_BELOW = 400


@remembered
def read_at(snapshot: Snapshot, use: Use) -> Read | None:
    if not is_code(use.file) or use.binding not in (Binding.LITERAL, Binding.CHAIN):
        return None
    before, after = _statement_around(snapshot.lines(use.file.path), use.claim.name_span)
    if use.binding is Binding.CHAIN:
        return Read("get", "", re.sub(r"[\w$.?]+$", "", before), after)
    if (getter := _GETTER.search(before)) is None:
        return Read("", "", before, after) if use.key.startswith("CONFIG_") else None
    after = after.lstrip("\"'")
    arguments = "" if before.endswith(".") else up_to_its_end(after, "")
    return Read(getter[1], arguments, before[: getter.start()], after[len(arguments) + (not before.endswith(".")) :])


def _statement_around(lines: list[str], span: Span) -> tuple[str, str]:
    """What stands before and after, as it would on one line and with the usual spaces."""
    number, start, _, end = span
    before, after = lines[number - 1][max(start - 200, 0) : start - 1], lines[number - 1][end - 1 : end + 300]
    for line in takewhile(
        lambda line: line.rstrip().endswith(("(", " =")), lines[max(number - 3, 0) : number - 1][::-1]
    ):
        before = f"{line[-100:].rstrip()} {before.lstrip()}"
    for line in takewhile(lambda line: line.lstrip().startswith((")", ".", "?.")), lines[number : number + 4]):
        after = f"{after.rstrip(', ')} {line[:100].lstrip()}"
    return _SPARE_SPACE.sub("", before), _SPARE_SPACE.sub("", after)


def variable_of(snapshot: Snapshot, use: Use) -> str | None:
    """The variable or field that gets the value, with no arithmetic on the way."""
    if (member := member_at(snapshot, use)) and member.name:
        return member.name
    read = read_at(snapshot, use)
    assigned = _ASSIGNS.search(read.before) if read else None
    if not (read and assigned) or re.search(r"[*/<]|^\[|^\.get\(", re.sub(r"(?://|#|/\*).*|::<\w+>", "", read.after)):
        return None
    wrappers = re.findall(r"(\w+)\(", assigned[4])
    is_plain = all(re.search(r"(?i)int|long|float|double|number|ato[il]", each) for each in wrappers)
    return (assigned[1] or assigned[2] or assigned[3]) if is_plain else None


@remembered
def conversion_of(snapshot: Snapshot, use: Use) -> Conversion | None:
    if reads_a_chart(use.claim):
        line = snapshot.lines(use.file.path)[use.claim.name_span.line - 1]
        is_tested = re.search(rf"\bif (?:not )?[$\w.]*\.{re.escape(use.claim.name)} ?-?\}}", line)
        return Conversion(Taken.TRUTH) if is_tested else None
    if use.binding is Binding.FIELD:
        member = member_at(snapshot, use) if use.is_variable and use.file.format != "python" else None
        return Conversion(Taken.TRUTH) if member and re.search(r"z\s*\.coerce\s*\.boolean", member.text) else None
    if (read := read_at(snapshot, use)) is None or not read.getter:
        return None
    for taken, getter in _TYPED_GETTERS.items():
        if getter.search(read.getter):
            return Conversion(taken)
    if cast := re.search(r"\bcast=(int|float)\b", read.arguments):
        return Conversion(Taken.INTEGER if cast[1] == "int" else Taken.NUMBER)
    code = _plain(f"{read.before}§{read.after}")
    if not re.search(r"= ?§[; ]*$", code) or (name := variable_of(snapshot, use)) is None:
        return _conversion_in(code)
    found = [_conversion_in(_plain(line)) for line in _lines_using(snapshot, use, name)]
    if parsed := next((each for each in found[:2] if each and each.taken not in (*AS_TRUE, Taken.WORD)), None):
        return parsed if None not in found[: found.index(parsed)] else None
    if not found and re.fullmatch(r", ?(?:default=)?(?:True|False)", read.arguments):
        return Conversion(Taken.TRUTH)  # Its fallback says that it is meant for a switch.
    return found[0] if len(set(found)) == 1 else None


def _lines_using(snapshot: Snapshot, use: Use, name: str) -> Iterator[str]:
    """Below the read, and up to the end of its function."""
    lines, number = snapshot.lines(use.file.path), use.claim.name_span.line
    indent = re.match(r"\s*", lines[number - 1])
    word = re.escape(name)
    is_local = indent and indent[0] and not name.isupper() and not re.search(rf"[.@]{word}\b", lines[number - 1])
    for line in lines[number : number + _LINES_BELOW]:
        if is_local and indent and line.strip() and not line.startswith(indent[0]):
            return
        if name in line and (marked := re.sub(rf"""(?<![\w."'])(?:self\.|this\.|[$@])?{word}\b""", "§", line)) != line:
            yield marked


def _plain(code: str) -> str:
    code = re.sub(r" +(?://|#).*", "", code).rstrip()
    for _ in range(3):
        code = re.sub(r"(?<![\w)])(?<!if )\(§\)", "§", _KEEPS_THE_TEXT.sub("§", code))
    return code


def _conversion_in(code: str) -> Conversion | None:
    if compared := _COMPARES.search(code):
        words = tuple(re.findall(r"""["'](\w+)["']""", compared["one"] or compared["some"]))
        has_alternatives = re.search(r"\|\||\bor\b|&&|\band\b", code)
        return None if has_alternatives or not words else Conversion(Taken.WORD, words, bool(compared["folds"]))
    if _ONLY_TRUE.search(code):
        return Conversion(Taken.WORD, ("true",), ignores_case=True)
    taken = next((taken for taken, pattern in _patterns().items() if pattern.search(code)), None)
    return Conversion(taken) if taken and not (taken in AS_TRUE and code.count("§") > 1) else None


@cache
def _patterns() -> dict[Taken, re.Pattern[str]]:
    return {Taken(name): re.compile("|".join(patterns)) for name, patterns in known()["conversions"].items()}
