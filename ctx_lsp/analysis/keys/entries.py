"""The lines of config that set a key, each with its whole key."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.analysis.platforms.charts import chart_of, is_named_for_values
from ctx_lsp.model.facts import Claim, ContextType, Form, Trait
from ctx_lsp.model.files import FileInfo, PlacedClaim, Purpose
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.key_names import (
    KEYED_FORMATS,
    LIVE_PURPOSES,
    MOST_KEYS_OF_ANY_JSON,
    SETTINGS_WORDS,
    files_that_may_set_keys,
)
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import setting_name
from ctx_lsp.text.values.strings import content_of

OPTION_PREFIX = "CONFIG_"
VARIABLE_NAME = re.compile(r"[A-Z][A-Z\d]*(?:_+[A-Z\d]+)*|[A-Za-z]\w*__\w+")
_NAMED_FOR_SETTINGS = re.compile(rf"(?i)(?:{'|'.join(SETTINGS_WORDS)})[^/]*(?:/[^/]+)?$")
_HOLDS_VARIABLES = re.compile(r"(?i:.*env(?:ironment)?s?(?:[-_]?var.*)?|(?:string)?data|literals|x-.*)|Service")
_NOT_A_LETTER = re.compile(r"[^\w.]|_")
_BETWEEN_STEPS = re.compile(r"[.:/]|__")
_NOT_KNOWN_YET = re.compile(r"[$•<|]|\{\{|%\w+%|@[\w.]+@|#\{|^[\[{(]|^(?:null|~|None)$|^ENC\(")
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

    @property
    def is_inherited(self) -> bool:
        """Whether it is written elsewhere, and only brought here by an alias."""
        return self.claim.value_span is not None and self.claim.value_span.line < self.claim.name_span.line


@lru_cache(maxsize=8192)
def steps_of(key: str) -> tuple[str, ...]:
    """Without case and separators, since most binders take `lock-wait` for `lockWait`."""
    return tuple(filter(None, _NOT_A_LETTER.sub("", _BETWEEN_STEPS.sub(".", key)).lower().split(".")))


def written_steps(key: str) -> list[str]:
    return _BETWEEN_STEPS.split(key)


def is_named_for_settings(file: FileInfo) -> bool:
    return bool(_NAMED_FOR_SETTINGS.search(file.path))


@remembered
def sets_keys(snapshot: Snapshot, file: FileInfo) -> bool:
    """Whether a program runs with the file, or with a copy of it. Other XML and long JSON are mostly data."""
    is_live = file.purpose in LIVE_PURPOSES or (file.purpose == Purpose.EXAMPLE and file.format == "dotenv")
    if not is_live or file.type != ContextType.CONFIG or file.format not in KEYED_FORMATS:
        return False
    if file.format not in ("json", "xml") or is_named_for_settings(file):
        return True
    return file.format == "json" and len(snapshot.claims(file.path)) <= MOST_KEYS_OF_ANY_JSON


@remembered
def config_files(snapshot: Snapshot) -> list[FileInfo]:
    return [file for file in files_that_may_set_keys(snapshot) if sets_keys(snapshot, file)]


@remembered
def entries_in(snapshot: Snapshot, file: FileInfo) -> list[Entry]:
    claims = snapshot.claims(file.path) if sets_keys(snapshot, file) else ()
    return [entry for claim in claims if (entry := as_entry(snapshot, file, claim))]


@remembered
def entries_named(snapshot: Snapshot, name: str, near: FileInfo) -> list[Entry]:
    """Those whose own name, without the keys around it, has the same words."""
    found = claims_named(snapshot, Shelf.STATED, setting_name(name).core, near)
    return [entry for file, claim in found if sets_keys(snapshot, file) and (entry := as_entry(snapshot, file, claim))]


def as_entry(snapshot: Snapshot, file: FileInfo, claim: Claim) -> Entry | None:
    """None for any other claim, and for the keys that Compose or Kubernetes itself reads."""
    if claim.form != Form.ENTRY or claim.traits & Trait.TEST:
        return None
    name, around = claim.name, claim.qualifiers
    if name.startswith(OPTION_PREFIX) and not around and not re.search(r"(?i)env|docker", file.path.rpartition("/")[2]):
        return Entry(file, claim, Family.OPTION, name)
    is_variable = VARIABLE_NAME.fullmatch(name) and (not around or _HOLDS_VARIABLES.fullmatch(around[-1]))
    if is_variable or file.format in ("dotenv", "dockerfile"):
        return Entry(file, claim, Family.VARIABLE, name)
    if is_named_for_values(file.path) and chart_of(snapshot, file.path) is not None:
        return Entry(file, claim, Family.CHART, ".".join((*around, name)))
    if file.purpose == Purpose.DEPLOYMENT and around and around[0] in _SET_FOR_A_PLATFORM:
        return None
    if "templates/" in file.path and chart_of(snapshot, file.path) is not None:
        return None
    if file.format == "xml":  # A property's name is whole, and the root element names no section.
        around = () if _BETWEEN_STEPS.search(name) else around[1:]
    return Entry(file, claim, Family.NESTED, ".".join((*around, name)))


def text_of(entry: Entry) -> str | None:
    """Its value without quotes. None where it is empty, a list, a sentence, a secret, or yet to be filled in."""
    written = entry.claim.value or ""
    content = content_of(written, entry.file.format)
    text = (written if content is None else content).strip()
    return text if text and text.count(" ") < 3 and not _NOT_KNOWN_YET.search(text) else None
