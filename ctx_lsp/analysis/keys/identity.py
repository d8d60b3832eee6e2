"""Which key an occurrence names. Places leave out sections, add wrappers, or put a prefix before a variable."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from ctx_lsp.analysis.keys.entries import OPTION_PREFIX
from ctx_lsp.analysis.keys.occurrences import IDENTIFIERS, SETTING_USAGES, Occurrence, Usage
from ctx_lsp.analysis.platforms.charts import chart_of
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import Purpose
from ctx_lsp.store.name_lookup import files_matching
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.key_paths import Steps, is_springs, is_variable, letters_of, own_sections, path_of, split_key
from ctx_lsp.text.tokens import words
from ctx_lsp.text.words import split_identifier

_ROOT = re.compile(r"(?i)\w*(?:conf(?:ig(?:uration)?)?|cfg|settings)|values")
_READS_THE_ROOT = re.compile(
    r"(?i)(?:(?<!\w)(?:(?:app|get|load)_?)?_?(?:conf(?:ig(?:uration)?)?|cfg|settings|viper|env)(?:\(\))?"
    r"""(?:(?:\.|->|::)\w++(?:<[^<>]*>)?\(|[\[(])\s*+["']|\$\{|\bvar\.|\.Values\.)$"""
)
_TAKES_A_PREFIX = re.compile(r"(?i)(?:prefix|env\w*+(?:\.get)?)\W{1,5}f?$")
_NO_PROGRAMS_KEYS = frozenset({Purpose.TOOLING, Purpose.DEPLOYMENT, Purpose.DATA, Purpose.VENDORED})
_LINES_TO_AN_ASSIGNMENT = 60


def reads_the_root(read: Occurrence) -> bool:
    """Whether it looks into all the settings, and not into one section."""
    return bool(_READS_THE_ROOT.search(read.before))


class Keys:
    """The keys among the occurrences of one name, and which of them is at `origin`."""

    def __init__(self, snapshot: Snapshot, origin: Occurrence, occurrences: list[Occurrence]) -> None:
        self._snapshot, self.origin = snapshot, origin
        self._chart_reads = {path_of(each.all_steps) for each in occurrences if each.reads_a_chart}
        self._has_a_twin = _has_a_twin(origin, occurrences)
        self.occurrences = [each for each in occurrences if self.is_in_reach(each)]
        reads = [each for each in self.occurrences if each.usage in (Usage.READ, Usage.LOOKUP)]
        self.read_paths = {path_of(each.all_steps) for each in reads}
        self._read_variables = {each.spelling for each in reads if each.text.language}

    def _is_chart_value(self, each: Occurrence) -> bool:
        is_set = each.usage in SETTING_USAGES and "values" in each.file.path.rpartition("/")[2]
        is_in_a_chart = (is_set or each.text.is_doc) and chart_of(self._snapshot, each.file.path) is not None
        return not is_variable(each.spelling) and (each.reads_a_chart or is_in_a_chart)

    def is_in_reach(self, each: Occurrence) -> bool:
        """A chart's values are its own: neither another chart's, nor the keys of the program that it deploys."""
        if (
            self._has_a_twin
            and each.usage not in IDENTIFIERS
            and is_variable(each.spelling) != is_variable(self.origin.spelling)
        ):
            return False
        if not self._is_chart_value(self.origin):
            is_templates = self._is_chart_value(each) and path_of(each.all_steps) in self._chart_reads
            return not is_templates or self.origin.text.is_doc
        own, other = (chart_of(self._snapshot, one.file.path) for one in (self.origin, each))
        if own is not None and other is not None and not (own.startswith(other) or other.startswith(own)):
            return False
        is_set_elsewhere = each.usage in SETTING_USAGES and "values" not in each.file.path
        return not (is_set_elsewhere or each.text.language or is_variable(each.spelling))

    @cached_property
    def symbol(self) -> str:
        """The option of the workspace's Kconfig files that is meant, or nothing."""
        origin = self.origin
        name = origin.spelling if origin.file.format == "kconfig" else origin.spelling.removeprefix(OPTION_PREFIX)
        is_one = name != origin.spelling or origin.file.format == "kconfig" or origin.text.is_doc
        declared = (each for each in self.occurrences if each.file.format == "kconfig" and each.usage in SETTING_USAGES)
        return name if is_one and any(each.spelling == name for each in declared) else ""

    def prefix_at(self, each: Occurrence) -> str:
        """What is written before the key, such as the `SHOP_` with which a library makes a variable of it."""
        if self.symbol:
            return each.spelling.removesuffix(self.symbol) if each.spelling.endswith(self.symbol) else ""
        if not is_variable(each.spelling):  # A doc's `config.server.port` or `.Values.image.tag`.
            has_a_root = each.usage not in SETTING_USAGES and len(self.steps_at(each)) < len(each.steps)
            return each.spelling[: len(each.steps[0]) + 1] if has_a_root else ""
        if each.spelling in self._read_variables:
            return ""
        heads = [each.spelling[: gap.end()] for gap in re.finditer(r"(?<=[^_])_++(?=.)", each.spelling)][:2]
        return next((head for head in heads[::-1] if _is_named_as_a_prefix(self._snapshot, head.rstrip("_"))), "")

    def steps_at(self, each: Occurrence) -> Steps:
        """The key as far as the place tells it."""
        if is_variable(each.spelling):
            return split_key(each.spelling.removeprefix(self.prefix_at(each)))
        steps = each.all_steps
        if each.usage in SETTING_USAGES:
            if path_of(steps) in self.read_paths:
                return steps
            return (*own_sections(each.sections, each.written, each.file.format), *each.steps)
        if path_of(steps) in self.set_paths:
            return steps
        root = next((at for at, step in enumerate(steps[:-1], 1) if _ROOT.fullmatch(step)), 0)
        return steps[root:] if each.usage is Usage.MEMBER or (root == 1 and not each.text.language) else steps

    @cached_property
    def settings(self) -> dict[Occurrence, Steps]:
        """The entries that could be a program's, with their paths. A workflow's or a manifest's own keys are not."""
        aside = _NO_PROGRAMS_KEYS - {self.origin.file.purpose}

        def counts(each: Occurrence) -> bool:
            is_embedded = each.is_telling or is_variable(each.spelling) or self._is_chart_value(each)
            return each.file.purpose not in aside or is_embedded or path_of(each.all_steps)[-2:] in nested_reads

        nested_reads = {path[-2:] for path in self.read_paths if len(path) > 1}
        entries = (each for each in self.occurrences if each.usage in SETTING_USAGES and counts(each))
        return {each: path_of(self.steps_at(each)) for each in entries}

    @cached_property
    def set_paths(self) -> dict[Steps, Occurrence]:
        """Each with its first entry. A variable is not among them, since it is never a part of another key."""
        return {path: each for each, path in reversed(self.settings.items()) if not is_variable(each.spelling)}

    @cached_property
    def steps(self) -> Steps:
        """The origin's whole key, in its spelling with the most steps."""
        own = self.steps_at(self.origin)
        if self.symbol:
            return (self.symbol,)
        if is_variable(self.origin.spelling):
            spelled = (each for each in self.occurrences if each.usage is Usage.READ or each in self.settings)
            others = (self.steps_at(each) for each in spelled if not is_variable(each.spelling))
            same = [steps for steps in others if "".join(path_of(steps)) == "".join(path_of(own))]
            return max([*(steps for steps in same if len(steps) > 1), own], key=len)
        meant = [] if self.origin.usage in SETTING_USAGES else self.meant_by(self.origin, self.set_paths)
        if len(meant) != 1:
            return own
        return (*self.steps_at(self.set_paths[meant[0]])[: len(meant[0]) - len(own)], *own)

    def meant_by(self, each: Occurrence, known: Collection[Steps]) -> list[Steps]:
        """Those of the known paths that a place can mean, where it may leave out their sections."""
        path = path_of(self.steps_at(each))
        if path in known and (len(path) > 1 or reads_the_root(each)):
            return [path]
        ending = sorted(key for key in known if key[-len(path) :] == path)
        for near in _surroundings(each) if len(ending) > 1 else ():
            if named := [key for key in ending if _section_of(key, path) in near]:
                return named
        return [path] if path in ending and each.text.is_doc else ending

    def has_section_nearby(self, each: Occurrence) -> bool:
        """Whether the section that a place leaves out of the origin's key is named around it."""
        section = _section_of(path_of(self.steps), path_of(self.steps_at(each)))
        return bool(section) and any(section in near for near in _surroundings(each))


def _has_a_twin(origin: Occurrence, occurrences: list[Occurrence]) -> bool:
    """`pool_size: ${POOL_SIZE}` shows two keys, one of which takes its value from the other. To Spring they are one."""
    variables = {each.where: each for each in occurrences if each.usage is Usage.READ and is_variable(each.spelling)}
    for entry in occurrences:
        if entry.usage is Usage.ENTRY and entry.where in variables and not is_variable(entry.spelling):
            whole, variable = "".join(path_of(entry.all_steps)), variables[entry.where].spelling
            is_its_own = origin.spelling == variable or whole.endswith("".join(path_of(origin.all_steps)))
            if is_its_own and whole.endswith(letters_of(variable)) and not is_springs(entry.file.path):
                return True
    return False


def _surroundings(each: Occurrence) -> Iterator[set[str]]:
    """The words near a place, nearest first."""
    yield _words_in(each.before)
    # `section = config["server"]`, some lines above `section["timeout"]`.
    if each.text.language and (receiver := re.search(r"(?<!\w)(\w++)(?:\.\w++\(|\[)\W*$", each.before)):
        assigned = re.compile(rf"\b{receiver[1]}\s*:?=(.*)")
        above = each.text.lines[max(each.span.line - _LINES_TO_AN_ASSIGNMENT, 0) : each.span.line]
        yield next((_words_in(found[1]) for found in map(assigned.search, reversed(above)) if found), set())
    yield _words_in(each.after if each.text.is_doc else "")
    yield from (_words_in(region.name) for region in each.regions if region.kind != Kind.CHUNK)
    yield _words_in(each.file.path.rpartition("/")[2].partition(".")[0])


def _section_of(key: Steps, path: Steps) -> str:
    """The nearest of those that `path` leaves out."""
    return key[-len(path) - 1].removesuffix("s") if len(key) > len(path) else ""


def _words_in(text: str) -> set[str]:
    """With each run of up to three joined, and without the plural's ending."""
    parts = split_identifier(text)
    runs = ("".join(parts[start : start + count]) for start in range(len(parts)) for count in (1, 2, 3))
    return {run.removesuffix("s") for run in runs} - {""}


@remembered
def _is_named_as_a_prefix(snapshot: Snapshot, head: str) -> bool:
    """As by `SetEnvPrefix("shop")` or `getenv("SHOP_" + name)`."""
    phrase = " ".join(words(head))
    near = " OR ".join(f'NEAR("{phrase}" {word}, 2)' for word in ("prefix", "env", "getenv", "environ"))
    quoted = re.compile(rf"""["'`](?i:{head})(?P<gap>_*)(?:["'`]|[$#]?\{{)""")
    for file in filter(None, map(snapshot.file, files_matching(snapshot, near) if phrase else ())):
        text = snapshot.text(file.path) if file.type == ContextType.SOURCE_CODE else ""
        for found in quoted.finditer(text):
            before = _TAKES_A_PREFIX.search(text[max(found.start() - 40, 0) : found.start()])
            if before and ("prefix" in before[0].lower() or found["gap"]):
                return True
    return False
