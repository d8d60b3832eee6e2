"""A claim with all that the rest of the workspace adds to it: its key, its role and its value."""

import re
from dataclasses import replace
from functools import lru_cache

from ctx_lsp.analysis.settings.constants import evaluate, is_code, key_holder, users_of, value_site
from ctx_lsp.analysis.settings.idioms import taught_in, taught_users
from ctx_lsp.model.facts import ContextType, Form, Trait
from ctx_lsp.model.files import PlacedClaim, Purpose
from ctx_lsp.model.settings import Role
from ctx_lsp.store.claim_terms import SILENT_PURPOSES
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.purposes import is_config_module
from ctx_lsp.text.setting_names import SettingName, context_words, setting_name
from ctx_lsp.text.values.kinds import Number, Text, Value
from ctx_lsp.text.values.units import unit_named

_LOG_CALL = re.compile(
    r"(?i)(?:log(?:ger|ging|rus)?|console)\.(?:log|trace|debug|info|warn(?:ing)?|error|exception|critical|fatal|bind|fields)$"
)
_DISPLAYED_DATA = re.compile(
    r"(?i)(?:^|/)(?:_data|assets|static|public|wwwroot|content)/(?!.*(?:conf|setting|env|default)).*\.(?:json|ya?ml)$"
    r"|(?:^|/)(?:docs?|man)/.*\.xml$"
)
_SETTINGS_OWNER = re.compile(r"(?i)config|setting|option|default|propert")


class Assertion:
    """Never changed once made. It is looked up so often that it keeps its hash."""

    __slots__ = ("_hash", "claim", "file", "is_stated", "key", "names", "order", "placed", "rank")

    def __init__(self, placed: PlacedClaim, names: tuple[SettingName, ...]) -> None:
        file, claim = placed
        self.placed, self.file, self.claim = placed, file, claim
        self.names = names
        """The key first, then its aliases."""
        self.key = names[0]
        self.is_stated = claim.form in (Form.DOCUMENTED, Form.ENTRY, Form.EXAMPLE) or not is_code(file)
        """Whether config or a doc states it, as opposed to code."""
        self.order = (file.path, claim.name_span, claim.value_span or (), claim.form, claim.name)
        self.rank = (self.is_stated, claim.form == Form.READ, self.order)
        """Of two places, the higher one names the setting and the lower one uses it."""
        self._hash = hash(self.order)

    @property
    def words(self) -> frozenset[str]:
        """Those of its qualifiers and of its path."""
        return _words_around(self.file.path, self.claim.qualifiers)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Assertion) and self.order == other.order)

    def __reduce__(self) -> tuple[object, ...]:
        return Assertion, (self.placed, self.names)  # Another process hashes text its own way.

    def has(self, traits: int) -> bool:
        return bool(self.claim.traits & traits)


def assertions_in(snapshot: Snapshot, path: str) -> list[Assertion]:
    file = snapshot.file(path)
    if file is None or file.purpose in SILENT_PURPOSES:
        return []
    claims = [claim for claim in snapshot.claims(path) if claim.form != Form.PARAMETER]
    if snapshot.config.idioms and (taught := taught_in(snapshot, file)):
        claims = sorted(
            {*claims, *taught.values()}, key=lambda claim: (claim.name_span, claim.value_span or (), claim.form)
        )
    return [found for claim in claims if (found := resolve(snapshot, PlacedClaim(file, claim)))]


@remembered
def resolve(snapshot: Snapshot, placed: PlacedClaim) -> Assertion | None:
    """None for a read whose key cannot be found, a guess that the user's idioms replace, and a log message's field."""
    if placed.claim.form == Form.ARGUMENT and _LOG_CALL.search(".".join(placed.claim.qualifiers)):
        return None
    claim = placed.claim
    is_guess = snapshot.config.idioms and claim.form in (Form.READ, Form.ROW)
    if is_guess and taught_in(snapshot, placed.file).get(claim.name_span[:2], claim) != claim:
        return None
    key = claim.name
    if claim.traits & Trait.INDIRECT:
        holder = key_holder(snapshot, placed)
        value = evaluate(snapshot, holder, holder.claim.value) if holder else None
        if not isinstance(value, Text) or " " in value.text:
            return None
        key = value.text
    names = tuple([name for name in map(setting_name, dict.fromkeys((key, *claim.aliases))) if name.core])
    return Assertion(placed, names) if names else None


@lru_cache(maxsize=2048)
def _words_around(path: str, qualifiers: tuple[str, ...]) -> frozenset[str]:
    *folders, name = path.split("/")
    return frozenset().union(*map(context_words, (*folders, name.rpartition(".")[0] or name, *qualifiers)))


@remembered
def site_of(snapshot: Snapshot, assertion: Assertion) -> PlacedClaim:
    return value_site(snapshot, assertion.placed)


@remembered
def value_of(snapshot: Snapshot, assertion: Assertion) -> Value | None:
    return value_if_written(snapshot, assertion, site_of(snapshot, assertion).claim.value)


def value_if_written(snapshot: Snapshot, assertion: Assertion, written: str | None) -> Value | None:
    """What `written` would mean at the assertion's site, with the unit that the place or its name states."""
    site = site_of(snapshot, assertion)
    value = evaluate(snapshot, site, written)
    if isinstance(value, Number) and value.unit is None:
        named = [setting_name(site.claim.name), *assertion.names]
        return replace(value, unit=next((name.unit for name in named if name.unit), unit_named(assertion.claim.unit)))
    return value


@remembered
def users(snapshot: Snapshot, assertion: Assertion) -> list[Assertion]:
    """For a constant, the places that it gives a key or a value; reads first."""
    placed = users_of(snapshot, assertion.placed) if assertion.claim.form == Form.CONSTANT else []
    if snapshot.config.idioms and assertion.claim.form == Form.CONSTANT:
        placed = placed + taught_users(snapshot).get(assertion.claim.name, [])
    found = [user for user in (resolve(snapshot, each) for each in placed) if user]
    return sorted(found, key=lambda user: (user.claim.form != Form.READ, user.file != assertion.file, user.order))


@remembered
def role_of(snapshot: Snapshot, assertion: Assertion) -> Role:
    file, claim = assertion.file, assertion.claim
    if file.purpose == Purpose.TEST or assertion.has(Trait.TEST):
        return Role.TEST
    if file.purpose == Purpose.HISTORY:
        return Role.HISTORY
    if claim.form == Form.BOUND:
        return Role.BOUND
    if claim.form == Form.DOCUMENTED and (file.purpose != Purpose.EXAMPLE or file.type == ContextType.CONFIG):
        return Role.DOCUMENTED
    if claim.form in (Form.EXAMPLE, Form.COMMENTED, Form.LISTED) or file.purpose == Purpose.EXAMPLE:
        return Role.EXAMPLE
    if claim.value is None:
        return Role.READ
    if file.purpose == Purpose.TOOLING:
        return Role.OVERRIDE
    return _role_in_config(assertion) if assertion.is_stated else _role_in_code(snapshot, assertion)


def _role_in_config(assertion: Assertion) -> Role:
    file, form = assertion.file, assertion.claim.form
    if file.format == "kconfig" and file.purpose == Purpose.DEPLOYMENT:
        return Role.OVERRIDE  # A board's `Kconfig.defconfig`.
    is_chart_default = re.search(r"(?:^|/)values\.ya?ml$", file.path) and form == Form.ENTRY
    if is_chart_default or form == Form.DECLARED or (file.purpose == Purpose.DEFAULTS and form == Form.ENTRY):
        return Role.DEFAULT
    if form == Form.ENTRY and _is_illustration(assertion):
        return Role.EXAMPLE
    if file.purpose == Purpose.DEPLOYMENT or file.format == "shell":
        return Role.OVERRIDE
    return Role.DEFAULT if form == Form.READ else Role.CONFIGURED


def _is_illustration(entry: Assertion) -> bool:
    """A schema's values are examples and keywords, and a site's data and a manual's markup are only shown."""
    is_schema = "schema" in entry.file.path.rpartition("/")[2].lower()
    is_shown = is_schema or bool(_DISPLAYED_DATA.search(entry.file.path))
    return is_shown or not {"example", "examples"}.isdisjoint(entry.claim.qualifiers)


def _role_in_code(snapshot: Snapshot, assertion: Assertion) -> Role:
    file, claim = assertion.file, assertion.claim
    if claim.form == Form.ARGUMENT:
        return Role.FIXED
    if claim.form != Form.CONSTANT or file.purpose == Purpose.DEFAULTS or is_fallback(snapshot, assertion):
        return Role.DEFAULT
    if assertion.key.says_default or any(map(_SETTINGS_OWNER.search, claim.qualifiers)):
        return Role.DEFAULT
    if file.purpose == Purpose.DEPLOYMENT:
        return Role.OVERRIDE
    return Role.CONFIGURED if is_config_module(file.path) else Role.FIXED


def is_fallback(snapshot: Snapshot, constant: Assertion) -> bool:
    """Whether configuration can replace a constant's value."""
    return constant.has(Trait.GUARDED) or any(
        user.claim.form == Form.READ
        or user.has(Trait.GUARDED | Trait.PARAMETER)
        or user.claim.aliases
        or _SETTINGS_OWNER.search(user.file.path.rpartition("/")[2])
        for user in users(snapshot, constant)
        if user.claim.form in (Form.READ, Form.INITIAL)
    )
