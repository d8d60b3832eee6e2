"""The GitHub Action: chooses the commit to compare with, fetches what the clone lacks of it, and runs `check`."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from ctx_lsp.api.paths import resolve_root
from ctx_lsp.cli import main as cli
from ctx_lsp.cli.output import print_document, print_message
from ctx_lsp.cli.views.github import workflow_command
from ctx_lsp.git import GitError, git_line
from ctx_lsp.indexing.trees import branch_point, commit_named, require_repository
from ctx_lsp.model.errors import UserError

_REMOTE = "origin"
_DEEPER = ("--deepen=100", "--unshallow")


def main() -> int:
    since, root, baseline = (os.environ.get(f"INPUT_{name}", "").strip() for name in ("SINCE", "ROOT", "BASELINE"))
    try:
        folder = resolve_root(root or ".")
        require_repository(folder, "the action, after actions/checkout,")
        event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())
        base = _base(folder, [since] if since else list(_revisions(event, os.environ["GITHUB_REF"])))
    except UserError as error:
        print_document(workflow_command("error", {"title": "ctx-lsp"}, str(error)))
        return cli.FAILURE
    print_message(f"reporting what is new since {base}" if base else "there is no earlier state, so all is reported")
    options = {"--root": folder, "--since": base, "--baseline": baseline, "--format": "github"}
    return cli.main(["check", *(f"{name}={value}" for name, value in options.items() if value)])


def _revisions(event: dict[str, Any], ref: str) -> Iterator[str]:
    """What to compare with, the best first. Nothing for the first push to the default branch."""
    if "pull_request" in event:
        # The event's base.sha can be older than the merge that is checked out.
        yield f"{_REMOTE}/{event['pull_request']['base']['ref']}"
    elif "merge_group" in event:
        yield event["merge_group"]["base_sha"]
    else:
        default = event.get("repository", {}).get("default_branch")
        is_elsewhere = default and ref != f"refs/heads/{default}"
        # After a rebase, the old head would blame the branch for what it took over from the default one.
        if event.get("before", "").strip("0") and not (is_elsewhere and event.get("forced")):
            yield event["before"]
        if is_elsewhere:
            yield f"{_REMOTE}/{default}"


def _base(folder: Path, revisions: list[str]) -> str | None:
    failure = None
    for revision in revisions:
        try:
            return _branch_point_after_fetching(folder, revision)
        except GitError as error:
            failure = error
    if failure:
        raise UserError(f"{failure}. In a workflow, give actions/checkout `fetch-depth: 0`, or set the input `since`.")
    return None


def _branch_point_after_fetching(folder: Path, revision: str) -> str:
    """A clone of one commit, which actions/checkout makes by default, is deepened no further than it must be."""
    commit = commit_named(folder, revision)
    name = revision.removeprefix(f"{_REMOTE}/")
    # Anything else could be a refspec, which writes to a branch.
    is_name = not name.startswith("-") and git_line(folder, "check-ref-format", "--normalize", f"refs/heads/{name}")
    if not commit and is_name and _fetch(folder, ["--depth=1"] if _is_shallow(folder) else [], name):
        commit = commit_named(folder, "FETCH_HEAD")
    for deeper in _DEEPER:
        with suppress(GitError):
            return branch_point(folder, commit or revision)
        if _is_shallow(folder):
            _fetch(folder, [deeper], *filter(None, (commit_named(folder, "HEAD"), commit)))
    return branch_point(folder, commit or revision)


def _is_shallow(folder: Path) -> bool:
    return git_line(folder, "rev-parse", "--is-shallow-repository") == "true"


def _fetch(folder: Path, options: list[str], *names: str) -> bool:
    """The package's own git may not reach a remote."""
    command = ["git", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *options, "--", _REMOTE, *names]
    return subprocess.run(command, cwd=folder, env=os.environ | {"GIT_TERMINAL_PROMPT": "0"}).returncode == 0


if __name__ == "__main__":
    sys.exit(main())
