"""`left-behind`: an edit changed a value, and the old one still stands elsewhere under that name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from ctx_lsp.analysis.conflicts.fixes import fix_to, offered
from ctx_lsp.analysis.conflicts.rules.definition import EditRule
from ctx_lsp.analysis.conflicts.suppression import ignore_fix, is_silenced
from ctx_lsp.analysis.conflicts.wording import listed, shortened
from ctx_lsp.analysis.edits.evidence import Link
from ctx_lsp.analysis.edits.holders import may_concern
from ctx_lsp.analysis.edits.owners import Tie, names_on
from ctx_lsp.analysis.edits.rarity import may_be_copied
from ctx_lsp.analysis.edits.remnants import Remnant, remnants_of
from ctx_lsp.analysis.edits.sightings import Sighting, meaning_at
from ctx_lsp.analysis.edits.value_edits import ValueEdit, edits_of
from ctx_lsp.analysis.settings.assertions import Assertion, role_of, value_of
from ctx_lsp.analysis.settings.members import members_of
from ctx_lsp.analysis.settings.seeds import seed_named
from ctx_lsp.analysis.settings.statements import statement_of
from ctx_lsp.model.facts import ContextType, Form
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.settings import Finding, Fix, Role, Rule, Severity, Statement
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.purposes import is_profile
from ctx_lsp.text.values.amounts import divided
from ctx_lsp.text.values.compare import agree
from ctx_lsp.text.values.display import explain, show
from ctx_lsp.text.values.kinds import Number, Value

_MANUAL = """
```c
X(snapshot_flush_interval, 0, 350)    // src/knobs.def; it was 200 at HEAD
```
```ini
;snapshot_flush_interval = 200        ; etc/app.conf
```

Two places with one name held one value before the edit, so the rule needs no grammar and no known shape. It reads every
text file: config, samples (also commented out), docs in English or Chinese, comments, other code and deployment files.
The value is a number in any usual unit, a string or a switch. Either end may be the one that changed. A port, an
address or a rare number is also followed where it has no name, as in `EXPOSE 7415`. A literal that takes the place of a
setting's read is reported too.

| Compared | With |
|---|---|
| `check`, the editor, the page and the agent server | `HEAD` |
| `check --staged` | `HEAD`, from the staged content |
| `check --since REV` | the commit where the branch left `REV` |
| the editor, with no git or no commit | the text that the file had when it was opened |

A renamed file keeps its past. The finding ends with the commit, so run `--staged` in a hook or `--since` in CI. Where
another rule sees the same disagreement, only this one reports it.

It spares tests, changelogs, release notes, migrations, tool config, and an equal number under another name. A profile
(`application-prod.yml`), one of three or more sibling files that set the key, and a value that overrides a default may
each change alone, unless most of the siblings get the same change. The more common the name and the value, the more the
two places must have in common: `timeout = 30` needs a like section or file name. Between two files of code, it takes
two constants or two reads of one key.

Past 5,000 changed files or values, or 300 values in one file, and when git fails, `check` says that changed values are
not followed. The other rules go on.
"""
_MANY_SIBLINGS = 3
_LIVE = (Role.CONFIGURED, Role.OVERRIDE)


def _findings(snapshot: Snapshot, path: str | None) -> list[Finding]:
    edits = [
        edit
        for edit in edits_of(snapshot).values
        if (path is None or may_concern(snapshot, edit, path))
        and not is_silenced(snapshot, edit.place.placed, Rule.LEFT_BEHIND)
    ]
    found = [finding for edit in edits if edit.old is None for finding in _unread(snapshot, edit)]
    found += [_finding(snapshot, group) for group in _joined(snapshot, [edit for edit in edits if edit.old])]
    return [finding for finding in found if path is None or any(at.path == path for at in finding.locations)]


def _joined(snapshot: Snapshot, edits: list[ValueEdit]) -> Iterator[list[ValueEdit]]:
    """Edits that leave the same place behind are one finding, and so are a string and the number within it."""
    at_end: dict[object, list[ValueEdit]] = defaultdict(list)
    ends_of = {
        edit: [(edit.place.file, edit.place.span.line, edit.place.names)]
        + [(each.place.file, each.place.span, ()) for each in _stale_places(snapshot, edit)]
        for edit in edits
        if _stale_places(snapshot, edit)
    }
    for edit, own_ends in ends_of.items():
        for end in own_ends:
            at_end[end].append(edit)
    while ends_of:
        group = [next(iter(ends_of))]
        for edit in group:  # It grows meanwhile.
            group += [other for end in ends_of.pop(edit, ()) for other in at_end.pop(end, ()) if other in ends_of]
        yield sorted(set(group), key=lambda edit: (edit.place.file.path, edit.place.span[:2], -len(edit.place.written)))


def _outermost(places: Iterable[Sighting]) -> list[Sighting]:
    kept: list[Sighting] = []
    for place in sorted(places, key=lambda each: (each.file.path, each.span[:2], -len(each.written))):
        if not (kept and kept[-1].file == place.file and kept[-1].span.holds(*place.span[:2])):
            kept.append(place)
    return kept


def _change(edit: ValueEdit) -> tuple[str, str]:
    return show(edit.old) if edit.old else edit.old_written, show(edit.place.value)


@remembered
def _edits_by_change(snapshot: Snapshot) -> dict[tuple[str, str], list[ValueEdit]]:
    alike = defaultdict(list)
    for edit in edits_of(snapshot).values:
        alike[_change(edit)].append(edit)
    return alike


@remembered
def _stale_places(snapshot: Snapshot, edit: ValueEdit) -> list[Remnant]:
    own = edit.place
    is_a_remark = own.sentence and own.tie is Tie.PASSING and own.file.type != ContextType.DOCUMENTATION
    if own.role is Role.EXAMPLE or (is_a_remark and not may_be_copied(edit)):
        return []
    holders = [each for each in remnants_of(snapshot, edit) if not _is_another_of_its_file(own, each.place)]
    live = {each.place.file: _folder(each.place) for each in holders if each.place.role in _LIVE and each.link.name}
    siblings = Counter(live.values())
    is_underlaid = any(each.place.role is Role.DEFAULT and each.link.name for each in holders)
    is_override = own.role in _LIVE and (
        is_underlaid or is_profile(own.file.path) or own.file.format == "dotenv" or _folder(own) in siblings
    )
    is_deployed = own.file.purpose == Purpose.DEPLOYMENT and not own.sentence and own.file.type == ContextType.CONFIG
    is_alone = all(each.place.role in (Role.DOCUMENTED, Role.EXAMPLE) for each in holders)

    def must_follow(other: Sighting, link: Link) -> bool:
        if own.role in _LIVE and other.role in _LIVE and _folder(own) == _folder(other):
            return _is_forgotten_sibling(snapshot, edit, siblings[_folder(own)])
        if own.role is other.role is Role.CONFIGURED and own.file.format == other.file.format and link.name:
            return False  # Another board's or module's.
        if other.file == own.file:
            return not is_override or other.tie is Tie.PASSING
        if is_override or (is_deployed and not is_alone and not other.file.path.startswith(_folder(own)[0] + "/")):
            return False
        is_one_of_many = siblings[_folder(other)] >= _MANY_SIBLINGS or is_profile(other.file.path)
        return not (other.role in _LIVE and is_one_of_many and link.name)

    return [
        each
        for each in holders
        if must_follow(each.place, each.link) and not is_silenced(snapshot, each.place.placed, Rule.LEFT_BEHIND)
    ]


def _folder(place: Sighting) -> tuple[str, str]:
    return place.file.path.rpartition("/")[0], place.file.path.rpartition(".")[2]


def _is_another_of_its_file(own: Sighting, other: Sighting) -> bool:
    """Another branch, class, section or entry has a value of its own. A second read of one key does not."""
    if other.file != own.file or other.role is Role.EXAMPLE:
        return False
    if Role.DOCUMENTED in (own.role, other.role):
        return own.role is other.role and own.name_line != other.name_line and other.tie is not Tie.PASSING
    return not all(each.claim and each.claim.form == Form.READ for each in (own, other))


def _is_forgotten_sibling(snapshot: Snapshot, edit: ValueEdit, unchanged: int) -> bool:
    alike = _edits_by_change(snapshot)[_change(edit)]
    changed = {
        each.place.file
        for each in alike
        if (_folder(each.place), each.place.names) == (_folder(edit.place), edit.place.names)
    }
    return len(changed) > unchanged


def _finding(snapshot: Snapshot, group: list[ValueEdit]) -> Finding:
    by_place = {edit.place: edit for edit in group}
    edits = [by_place[place] for place in _outermost(by_place)]
    left = {each.place: (edit, each) for edit in group[::-1] for each in _stale_places(snapshot, edit)}
    stale = {place: left[place] for place in _outermost(left)}
    first, remnant = next(iter(stale.values()))
    name = remnant.link.own_name or first.place.written
    where = listed([f"{place.file.path}:{place.span.line}" for place in stale])
    still = f"{where} still {'has' if len(stale) == 1 else 'have'} the old value"
    locations, messages = [], []
    for edit in edits:
        place, (old, new) = edit.place, map(shortened, _change(edit))
        locations.append(_statement(place, f"it was {old}"))
        messages.append(f"{place.name} changed from {old} to {new} here, but {still}")
    for place, (edit, each) in stale.items():
        source = f"{edit.place.file.path}:{edit.place.span.line}"
        locations.append(_statement(place, _reason(edit, each)))
        messages.append(
            f"{each.link.name or name} is still {shortened(show(place.value))} here, "
            f"but {source} changed it to {shortened(show(edit.place.value))}"
        )
    updates = [
        fix_to(snapshot, place.placed, _new_value(edit, place), partial(meaning_at, snapshot, place))
        for place, (edit, _) in stale.items()
    ]
    undoing = [
        Fix(
            f"Change {each.place.name} back to {each.old_written}",
            each.place.file.path,
            each.place.span,
            each.old_written,
        )
        for each in edits
    ]
    commentable = [each.place for each in edits] + [place for place in stale if place.role is not Role.DOCUMENTED]
    ignoring = [ignore_fix(snapshot, place.placed, Rule.LEFT_BEHIND) for place in commentable]
    return Finding(
        Rule.LEFT_BEHIND,
        LEFT_BEHIND.severity_under(snapshot.config) or LEFT_BEHIND.severity,
        remnant.link.name or name,
        tuple(locations),
        tuple(messages),
        _reason(first, remnant),
        offered(snapshot, filter(None, updates + undoing + ignoring)),
        offered(snapshot, filter(None, updates if len(updates) > 1 else ())),
    )


def _reason(edit: ValueEdit, remnant: Remnant) -> str:
    name, own_name, old = remnant.link.name, remnant.link.own_name, shortened(edit.old_written)
    if not name:
        return f"both held {old}, " + ("in the same sentence" if edit.place.sentence else "a value too rare for chance")
    return (
        f"both are named {name} and held {old}"
        if name == own_name
        else f"{own_name} and {name} have the same words, and both held {old}"
    )


def _statement(place: Sighting, reason: str) -> Statement:
    file, claim = place.placed
    return Statement(
        file.path,
        file.type,
        claim.name,
        claim.name_span,
        place.role,
        claim.value,
        claim.value_span,
        explain(place.value),
        place.sentence,
        reason,
    )


def _new_value(edit: ValueEdit, stale: Sighting) -> Value:
    """In the unit that the place must be in, for its number to have been the old value."""
    old, new, held = edit.old, edit.place.value, stale.value
    if not (isinstance(old, Number) and isinstance(new, Number) and isinstance(held, Number)):
        return new
    is_converted = held.amount != old.amount or bool(held.unit) != bool(new.unit)
    if old.amount and is_converted and not (held.unit and new.unit):
        return Number(divided(new.to(old.unit).amount * held.amount, old.amount), held.unit)
    return new if new.is_padded else replace(new, is_quoted=False)


def _unread(snapshot: Snapshot, edit: ValueEdit) -> Iterator[Finding]:
    """A literal took the place of a read, so what config says no longer counts here."""
    own = edit.place
    seed = next(filter(None, (seed_named(snapshot, name, own.file.path) for name in names_on(edit.old_written))), None)
    members = list(members_of(snapshot, seed)) if seed and own.is_code else []
    if not any(member.claim.form == Form.READ or role_of(snapshot, member) is Role.CONFIGURED for member in members):
        return
    by_role: dict[Role, list[Assertion]] = defaultdict(list)
    for member in members:
        if value_of(snapshot, member) and not is_silenced(snapshot, member.placed, Rule.LEFT_BEHIND):
            by_role[role_of(snapshot, member)].append(member)
    sources = by_role[Role.CONFIGURED] or by_role[Role.DEFAULT]
    if not sources or any(agree(own.value, value_of(snapshot, each)) is not False for each in sources):
        return
    read, new = shortened(edit.old_written), shortened(show(own.value))
    reason = f"this line read {read} before the edit"
    others = [statement_of(snapshot, each, reason) for each in sources]
    sets = listed([f"{each.path}:{each.span.line} sets {shortened(each.meaning)}" for each in others])
    ignored = f"no longer reaches {own.file.path}:{own.span.line}, which now hardcodes {new}"
    restore = Fix(f"Read {read} again", own.file.path, own.span, edit.old_written)
    is_plain = snapshot.lines(own.file.path)[own.span.line - 1][own.span.column - 2 : own.span.column - 1] not in "\"'"
    yield Finding(
        Rule.LEFT_BEHIND,
        LEFT_BEHIND.severity_under(snapshot.config) or LEFT_BEHIND.severity,
        others[0].name,
        (replace(_statement(own, reason), role=Role.FIXED), *others),
        (f"{new} replaces {read} here, but {sets}", *(f"{each.name} {ignored}" for each in others)),
        reason,
        offered(
            snapshot, filter(None, (restore if is_plain else None, ignore_fix(snapshot, own.placed, Rule.LEFT_BEHIND)))
        ),
    )


LEFT_BEHIND = EditRule(
    name=Rule.LEFT_BEHIND,
    severity=Severity.WARNING,
    summary="An edit changed a value, and the old one still stands elsewhere under that name",
    manual=_MANUAL,
    findings=_findings,
)
