"""Which contexts a query's operators and filters let through."""

from collections.abc import Sequence
from functools import reduce

from ctx_lsp.analysis.search.forms import any_of, form_of, spellings
from ctx_lsp.analysis.search.query import Combined, Condition, Near, Not, Wording
from ctx_lsp.config import matches
from ctx_lsp.model.facts import ContextType
from ctx_lsp.store import postings
from ctx_lsp.store.postings import SavedFile
from ctx_lsp.store.snapshot import Snapshot

TYPE_NAMES = {
    "code": ContextType.SOURCE_CODE,
    "source": ContextType.SOURCE_CODE,
    "config": ContextType.CONFIG,
    "doc": ContextType.DOCUMENTATION,
    "docs": ContextType.DOCUMENTATION,
    "test": ContextType.TEST,
    "tests": ContextType.TEST,
    "log": ContextType.BUILD_LOG,
    "logs": ContextType.BUILD_LOG,
    "commits": ContextType.COMMIT,
} | {type.value: type for type in ContextType}

Filters = Sequence[tuple[str, str]]


def is_filter(field: str, value: str) -> bool:
    """`type:int` is text to search for."""
    return field != "type" or value.lower() in TYPE_NAMES


def allowed_contexts(snapshot: Snapshot, wanted: str, conditions: Sequence[Condition], filters: Filters) -> set[int]:
    """Of the contexts that match the expression `wanted`, or of all when it is empty.

    Filters on one field are alternatives, but a context must have every tag.
    """

    def values(field: str) -> list[str]:
        return [value for name, value in filters if name == field]

    tagged = [set(postings.contexts_tagged(snapshot, tag)) for tag in values("tag")]
    found: set[int] | None = None
    for narrower in tagged + ([set(postings.matching(snapshot, wanted))] if wanted else []):
        found = narrower if found is None else found & narrower
    if found is None or values("type"):
        types = {TYPE_NAMES[name.lower()] for name in values("type")} or set(ContextType)
        found = set(postings.contexts_of_types(snapshot, types, found))
    if values("scope") or values("path"):
        files = postings.saved_files(snapshot)
        scopes, paths = values("scope"), values("path")
        kept = {id for id in set(map(postings.file_of, found)) if _is_within(files[id], scopes, paths)}
        found = {rowid for rowid in found if postings.file_of(rowid) in kept}
    return _satisfying(snapshot, Combined("AND", tuple(conditions)), found)


def _satisfying(snapshot: Snapshot, condition: Condition, among: set[int]) -> set[int]:
    if not among:
        return among
    match condition:
        case Wording(written, is_phrase, is_prefix):
            form = form_of(written, is_prefix)
            forms = [form] if is_phrase and not is_prefix else spellings(form)
            return among.intersection(postings.matching(snapshot, any_of(forms)))
        case Near(operands, distance):
            phrases = " ".join(form_of(text.written, text.is_prefix).expression for text in operands)
            return among.intersection(postings.matching(snapshot, f"NEAR({phrases}, {distance})"))
        case Not(operand):
            return among - _satisfying(snapshot, operand, among)
    if condition.operator == "OR":
        return set().union(*(_satisfying(snapshot, operand, among) for operand in condition.operands))
    return reduce(lambda left, operand: _satisfying(snapshot, operand, left), condition.operands, among)


def _is_within(file: SavedFile, scopes: Sequence[str], paths: Sequence[str]) -> bool:
    in_scope = not scopes or any(_is_at_or_below(file.scope, scope) for scope in scopes)
    return in_scope and (not paths or any(_path_matches(file.path, path) for path in paths))


def _is_at_or_below(path: str, folder: str) -> bool:
    """A closing `*` makes `folder` a prefix, in any letter case."""
    folder = folder.replace("\\", "/").removeprefix("./").strip("/")
    if folder.endswith("*"):
        return path.casefold().startswith(folder.rstrip("*").casefold())
    return not path if folder in ("", ".") else f"{path}/".startswith(f"{folder}/")


def _path_matches(path: str, pattern: str) -> bool:
    if pattern in (".", "./") or _is_at_or_below(path, pattern):
        return True
    try:
        return matches((pattern,), path)
    except ValueError:  # Not a pattern, and not the name of a folder either.
        return False
