"""Where a key is written as a key, and where that cannot be told."""

import re
from functools import cached_property
from typing import NamedTuple

from ctx_lsp.analysis.keys.anchors import Anchors
from ctx_lsp.analysis.keys.entries import OPTION_PREFIX
from ctx_lsp.analysis.keys.identity import Keys, reads_the_root
from ctx_lsp.analysis.keys.occurrences import SETTING_USAGES, Occurrence, Usage
from ctx_lsp.analysis.keys.read_sites import SPEAKS_OF_VARIABLES
from ctx_lsp.analysis.keys.scanning import occurrences_in
from ctx_lsp.analysis.keys.texts import Text, Texts, holds_letters
from ctx_lsp.model.facts import Form
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.languages import languages_where
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import Steps, is_variable, letters_of, lists_variables, path_of
from ctx_lsp.text.words import split_identifier

Verdict = bool | str
"""A text says why it cannot be told."""

_NAMES_A_VARIABLE = re.compile(
    r"""^\s*+-\s++["']?$|(?:\$\{?|\b(?:export|unset|ARG|ENV|name:|key:)\s++["']?|\s-e\s++)$"""
)
WITH_FIXED_TYPES = languages_where(lambda language: language.fixed_types)
_READING = (Usage.READ, Usage.LOOKUP, Usage.STRING, Usage.MEMBER)


class Doubt(NamedTuple):
    at: Occurrence
    reason: str
    """It follows the place's path and line."""


class Survey:
    """What the occurrences of a name say of the key at `origin`, which is one of them."""

    def __init__(self, snapshot: Snapshot, origin: Occurrence, occurrences: list[Occurrence]) -> None:
        self.keys = Keys(snapshot, origin, [each for each in occurrences if not each.is_history])
        self.origin, self.occurrences, self.steps = origin, self.keys.occurrences, self.keys.steps
        self._path = path_of(self.steps)
        self.letters = "".join(self._path)
        self.anchors = Anchors(self.keys)
        self.spellings, self.last_steps = self.anchors.spellings, self.anchors.last_steps
        self._known = {*self.keys.set_paths, self._path}
        self.places: list[Occurrence] = []
        self.doubts: list[Doubt] = []
        for each in self.occurrences:
            snapshot.checkpoint()
            verdict = self._is_the_symbol(each) if self.keys.symbol else self._is_the_key(each)
            if verdict and each.is_foreign:
                is_used = each.usage is not Usage.MENTION and each.is_telling and not each.text.is_doc
                verdict = is_used and "has the key, but is generated or a library's"
            if isinstance(verdict, str):
                self.doubts.append(Doubt(each, verdict))
            elif verdict:
                self.places.append(each)

    @cached_property
    def reads(self) -> list[Occurrence]:
        """The places that may take its value. `PORT: ${PORT}` only hands that on."""
        entries = {each.where for each in self.places if each.usage is Usage.ENTRY}
        return [each for each in self.places if each.usage in _READING and each.where not in entries]

    def is_whole(self, each: Occurrence) -> bool:
        """Whether a place leaves out none of the key's sections."""
        return "".join(path_of(self.keys.steps_at(each))).endswith(self.letters)

    def shares_a_statement_with_a_read(self, name: Occurrence) -> bool:
        return (name.file, name.span.line) in self._lines_of_reads

    @cached_property
    def _lines_of_reads(self) -> set[tuple[FileInfo, int]]:
        return {(read.file, line) for read in self.reads for line in read.statement}

    def _is_the_symbol(self, each: Occurrence) -> Verdict:
        if each.spelling != self.keys.symbol:
            return each.spelling == OPTION_PREFIX + self.keys.symbol
        if each.file.format == "kconfig":
            return each.is_telling or not (each.is_comment or each.before.count('"') % 2)
        return each.text.is_doc and (each.is_telling or each.before.endswith("`"))

    def _is_the_key(self, each: Occurrence) -> Verdict:
        is_aside = each.usage in SETTING_USAGES and each not in self.keys.settings
        if each.usage is Usage.NAME:
            return each in self.anchors.labels
        if is_aside or self.anchors.is_no_key(each):
            return False
        steps = self.keys.steps_at(each)
        path = path_of(steps)
        if "".join(path) == self.letters:
            if not self.anchors.is_spelled_so(each, len(steps)):
                return False
            if is_variable(each.spelling) or each.usage in SETTING_USAGES or path != self._path:
                return self._by_its_use(each)
        elif "".join(path).endswith(self.letters):
            return self._may_be_wrapped(each, steps)
        elif (
            each.usage in SETTING_USAGES
            or self._path[-len(path) :] != path
            or steps[-1] not in self.last_steps
            or (each.is_one_word and len(path) == 1 and self.anchors.is_flat and not self.keys.has_section_nearby(each))
        ):
            return False
        meant = self.keys.meant_by(each, self._known)
        verdict = self._path in meant and self._by_its_use(each)
        if verdict and len(meant) > 1:
            other = self.keys.set_paths[next(key for key in meant if key != self._path)]
            return f"has {each.spelling} without its section, and {other.where} has another key of that name"
        return verdict

    def _may_be_wrapped(self, each: Occurrence, steps: Steps) -> Verdict:
        """A longer key is another, unless nothing reads it and it could be handed on without its start."""
        if each.usage is not Usage.ENTRY:
            is_set = bool(self.anchors.entries)
            is_another = path_of(steps) in self.keys.set_paths or (is_set and path_of(steps) in self.keys.read_paths)
            is_alike = each.spelling in self.spellings and each.usage is not Usage.MEMBER
            is_open = is_alike and not is_another and not (each.is_one_word and is_set)
            return is_open and f"has {'.'.join(steps)}, which may be this key"
        is_unread = path_of(each.all_steps) not in self.keys.read_paths
        if not is_unread or all(map(is_variable, self.spellings)) or len(split_identifier(".".join(self.steps))) == 1:
            return False
        if is_variable(each.spelling) or each.file.format == "dotenv" or lists_variables(each.sections):
            return f"sets {each.spelling}, which may be this key with a prefix"
        has_both = any(other.file == each.file for other in self.anchors.entries)
        declarations = [other for other in self.anchors.entries if other.claim and other.claim.form == Form.DECLARED]
        if len(declarations) < 2 and any(other.where == each.where for other in self.anchors.all):
            return False  # It takes its value from the key, and no module of its own declares it.
        is_like = path_of(steps)[-len(self._path) :] == self._path and steps[-1] in self.last_steps
        return is_like and not has_both and f"sets {'.'.join(steps)}, which may be handed on as this key"

    def _by_its_use(self, each: Occurrence) -> Verdict:
        """For a place that has the key's name, and cannot mean another key of the config."""
        if each.usage is Usage.MEMBER:
            return self._is_a_member_of_the_settings(each)
        is_placed = each.is_telling or len(self.keys.steps_at(each)) > 1 or self.keys.has_section_nearby(each)
        is_anyones = each.is_one_word and not is_placed and not is_variable(each.spelling)
        is_alone = self.anchors.has_one_bare_reader
        unsure = f"has {each.spelling}, which may be this key or another name"
        is_whole = self.is_whole(each)
        if each.usage is Usage.PIECE:
            return is_whole and not is_anyones and f"joins {each.spelling} to another string"
        if not is_whole and (len(each.steps) > 1 or reads_the_root(each)) and not self.keys.has_section_nearby(each):
            return unsure  # It looks like a whole key, which config need not set.
        if each.usage in SETTING_USAGES:
            return not is_anyones or self._is_a_variant(each) or unsure
        if each.usage is Usage.READ:
            return not is_anyones or is_alone or (len(self.steps) == 1 and reads_the_root(each)) or unsure
        if each.usage is Usage.LOOKUP:
            files = (other.file.path.rpartition("/")[2] for other in self.anchors.entries)
            opens_its_file = is_alone and any(name in each.text.content for name in files)
            return is_placed or (not self.anchors.is_surely_read and (opens_its_file or not is_anyones)) or unsure
        if each.usage is Usage.STRING:
            is_sure = each.is_telling or len(self.keys.steps_at(each)) > 1 or each.is_flag
            if is_sure or (is_variable(each.spelling) and SPEAKS_OF_VARIABLES.search(each.before)):
                return True
            return (not is_anyones or each.file in self.anchors.files) and unsure
        return self._in_text(each, is_anyones, unsure)

    def _is_a_member_of_the_settings(self, each: Occurrence) -> bool:
        """`config.server.port`, where code declares no `port`: the object is the config itself."""
        if is_variable(each.spelling) and SPEAKS_OF_VARIABLES.search("".join(each.sections[-1:])):
            return each.spelling not in self.anchors.declared or each.sections in self.anchors.environments
        imported = rf"""\b{re.escape("".join(each.sections[:1]))}\b.*\b(?:require\(|from )["'][^"']*\.json["']"""
        is_the_file = bool(each.sections and re.search(imported, each.text.content))
        has_types = each.file.format in WITH_FIXED_TYPES
        if has_types or (each.spelling in self.anchors.declared and not is_the_file) or each.after.startswith("("):
            return False
        is_below_a_root = len(self.keys.steps_at(each)) < len(each.all_steps) and not is_variable(each.spelling)
        return is_below_a_root and path_of(self.keys.steps_at(each)) == self._path and each.spelling in self.last_steps

    def _is_a_variant(self, entry: Occurrence) -> bool:
        """Whether a config file is one of the first that has the key, as `app.prod.yaml` is of `app.yaml`."""
        first = self.origin if self.origin.usage in SETTING_USAGES else next(iter(self.anchors.entries), entry)
        (folder, _, name), (other_folder, _, other) = (each.file.path.rpartition("/") for each in (first, entry))
        is_beside = folder == other_folder != "" and first.file.format == entry.file.format
        return is_beside or split_identifier(name)[:1] == split_identifier(other)[:1]

    def _in_text(self, each: Occurrence, is_anyones: bool, unsure: str) -> Verdict:
        declared = self.anchors.declared.get(each.spelling, ())
        owner = re.search(r"(?<!\w)(\w++)\.$", each.before)
        if declared and owner and not SPEAKS_OF_VARIABLES.search(owner[1]):
            return False  # `settings.SHOP_PORT` names what code has made of the key.
        if each.is_comment and each.usage is Usage.MENTION and each.file.path in declared:
            return False
        if each.is_telling or each.is_flag or len(self.keys.steps_at(each)) > 1:
            return True
        is_marked = each.usage is Usage.SAMPLE or _is_marked(each)
        if is_variable(each.spelling):
            return is_marked or each.after.startswith("=") or bool(_NAMES_A_VARIABLE.search(each.before))
        if each.text.is_doc or (each.is_comment and not each.text.language):
            if not each.is_one_word:
                return True
            return is_marked and (not is_anyones or not declared or len(self.steps) == 1 or unsure)
        if each.text.is_config and each.file in self.anchors.files:
            return not each.is_one_word or any(region.name == "required" for region in each.regions)
        if each.usage is Usage.SAMPLE and not each.is_comment:
            return not is_anyones
        is_assigned = not each.is_comment and re.match(r"\s*+[=:]", each.after)
        return not each.is_one_word and bool(is_assigned or not each.text.language) and unsure


def survey_of(snapshot: Snapshot, origin: Occurrence, texts: Texts) -> Survey:
    last = origin.steps[-1]
    if is_variable(last):
        found = _occurrences_of_a_variable(snapshot, origin, texts)
    else:
        found = [each for text in texts(letters_of(last)) for each in occurrences_in(text, letters_of(last))]
    return Survey(snapshot, origin, _with_origin(found, origin))


def _with_origin(found: list[Occurrence], origin: Occurrence) -> list[Occurrence]:
    own = [origin if (each.file, each.span) == (origin.file, origin.span) else each for each in found]
    return own if origin in own else [origin, *own]


def _occurrences_of_a_variable(snapshot: Snapshot, origin: Occurrence, texts: Texts) -> list[Occurrence]:
    """It does not show where its last step begins, and its last word may be everywhere. So config is asked first."""
    words = split_identifier(origin.spelling)
    candidates = list(texts(words[-1]))
    unprefixed = Keys(snapshot, origin, [origin]).steps_at(origin)
    needle = letters_of("".join(unprefixed).removeprefix(OPTION_PREFIX)) or words[-1]

    has_the_prefix = re.compile(rf"(?i)prefix\W+{words[0]}")

    def may_have_less(text: Text) -> bool:
        """Config nests the key, and a class with a prefix has fields for the rest of it."""
        is_a_table = text.file.format == "php" and "config/" in text.file.path
        return text.is_config or is_a_table or ("refix" in text.content and bool(has_the_prefix.search(text.content)))

    def scan(texts: list[Text], letters: str) -> list[Occurrence]:
        return [
            each for text in texts if holds_letters(text.content, letters) for each in occurrences_in(text, letters)
        ]

    nesting = dict.fromkeys(filter(may_have_less, candidates))
    others = [text for text in candidates if text not in nesting]
    by_last_word = scan(list(nesting), words[-1])
    found = by_last_word + scan(others, needle)
    steps = Keys(snapshot, origin, _with_origin(found, origin)).steps
    found = by_last_word + scan(others, letters_of(steps[-1])) if len(steps) > 1 else found
    return sorted(found, key=lambda each: (each.file.path, each.span))


def _is_marked(each: Occurrence) -> bool:
    is_described = each.claim is not None and each.claim.form in (Form.DOCUMENTED, Form.EXAMPLE, Form.LISTED)
    return is_described or (each.before.endswith("`") and each.after[:1] in ("`", "=", ":", " "))
