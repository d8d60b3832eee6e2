"""What the comments and strings of a body name without reading it: `needs CONFIG_NET_UDP`, `"shop.jobs.mail:run"`."""

import re
from collections.abc import Iterator
from itertools import islice

from ctx_lsp.analysis.graph.cursor import language_of, word_at
from ctx_lsp.analysis.graph.definitions import CALLABLES
from ctx_lsp.analysis.graph.edges import Edge, place_at
from ctx_lsp.analysis.graph.reads import body_of, mention_of, places_of, stated_reading
from ctx_lsp.analysis.settings.seeds import seed_named
from ctx_lsp.model.contexts import LinkType
from ctx_lsp.model.facts import ContextType, Kind
from ctx_lsp.store.link_lookup import Place
from ctx_lsp.store.snapshot import Snapshot

_WHOLE_KEY = re.compile(r"""\b[A-Z][A-Z\d]*+(?:_[A-Z\d]++)++\b|(?<=["'`])[a-z]\w*+(?:\.\w++){2,}+""")
_LINES_READ, _NAMES_SEEN, _MOST_KEYS = 80, 8, 2


def remarked_edges(snapshot: Snapshot, place: Place) -> Iterator[tuple[Edge, int]]:
    """To config and docs, each with the line there. The name must be spelled exactly, as nothing else speaks for it."""
    lines = body_of(place) if place.region.kind in (*CALLABLES, Kind.TYPE) else None
    if lines is None:
        return
    text, language = snapshot.lines(place.path), language_of(place.file)
    names = ((number, name) for number in lines[:_LINES_READ] for name in _WHOLE_KEY.finditer(text[number - 1]))
    words = (word_at(text, number, name.start() + 1, language) for number, name in islice(names, _NAMES_SEEN))
    in_prose = {word.text: word for word in words if word and not word.in_code}
    for word in islice(in_prose.values(), _MOST_KEYS):
        seed = seed_named(snapshot, word.text, place.path)
        reading = stated_reading(snapshot, place.file, word, lines, seed) if seed else None
        # Capitals that are no setting are mostly error codes, which docs name everywhere.
        mention = None if reading or word.text.isupper() else mention_of(snapshot, place.file, word.text)
        places = places_of(snapshot, reading) if reading else [(mention.section.file, mention.line)] if mention else []
        for file, line in places:
            if file.type != ContextType.SOURCE_CODE and word.text in snapshot.lines(file.path)[line - 1]:
                reason = f"line {word.span.line} names {word.text}"
                yield Edge(place, place_at(snapshot, file, line), LinkType.MENTIONS, reason, word.span.line), line
