"""The analysis meets whatever the readers make of half-typed files, and still finds what is planted among them."""

from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctx_lsp.analysis.catalog.queries import all_settings, setting_at, value_hints
from ctx_lsp.analysis.conflicts.queries import all_findings, findings_in_file

NAMES = st.sampled_from(["TIMEOUT", "UART_TIMEOUT_MS", "uart.timeout", "DEFAULT", "_", "__", "$", "S", "超时", "MAX_1"])
VALUES = st.sampled_from(
    ["5", "0", "-1", "7 s", '""', '"_"', '"uart.timeout"', "TIMEOUT", "_", "[1, 2]", "true", "(", "A.B"]
)
LINES = {
    "uart.py": ["{} = {}", 'x = config.get("{}", {})', "x = config.get({}, {})", "f({}={})", "# {} default is {}"],
    "uart.js": ["const {} = {};", "x = options.{} ?? {};", "const defaults = {{ {}: {} }};"],
    "config.h": ["#define {} {}", "const int {} = {};"],
    "uart.yaml": ["{}: {}", "# {}: {}"],
    "defaults.properties": ["{}={}"],
    "README.md": ["`{}` defaults to {}.", "## {}\n\nDefault: `{}`"],
}
HALF_TYPED = st.fixed_dictionaries(
    {
        path: st.lists(st.builds(str.format, st.sampled_from(lines), NAMES, VALUES), max_size=4)
        for path, lines in LINES.items()
    }
)


class End(NamedTuple):
    path: str
    text: str
    """`@` stands for the value."""


# No half-typed line shares a word with this setting, so none has a say in it.
READ = End("uart.py", '帧数 = config.get("relay.frame_queue_depth", @)')
DOC = End("README.md", "## relay.frame_queue_depth\n\n队列 🚦. Default: `@`")
SHIPPED = End("defaults.properties", "relay.frame_queue_depth=@")
LIVE = End("uart.yaml", "relay_frame_queue_depth: @")
CONTRADICTIONS = [
    ("hardcoded-value", End("uart.py", "RELAY_FRAME_QUEUE_DEPTH = @"), LIVE),
    ("hardcoded-value", End("uart.js", "/* 队列 */ const RELAY_FRAME_QUEUE_DEPTH = @;"), LIVE),
    ("hardcoded-value", End("config.h", "#define RELAY_FRAME_QUEUE_DEPTH @"), LIVE),
    ("default-mismatch", READ, DOC),
    ("default-mismatch", SHIPPED, DOC),
    ("stale-fallback", READ, SHIPPED),
]
# No unit or base turns one of these into another.
TWO_NUMBERS = st.lists(st.sampled_from(["3", "17", "250", "4099", "86413"]), min_size=2, max_size=2, unique=True)


def encoded(files):
    return {path: "\n".join(lines).encode() for path, lines in files.items()}


def planted(half_typed, ends, values, positions):
    """The files with each end among their lines, and the path, line, column and text of each end's value."""
    files, places = dict(half_typed), []
    for (path, text), value, position in zip(ends, values, positions, strict=True):
        # The blank line keeps a comment such as `# DEFAULT: 5` from documenting the end below it.
        before, after = [*files[path][:position], ""], files[path][position:]
        files[path] = [*before, text.replace("@", value), *after]
        leading = "\n".join([*before, text.partition("@")[0]]).split("\n")
        places.append((path, len(leading), len(leading[-1]) + 1, value))
    return encoded(files), sorted(places)


def places_of(finding):
    return sorted((at.path, at.span.line, at.span.column, at.value) for at in finding.locations)


def about_the_relay(findings):
    return [finding for finding in findings if any("relay" in at.name.lower() for at in finding.locations)]


def around(files, path, span):
    """A file's text before, in and after a span."""
    lines = files[path].decode().splitlines(keepends=True)
    start, end = (len("".join(lines[: line - 1])) + column - 1 for line, column in (span[:2], span[2:]))
    text = "".join(lines)
    return text[:start], text[start:end], text[end:]


@pytest.mark.parametrize(("rule", "first", "second"), CONTRADICTIONS, ids=lambda each: getattr(each, "path", each))
@settings(max_examples=15)
@given(HALF_TYPED, TWO_NUMBERS, st.tuples(st.integers(0, 4), st.integers(0, 4)))
def test_a_planted_contradiction_is_found_until_its_ends_agree(
    snapshot_of, rule, first, second, half_typed, values, positions
):
    files, places = planted(half_typed, (first, second), values, positions)
    with snapshot_of(files) as snapshot:
        found = about_the_relay(all_findings(snapshot))
        assert [(finding.rule, places_of(finding)) for finding in found] == [(rule, places)]
        for end in (first, second):
            assert about_the_relay(findings_in_file(snapshot, end.path)) == found

    agreeing = [planted(half_typed, (first, second), (value, value), positions)[0] for value in values]
    for settled in agreeing:
        with snapshot_of(settled) as snapshot:
            assert about_the_relay(all_findings(snapshot)) == []

    changes = [fix for fix in found[0].fixes if fix.new_text in values]
    assert changes
    for fix in changes:
        before, _, after = around(files, fix.path, fix.span)
        assert files | {fix.path: f"{before}{fix.new_text}{after}".encode()} in agreeing


@settings(max_examples=120)
@given(HALF_TYPED.map(encoded))
def test_spans_hold_their_values_every_end_sees_the_same_and_no_query_fails(snapshot_of, files):
    with snapshot_of(files) as snapshot:
        found = all_findings(snapshot)
        places = [at for finding in found for at in finding.locations]
        assert all(finding.message and len(finding.locations) > 1 for finding in found)
        assert all(setting.statements for setting in all_settings(snapshot))
        for at in [*places, *(at for setting in all_settings(snapshot) for at in setting.statements)]:
            if at.value is not None:
                assert around(files, at.path, at.span)[1] == at.value
        for path in files:
            assert findings_in_file(snapshot, path) == [f for f in found if any(at.path == path for at in f.locations)]
            assert all(hint.label for hint in value_hints(snapshot, path))
            assert setting_at(snapshot, path, 999, 999) is None
        for at in places:
            assert setting_at(snapshot, at.path, at.span.line, at.span.column)
