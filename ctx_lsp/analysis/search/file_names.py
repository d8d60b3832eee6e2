"""How well a file's name and folders say what a query asks."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.analysis.search.forms import Form, root_of
from ctx_lsp.analysis.search.occurrences import Found
from ctx_lsp.model.files import COMMIT_PREFIX
from ctx_lsp.model.ranking import Ranking
from ctx_lsp.text.tokens import words

_FOLDERS = 3
_MIN_INSIDE = 4
"""A shorter root must be a whole word of the name."""
_LONGEST_ENDING = 4


class _Name(NamedTuple):
    words: tuple[str, ...]
    letters: str


class PathScorer:
    def __init__(self, found: Sequence[Found], ranking: Ranking) -> None:
        self._ranking = ranking
        self._terms = [
            (
                math.sqrt(each.rarity),
                [(_root(form), form, share) for group, share in each.groups(ranking) for form in group.forms],
            )
            for each in found
        ]

    def parts(self, path: str) -> list[tuple[str, float]]:
        """A name counts by the share of its letters that the query accounts for, and twice for all of them.

        A query starts with its subject, so its first words count most. How rare they are makes no difference.
        """
        name, folders = _names(path)
        in_name = in_folders = 0.0
        covered: set[int] = set()
        for place, (weight, forms) in enumerate(self._terms, 1):
            best_name = best_folder = 0.0
            for root, form, share in forms:
                if root in name.letters and (letters := _letters_matched(root, form, name)):
                    best_name = max(best_name, share)
                    covered.update(letters)
                elif root in folders.letters and _letters_matched(root, form, folders):
                    best_folder = max(best_folder, share)
            in_name += best_name / place
            in_folders += weight * max(best_folder - best_name, 0)
        share = len(covered) / max(len(name.letters), 1)
        in_name = in_name * (1 + share) / 2 + share + (share == 1)
        return [("file name", self._ranking.file_name * in_name), ("folder", self._ranking.folder * in_folders)]


def _root(form: Form) -> str:
    return "".join(form.words[:-1]) + root_of(form.words[-1])


@lru_cache(maxsize=4096)
def _names(path: str) -> tuple[_Name, _Name]:
    *folders, file = [""] if path.startswith(COMMIT_PREFIX) else path.split("/")
    name, around = words(file.rpartition(".")[0] or file), words(" ".join(folders[-_FOLDERS:]))
    return _Name(tuple(name), "".join(name)), _Name(tuple(around), "".join(around))


def _letters_matched(root: str, form: Form, name: _Name) -> range:
    """File names often run words together, as `routergroup.go` does, so a root may stand anywhere."""
    start = name.letters.find(root)
    offset = 0
    for word in name.words:
        end = offset + len(word)
        if len(root) < _MIN_INSIDE:
            if word in (root, form.words[-1], root + "s", root + "e") or (form.is_prefix and word.startswith(root)):
                return range(offset, end)
        elif start + len(root) <= end:
            return range(start, end if end - start - len(root) <= _LONGEST_ENDING else start + len(root))
        offset = end
    return range(0)
