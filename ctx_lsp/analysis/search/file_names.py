"""How well a file's name and folders say what a query asks."""

from functools import lru_cache

from ctx_lsp.analysis.search.candidates import Candidates
from ctx_lsp.analysis.search.forms import Form, root_of
from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.text.tokens import words

_NAMED_BY_FOLDER = frozenset({"init", "index", "mod", "main", "lib", "readme"})
_MIN_INSIDE = 4
_LONGEST_ENDING = 4
BASE = 0.4


def path_parts(candidates: Candidates, path: str, ranking: Ranking) -> list[tuple[str, float]]:
    """A name counts the more, the more of it the query accounts for."""
    name, folders = _path_words(path)
    in_name = in_folders = 0.0
    covered: set[int] = set()
    for found in candidates.found:
        if found.term.is_pair:
            continue
        best_name = best_folder = 0.0
        for group, share in found.groups(ranking):
            for form in group.forms:
                if letters := _letters_matched(form, name):
                    best_name = max(best_name, share)
                    covered.update(letters)
                elif _letters_matched(form, folders):
                    best_folder = max(best_folder, share)
        in_name += found.rarity * best_name
        in_folders += found.rarity * max(best_folder - best_name, 0)
    coverage = len(covered) / max(sum(map(len, name)), 1)
    return [("file name", ranking.file_name * in_name * (BASE + coverage)), ("folder", ranking.folder * in_folders)]


@lru_cache(maxsize=4096)
def _path_words(path: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if path.startswith(COMMIT_PREFIX):
        return (), ()
    *folders, file = path.split("/")
    name = words(file.rpartition(".")[0] or file)
    if folders and len(name) == 1 and name[0] in _NAMED_BY_FOLDER:
        name = words(folders[-1]) if False else name
    return tuple(name), tuple(words(" ".join(folders[-3:])))


@lru_cache(maxsize=16384)
def _letters_matched(form: Form, name: tuple[str, ...]) -> range:
    """Where the form stands in the name without its separators. File names often run words together."""
    root = "".join(form.words[:-1]) + root_of(form.words[-1])
    start = "".join(name).find(root)
    if start < 0:
        return range(0)
    offset = 0
    for word in name:
        end = offset + len(word)
        if len(root) < _MIN_INSIDE:
            if word in (root, form.words[-1], root + "s", root + "e") or (form.is_prefix and word.startswith(root)):
                return range(offset, end)
        elif start + len(root) <= end:
            return range(start, end if end - start - len(root) <= _LONGEST_ENDING else start + len(root))
        offset = end
    return range(0)
