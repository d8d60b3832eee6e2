"""What a finding says of its evidence, and how loud it is."""

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings

NAMES = "idle_sweep burst_slots drain_pause spool_pages retry_jitter warm_rounds lease_grace tick_slack".split()
NAMES += "probe_fanout seal_margin".split()
VALUES = {name: 31 + 12 * number for number, name in enumerate(NAMES)}
TABLE = "".join(f"DIAL({name}, 1, {value})\n" for name, value in VALUES.items())


def doc(drifted):
    rows = (f"| `{name}` | {value + (name in NAMES[:drifted])} |\n" for name, value in VALUES.items())
    return "| Option | Default |\n|---|---|\n" + "".join(rows)


def findings(snapshot_of, files):
    with snapshot_of({path: text.encode() for path, text in files.items()}) as snapshot:
        return all_findings(snapshot)


@pytest.mark.parametrize(("drifted", "severity"), [(1, "warning"), (4, "warning"), (6, "information")])
def test_more_drift_is_still_reported(snapshot_of, drifted, severity):
    found = findings(snapshot_of, {"dials.h": TABLE, "README.md": doc(drifted)})
    said = f"these two lists agree on {10 - drifted} of their other 9 keys"
    assert [(each.severity, each.reason) for each in found] == [(severity, said)] * drifted


def test_a_second_program_with_a_like_name_is_information(snapshot_of):
    client = "void init(struct opts *cfg) {\n" + "".join(
        f"    cfg->{name} = 7;\n" for name in ("drain_pause", "echo_wait", "line_width", "page_rows", "tab_stop")
    )
    files = {"client/options.c": client + "}\n", "README.md": doc(0)}
    assert [each.severity for each in findings(snapshot_of, files)] == ["warning"]
    (found,) = findings(snapshot_of, files | {"server/dials.h": TABLE})
    assert found.severity == "information"
    assert found.reason.endswith("so this may be another program")


def test_a_doc_is_about_the_list_that_it_fits_best(snapshot_of):
    files = {"quick.h": "".join(TABLE.splitlines(keepends=True)[:6]).replace("31", "77"), "README.md": doc(0)}
    assert [each.severity for each in findings(snapshot_of, files)] == ["warning"]
    assert [each.severity for each in findings(snapshot_of, files | {"dials.h": TABLE})] == ["information"]


def test_a_cell_has_a_fix(snapshot_of):
    with snapshot_of({"dials.h": TABLE.encode(), "README.md": doc(1).encode()}) as snapshot:
        (found,) = all_findings(snapshot)
        assert {("dials.h", "32"), ("README.md", "31")} <= {(fix.path, fix.new_text) for fix in found.fixes}
