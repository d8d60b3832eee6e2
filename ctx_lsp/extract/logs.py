"""The failures in a build or test log, and the files that each one names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.model.facts import Facts, Kind, Reference, ReferenceKind, Region

FAILURE_WORDS = ("error", "fail", "fatal", "panic", "traceback", "exception", "undefined ref", "not ok", "●", "错误")
"""In lower case. A large log keeps only the lines around these."""
JUNIT_FAILURE = "FAILED TEST "
UNREAD_REST = "The rest of this report was not read: "
MAX_FAILURES = 500
MAX_FAILURE_LINES = 120
MAX_PATHS_OF_A_FAILURE = 20
MAX_NAME_CHARS = 120

_CLOCK = r"\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?"
_PREFIX = re.compile(
    rf"^(?:(?:[^\t\n]*\t[^\t\n]*\t\ufeff?)?\[?\d{{4}}[-/]\d\d[-/]\d\d[T ]{_CLOCK}\]? ?"
    rf"|\[?{_CLOCK}\]? ?|#\d+ \d+\.\d+ )?"
    r"(?:##\[error\](?=\S*[:(]\d))?",
    re.MULTILINE,
)
_ERROR = r"(?:fatal error|error|ERROR|致命错误|错误)"
_PYTEST_TITLE = r"_+ (?P<name>[^_\s].*?) _+\s*$"
# Each alternative starts a failure. `name` is the part that names it; without one the whole line does.
_OPENINGS = (
    ("report", rf"{JUNIT_FAILURE}(?P<name>.*)"),
    ("block", _PYTEST_TITLE),
    ("block", r"(?:FAIL|ERROR): (?P<name>\w+ \([\w.]+\))"),
    ("traceback", r"\s*Traceback \(most recent call last\)"),
    ("jest", r"\s*● (?!Console)(?P<name>\S.*)"),
    ("panic", r"panic: |thread '.*' .*panicked at "),
    ("cmake", r"CMake Error"),
    ("line", r"\s*--- FAIL: (?P<name>\S+)"),
    ("line", r"\s*(?:FAILED|ERROR) (?P<name>\S+\.py\b.*)"),
    ("tap", r"\s*not ok \d+(?!.*# *(?i:todo|skip))(?: - )?(?P<name>.*)"),
    ("dotnet", r"\s*Failed (?P<name>\S.*) \[[^\[\]]*\d ?m?s\]\s*$"),
    ("line", r"\s*FAIL\s+(?=\S+\.\w+ )(?P<name>.*)"),
    ("line", r"e: \S+\.kts?:\d+:\d+ (?P<name>.*)"),
    ("googletest", r"(?:\S+:\d+|unknown file): Failure\s*$"),
    ("line", rf"\s*(?:\d+>)?\S.{{0,300}}?(?:\d\)?|\.\w+)(?: ?[:：] ?| - ){_ERROR}(?: \w+\d)? ?[:：] ?(?P<name>.*)"),
    ("line", r"\S+:\d+:(?:\w+:FAIL| FAILED| ERROR)|.*undefined reference to "),
    ("line", r"\s*\S+\.go:\d+:\d+: (?P<name>.*)"),
    ("line", r"\[ERROR\] \S+:\[\d+,\d+\] (?P<name>.*)"),
    ("surefire", r"(?:\[ERROR\] )?(?!Tests run)(?P<name>\S+) .*<<< (?:FAILURE|ERROR)!\s*$"),
    ("line", r".{0,300}\.\w+:\d+: .*?(?P<name>Assertion .* failed.*)"),
    ("line", r"(?P<name>\S+ > .*) FAILED\s*$"),
    ("line", r"(?:Exception in thread \S+ |Unhandled exception\. )?(?:[\w$]+\.)*\w*(?:Exception|Error)(?: \[\w+\])?:"),
    ("line", r"(?:##\[error\]|::error\b.*?::|(?:fatal |FATAL )?(?:error|ERROR)(?:\[\w+\])?: )(?P<name>.*)"),
)
_PATTERNS = [(style, re.compile(pattern)) for style, pattern in _OPENINGS]
_MAY_OPEN = re.compile("|".join((*FAILURE_WORDS, "^_+ ", "^e: ", r"\.go:")))
_CONTINUES = re.compile(r"\s+\S|\d+ +\||Caused by|Expected|Value of|Which is|\S+:\d+(?::\d+)?: (?:note|附注)")
_BLOCK_END = re.compile(rf"{_PYTEST_TITLE}|=====|Ran \d+ tests? in |-+ (?:Captured|generated) ")
_GOOGLETEST_END = re.compile(r"\[  FAILED  \] (?P<name>[^\s,]+)|\[[ A-Z=-]{10}\] ")
_JEST_END = re.compile(r"\s*● |\S")
_AFTERMATH = re.compile(
    r"Process completed with exit code|could not compile|aborting due to|test failed, to rerun|Job failed"
    r"|ld returned \d+ exit status|linker command failed|Tests run: "
)
_LINE_NUMBER = re.compile(r"\.\w+[:(]\d")
_EXTENSION = r"\.[A-Za-z][\w+]{0,9}"
_PLACE = re.compile(
    rf'File "(?P<quoted>[^"]+)", line (?P<quoted_line>\d+)'
    rf"|\bat (?:[\w.@-]*/)*(?P<package>(?:\w+\.)*)[\w$]+\.[\w$<>]+\((?P<source>\w+\.(?:java|kt)):(?P<source_line>\d+)\)"
    rf"|(?<![\w./\\@+~-])(?P<path>(?:[A-Za-z]:(?=[\\/]))?[\w./\\@+~-]*\w{_EXTENSION}|/[\w./ -]*\w{_EXTENSION}(?=:\d))"
    r"(?![\w/\\])(?:(?::\[?|\(|:line |, line |,line=)(?P<line>\d+)|(?P<named>::|:\(|: ))?"
)
_LIBRARY = re.compile(
    r"(?:site|dist)-packages/|node_modules/|^/usr/(?:local/)?(?:include|lib|go)/|/lib/python\d|\.cargo/registry/"
    r"|/pkg/mod/|^/rustc/|hostedtoolcache/|^//"
)


class _Failure(NamedTuple):
    name: str
    start: int
    end: int


def read_log(text: str) -> Facts:
    lines = _PREFIX.sub("", text).split("\n") if text.count("\n") < 1 << 16 else _sparse_lines(text)
    regions: list[Region] = []
    references: list[Reference] = []
    for failure in _distinct(lines, list(_failures(lines)))[:MAX_FAILURES]:
        name = " ".join(failure.name.split())[:MAX_NAME_CHARS] or "failure"
        regions.append(Region(Kind.FAILURE, name, name, failure.start + 1, failure.end, failure.start + 1, 1))
        references += _places(lines, failure)
    ending = text[-200:].rstrip("\n").rpartition("\n")[2]
    problems = (f"line {len(lines) - 1}: {ending.removeprefix(UNREAD_REST)}; the rest was not read",)
    return Facts(tuple(regions), (), tuple(references), problems if ending.startswith(UNREAD_REST) else ())


def _sparse_lines(text: str) -> list[str]:
    return [line and _PREFIX.sub("", line, 1) for line in text.split("\n")]


def _failures(lines: list[str]) -> Iterator[_Failure]:
    end = 0
    for start, line in enumerate(lines):
        if start < end or not line or not _MAY_OPEN.search(line.lower()):
            continue
        for style, pattern in _PATTERNS:
            if opening := pattern.match(line):
                end = _end(lines, start, style)
                yield _Failure(_name(lines, end, style) or opening.groupdict().get("name") or line, start, end)
                break


def _name(lines: list[str], end: int, style: str) -> str | None:
    """For the tools that name a failure at its end."""
    if style == "googletest":
        verdict = _GOOGLETEST_END.match(lines[end - 1])
        return verdict["name"] if verdict else None
    return lines[end - 1] if style == "traceback" else None


def _end(lines: list[str], start: int, style: str) -> int:
    """The index after the failure's last line."""
    limit = min(len(lines), start + MAX_FAILURE_LINES)
    end = next((index for index in range(start + 1, limit) if _stops(lines, index, start, style)), limit)
    if style in ("traceback", "googletest"):
        end = min(end + 1, limit)
    while end > start + 1 and not lines[end - 1].strip():
        end -= 1
    return end


def _stops(lines: list[str], index: int, start: int, style: str) -> bool:
    line = lines[index]
    match style:
        case "block":
            return bool(_BLOCK_END.match(line))
        case "surefire":
            return index > start + 1 and not _CONTINUES.match(line)
        case "googletest":
            return bool(_GOOGLETEST_END.match(line))
        case "tap":
            return line[:1] not in (" ", "#") or line.lstrip().startswith(("ok ", "not ok ", "# Subtest"))
        case "dotnet":
            return line[:1] != " " or line.lstrip().startswith(("Failed ", "Passed ", "Skipped "))
        case "jest":
            return bool(_JEST_END.match(line))
        case "panic":
            return line.startswith(("FAIL", "exit status", "note: run with", "---", "failures:", "##["))
        case "report" | "cmake" | "traceback":
            return line[:1] != " " and (style != "cmake" or line != "")
    is_next = line[:1].isspace() and any(pattern.match(line) for _, pattern in _PATTERNS)
    return is_next or not _CONTINUES.match(line)


def _distinct(lines: list[str], failures: list[_Failure]) -> list[_Failure]:
    """Without a runner's summary of what it has already shown, and without the failures that merely follow."""
    shown = {failure.name for failure in failures}
    firsts: dict[tuple[str, ...], _Failure] = {}
    for failure in failures:  # A compiler's line is repeated in a summary, and for each file that includes a header.
        is_placed = _LINE_NUMBER.search(lines[failure.start])
        firsts.setdefault(
            (failure.name, *lines[failure.start : failure.start + 1 if is_placed else failure.end]), failure
        )
    causes = [
        failure
        for failure in firsts.values()
        if not _AFTERMATH.search(failure.name)
        and not ("::" in failure.name and ".".join(failure.name.partition(" - ")[0].split("::")[1:]) in shown)
    ]
    return causes or failures[:1]


def _places(lines: list[str], failure: _Failure) -> list[Reference]:
    places: dict[tuple[str, str], int] = {}
    for index in range(failure.start, failure.end):
        for match in _PLACE.finditer(lines[index].replace("file://", " ")):
            if match["source"]:
                path, line = match["package"].replace(".", "/") + match["source"], match["source_line"]
            else:
                path, line = (
                    (match["quoted"] or match["path"]).replace("\\", "/"),
                    match["quoted_line"] or match["line"],
                )
            if (line or match["named"] or "/" in path) and not _LIBRARY.search(path):
                places.setdefault((path, line or ""), index + 1)
    return [Reference(ReferenceKind.PATH, path, at, line) for (path, line), at in places.items()][
        :MAX_PATHS_OF_A_FAILURE
    ]
