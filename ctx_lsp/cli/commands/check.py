import argparse
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ctx_lsp.cli.opening import updated_workspace
from ctx_lsp.cli.options import add_format, add_root
from ctx_lsp.cli.output import print_document, print_json, print_message
from ctx_lsp.model.errors import UserError
from ctx_lsp.model.settings import Severity
from ctx_lsp.wire.shapes import CheckJson

EXAMPLES = {
    "ctx-lsp check": "every conflict in the project",
    "ctx-lsp check src/comm": "only those that touch a folder",
    "ctx-lsp check --since origin/main --format github": "annotate what a branch brings",
    "ctx-lsp check --write-baseline baseline.json": "accept today's conflicts, for --baseline",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only conflicts that touch these files or folders")
    only_new = parser.add_mutually_exclusive_group()
    only_new.add_argument("--staged", action="store_true", help="only conflicts that the staged content brings")
    only_new.add_argument("--since", metavar="REV", help="only conflicts that arose since this branch left REV")
    parser.add_argument("--baseline", metavar="FILE", type=Path, help="leave out the conflicts that FILE accepts")
    parser.add_argument("--write-baseline", metavar="FILE", type=Path, help="accept all present conflicts in FILE")
    parser.add_argument("-q", "--quiet", action="store_true", help="print no progress and no summary")
    add_format(parser, "text", "json", "sarif", "github")
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.api.indexed import IndexedWorkspace

    if arguments.write_baseline:
        return _write_baseline(arguments)
    with updated_workspace(arguments) as workspace, _without_collecting():
        report = IndexedWorkspace(workspace, Path.cwd()).check(
            *arguments.paths,
            staged=arguments.staged,
            since=arguments.since,
            baseline=arguments.baseline,
            fixes=arguments.format == "json",
        )
    _print(report, arguments, workspace.root)
    return int(any(finding["severity"] in (Severity.ERROR, Severity.WARNING) for finding in report["findings"]))


@contextmanager
def _without_collecting() -> Iterator[None]:
    """All that a check works out stays in use until the command ends."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _write_baseline(arguments: argparse.Namespace) -> int:
    from ctx_lsp.api.baseline_file import write_baseline
    from ctx_lsp.api.checking import check_work_tree, report

    if arguments.paths or arguments.staged or arguments.since is not None or arguments.baseline:
        raise UserError(
            "--write-baseline accepts every present conflict; give no PATH, --staged, --since or --baseline"
        )
    with updated_workspace(arguments) as workspace:
        outcome = check_work_tree(workspace)
    write_baseline(arguments.write_baseline, outcome.findings, workspace.root)
    accepted = report(outcome._replace(findings=[]))
    accepted["known"] = len(outcome.findings)
    _print(accepted, arguments, workspace.root)
    if not arguments.quiet:
        print_message(f"wrote {arguments.write_baseline}; commit it, and pass it as --baseline")
    return 0


def _print(report: CheckJson, arguments: argparse.Namespace, root: Path) -> None:
    if arguments.format == "json":
        print_json(report)
    elif arguments.format == "text":
        from ctx_lsp.cli.views.findings import check_lines, summary_line
        from ctx_lsp.cli.views.terminal import print_lines

        only_new = arguments.staged or arguments.since is not None or "known" in report
        print_lines([*check_lines(report), *([] if arguments.quiet else [summary_line(report, only_new)])])
    else:
        from ctx_lsp.cli.views.github import annotations
        from ctx_lsp.cli.views.sarif import sarif_log
        from ctx_lsp.indexing.trees import path_from_top

        if arguments.format == "sarif":
            print_json(sarif_log(report, path_from_top(root)))
        else:
            for annotation in annotations(report, path_from_top(root)):
                print_document(annotation)
