"""The analysis meets whatever the readers make of half-typed files."""

from hypothesis import given, settings
from hypothesis import strategies as st

from ctx_lsp.analysis.conflicts.queries import all_findings, findings_in_file
from ctx_lsp.analysis.settings.queries import all_settings, setting_at, value_hints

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
FILES = st.fixed_dictionaries(
    {
        path: st.lists(st.builds(str.format, st.sampled_from(lines), NAMES, VALUES), max_size=4).map("\n".join)
        for path, lines in LINES.items()
    }
)


@settings(max_examples=120)
@given(FILES)
def test_every_end_sees_the_same_findings_and_no_query_fails(snapshot_of, files):
    with snapshot_of({path: text.encode() for path, text in files.items()}) as snapshot:
        found = all_findings(snapshot)
        places = [(at.path, at.span) for finding in found for at in finding.locations]
        assert all(finding.message and len(finding.locations) > 1 for finding in found)
        assert all(setting.statements for setting in all_settings(snapshot))
        for path in files:
            assert findings_in_file(snapshot, path) == [f for f in found if any(at.path == path for at in f.locations)]
            assert all(hint.label for hint in value_hints(snapshot, path))
            assert setting_at(snapshot, path, 999, 999) is None
        for path, span in places:
            assert setting_at(snapshot, path, span.line, span.column)
