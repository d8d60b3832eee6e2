"""Chooses the findings of a check: all, those of some paths, or those that a change brings."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ctx_lsp.analysis import changes
from ctx_lsp.analysis.baseline import Entry, compare, entry_of
from ctx_lsp.analysis.conflicts.queries import all_findings, findings_in_files
from ctx_lsp.analysis.differences import earlier_findings, findings_near_change
from ctx_lsp.api.paths import is_within
from ctx_lsp.model.files import Problem
from ctx_lsp.model.settings import Finding
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.wire import check_json
from ctx_lsp.wire.shapes import CheckJson
from ctx_lsp.workspace import Workspace

MAX_OVERLAID_FILES = 500
"""Past this, indexing a whole revision on every core is faster than laying its files over the index."""
MAX_SHOWN_LINE_LENGTH = 1_000


class Outcome(NamedTuple):
    findings: list[Finding]
    problems: list[Problem]
    line_texts: dict[tuple[str, int], str]
    """The lines of the findings as they were checked, which for a staged file is not as they are on disk."""


def check_work_tree(workspace: Workspace, places: Sequence[str] = ()) -> Outcome:
    with workspace.snapshot() as snapshot:
        if not places:
            return _outcome(snapshot, all_findings(snapshot))
        paths = {file.path for file in snapshot.files() if is_within(file.path, places)}
        return _outcome(snapshot, findings_in_files(snapshot, paths), paths)


def check_since(workspace: Workspace, revision: str, places: Sequence[str] = ()) -> Outcome:
    root = workspace.root
    changes.require_repository(root, "checking since a revision")
    commit = changes.branch_point(root, revision)
    outcome = check_work_tree(workspace, places)
    if not outcome.findings:
        return outcome
    changed = changes.paths_changed_since(root, commit)
    with _snapshot_at(workspace, commit, changed, {}) as before, workspace.snapshot() as now:
        known = _known_at(before, now, outcome.findings, changed)
        return outcome._replace(findings=compare(outcome.findings, known, lambda path: bool(now.file(path))).new)


def check_staged(workspace: Workspace, places: Sequence[str] = ()) -> Outcome:
    """Parses only the files in which the work tree, the staging area and HEAD differ."""
    root = workspace.root
    changes.require_repository(root, "checking the staged content")
    head = changes.commit_named(root, "HEAD")
    changed, tracked = changes.staged_paths(root, head), changes.tracked_paths(root)
    staged = changes.without_unchanged(root, changes.contents_at(root, changes.STAGED, changes.unstaged_paths(root)))
    with workspace.snapshot() as on_disk:
        staged |= {file.path: None for file in on_disk.files() if file.path not in tracked}

    with workspace.snapshot(staged) as after:
        if head is None:
            outcome = _outcome(after, all_findings(after))
        else:
            with _snapshot_at(workspace, head, changed, staged) as before:
                outcome = _outcome(after, findings_near_change(before, after, changed), changed)
                known = _known_at(before, after, outcome.findings, changed)
            if outcome.findings and (merged := changes.commit_named(root, "MERGE_HEAD")):
                changed = changes.staged_paths(root, merged)
                with _snapshot_at(workspace, merged, changed, staged) as before:
                    known += _known_at(before, after, outcome.findings, changed)
            outcome = outcome._replace(findings=compare(outcome.findings, known, tracked.__contains__).new)
    return outcome._replace(findings=_touching(outcome.findings, places)) if places else outcome


def report(outcome: Outcome) -> CheckJson:
    document = check_json(outcome.findings, outcome.problems)
    for finding in document["findings"]:
        for location in finding["locations"]:
            if text := outcome.line_texts.get((location["path"], location["line"])):
                location["line_text"] = text
    return document


def _outcome(snapshot: Snapshot, findings: list[Finding], paths: Collection[str] | None = None) -> Outcome:
    """With `paths`, only the problems of those files are named."""
    lines = {(place.path, place.span.line) for finding in findings for place in finding.locations}
    texts = {(path, line): snapshot.lines(path)[line - 1] for path, line in lines}
    return Outcome(
        findings,
        [problem for problem in snapshot.problems() if paths is None or problem.path in paths],
        {key: text for key, text in texts.items() if len(text) <= MAX_SHOWN_LINE_LENGTH},
    )


def _touching(findings: Iterable[Finding], places: Sequence[str]) -> list[Finding]:
    return [finding for finding in findings if any(is_within(place.path, places) for place in finding.locations)]


@contextmanager
def _snapshot_at(
    workspace: Workspace, commit: str, changed: Collection[str], base: changes.Contents
) -> Iterator[Snapshot]:
    """The workspace as `commit` has it, given that it differs from the index under `base` in `changed` alone."""
    if len(changed) <= MAX_OVERLAID_FILES:
        contents = changes.without_unchanged(
            workspace.root, base | changes.contents_at(workspace.root, commit, changed)
        )
        with workspace.snapshot(contents) as snapshot:
            yield snapshot
    else:
        with Workspace(workspace.root, commit) as past:
            past.refresh()
            with past.snapshot() as snapshot:
                yield snapshot


def _known_at(before: Snapshot, now: Snapshot, findings: Iterable[Finding], changed: Collection[str]) -> list[Entry]:
    gone = [path for path in changed if not now.file(path) and before.file(path)]
    return [entry_of(finding) for finding in earlier_findings(before, findings, gone)]
