"""How much a result counts for where it stands."""

from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import Purpose
from ctx_lsp.model.ranking import Ranking

_BY_PURPOSE: dict[str, str] = {
    Purpose.TEST: "tests",
    Purpose.EXAMPLE: "examples",
    Purpose.TOOLING: "examples",
    Purpose.HISTORY: "history",
    Purpose.VENDORED: "generated",
    Purpose.DATA: "generated",
}
_BY_TYPE: dict[str, str] = {
    ContextType.TEST: "tests",
    ContextType.DOCUMENTATION: "docs",
    ContextType.BUILD_LOG: "history",
    ContextType.COMMIT: "history",
}


def standing(type: str, purpose: str, ranking: Ranking) -> tuple[str, float]:
    """The name and the value of the ranking's factor for such a context."""
    name = _BY_PURPOSE.get(purpose) or _BY_TYPE.get(type, "")
    return name, getattr(ranking, name) if name else 1.0
