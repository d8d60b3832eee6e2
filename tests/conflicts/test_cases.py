"""Runs the cases in cases/*.txt, which double as the specification of the rules.

A case starts with `=== title`. Each `--> rule: path:line path:line` line is a finding that must be reported,
with its locations; any other finding fails the case.
"""

import re
from pathlib import Path

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings, findings_in_file

CASES = {
    f"{path.stem}: {title}": body
    for path in sorted(Path(__file__).parent.glob("cases/*.txt"))
    for title, body in re.findall(r"^=== (.+)\n((?:(?!=== ).*\n)*)", path.read_text("utf-8"), re.MULTILINE)
}


def summary(finding):
    return f"{finding.rule}: " + " ".join(sorted(f"{at.path}:{at.span.line}" for at in finding.locations))


@pytest.mark.parametrize("title", CASES)
def test_case(title, snapshot_of):
    head, *parts = re.split(r"^//- (.+)\n", CASES[title], flags=re.MULTILINE)
    expected = [f"{rule}: {' '.join(sorted(places.split()))}" for rule, places in re.findall(r"--> (\S+): (.+)", head)]
    files = {path: text.encode() for path, text in zip(parts[::2], parts[1::2], strict=True)}
    with snapshot_of(files) as snapshot:
        found = all_findings(snapshot)
        assert sorted(map(summary, found)) == sorted(expected)
        for path in files:
            here = [finding for finding in found if any(at.path == path for at in finding.locations)]
            assert findings_in_file(snapshot, path) == here, f"{path} sees other findings than the whole workspace"
