"""Runs cases/left-behind.edits, which gives its own notation."""

import re
from pathlib import Path

import pytest

from ctx_lsp.analysis.conflicts.queries import all_findings, findings_in_file
from ctx_lsp.indexing.past import OpenedPast

TEXT = (Path(__file__).parent / "cases/left-behind.edits").read_text("utf-8")
CASES = dict(re.findall(r"^=== (.+)\n((?:(?!=== ).*\n)*)", TEXT, re.MULTILINE))


def left_behind(findings):
    return [finding for finding in findings if finding.rule == "left-behind"]


def applied(files, fixes):
    files = dict(files)
    for fix in sorted(fixes, key=lambda fix: fix.span, reverse=True):
        lines = files[fix.path].split("\n")
        line = lines[fix.span.line - 1]
        lines[fix.span.line - 1] = line[: fix.span.column - 1] + fix.new_text + line[fix.span.end_column - 1 :]
        files[fix.path] = "\n".join(lines)
    return files


@pytest.mark.parametrize("title", CASES)
def test_case(title, snapshot_of):
    workspace, *steps = re.split(r"^~~~ ", CASES[title], flags=re.MULTILINE)
    parts = re.split(r"^//- (.+)\n", workspace, flags=re.MULTILINE)[1:]
    earlier = dict(zip(parts[::2], parts[1::2], strict=True))
    files = dict(earlier)

    def snapshot(texts):
        return snapshot_of({path: text.encode() for path, text in texts.items()}, past=OpenedPast(earlier, print))

    assert steps
    for step in steps:
        path, old, new = re.match(r"(.+?): (.+) => (.+)", step.replace(r"\t", "\t")).groups()
        old, new = old.replace(r"\n", "\n"), new.replace(r"\n", "\n")
        assert old in files[path]
        files[path] = files[path].replace(old, new, 1)
        expected = [sorted(places.split()) for places in re.findall(r"--> (?!quiet)(.+)", step)]
        with snapshot(files) as now:
            found = left_behind(all_findings(now))
            assert [sorted(f"{at.path}:{at.span.line}" for at in each.locations) for each in found] == expected, step
            for path in files:
                here = [finding for finding in found if any(at.path == path for at in finding.locations)]
                assert left_behind(findings_in_file(now, path)) == here, f"{path} sees other findings"
        fixes = [fix for finding in found for fix in finding.fix_all or finding.fixes[:1]]
        with snapshot(applied(files, fixes)) as fixed:
            assert left_behind(all_findings(fixed)) == [], [fix.title for fix in fixes]
