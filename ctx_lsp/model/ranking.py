"""The numbers that order search results. Each is a key of the `[ranking]` settings table; see docs/search.md.

To change one, choose it on all repositories of `benchmarks/queries` but one and score that one, in turn. These signals
gained nothing there and are left out: neighbouring words, derived words such as `router` for `route`, initials, clipped
words, extra weight for names within BM25, and how often other files name a file. Lifting the files that the best hit
imports lowers the score.
"""

from dataclasses import dataclass

IDLE_KEYS = ("path_field", "word_pair")
"""Keys of format version 1 that weigh nothing. Settings that have them still load."""


@dataclass(frozen=True, slots=True)
class Ranking:
    k1: float = 1.2
    b: float = 0.6
    """With `k1`, BM25 of a context's own lines."""
    name_field: float = 2.0
    """In hover only: a match in the name counts as this many in the text."""
    related_word: float = 0.5
    """A synonym or translation, as a share of the word itself."""

    whole_file: float = 8.0
    """Points for a file that uses the words again and again."""
    top_of_file: float = 1.2
    """For the words in a file's own lines and its first context, which say what it is for."""
    file_name: float = 4.0
    """For a file name made of the query's words."""
    folder: float = 4.0
    """For the other words in the last three folders."""
    short_file: float = 0.3
    """Lowers the four above for short code, by its share of a full file to this power."""
    definition: float = 1.2
    """For a name made of the query's words, most for a type and one with a body."""
    exact_name: float = 12.0
    """For the definition of an identifier in the query, most when that stands alone."""
    setting: float = 12.0
    """For a setting that answers the query."""
    neighbour: float = 0.3
    """For a definition or key that a well-matching doc names beside the words, as a share of the doc's score."""
    nearness: float = 1.0
    """In hover only: for the scope and folders shared with the file that asks."""

    docs: float = 0.7
    """This and the next four multiply the sum, by the kind of file."""
    tests: float = 0.4
    examples: float = 0.5
    """Also the config of build tools."""
    history: float = 0.5
    """Changelogs, commits and CI logs."""
    generated: float = 0.3
    """Also vendored, lock and translation files."""
    same_file: float = 0.8
    """Multiplies it for each better hit in the same file."""
