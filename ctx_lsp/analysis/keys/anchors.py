"""The entries and reads of a key, which show how it is spelled, and so what else can be it."""

import re
from collections import defaultdict
from functools import cached_property

from ctx_lsp.analysis.keys.chains import CHAIN_LANGUAGES
from ctx_lsp.analysis.keys.identity import Keys
from ctx_lsp.analysis.keys.occurrences import IDENTIFIERS, SETTING_USAGES, Occurrence, Usage
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.text.key_paths import Steps, is_springs, is_variable, letters_of, path_of
from ctx_lsp.text.words import split_identifier

_KEPT_BY_A_CI_SERVICE = re.compile(r"\b(?:secrets|vars)\.$")
_IN_AN_ADDRESS = re.compile(r"://[^\s\"'`)>]*$")
_FIELD = re.compile(r"\s*+(?:(?:public|private|static|readonly) )*+@[^=]*+=")


class Anchors:
    def __init__(self, keys: Keys) -> None:
        self.keys, self.origin, self.occurrences, self.steps = keys, keys.origin, keys.occurrences, keys.steps
        self.letters = "".join(path_of(self.steps))

    @cached_property
    def is_flat(self) -> bool:
        """Whether code reads it as one dotted name, from files that have no sections to hand around."""
        entries = (each for each in self.all if each.usage is Usage.ENTRY and not is_variable(each.spelling))
        has_sections = any(len(each.steps) < len(self.steps) and not is_springs(each.file.path) for each in entries)
        return not has_sections and any(len(each.steps) > 1 for each in self.all if each.usage is Usage.READ)

    def is_no_key(self, each: Occurrence) -> bool:
        if _KEPT_BY_A_CI_SERVICE.search(each.before) or (
            each.usage is Usage.MENTION and _IN_AN_ADDRESS.search(each.before)
        ):
            return True
        has_other_ends = any((each.spelling[end] == "_") != (self.origin.spelling[end] == "_") for end in (0, -1))
        return has_other_ends or (each.is_flag and not self._has_flags)

    @cached_property
    def _has_flags(self) -> bool:
        """A flag is the key where that is read under the flag's spelling, or not read otherwise."""
        reads = [
            each for each in self.occurrences if each.usage is Usage.READ and letters_of(each.spelling) == self.letters
        ]
        flags, others = ({each.spelling for each in reads if each.is_flag is wanted} for wanted in (True, False))
        return self.origin.is_flag or bool(flags and (not others or flags & others))

    @cached_property
    def all(self) -> list[Occurrence]:
        """The entries and reads of the whole key, which show how it is spelled."""
        by_spelling: dict[str, list[Occurrence]] = defaultdict(list)
        for each in self.occurrences:
            is_anchor = (each.usage is Usage.READ or each in self.keys.settings) and not each.is_foreign
            if is_anchor and "".join(path_of(self.keys.steps_at(each))) == self.letters and not self.is_no_key(each):
                by_spelling[each.spelling].append(each)
        own = by_spelling.pop(self.origin.spelling, [])
        return own + [each for alike in by_spelling.values() if self._is_another_spelling(alike) for each in alike]

    def _is_another_spelling(self, alike: list[Occurrence]) -> bool:
        """`PORT` and `port` are two keys, and a test's data need not be config."""
        if len(self.steps) > 1:
            return True
        if len(split_identifier(self.steps[0])) == 1:
            return all(map(self.keys.prefix_at, alike)) or bool(self.keys.prefix_at(self.origin))
        return any(each.file.purpose != Purpose.TEST or is_variable(each.spelling) for each in alike)

    @cached_property
    def spellings(self) -> set[str]:
        return {each.spelling for each in (self.origin, *self.all)}

    @cached_property
    def last_steps(self) -> set[str]:
        return {each.steps[-1] for each in (self.origin, *self.all)} | {self.steps[-1]}

    def is_spelled_so(self, each: Occurrence, count: int) -> bool:
        """`shop_hold_time` is not `shop.hold-time` unless something sets or reads it, but `SHOP_HOLD_TIME` is."""
        if each.spelling in self.spellings:
            return True
        if is_variable(each.spelling):
            return len(split_identifier(each.spelling)) >= len(self.steps) > 1 or bool(self.keys.prefix_at(each))
        if each.usage is Usage.MENTION and not each.before.endswith("`"):
            return each.steps == self.steps
        return count > 1 or each.spelling == ".".join(self.steps)

    @cached_property
    def declared(self) -> dict[str, set[str]]:
        """The files in which code has a name of its own, by its spelling."""
        files: dict[str, set[str]] = defaultdict(set)
        for each in self.occurrences:
            if not each.is_foreign and (
                each.usage is Usage.NAME or (each.usage is Usage.MEMBER and each.sections in (("self",), ("this",)))
            ):
                files[each.spelling].add(each.file.path)
        return dict(files)

    @cached_property
    def labels(self) -> set[Occurrence]:
        """JavaScript's `{ FERRY_DOCK: 3 }`, where no code uses that identifier, so that only its text can matter."""
        variables = {each for each in self.spellings if is_variable(each) and "_" in each.strip("_")}
        names = {each for each in self.occurrences if each.usage in IDENTIFIERS and each.spelling in variables}
        return names if all(map(_is_a_label, names)) else set()

    @cached_property
    def bare_reads(self) -> list[Occurrence]:
        """Those that give the key's last step alone."""
        reads = (
            each for each in self.occurrences if each.usage in (Usage.READ, Usage.LOOKUP) and len(each.all_steps) == 1
        )
        return [each for each in reads if each.spelling in self.last_steps]

    @cached_property
    def environments(self) -> set[Steps]:
        """After `PORT = environment.PORT`, that is where the variables are, and `env.PORT` is the identifier."""
        members = (each for each in self.occurrences if each.usage is Usage.MEMBER)
        statements = ((each, each.text.lines[line - 1]) for each in members for line in each.statement)
        return {each.sections for each, line in statements if _FIELD.match(line.replace(each.spelling, "@", 1))}

    @cached_property
    def files(self) -> set[FileInfo]:
        return {each.file for each in self.all}

    @cached_property
    def entries(self) -> list[Occurrence]:
        return [each for each in self.all if each.usage in SETTING_USAGES]

    @cached_property
    def is_surely_read(self) -> bool:
        return any(each.usage is Usage.READ for each in (*self.all, *self.bare_reads))

    @cached_property
    def has_one_bare_reader(self) -> bool:
        return len({each.file for each in self.bare_reads}) < 2


def _is_a_label(name: Occurrence) -> bool:
    starts_an_entry = name.before.rstrip()[-1:] in ("", "{", ",")
    return name.file.format in CHAIN_LANGUAGES and starts_an_entry and name.after.startswith(":")
