"""The questions that front ends ask about settings."""

import re
from collections import defaultdict

from ctx_lsp.analysis.catalog.entries import setting_of
from ctx_lsp.analysis.platforms.partners import table_at
from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in, resolve, role_of, value_of
from ctx_lsp.analysis.settings.members import ASKED_ABOUT, is_setting, members_of
from ctx_lsp.analysis.settings.seeds import seed_named
from ctx_lsp.analysis.settings.statements import statement_of
from ctx_lsp.model.facts import ContextType, Form, Span
from ctx_lsp.model.files import PlacedClaim, Purpose
from ctx_lsp.model.settings import Role, Setting, Statement, ValueHint
from ctx_lsp.store.claim_lookup import paths_with_claims
from ctx_lsp.store.claim_terms import SILENT_PURPOSES
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.values.display import show
from ctx_lsp.text.words import compact

_MAX_HINT_LENGTH = 30
_MAX_COPIES = 20
_IDENTIFIER = re.compile(r"\w+")
_CLOSERS = re.compile(r"""(?:\}(?=["']))?["'`]?[)\]]*""")


def setting_at(snapshot: Snapshot, path: str, line: int, column: int) -> tuple[Span, Setting] | None:
    """The setting whose name or value is under the cursor, with the span of its name."""
    found = seed_at(snapshot, path, line, column)
    return (found[0], setting_of(snapshot, found[1])) if found else None


def seed_at(snapshot: Snapshot, path: str, line: int, column: int) -> tuple[Span, Assertion] | None:
    file = snapshot.file(path)
    if file is None or file.purpose in SILENT_PURPOSES:
        return None
    claims = snapshot.claims(path)
    at_name = [claim for claim in claims if claim.name_span.line == line and claim.name_span.holds(line, column)]
    at_value = at_name or [claim for claim in claims if claim.value_span and claim.value_span.holds(line, column)]
    # `limit_` in `read(limit_, "limit", 5)` stands for the key beside it.
    words = (
        _IDENTIFIER.finditer(snapshot.lines(path)[line - 1])
        if not at_value and line <= len(snapshot.lines(path))
        else ()
    )
    word = next((word for word in words if word.start() < column <= word.end() + 1), None)
    beside = [
        claim for claim in claims if word and claim.name_span.line == line and compact(claim.name) == compact(word[0])
    ]
    for claim in sorted(at_value or beside, key=lambda claim: claim.form in (Form.DOCUMENTED, Form.BOUND)):
        seed = resolve(snapshot, PlacedClaim(file, claim))
        if seed and is_setting(snapshot, seed):
            return Span(line, word.start() + 1, line, word.end() + 1) if word else claim.name_span, seed
    table = table_at(snapshot, file, line, column)
    return (table.claim.name_span, seed) if table and (seed := resolve(snapshot, table)) else None


def setting_named(snapshot: Snapshot, name: str, near: str | None = None) -> Setting | None:
    """The setting of that name; of several, the one nearest to the file `near`."""
    seed = seed_named(snapshot, name, near)
    return setting_of(snapshot, seed) if seed else None


@remembered
def settings_in_file(snapshot: Snapshot, path: str) -> list[tuple[Statement, Setting]]:
    """Each name in the file whose setting has a finding, or a place in another file."""
    found: dict[Span, tuple[Statement, Setting]] = {}
    repeats: dict[tuple[object, ...], list[Assertion]] = defaultdict(list)
    for seed in assertions_in(snapshot, path):
        alike = repeats[seed.key, seed.claim.form, seed.claim.value, seed.claim.qualifiers[:1]]
        alike.append(seed)
        # Past a few, one more copy of a read adds nothing to the picture.
        shown = seed if seed.is_stated or len(alike) <= _MAX_COPIES else alike[0]
        if seed.claim.name_span in found or len(members_of(snapshot, shown)) < 2:
            continue
        setting = setting_of(snapshot, shown)
        if setting.findings or any(statement.path != path for statement in setting.statements):
            found[seed.claim.name_span] = (_own_statement(snapshot, seed), setting)
    return list(found.values())


def _own_statement(snapshot: Snapshot, seed: Assertion) -> Statement:
    shown, claim = statement_of(snapshot, seed, ASKED_ABOUT), seed.claim
    place = (seed.file.path, seed.file.type, claim.name, claim.name_span)
    return Statement(*place, shown.role, claim.value, claim.value_span, shown.meaning, shown.note, shown.reason)


@remembered
def all_settings(snapshot: Snapshot) -> list[Setting]:
    """Every key of live config and defaults files, and every key that code reads and a doc describes; by name."""
    settings, seen = [], set[Assertion]()
    for path in paths_with_claims(snapshot):
        file = snapshot.file(path)
        for seed in assertions_in(snapshot, path) if file and file.purpose in (Purpose.MAIN, Purpose.DEFAULTS) else ():
            if seed in seen or seed.claim.form not in (Form.ENTRY, Form.DECLARED, Form.READ, Form.DOCUMENTED):
                continue
            members = members_of(snapshot, seed)
            is_key = seed.file.type == ContextType.CONFIG and seed.claim.form != Form.DOCUMENTED
            if is_key or len({member.is_stated for member in members}) > 1:
                seen.update(members)
                settings.append(setting_of(snapshot, seed))
    return sorted(settings, key=lambda setting: (setting.name.lower(), setting.statements[0].path))


def value_hints(snapshot: Snapshot, path: str, lines: range | None = None) -> list[ValueHint]:
    """The configured value after each read on `lines`, where live config or a defaults file has one."""
    hints = {}
    for read in assertions_in(snapshot, path):
        _, _, line, _ = max(read.claim.name_span, read.claim.value_span or read.claim.name_span)
        if read.claim.form != Form.READ or read.is_stated or (lines is not None and line not in lines):
            continue
        stated = [member for member in members_of(snapshot, read) if member.is_stated and value_of(snapshot, member)]
        sources = [member for member in stated if role_of(snapshot, member) is Role.CONFIGURED]
        sources = sources or [member for member in stated if role_of(snapshot, member) is Role.DEFAULT]
        if not sources:
            continue
        label = " | ".join(dict.fromkeys(show(value) for source in sources if (value := value_of(snapshot, source))))
        label = label if len(label) <= _MAX_HINT_LENGTH else label[: _MAX_HINT_LENGTH - 1] + "…"
        source = statement_of(snapshot, sources[0], members_of(snapshot, read)[sources[0]])
        hints[read.claim.name_span] = ValueHint(*hint_position(snapshot, read), f"= {label}", source)
    return list(hints.values())


def hint_position(snapshot: Snapshot, read: Assertion) -> tuple[int, int]:
    """After the read, with the quotes and brackets that close it."""
    _, _, line, column = max(read.claim.name_span, read.claim.value_span or read.claim.name_span)
    closers = _CLOSERS.match(snapshot.lines(read.file.path)[line - 1], column - 1)
    return line, closers.end() + 1 if closers else column
