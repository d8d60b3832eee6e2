"""All that a file seeks, and all that it offers."""

import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from ctx_lsp.extract.links.dependencies import offered_dependency_keys
from ctx_lsp.extract.links.imports import LANGUAGES
from ctx_lsp.extract.links.keys import Offer, Reach, Seek, Way, beside, exact_key, suffix_key, suffixes
from ctx_lsp.model.facts import ContextType, Kind, Reference, ReferenceKind
from ctx_lsp.model.files import FileInfo, FileRecord

_TEST_AFFIX = re.compile(r"^(?:tests?[_-]|Test(?=[A-Z]))|(?:[_-](?:unit)?tests?|_spec|Tests?|TestCase|IT)$")
_TICKET = re.compile(r"[A-Z][A-Z\d_-]*-\d+")
_MANIFEST_PLACE = re.compile(r"(?:(?<![^/])(?:requirements|gradle|ivy)/)?[^/]+$")
_HEADERS = (".h", ".hh", ".hpp", ".hxx")
# Many folders have one, so the name does not say which a test means.
_UNTELLING_STEMS = frozenset({"__init__", "index", "main", "mod", "lib", "utils", "util", "base", "common", "helpers"})


def seeks_of(file: FileInfo, references: Iterable[Reference]) -> list[Seek]:
    """Each once, at its first line; but each failure and each section keeps its own paths."""
    language = LANGUAGES.get(file.format)
    imports: dict[tuple[str, ...], Seek] = {}
    seeks = []
    for kind, target, line, detail in references:
        if kind == ReferenceKind.IMPORT and language:
            for keys in language.seeks(file.path, target, detail.split()):
                imports.setdefault(keys, Seek(Way.IMPORT, line, target, tuple(dict.fromkeys(keys)), detail))
        elif kind == ReferenceKind.PATH:
            seeks.append(Seek(Way.PATH, line, target, tuple(dict.fromkeys(_path_keys(file, target))), detail))
        elif kind == ReferenceKind.MENTION and _TICKET.fullmatch(target):
            seeks.append(Seek(Way.TICKET, line, target, (f"ticket {target}",)))
    if language and file.type == ContextType.TEST:
        stem = _stem(file.path)
        subject = _TEST_AFFIX.sub("", stem)
        if subject != stem or re.search(r"\.(?:test|spec)\.\w+$|(?:^|/)(?:tests|__tests__)/[^/]+$", file.path):
            keys = (f"subject {language.family} ={beside(file.path, subject)}", _subject_key(language.family, subject))
            seeks.append(Seek(Way.TEST_NAME, 1, subject, (*keys, f"{keys[1]} header")))
    return [*imports.values(), *seeks]


def offers_of(record: FileRecord) -> list[Offer]:
    file = record.info
    if file.type in (ContextType.COMMIT, ContextType.BUILD_LOG):
        return []
    offers = [Offer(exact_key(file.path)), *(Offer(suffix_key(suffix)) for suffix in suffixes(file.path))]
    if language := LANGUAGES.get(file.format):
        offers += language.offers(record)
        if file.type == ContextType.SOURCE_CODE:
            offers += _subject_offers(language.family, file.path)
        return offers
    project = _MANIFEST_PLACE.sub("", file.path)
    for ordinal, region in enumerate(record.facts.regions):
        if region.kind == Kind.DEPENDENCY:
            keys = sorted(offered_dependency_keys(file.path, region.name))
            offers += [Offer(key, ordinal, Reach.MANIFEST, len(project)) for key in keys]
        elif region.kind == Kind.DESCRIBED:
            offers.append(Offer(f"ticket {region.qualified_name}", ordinal))
    return offers


def _stem(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _subject_key(family: str, stem: str) -> str:
    return f"subject {family} {stem.lower().replace('_', '').replace('-', '')}"


def _subject_offers(family: str, path: str) -> Iterator[Offer]:
    stem = _stem(path)
    if path.endswith(_HEADERS):
        yield Offer(f"{_subject_key(family, stem)} header")
        return
    yield Offer(f"subject {family} ={beside(path, stem)}")
    # A Go test always lies beside its subject.
    if stem not in _UNTELLING_STEMS and family != "go":
        yield Offer(_subject_key(family, stem))


def _path_keys(file: FileInfo, target: str) -> list[str]:
    if file.type == ContextType.COMMIT:
        return [exact_key(target)]
    path = target.replace("\\", "/").rpartition("./")[2].lstrip("/")
    if file.type == ContextType.BUILD_LOG:
        # The log may come from another machine's checkout, or from a build that ran in a folder of this one.
        tails = suffixes(path)
        return [*map(exact_key, tails), *(suffix_key(tail) for tail in tails if tail == path or "/" in tail)]
    return [exact_key(beside(file.path, unquote(target))), exact_key(path), suffix_key(path)]
