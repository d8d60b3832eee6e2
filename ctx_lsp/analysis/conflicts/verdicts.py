"""Whether the values of two places differ in a way that someone would want to hear of."""

import re
from collections import defaultdict

from ctx_lsp.analysis.settings.assertions import Assertion, assertions_in, site_of, value_of
from ctx_lsp.analysis.settings.constants import evaluate
from ctx_lsp.analysis.settings.matches import Match
from ctx_lsp.model.facts import ContextType, Form
from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import NEGATIONS, SAID_OF_A_FEATURE, setting_name
from ctx_lsp.text.values.compare import agree, is_sentinel
from ctx_lsp.text.values.kinds import Number, Text

MANY_PLACES = 20
"""A place is set against no more others than this by one rule, and a finding is followed no further from it."""

_PATH_OR_CLASS = re.compile(r"^[/~.]|://|[a-z]\.[A-Z][a-z]\w*$")
_COUNTS = ("count", "size", "num", "retry", "attempt", "thread", "worker", "conn", "entry")
_MAX_NAMESAKES = 40


def agrees(snapshot: Snapshot, first: Assertion, second: Assertion) -> bool | None:
    """None when they cannot be compared."""
    values = [value_of(snapshot, first), value_of(snapshot, second)]
    if _pass_through_one_read(first, second):
        written = [
            evaluate(snapshot, site, site.claim.value) for site in (site_of(snapshot, first), site_of(snapshot, second))
        ]
        if all(isinstance(value, Number) and value.unit is None for value in written):
            values = written
        return agree(values[0], values[1], exact=True)
    verdict = agree(values[0], values[1], first.key.dimension or second.key.dimension)
    return None if verdict is False and (_is_ambiguous(first) or _is_ambiguous(second)) else verdict


def _pass_through_one_read(first: Assertion, second: Assertion) -> bool:
    return first.key.exact == second.key.exact and all(
        each.claim.form == Form.READ or (each.file.type == ContextType.CONFIG and each.claim.form != Form.DOCUMENTED)
        for each in (first, second)
    )


def _is_ambiguous(doc: Assertion) -> bool:
    """Whether a doc's word may be no value: a name, or "enabled" said of the cache under `disable_cache`."""
    if doc.claim.form != Form.DOCUMENTED:
        return False
    written, key = doc.claim.value or "", doc.key
    if SAID_OF_A_FEATURE.fullmatch(written):
        is_counted = key.words[-1] in _COUNTS and written.lower() in ("disabled", "off")
        return is_counted or not NEGATIONS.isdisjoint(key.words)
    own, its = setting_name(written).core, key.words[-1] if "_" in written else key.core
    return written.isidentifier() and bool(own) and (own.endswith(its) or own == key.words[-1])


def affinity(snapshot: Snapshot, code: FileInfo, doc: FileInfo) -> float:
    """A doc is about the code with which it has most in common."""
    return sum(shared_settings(snapshot, code, doc))


@remembered
def shared_settings(snapshot: Snapshot, code: FileInfo, doc: FileInfo) -> list[float]:
    """For each setting that two files name alike: 1 where the values agree, and a half where they differ."""
    stated = defaultdict(list)
    for each in assertions_in(snapshot, doc.path):
        if each.claim.value is not None and each.is_stated:
            stated[each.key.words[-1]].append(each)
    shared: dict[str, float] = {}
    for own in assertions_in(snapshot, code.path):
        for name in own.names if own.claim.value is not None and not own.is_stated else ():
            for theirs in stated.get(name.words[-1], ())[:_MAX_NAMESAKES]:
                short, long = sorted((name, theirs.key), key=lambda each: len(each.core))
                if long.core.endswith(short.core) and (short.weight >= 1 or short.core == long.core):
                    points = {True: 1, False: 0.5 * (short.weight >= 1), None: 0}[agrees(snapshot, own, theirs)]
                    shared[theirs.key.core] = max(points, shared.get(theirs.key.core, 0))
    return list(shared.values())


def all_differ(snapshot: Snapshot, subject: Assertion, matches: list[Match]) -> list[Match]:
    """The matches that have a value, if each of those differs from the subject's."""
    valued = [match for match in matches if match.other.claim.value is not None]
    return valued if all(agrees(snapshot, subject, match.other) is False for match in valued) else []


def holds_a_name(snapshot: Snapshot, constant: Assertion) -> bool:
    """Whether a constant's value is a key or a label, as in `TIMEOUT = "net.timeout"`, and no value of a setting."""
    value = value_of(snapshot, constant)
    if not isinstance(value, Text) or _PATH_OR_CLASS.search(value.text):
        return False
    own, held = setting_name(site_of(snapshot, constant).claim.name), setting_name(value.text)
    shared = set(own.words) & set(held.words)
    return held.words[-1:] == own.words[-1:] or held.core.endswith(own.core) or 2 * len(shared) > len(own.words)


def means_not_set(snapshot: Snapshot, subject: Assertion) -> bool:
    """Whether a value in code only marks the setting as unset. A zero does when the code tests for it."""
    value = value_of(snapshot, subject)
    if not isinstance(value, Number) or value.amount != 0:
        return is_sentinel(value)
    names = "|".join("[_-]?".join(map(re.escape, name.words)) for name in subject.names)
    replaced = rf"(?i)(?:{names})\w{{0,3}}\)?\s*(?:===?\s*0|<=\s*0|<\s*1)\b[^\n]*\n?[^\n]*(?:{names})\w{{0,3}}\s*=[^=]"
    return bool(re.search(replaced, snapshot.text(subject.file.path)))
