"""Chooses the findings of a check: all, those of some paths, or those that a change brings."""

import re
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from ctx_lsp.analysis.baseline import compare, entry_of
from ctx_lsp.analysis.conflicts.findings import with_edit_findings
from ctx_lsp.analysis.conflicts.queries import all_findings, all_problems, findings_in_files
from ctx_lsp.analysis.conflicts.rules import COMPARING_RULES
from ctx_lsp.analysis.differences import earlier_findings, findings_near_change, with_changed_side_first
from ctx_lsp.api.paths import is_within
from ctx_lsp.api.versions import Versions
from ctx_lsp.indexing import trees
from ctx_lsp.indexing.pool import cores
from ctx_lsp.model.files import Problem
from ctx_lsp.model.settings import Finding, Rule, Statement
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.secrets.masking import MASK
from ctx_lsp.wire import check_json
from ctx_lsp.wire.shapes import CheckJson
from ctx_lsp.workspace import Workspace

MAX_SHOWN_LINE_LENGTH = 1_000
_FINDINGS_FOR_ONE_WORKER = 12


class Outcome(NamedTuple):
    findings: list[Finding]
    problems: list[Problem]
    line_texts: dict[tuple[str, int], str]
    """The lines of the findings as they were checked, which for a staged file is not as they are on disk."""


def check_work_tree(workspace: Workspace, places: Sequence[str] = ()) -> Outcome:
    with workspace.snapshot() as snapshot:
        return _outcome_in(snapshot, places)


def check_since(workspace: Workspace, revision: str, places: Sequence[str] = ()) -> Outcome:
    root = workspace.root
    trees.require_repository(root, "checking since a revision")
    base = trees.commit_tree(root, trees.branch_point(root, revision))
    versions = Versions(workspace, only_tracked=False)
    changed = versions.changed(base, versions.present)
    with versions.snapshot(versions.present, since=base) as now:
        outcome = _outcome_in(now, places)
        if not outcome.findings:
            return outcome
        with versions.snapshot(base) as before:
            return outcome._replace(findings=_not_in(before, now, outcome.findings, changed))


def check_staged(workspace: Workspace, places: Sequence[str] = ()) -> Outcome:
    """A finding is new if none of the next commit's parents has it."""
    root = workspace.root
    trees.require_repository(root, "checking the staged content")
    head = trees.commit_named(root, "HEAD")
    staged, base = trees.staged_tree(root), trees.commit_tree(root, head) if head else {}
    versions = Versions(workspace, only_tracked=True)
    changed = versions.changed(base, staged)
    with versions.snapshot(staged, since=base) as after:
        with versions.snapshot(base) as before:
            findings = _not_in(before, after, findings_near_change(before, after, changed), changed)
        for merged in trees.merged_commits(root) if findings else ():
            other = trees.commit_tree(root, merged)
            with versions.snapshot(staged, since=other) as merging:
                edited = [finding.locations for finding in with_edit_findings(merging, ())]
            findings = [each for each in findings if each.rule in COMPARING_RULES or each.locations in edited]
            with versions.snapshot(other) as before:
                findings = _not_in(before, after, findings, trees.differing(other, staged))
        return _outcome(after, _touching(findings, places) if places else findings, changed)


def report(outcome: Outcome, with_fixes: bool = True) -> CheckJson:
    findings = outcome.findings if with_fixes else [replace(each, fixes=(), fix_all=()) for each in outcome.findings]
    if with_fixes and len(findings) > _FINDINGS_FOR_ONE_WORKER and cores() > 1:
        _try_fixes_from_both_ends(findings)
    document = check_json(findings, outcome.problems)
    for finding in document["findings"]:
        for location in finding["locations"]:
            if text := outcome.line_texts.get((location["path"], location["line"])):
                location["line_text"] = text
    return document


def _try_fixes_from_both_ends(findings: list[Finding]) -> None:
    """Neighbours share files and languages, so two workers seldom read the same. A fix is tried only once."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(lambda: [len(finding.fixes) for finding in findings[::-1]])
        for finding in findings:
            len(finding.fixes)


def _outcome_in(snapshot: Snapshot, places: Sequence[str]) -> Outcome:
    if not places:
        outcome = _outcome(snapshot, all_findings(snapshot))
        is_all_left_out = snapshot.config.include and all(file.format == "commit" for file in snapshot.files())
        return _with_left_out(outcome, ["."] if is_all_left_out else [])
    known = [file.path for file in snapshot.files()] + [problem.path for problem in snapshot.problems()]
    paths = {path for path in known if is_within(path, places)}
    left_out = [place or "." for place in places if not any(is_within(path, [place]) for path in paths)]
    return _with_left_out(_outcome(snapshot, findings_in_files(snapshot, paths), paths), left_out)


def _with_left_out(outcome: Outcome, places: Iterable[str]) -> Outcome:
    cause = "no file here is read; see `include` and `exclude` in the settings, and .gitignore"
    return outcome._replace(problems=[*outcome.problems, *(Problem(place, cause) for place in places)])


def _outcome(snapshot: Snapshot, findings: list[Finding], paths: Collection[str] | None = None) -> Outcome:
    """With `paths`, only the problems of those files are named."""
    lines = {(place.path, place.span.line) for finding in findings for place in finding.locations}
    texts = {(path, line): snapshot.lines(path)[line - 1] for path, line in lines}
    for place in (place for finding in findings for place in _misnamed_secrets(finding)):
        at, end = (place.path, place.name_span.line), place.name_span.end_column - 1
        texts[at] = texts[at][:end] + re.sub(r"""[^\s=:"']""", MASK, texts[at][end:])
    return Outcome(
        findings,
        [
            problem
            for problem in all_problems(snapshot)
            if paths is None or problem.path in paths or problem.path == "."
        ],
        {key: text for key, text in texts.items() if len(text) <= MAX_SHOWN_LINE_LENGTH},
    )


def _misnamed_secrets(finding: Finding) -> list[Statement]:
    """The index cannot tell that `DB_PASSWORD_MAIN` holds a secret. The finding can, and its lines reach CI logs."""
    if finding.rule not in (Rule.UNREAD_KEY, Rule.UNDEFINED_SYMBOL):
        return []
    from ctx_lsp.text.secrets.names import Sensitivity, sensitivity_of

    if sensitivity_of(finding.setting) < Sensitivity.LOGIN:
        return []
    return [place for place in finding.locations if sensitivity_of(place.name) < Sensitivity.LOGIN]


def _touching(findings: Iterable[Finding], places: Sequence[str]) -> list[Finding]:
    return [finding for finding in findings if any(is_within(place.path, places) for place in finding.locations)]


def _not_in(before: Snapshot, now: Snapshot, findings: list[Finding], changed: Collection[str]) -> list[Finding]:
    gone = [path for path in changed if not now.file(path) and before.file(path)]
    known = [entry_of(finding) for finding in earlier_findings(before, findings, gone)]
    new = compare(findings, known, lambda path: bool(now.file(path))).new
    return [with_changed_side_first(before, finding, changed) for finding in new]
