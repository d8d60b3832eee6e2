"""Runs the cases in cases/*.txt, which double as the specification of the rules.

A case starts with `=== title`. Each `--> rule: path:line path:line` line is a finding that must be reported,
with its locations; any other finding fails the case.

A case with no finding would pass with no rules at all, so it needs a twin: the smallest change that makes it warn.
A twin is one or more `~~~` lines, then the findings of the changed case. A case may have several.

    ~~~ path: old text => new text      The old text is in the file once. `\\n` is a line break.
    ~~~ path => new path

The best twin takes away just the reason why the case is harmless.
"""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings, findings_in_file


class Case(NamedTuple):
    files: dict[str, str]
    expected: list[str]
    edits: list[str]
    twins: list["Case"]


def read_case(body):
    head, *parts = re.split(r"^//- (.+)\n", body, flags=re.MULTILINE)
    files = dict(zip(parts[::2], parts[1::2], strict=True))
    own, *rest = re.split(r"((?:^~~~ .+\n)+)", head, flags=re.MULTILINE)
    twins = [
        Case(files, expected_in(findings), re.findall(r"~~~ (.+)", edits), [])
        for edits, findings in zip(rest[::2], rest[1::2], strict=True)
    ]
    return Case(files, expected_in(own), [], twins)


def expected_in(head):
    return sorted(
        f"{rule}: {' '.join(sorted(places.split()))}" for rule, places in re.findall(r"--> (\S+): (.+)", head)
    )


def edited(files, edits):
    files = dict(files)
    for edit in edits:
        path, old, new = re.fullmatch(r"(?s)(\S+)(?:: (.+?))? => ?(.*)", edit.replace("\\n", "\n")).groups()
        if old is None:
            assert new not in files, f"{new} exists"
            files[new] = files.pop(path)
        else:
            assert files[path].count(old) == 1, f"{path} must hold {old!r} once"
            files[path] = files[path].replace(old, new)
    return files


CASES = {
    f"{path.stem}: {title}": read_case(body)
    for path in sorted(Path(__file__).parent.glob("cases/*.txt"))
    for title, body in re.findall(r"^=== (.+)\n((?:(?!=== ).*\n)*)", path.read_text("utf-8"), re.MULTILINE)
}


def summary(finding):
    return f"{finding.rule}: " + " ".join(sorted(f"{at.path}:{at.span.line}" for at in finding.locations))


@pytest.mark.parametrize("title", CASES)
def test_case(title, snapshot_of):
    case = CASES[title]
    assert case.expected or case.twins, "a harmless case needs a twin"
    assert all(twin.expected for twin in case.twins), "a twin must warn"
    for each in (case, *case.twins):
        files = {path: text.encode() for path, text in edited(each.files, each.edits).items()}
        with snapshot_of(files) as snapshot:
            found = all_findings(snapshot)
            assert sorted(map(summary, found)) == each.expected, f"the twin {each.edits}" if each.edits else "the case"
            for path in files:
                here = [finding for finding in found if any(at.path == path for at in finding.locations)]
                assert findings_in_file(snapshot, path) == here, f"{path} sees other findings than the whole workspace"
