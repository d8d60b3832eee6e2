"""The lines of config that set a key, each with its whole key."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.analysis.platforms.charts import chart_of
from ctx_lsp.model.facts import Claim, ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.records import FILE_COLUMNS, FILE_SHOWN
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.words import compact

LIVE_PURPOSES = (Purpose.MAIN, Purpose.DEFAULTS, Purpose.DEPLOYMENT)
OPTION_PREFIX = "CONFIG_"
VARIABLE_NAME = re.compile(r"[A-Z][A-Z\d]*(?:_+[A-Z\d]+)*|[A-Za-z]\w*__\w+")
_FORMATS = ("dotenv", "dockerfile", "yaml", "json", "toml", "ini", "properties", "xml")
_SETS_KEYS = (
    f"files.type = '{ContextType.CONFIG}' AND {FILE_SHOWN} AND format IN {_FORMATS}"
    f" AND (purpose IN {tuple(map(str, LIVE_PURPOSES))} OR purpose = '{Purpose.EXAMPLE}' AND format = 'dotenv')"
)
_HOLDS_VARIABLES = re.compile(r"(?i)env(?:ironment)?(?:_?var(?:iable)?s)?|data|stringData|literals|Service|.*[-_]env.*")
_VALUES_FILE = re.compile(r"(?:^|/)[^/]*values[^/]*\.ya?ml$")
_BETWEEN_STEPS = re.compile(r"[.:/]|__")
_SET_FOR_A_PLATFORM = ("services", "spec", "metadata", "jobs")


class Family(Enum):
    VARIABLE = auto()
    """Of the environment. Its spelling is exact."""
    OPTION = auto()
    """A Kconfig symbol."""
    CHART = auto()
    """A value of a Helm chart."""
    NESTED = auto()
    """Any other key of a config file."""


class Entry(NamedTuple):
    file: FileInfo
    claim: Claim
    family: Family
    key: str
    """With the keys around it, as in `door.lock-wait`."""

    @property
    def placed(self) -> PlacedClaim:
        return PlacedClaim(self.file, self.claim)

    @property
    def steps(self) -> tuple[str, ...]:
        return steps_of(self.key)


@lru_cache(maxsize=8192)
def steps_of(key: str) -> tuple[str, ...]:
    """Without case and separators, since most binders take `lock-wait` for `lockWait`."""
    return tuple([step for step in map(compact, written_steps(key)) if step])


def written_steps(key: str) -> list[str]:
    return _BETWEEN_STEPS.split(key)


def sets_keys(file: FileInfo) -> bool:
    """Whether a program runs with the file, or with a copy of it, as of `.env.example`."""
    is_live = file.purpose in LIVE_PURPOSES or (file.purpose == Purpose.EXAMPLE and file.format == "dotenv")
    return is_live and file.type == ContextType.CONFIG and file.format in _FORMATS


@remembered
def config_files(snapshot: Snapshot) -> list[FileInfo]:
    """Those for which `sets_keys` holds."""
    return sorted(map(snapshot.file_from_row, snapshot.select(f"SELECT {FILE_COLUMNS} FROM files WHERE {_SETS_KEYS}")))


@remembered
def names_set(snapshot: Snapshot) -> list[str]:
    """The names of the entries, one a line: those of the saved files, then those of the unsaved ones."""
    query = (
        "SELECT group_concat(name, char(10)) FROM files CROSS JOIN claims"
        f" ON claims.id BETWEEN files.id << {ORDINAL_BITS} AND ((files.id + 1) << {ORDINAL_BITS}) - 1"
        f" WHERE {_SETS_KEYS} AND form = '{Form.ENTRY}'"
    )
    return [names for (names,) in snapshot.select(query) if names]


def entries_in(snapshot: Snapshot, file: FileInfo) -> list[Entry]:
    claims = snapshot.claims(file.path) if sets_keys(file) else ()
    return [entry for claim in claims if (entry := as_entry(snapshot, file, claim))]


def entries_named(snapshot: Snapshot, name: str, near: FileInfo) -> list[Entry]:
    """Those whose own name, without the keys around it, has the same words."""
    found = claims_named(snapshot, Shelf.STATED, setting_name(name).core, near)
    return [entry for file, claim in found if sets_keys(file) and (entry := as_entry(snapshot, file, claim))]


def as_entry(snapshot: Snapshot, file: FileInfo, claim: Claim) -> Entry | None:
    """None for any other claim, and for the keys that Compose or Kubernetes itself reads."""
    if claim.form != Form.ENTRY or claim.traits & Trait.TEST:
        return None
    name, around = claim.name, claim.qualifiers
    if name.startswith(OPTION_PREFIX) and not around and file.format not in ("dotenv", "dockerfile"):
        return Entry(file, claim, Family.OPTION, name)
    is_among_variables = _HOLDS_VARIABLES.fullmatch(around[-1]) if around else True
    if file.format in ("dotenv", "dockerfile") or (is_among_variables and VARIABLE_NAME.fullmatch(name)):
        return Entry(file, claim, Family.VARIABLE, name)
    if _VALUES_FILE.search(file.path) and chart_of(snapshot, file.path) is not None:
        return Entry(file, claim, Family.CHART, ".".join((*around, name)))
    if file.purpose == Purpose.DEPLOYMENT and around and around[0] in _SET_FOR_A_PLATFORM:
        return None
    if file.format == "xml":  # A property's name is whole, and the root element names no section.
        around = () if _BETWEEN_STEPS.search(name) else around[1:]
    return Entry(file, claim, Family.NESTED, ".".join((*around, name)))
