import argparse
from pathlib import Path

from ctx_lsp.cli.options import add_format, add_root
from ctx_lsp.cli.output import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    add_root(parser)
    add_format(parser)


def run(arguments: argparse.Namespace) -> int:
    from ctx_lsp.analysis.conflicts.queries import all_findings
    from ctx_lsp.wire import check_json
    from ctx_lsp.workspace import Workspace, find_root

    with Workspace(Path(arguments.root).resolve() if arguments.root else find_root(Path.cwd())) as workspace:
        workspace.refresh()
        with workspace.snapshot() as snapshot:
            report = check_json(all_findings(snapshot), snapshot.problems())
    print_json(report)
    return int(any(finding["severity"] in ("error", "warning") for finding in report["findings"]))
