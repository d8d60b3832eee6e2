"""The places that may speak of the same setting as a given one."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ctx_lsp.analysis.platforms.charts import reads_a_chart
from ctx_lsp.analysis.settings.assertions import Assertion, resolve, users
from ctx_lsp.analysis.settings.components import is_code_of_another
from ctx_lsp.analysis.settings.evidence import Evidence, evidence_for
from ctx_lsp.analysis.settings.idioms import taught_files, taught_in
from ctx_lsp.analysis.settings.name_matching import is_called, paraphrase
from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim
from ctx_lsp.store.claim_lookup import claims_ending_in, claims_named
from ctx_lsp.store.claim_terms import Shelf, outlines_of, shelf_of
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import (
    DISTINCTIVE,
    GENERIC_WORDS,
    UNMISTAKABLE,
    SettingName,
    completed_cores,
    setting_name,
)

_FEW_SECTIONS = 12


class Match(NamedTuple):
    other: Assertion
    evidence: Evidence

    @property
    def score(self) -> float:
        return self.evidence.score


@remembered
def matches_on(snapshot: Snapshot, assertion: Assertion, shelf: Shelf) -> list[Match]:
    """Best first."""
    others = _likeliest_rows(assertion, namesakes(snapshot, assertion, shelf))
    matches = [Match(other, evidence) for other in others if (evidence := evidence_for(snapshot, assertion, other))]
    return sorted(matches, key=lambda match: (-match.score, match.other.order))


def _likeliest_rows(assertion: Assertion, others: list[Assertion]) -> list[Assertion]:
    """Where one file has a name in many sections, those that share most words with the place."""
    if len(others) <= _FEW_SECTIONS:
        return others
    rows: dict[tuple[str, str, str], list[Assertion]] = defaultdict(list)
    for other in others:
        rows[other.file.path, other.claim.form, other.key.core].append(other)
    words, kept = assertion.words.union(assertion.key.words), []
    for alike in rows.values():
        shared = [len(words & other.words) for other in alike]
        least = max(shared) if len(alike) > _FEW_SECTIONS else 0
        kept += [other for other, count in zip(alike, shared, strict=True) if count >= least]
    return kept


@remembered
def namesakes(snapshot: Snapshot, assertion: Assertion, shelf: Shelf) -> list[Assertion]:
    """The places whose names may match, not yet weighed, in no order."""
    if reads_a_chart(assertion.claim):
        return []  # Its whole key leads to the chart's values, and to nothing else.
    joined = [
        setting_name(name)
        for group in snapshot.config.conflicts.same
        if any(is_called(assertion, name) for name in group)
        for name in group
    ]
    is_read = assertion.claim.form == Form.READ or bool(assertion.claim.aliases)
    is_keyed = shelf is Shelf.READ if assertion.is_stated else is_read and shelf is Shelf.STATED
    found = {
        placed
        for name in (*assertion.names, *joined)
        for placed in candidates(snapshot, name, shelf, assertion.file, assertion.claim.qualifiers, is_keyed)
    }
    if shelf is Shelf.STATED or (shelf is Shelf.CODE and assertion.is_stated):
        found.update(each for each in paraphrased(snapshot, assertion) if shelf_of(*each) is shelf)
    is_common = not joined and max(name.weight for name in assertion.names) < UNMISTAKABLE - 0.5
    if is_common and assertion.file.type != ContextType.CONFIG and shelf is not Shelf.PARAMETER:
        apart = {file for file in {each.file for each in found} if is_code_of_another(snapshot, file, assertion.file)}
        found = {each for each in found if each.file not in apart} if apart else found
    others = (resolve(snapshot, placed) for placed in found if not reads_a_chart(placed.claim))
    return [other for other in others if other and other != assertion]


def paraphrased(snapshot: Snapshot, place: Assertion) -> list[PlacedClaim]:
    """The keys that a constant paraphrases, or the constants that paraphrase a key."""
    shelf = Shelf.KEY_OUTLINE if place.claim.form == Form.CONSTANT else Shelf.CONSTANT_OUTLINE
    alike = (
        each
        for outline in sorted(outlines_of(*place.placed))
        for each in claims_named(snapshot, shelf, outline, place.file)
    )
    return [each for each in dict.fromkeys(alike) if paraphrase(place.placed, each)]


def candidates(
    snapshot: Snapshot,
    name: SettingName,
    shelf: Shelf,
    file: FileInfo | None,
    qualifiers: tuple[str, ...],
    is_keyed: bool,
) -> Iterator[PlacedClaim]:
    """Claims whose name ends like `name`, or with whose name `name` ends.

    A generic word alone is looked up only between a read and config or docs, which `is_keyed` says.
    """
    cores = ["".join(name.words[start:]) for start in range(len(name.words))]
    if len(cores) > 1 and cores[-1] in GENERIC_WORDS:
        cores.pop()  # Such a claim is also stored under the word before it.
    longer = [] if name.is_generic else [name.core]
    longer += completed_cores(name, file.path, qualifiers) if file else []
    if name.is_generic and not is_keyed:
        cores.clear()
    for core in {*cores, *longer, *([] if name.is_generic else [name.plain])}:
        yield from claims_named(snapshot, shelf, core, file, qualifiers)
    for core in longer if shelf is not Shelf.ASIDE or name.weight >= DISTINCTIVE else ():
        yield from claims_ending_in(snapshot, shelf, core, file, qualifiers)
    if shelf is Shelf.READ:
        yield from _taught_by_last_word(snapshot).get(name.words[-1], ())
        holders = claims_named(snapshot, Shelf.KEY_HOLDER, name.core, file)
        if "." in name.written:  # The constant may hold only the last steps, after a prefix.
            holders = holders + [
                each for core in cores[-2:] for each in claims_named(snapshot, Shelf.KEY_HOLDER, core, file)
            ]
        prefixed = claims_ending_in(snapshot, Shelf.KEY_HOLDER, name.core, file) if name.weight >= DISTINCTIVE else []
        for holder in holders + prefixed:
            constant = resolve(snapshot, holder)
            yield from (
                user.placed for user in (users(snapshot, constant) if constant else ()) if user.has(Trait.INDIRECT)
            )


@remembered
def _taught_by_last_word(snapshot: Snapshot) -> dict[str, list[PlacedClaim]]:
    taught = defaultdict(list)
    for file in taught_files(snapshot):
        for read in filter(
            None, (resolve(snapshot, PlacedClaim(file, each)) for each in taught_in(snapshot, file).values())
        ):
            taught[read.key.words[-1]].append(read.placed)
    return taught


def matches_in_code(snapshot: Snapshot, assertion: Assertion) -> list[Match]:
    found = [
        match for shelf in (Shelf.READ, Shelf.CODE, Shelf.STATED) for match in matches_on(snapshot, assertion, shelf)
    ]
    return sorted((match for match in found if not match.other.is_stated), key=lambda match: -match.score)


def best_of(matches: list[Match], margin: float) -> list[Match]:
    """Those of a sorted list that are about as good as its first."""
    return [match for match in matches if match.score >= matches[0].score - margin]
