from collections.abc import Iterator, Sequence

from lsprotocol import types

from ctx_lsp.analysis.conflicts.queries import findings_in_file
from ctx_lsp.lsp.diagnostics import diagnostic_at
from ctx_lsp.lsp.edits import workspace_edit
from ctx_lsp.lsp.markup import one_line
from ctx_lsp.lsp.places import places_at
from ctx_lsp.lsp.positions import lines_of
from ctx_lsp.lsp.requests.commands import APPLY_EDIT, OPEN_PLACE
from ctx_lsp.lsp.server import Server
from ctx_lsp.lsp.view import View
from ctx_lsp.model.settings import Finding, Fix
from ctx_lsp.text.secrets import MASK

MOST_FIXES = 12
MOST_OPEN_ACTIONS = 6
_TITLE_WIDTH = 120


async def code_action(
    server: Server, params: types.CodeActionParams
) -> Sequence[types.CodeAction | types.Command] | None:
    session, context = server.session, params.context
    is_asked_for = context.trigger_kind != types.CodeActionTriggerKind.Automatic
    takes_literals = session.client.takes_action_literals
    can_edit = takes_literals or session.client.capability("workspace.apply_edit")

    def answer(view: View, path: str) -> list[types.CodeAction]:
        actions: list[types.CodeAction] = []
        if can_edit and (not context.only or types.CodeActionKind.QuickFix in context.only):
            for finding in session.options.shown(findings_in_file(view.snapshot, path)):
                actions += _quick_fixes(view, path, params.range, finding)
        # Editors without lenses reach the related places this way. Offered unasked, it would light a bulb on each line.
        if is_asked_for and not context.only:
            for place in places_at(view, path, params.range.start)[:MOST_OPEN_ACTIONS]:
                command = types.Command(title=f"Open {place.title}", command=OPEN_PLACE, arguments=[place.location])
                actions.append(types.CodeAction(title=command.title, command=command))
        return actions

    found = await session.ask_file(params.text_document.uri, answer, quick=False)
    return found if takes_literals or found is None else [_as_command(action) for action in found]


def _as_command(action: types.CodeAction) -> types.Command:
    return action.command or types.Command(title=action.title, command=APPLY_EDIT, arguments=[action.edit])


def _quick_fixes(view: View, path: str, where: types.Range, finding: Finding) -> Iterator[types.CodeAction]:
    """Those that edit this place come first. None is preferred, since either side may be the wrong one."""
    wanted = lines_of(where)
    here = [
        each
        for each in finding.locations
        if each.path == path and (each.name_span.line in wanted or each.span.line in wanted)
    ][:MOST_FIXES]
    if not here:
        return
    diagnostics = [diagnostic_at(view, finding, each) for each in here]
    lines = {span.line for each in here for span in (each.name_span, each.span)}
    nearest_first = sorted(
        finding.fixes, key=lambda fix: (fix.path != path or fix.span.line not in lines, fix.path == path)
    )
    choices: list[tuple[str, Sequence[Fix]]] = [(fix.title, [fix]) for fix in nearest_first[:MOST_FIXES]]
    if (count := len(finding.fix_all)) > 1:
        choices.insert(0, (f"Update {finding.setting} in the {count} places that have the old value", finding.fix_all))
    for title, fixes in choices:
        if all(_is_current(view, fix) for fix in fixes):
            yield types.CodeAction(
                title=one_line(title, _TITLE_WIDTH),
                kind=types.CodeActionKind.QuickFix,
                diagnostics=diagnostics,
                edit=_edit(view, fixes),
            )


def _is_current(view: View, fix: Fix) -> bool:
    """Whether the lines to edit are still those that the index read, which a change on disk may be ahead of."""
    if view.is_outdated(fix.path):
        return False
    indexed = view.snapshot.lines(fix.path)
    for number in range(fix.span.line, min(fix.span.end_line, len(indexed)) + 1):
        then, now = indexed[number - 1], view.text(fix.path).line(number)
        if len(then) != len(now) or any(old not in (new, MASK) for old, new in zip(then, now, strict=True)):
            return False
    return True


def _edit(view: View, fixes: Sequence[Fix]) -> types.WorkspaceEdit:
    edits: dict[str, list[types.TextEdit]] = {}
    for fix in fixes:
        text = view.text(fix.path)
        edits.setdefault(fix.path, []).append(
            types.TextEdit(text.range(fix.span), fix.new_text.replace("\n", text.line_end))
        )
    return workspace_edit(view, edits)
