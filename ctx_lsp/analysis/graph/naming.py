"""Which definitions and keys a name in a doc means."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.link_lookup import Mention, Place, mentions_named, places_named
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import FILLER_WORDS, GENERIC_WORDS
from ctx_lsp.text.words import compact, split_identifier

MAX_NAMESAKES = 24
FEW_NAMESAKES = 3
"""With more definitions of a name than this, a doc must also name the owner."""
_NAMEABLE_TYPES = (ContextType.SOURCE_CODE, ContextType.CONFIG)
_UNNAMEABLE_KINDS = frozenset({Kind.FILE, Kind.CHUNK, Kind.MODULE})
_WITHOUT_MODULES = ("c", "cpp", "shell")
_LEADING_PURPOSES = (Purpose.MAIN, Purpose.DEFAULTS)


@lru_cache(maxsize=4096)
def is_telling(name: str, kind: str = "") -> bool:
    """Whether the name, standing alone, is unlikely to be an ordinary word or a language's own hook."""
    words = split_identifier(name)
    if len(words) != 1 or name.endswith("__"):
        return len(words) > 1 and not name.endswith("__")
    is_common = words[0] in GENERIC_WORDS or words[0] in FILLER_WORDS or len(name) < 4
    return not is_common and (name.isupper() or kind == Kind.TYPE or not name.isascii())


def is_nameable(place: Place) -> bool:
    """A constructor is not: its name means its type."""
    region = place.region
    is_constructor = region.kind == Kind.METHOD and owner_name(place) == region.name
    return place.type in _NAMEABLE_TYPES and region.kind not in _UNNAMEABLE_KINDS and not is_constructor


@lru_cache(maxsize=1024)
def owner_name(place: Place) -> str:
    """The enclosing type or table; at the top of a file, the file's name without its extension."""
    outer = place.region.qualified_name.rpartition(place.region.name)[0].rstrip(".")
    return outer.rpartition(".")[2] or place.path.rpartition("/")[2].partition(".")[0]


def is_qualified_by(place: Place, qualifier: str) -> bool:
    wanted = compact(qualifier)
    if place.file.format in _WITHOUT_MODULES and place.region.qualified_name == place.region.name:
        return False
    if wanted == compact(owner_name(place)):
        return True
    is_member = place.region.kind in (Kind.METHOD, Kind.FIELD, Kind.KEY)
    return not is_member and any(wanted == compact(folder) for folder in place.path.split("/")[:-1])


def may_hold_owner(variable: str, place: Place) -> bool:
    """Whether a variable is named after the type that the place is a member of: `stats` and `StatsCollector`."""
    owner = set(split_identifier(owner_name(place)))
    return place.region.kind in (Kind.METHOD, Kind.FIELD) and not owner.isdisjoint(split_identifier(variable)[-1:])


@remembered
def is_widespread(snapshot: Snapshot, name: str) -> bool:
    """Whether so many things in the product's code have this name that the name alone means none of them."""
    rivals = (place for place in namesakes(snapshot, name) if place.file.purpose in _LEADING_PURPOSES)
    return sum(place.region.kind != Kind.KEY for place in rivals) > FEW_NAMESAKES


@remembered
def namesakes(snapshot: Snapshot, name: str) -> list[Place]:
    return [place for place in places_named(snapshot, name, MAX_NAMESAKES) if is_nameable(place)]


def meant_by(snapshot: Snapshot, name: str, mention: Mention) -> list[Place]:
    places = (place for place in namesakes(snapshot, name) if _may_qualify(mention.qualifier, place))
    return [place for place in places if _means(snapshot, mention, place)]


def docs_naming(snapshot: Snapshot, places: Iterable[Place]) -> Iterator[tuple[Place, Mention]]:
    """Each place with each section that names it."""
    nameable = list(filter(is_nameable, places))
    mentions = mentions_named(snapshot, {place.region.name for place in nameable}) if nameable else {}
    for place in nameable:
        named = mentions.get(place.region.name, ())
        qualifiers = {each for each in {mention.qualifier for mention in named} if _may_qualify(each, place)}
        sections = set()
        for mention in named:
            if mention.qualifier in qualifiers and mention.section not in sections and _means(snapshot, mention, place):
                sections.add(mention.section)
                yield place, mention


def _may_qualify(qualifier: str, place: Place) -> bool:
    if not qualifier or is_qualified_by(place, qualifier):
        return True
    return qualifier[0].islower() and may_hold_owner(qualifier, place)


def _means(snapshot: Snapshot, mention: Mention, place: Place) -> bool:
    region, doc, qualifier = place.region, mention.section.file, mention.qualifier
    is_qualified = bool(qualifier) and is_qualified_by(place, qualifier)
    is_owned = is_qualified or (not region.name.endswith("__") and _is_about_owner(mention.section, place))
    if not is_owned and not is_telling(region.name, region.kind):
        return False

    rivals = namesakes(snapshot, region.name)
    if not _is_in_scope(doc, place.file) and any(_is_in_scope(doc, rival.file) for rival in rivals):
        return False
    if qualifier and not is_qualified and any(is_qualified_by(rival, qualifier) for rival in rivals):
        return False
    if is_owned:
        return True
    if place.file.purpose not in _LEADING_PURPOSES and any(rival.file.purpose in _LEADING_PURPOSES for rival in rivals):
        return bool(place.file.scope) and _is_in_scope(place.file, doc)
    if region.kind in (Kind.METHOD, Kind.FIELD) and region.name[0].isupper() and _has_type(rivals):
        return False
    return region.kind == Kind.KEY or not is_widespread(snapshot, region.name)


def _has_type(places: list[Place]) -> bool:
    return any(place.region.kind == Kind.TYPE for place in places)


def _is_in_scope(outer: FileInfo, inner: FileInfo) -> bool:
    return not outer.scope or f"{inner.scope}/".startswith(f"{outer.scope}/")


def _is_about_owner(section: Place, place: Place) -> bool:
    """Whether a heading above the mention, or the doc's own name, is the name of the place's owner."""
    return compact(owner_name(place)).removesuffix("s") in _titles(section.path, section.region.qualified_name)


@lru_cache(maxsize=1024)
def _titles(path: str, qualified_name: str) -> frozenset[str]:
    titles = [path.rpartition("/")[2].partition(".")[0], *qualified_name.split(".")]
    return frozenset(compact(title).removesuffix("s") for title in titles)
