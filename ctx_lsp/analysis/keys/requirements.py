"""Whether a program fails without a key."""

import re

from ctx_lsp.analysis.keys.conversions import Taken, conversion_of, read_at, variable_of
from ctx_lsp.analysis.keys.declared import member_at
from ctx_lsp.analysis.keys.uses import Binding, Use
from ctx_lsp.analysis.platforms.charts import reads_a_chart
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.store.snapshot import Snapshot

_FAILS_WITHOUT = re.compile(r"(?i)require|must|or_?(?:throw|die|fail|panic)|^ENV\.fetch$|fetch_env!")
_FAILS_IN_PYTHON = re.compile(r"env(?:\.(?!get)\w+)?|config")
_INSISTS = re.compile(
    r"!(?!=)|\?(?:[;)]|\.parse)|\.(?:unwrap|expect|orElseThrow)\(| ?(?:\?\?|\?:|\|\||or) (?:throw|raise|error\()"
)
_GIVES_UP = r"\b(?:throw|raise|panic|exit|abort|[Ff]atal\w*|errors\.New|Errorf)\b"
_MUST_BE_THERE = re.compile(r"[@:]Not(?:Null|Blank|Empty)\b|\brequired\b(?!:\"false)|\bnotEmpty\b|\[Required")
_MAY_BE_LEFT_OUT = re.compile(r"\.(?:default|optional|nullish|catch)\(")


def is_required(snapshot: Snapshot, use: Use) -> bool:
    line = snapshot.lines(use.file.path)[use.claim.name_span.line - 1]
    before, after = line[: use.claim.name_span.column - 1], line[use.claim.name_span.end_column - 1 :]
    if use.binding is Binding.OPTION or (use.claim.value is not None and not after.startswith(("?", ":?"))):
        return False
    if reads_a_chart(use.claim):
        return bool(re.search(r"\brequired\b", line))
    if before.endswith("${"):  # Spring fails on a placeholder that it cannot fill in, and a shell only when told to.
        is_springs = (is_code(use.file) and "@Value" in before) or re.search(
            r"(?:application|bootstrap)[^/]*$", use.file.path
        )
        return after.startswith(("?", ":?")) or bool(is_springs and after.startswith("}"))
    if (member := member_at(snapshot, use)) and member.text:
        return _is_a_required_field(use, member.text)
    return is_code(use.file) and _is_a_required_read(snapshot, use, before)


def _is_a_required_field(use: Use, text: str) -> bool:
    if use.file.format == "python" and use.binding is Binding.FIELD:
        default = re.search(r"\s=\s*(.*)", text, re.DOTALL)
        is_given = re.search(r"\bdefault(?:_factory)?=(?!\.\.\.)|Field\(\s*(?!\.\.\.|\w+=|\))\S", text)
        return not is_given and (default is None or bool(re.match(r"(?:\w+\.)?Field\(", default[1])))
    is_zod = re.search(r"\bz\s*\.", text)
    return not _MAY_BE_LEFT_OUT.search(text) and bool(is_zod or _MUST_BE_THERE.search(text))


def _is_a_required_read(snapshot: Snapshot, use: Use, before: str) -> bool:
    if (
        (read := read_at(snapshot, use)) is None
        or read.arguments.strip()
        or re.match(r" ?(?:\{|do\b|=[^=])", read.after)
    ):
        return False
    if _FAILS_WITHOUT.search(read.getter) or (read.is_of_the_environment and _INSISTS.match(read.after)):
        return True
    lines, number = snapshot.lines(use.file.path), use.claim.name_span.line
    if use.file.format == "python":
        key = rf"""{re.escape(use.key)}["']"""
        is_tested_or_set = re.search(
            rf"{key}(?: (?:not )?in |\] ?=(?!=))|setdefault\(.{key}", snapshot.text(use.file.path)
        )
        is_guarded = is_tested_or_set or re.search(
            rf"\bif .*{re.escape(use.key)}|\btry:", "\n".join(lines[max(number - 4, 0) : number - 1])
        )
        conversion = conversion_of(snapshot, use)
        is_parsed = read.after.startswith(")") and conversion and conversion.taken in (Taken.INTEGER, Taken.NUMBER)
        is_looked_up = (
            before.rstrip("\"'").endswith("[")
            and " if " not in read.after
            and (read.is_of_the_environment or not use.is_variable)
        )
        if not is_guarded and (is_looked_up or is_parsed or _FAILS_IN_PYTHON.fullmatch(read.getter)):
            return True
    return read.is_of_the_environment and insists_on(snapshot, use)


def insists_on(snapshot: Snapshot, use: Use) -> bool:
    """Whether the code tests that the key is missing, and then gives up."""
    lines, number = snapshot.lines(use.file.path), use.claim.name_span.line
    name = re.escape(variable_of(snapshot, use) or use.key)
    is_missing = (
        rf"""(?:(?:!|not |unless )[\w.(\["']*{name}\b|{name}\W{{0,3}} (?:===?|is) (?:""|None|null|nil|undefined))"""
    )
    return bool(re.search(rf"{is_missing}[^\n]*\n?[^\n]*{_GIVES_UP}", "\n".join(lines[number - 1 : number + 4])))
