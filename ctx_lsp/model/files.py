"""A file of the workspace, with what its path says about it."""

from enum import StrEnum
from typing import NamedTuple

from ctx_lsp.model.facts import Claim, Facts
from ctx_lsp.model.languages import LANGUAGES

COMMIT_PREFIX = "/commit/"
"""A commit is stored as a file under this prefix, which no relative path can have."""
CHOOSABLE_FORMATS = (
    *"yaml json toml xml ini properties dotenv kconfig dockerfile sql hcl helm devicetree linker make cmake".split(),
    *"gradle requirements gomod markdown rst asciidoc man docbook text".split(),
    *LANGUAGES,
)
"""Those that the settings may give a file."""


class Purpose(StrEnum):
    """What a file is for, judged by its path."""

    MAIN = "main"
    DEFAULTS = "defaults"
    DEPLOYMENT = "deployment"
    TOOLING = "tooling"
    EXAMPLE = "example"
    TEST = "test"
    HISTORY = "history"
    VENDORED = "vendored"
    DATA = "data"
    """Generated, lock, translation and data files."""


class FileInfo(NamedTuple):
    path: str
    """Relative to the root, with `/`."""
    format: str
    type: str
    purpose: str
    scope: str = ""
    """The folder of the nearest package or module, or a name from the settings. Empty at the root."""


class FileRecord(NamedTuple):
    """All that the index holds of one file."""

    info: FileInfo
    text: str
    """With `\\n` line ends and its secrets masked."""
    facts: Facts


class PlacedClaim(NamedTuple):
    file: FileInfo
    claim: Claim


class Problem(NamedTuple):
    path: str
    message: str
