"""Finds the files that name many of a list's keys."""

import json
from collections.abc import Collection, Iterable

from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.derived import ORDINAL_BITS
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import GENERIC_WORDS

_FEWEST_SHARED = 4
_SHORTEST_END = 3
"""A tenth of all names end in `r`."""
_SHARING = f"""SELECT json_group_array(json_array(shared, file)) FROM (
  SELECT claim_terms.id >> {ORDINAL_BITS} AS file, count(DISTINCT wanted.key) AS shared
  FROM json_each(?) AS wanted CROSS JOIN claim_terms
    ON term BETWEEN json_extract(wanted.value, '$[0]') AND json_extract(wanted.value, '$[1]')
  WHERE shown(claim_terms.id) GROUP BY 1 HAVING shared >= {_FEWEST_SHARED})"""


def files_sharing(snapshot: Snapshot, names: Collection[tuple[str, ...]], shelves: Iterable[Shelf]) -> list[FileInfo]:
    """Most first. A name, given as its words, is shared by a claim that ends in the same two, or is its last."""
    ends = {(end, "\U0010ffff") for words in names if len(end := "".join(words[-2:])) >= _SHORTEST_END}
    ends |= {(words[-1], "") for words in names}
    telling = [(end[::-1], more) for end, more in ends if end not in GENERIC_WORDS]
    ranges = [(shelf + term, shelf + term + more) for shelf in shelves for term, more in telling]
    found = [(-count, snapshot.file_by_id(id)) for count, id in snapshot.select_lists(_SHARING, json.dumps(ranges))]
    return [file for _, file in sorted(found)]
