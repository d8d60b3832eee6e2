"""Finds and applies quick fixes on files that are laid over an empty workspace."""

from ctx_lsp.analysis.conflicts.queries import all_findings
from ctx_lsp.text.positions import LineIndex


def encoded(files):
    return {path: text.encode() for path, text in files.items()}


def findings(snapshot_of, files):
    with snapshot_of(encoded(files)) as snapshot:
        return all_findings(snapshot)


def fixed_texts(snapshot_of, files, path, verb):
    """The file at `path` after each fix whose title starts with `verb`."""
    with snapshot_of(encoded(files)) as snapshot:
        found = all_findings(snapshot)
        assert found, "the files must be in conflict"
        fixes = [fix for finding in found for fix in finding.fixes]
    return [applied(files[path], fix) for fix in fixes if fix.path == path and fix.title.startswith(verb)]


def applied(text, fix):
    lines = LineIndex(text)
    return text[: lines.offset(*fix.span[:2])] + fix.new_text + text[lines.offset(*fix.span[2:]) :]
