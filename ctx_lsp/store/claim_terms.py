"""The terms under which claims are found.

A name is stored backwards, so that one range of the index holds every name that ends alike:
`HeartbeatInterval` finds `transport.heartbeatInterval`. A term's first character is its shelf.
"""

import re
from collections.abc import Iterator
from enum import StrEnum

from ctx_lsp.model.facts import Claim, ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, FileRecord, Purpose
from ctx_lsp.store.derived import DerivedTable
from ctx_lsp.store.key_terms import key_terms
from ctx_lsp.text.purposes import is_config_module
from ctx_lsp.text.setting_names import completed_cores, context_words, gist_of, setting_name

SILENT_PURPOSES = (Purpose.VENDORED, Purpose.DATA)
ASIDE_PURPOSES = (Purpose.TEST, Purpose.EXAMPLE, Purpose.HISTORY, Purpose.TOOLING)


class Shelf(StrEnum):
    """Claims are kept apart by kind, so that many of one kind never crowd out the few of another."""

    STATED = "s"
    """Config, also when written as code, and docs."""
    READ = "r"
    CODE = "c"
    """Constants, fields and arguments."""
    ASIDE = "a"
    """Tests, examples and release notes."""
    ROW = "t"
    """The keys of tables in code, and constants without the last word that they share with others."""
    PARAMETER = "p"
    CALLEE = "f"
    """Parameters, by their function."""
    KEY_OUTLINE = "o"
    CONSTANT_OUTLINE = "n"
    """Those with a number, by `outlines_of`."""
    KEY_HOLDER = "k"
    """Constants, by the key that is their value."""
    USER = "u"
    """Claims whose key or value is a constant, by that constant's name."""


_QUOTED_KEY = re.compile(r"""["']([A-Za-z][\w.:/-]{1,100})["']""")
_KEY_TAIL = re.compile(r"""\+\s*+["']([\w.-]++)["']$""")
_LAST_NAME = re.compile(r"(?<![\w.\"'])(?:\w+(?:\.|::))*([A-Za-z_]\w*)[\s()]*$")
_KEYWORDS = frozenset({"true", "false", "True", "False", "None", "null", "nil", "NULL", "nullptr"})
_NUMBER = re.compile(r"""["'(]?\d""")
_MOST_WORDS = 6
_CONSTRUCTORS = ("__init__", "constructor", "__construct", "initialize")
CODE_FORMS = (Form.CONSTANT, Form.INITIAL, Form.ARGUMENT)
_SHOWN_FORMS = (Form.EXAMPLE, Form.LISTED)
_SHELVES: dict[str, Shelf] = {Form.READ: Shelf.READ, Form.ROW: Shelf.ROW, Form.PARAMETER: Shelf.PARAMETER}


def is_build_option(file: FileInfo, claim: Claim) -> bool:
    is_set = claim.form == Form.ENTRY and claim.name.startswith("CONFIG_")
    return is_set or (claim.form == Form.DECLARED and file.format == "kconfig")


def outlines_of(file: FileInfo, claim: Claim) -> set[str]:
    """A number's constant and a key that it may paraphrase share one of these: how its topic starts and ends."""
    is_key = claim.form == Form.READ or (claim.form in (Form.ENTRY, Form.DECLARED) and file.type == ContextType.CONFIG)
    if not (is_key or claim.form == Form.CONSTANT) or not _NUMBER.match(claim.value or ""):
        return set()
    name = setting_name(claim.name)
    topic, count = gist_of(name)[0], len(name.words)
    if count < 2 or not topic:
        return set()
    if not is_key:
        # The many names of a chip's registers have none of the common words of settings.
        is_likely = count == 2 or name.weight < count <= _MOST_WORDS
        return {topic[0][:3] + topic[-1][-3:]} if is_likely else set()
    head, section = topic[-1], context_words("_".join(claim.qualifiers[-1:]))
    turned = {head[:3] + end[-3:] for end in (*topic[-2:], *section)} | {
        each[:3] + topic[0][-3:] for each in topic[1:2]
    }
    return turned | {start[:3] + head[-3:] for start in (*topic[-_MOST_WORDS:], *section)}


def callee_of(parameter: Claim) -> str:
    """A constructor is called by the name of its type."""
    return next((step for step in parameter.qualifiers[::-1] if step not in _CONSTRUCTORS), "")


def shelf_of(file: FileInfo, claim: Claim) -> Shelf:
    is_shown = claim.form in (Form.DOCUMENTED, Form.COMMENTED) or file.format == "dotenv"
    is_reference = file.purpose == Purpose.EXAMPLE and is_shown
    if (file.purpose in ASIDE_PURPOSES and not is_reference) or claim.traits & Trait.TEST or claim.form in _SHOWN_FORMS:
        return Shelf.ASIDE
    if claim.form == Form.CONSTANT and is_config_module(file.path):
        return Shelf.STATED
    return Shelf.CODE if claim.form in CODE_FORMS else _SHELVES.get(claim.form, Shelf.STATED)


def _terms(file: FileInfo, claim: Claim) -> set[str]:
    shelf = shelf_of(file, claim)
    if claim.form in (Form.ROW, Form.PARAMETER) and shelf is Shelf.ASIDE:
        return set()
    if claim.form == Form.ROW:
        return {shelf + setting_name(claim.name).core[::-1]}
    terms = {Shelf.CALLEE + callee_of(claim)[::-1]} if claim.form == Form.PARAMETER else set()
    if claim.traits & Trait.SUFFIXED and shelf is not Shelf.ASIDE:
        terms.add(Shelf.ROW + "".join(setting_name(claim.name).words[:-1])[::-1])
    if claim.traits & Trait.INDIRECT:
        terms.add(Shelf.USER + re.split(r"\.|::", claim.name)[-1])
    for written in claim.aliases if claim.traits & Trait.INDIRECT else (claim.name, *claim.aliases):
        name = setting_name(written)
        if file.purpose != Purpose.TOOLING:  # The many one-word keys of a manifest or a workflow are no settings.
            terms.update([shelf + core[::-1] for core in completed_cores(name, file.path, claim.qualifiers)])
        if not (name.is_generic and shelf is Shelf.ASIDE):
            terms.add(shelf + name.core[::-1])
        if len(name.words) > 1 and shelf is not Shelf.ASIDE:
            terms.add(shelf + name.plain[::-1])
    outlined = Shelf.CONSTANT_OUTLINE if claim.form == Form.CONSTANT else Shelf.KEY_OUTLINE
    terms.update([outlined + each[::-1] for each in outlines_of(file, claim)] if shelf is not Shelf.ASIDE else ())
    if claim.value and file.type == ContextType.SOURCE_CODE:
        if claim.form == Form.CONSTANT and (key := _QUOTED_KEY.fullmatch(claim.value)):
            terms.add(Shelf.KEY_HOLDER + setting_name(key[1]).core[::-1])
        elif claim.form == Form.CONSTANT and (tail := _KEY_TAIL.search(claim.value)):
            terms.add(Shelf.KEY_HOLDER + "".join(setting_name(tail[1]).words[-2:])[::-1])
        elif (used := _LAST_NAME.search(claim.value[-120:])) and used[1] not in _KEYWORDS:
            terms.add(Shelf.USER + used[1])
    return terms


def term_rows(record: FileRecord) -> Iterator[tuple[int, str]]:
    if record.info.purpose not in SILENT_PURPOSES:
        for ordinal, claim in enumerate(record.facts.claims):
            for term in _terms(record.info, claim):
                yield ordinal, term
        yield from key_terms(record)


TABLES = (
    DerivedTable(
        "INSERT INTO claim_terms (id, term) VALUES (?, ?)",
        "DELETE FROM claim_terms WHERE id = ? AND term = ?",
        term_rows,
    ),
)
