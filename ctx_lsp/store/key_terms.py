"""The terms under which whole keys are found by their first letters. They share the table of `claim_terms`.

A term is a shelf, the key's letters, a space, its source, and the key as it is written.
"""

import re
from collections.abc import Collection, Iterator
from enum import StrEnum
from functools import lru_cache

from ctx_lsp.model.facts import Claim, ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, FileRecord, Purpose
from ctx_lsp.text.key_paths import below_a_node, is_variable, letters_of, own_sections

VARIABLES, OTHER_KEYS = "E", "K"


class Source(StrEnum):
    """In the order in which they are believed."""

    DECLARED = "1"
    READ = "2"
    BOUND = "3"
    """A framework fills a field, whose name it takes in any spelling."""
    SET = "4"
    DOCUMENTED = "5"
    CHART = "6"
    """A Helm template reads it."""


_PURPOSES = (Purpose.MAIN, Purpose.DEFAULTS, Purpose.DEPLOYMENT, Purpose.EXAMPLE)
_KEY = re.compile(r"[^\W\d][\w.:/-]{0,119}")
_TELLING = re.compile(r"[A-Z][A-Z\d]*(?:_+[A-Z\d]+)+|[A-Za-z][\w-]*(?:[.:][A-Za-z][\w-]*)+")
_HELD = re.compile(rf"""["']({_TELLING.pattern})["']""")
_HOLDER = re.compile(r"(?i)key|env|prop|conf|setting")
_UNSURE = Trait.INDIRECT | Trait.PARTIAL | Trait.TEST


@lru_cache(maxsize=8192)
def term_start(written: str) -> str:
    return (VARIABLES if is_variable(written) else OTHER_KEYS) + letters_of(written)


def key_terms(record: FileRecord) -> Iterator[tuple[int, str]]:
    """One for each key and source in a file, at the claim that says most."""
    file, _, facts = record
    if file.purpose not in _PURPOSES or not facts.claims:
        return
    owners = {region.name for region in facts.regions} if file.type == ContextType.SOURCE_CODE else ()
    best: dict[tuple[Source, str], int] = {}
    for ordinal, claim in enumerate(facts.claims):
        for key in () if claim.traits & _UNSURE else _keys(file, claim, owners):
            if facts.claims[best.setdefault(key, ordinal)].value is None and claim.value is not None:
                best[key] = ordinal
    for (source, written), ordinal in best.items():
        if _KEY.fullmatch(written):
            yield ordinal, f"{term_start(written)} {source}{written}"


def _keys(file: FileInfo, claim: Claim, owners: Collection[str]) -> Iterator[tuple[Source, str]]:
    name, form, file_name = claim.name, claim.form, file.path.rpartition("/")[2]
    if form == Form.READ:
        is_chart = claim.qualifiers[:1] == (".Values",)
        sections = [step for step in claim.qualifiers[is_chart:] if step not in owners]
        is_a_field = claim.name_span.end_column - claim.name_span.column < len(name)
        source = Source.CHART if is_chart else Source.BOUND if is_a_field else Source.READ
        yield source, name if is_variable(name) else ".".join((*sections, name))
    elif form == Form.DECLARED and file.format == "kconfig":
        yield Source.DECLARED, f"CONFIG_{name}"
    elif form in (Form.ENTRY, Form.DECLARED, Form.COMMENTED):
        sections = list(own_sections(below_a_node(claim.qualifiers), name, file.format))
        if file.format == "php":  # Laravel's `config/mail.php` holds `mail.*`.
            sections.insert(0, file_name.partition(".")[0])
        if file.purpose != Purpose.DEPLOYMENT or not sections or "values" in file_name:
            yield Source.DECLARED if form == Form.DECLARED else Source.SET, ".".join((*sections, name))
    elif form == Form.DOCUMENTED and not claim.traits & Trait.LOOSE and _TELLING.fullmatch(name):
        yield Source.DOCUMENTED, name
    elif form == Form.CONSTANT and (held := _HELD.fullmatch(claim.value or "")) and _HOLDER.search(name + file_name):
        yield Source.READ, held[1]
    if form in (Form.READ, Form.INITIAL) and file.type == ContextType.SOURCE_CODE:
        yield from ((Source.BOUND, alias) for alias in claim.aliases if _is_key_of_a_field(claim, alias))


def _is_key_of_a_field(claim: Claim, alias: str) -> bool:
    """A plain read's alias is only the variable that it is assigned to."""
    return (claim.form == Form.INITIAL or bool(claim.traits & Trait.FLAG)) and bool(_TELLING.fullmatch(alias))
