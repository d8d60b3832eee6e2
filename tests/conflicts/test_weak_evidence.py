"""Where little joins two places, their finding is information. One more sign makes it a warning."""

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings

OTHERS = "".join(f"| `spare_{name}` | 7 |\n" for name in "abcdefgh")
DOC = f"| Option | Default |\n|---|---|\n| `drain_pause_limit` | 39 |\n| `burst_slots` | 24 |\n{OTHERS}"
MODE = 'mode = settings.get("{0}", "slow,fast")', "## `{0}`\n\nDefaults to `every`.\n"


@pytest.mark.parametrize(
    ("code", "doc", "severity"),
    [
        ("class Pump:\n    drain_pause_limit = 37", DOC, "information"),
        ("class Pump:\n    drain_pause_limit = 37\n    burst_slots = 24", DOC, "warning"),
        ('pause = config_int("drain_pause_limit", 1, 60)', DOC, "information"),
        ('pause = config_int("drain_pause_limit", 60)', DOC, "warning"),
        (*(part.format("lanes") for part in MODE), "information"),
        (*(part.format("open_lanes") for part in MODE), "warning"),
    ],
)
def test_severity(snapshot_of, code, doc, severity):
    with snapshot_of({"pump.py": code.encode(), "README.md": doc.encode()}) as snapshot:
        assert [finding.severity for finding in all_findings(snapshot)] == [severity]


@pytest.mark.parametrize(
    ("call", "count", "severity"),
    [
        ("config_item", 4, "warning"),
        ("config_item", 5, "information"),
        ("os.getenv", 5, "warning"),
        ("config.get", 5, "warning"),
    ],
)
def test_files_that_differ_throughout(snapshot_of, call, count, severity):
    keys = ["RIG_IDLE_SWEEP", "RIG_BURST_SLOTS", "RIG_DRAIN_PAUSE", "RIG_SPOOL_PAGES", "RIG_WARM_ROUNDS"][:count]
    code = "".join(f'{call}("{key}", 37)\n' for key in keys)
    doc = "".join(f"## {key}\n\nDefaults to 39.\n\n" for key in keys)
    with snapshot_of({"pump.py": code.encode(), "README.md": doc.encode()}) as snapshot:
        assert [finding.severity for finding in all_findings(snapshot)] == [severity] * count
