"""Short names for places and kinds, shared by hovers, lenses, hints and pick lists."""

from ctx_lsp.lsp.markup import one_line
from ctx_lsp.model.contexts import Hit
from ctx_lsp.model.facts import ContextType

PATH_WIDTH = 56
_KEPT_FOLDERS = 2
_HIT_KINDS: dict[str, str] = {
    ContextType.SOURCE_CODE: "code",
    ContextType.CONFIG: "config",
    ContextType.DOCUMENTATION: "doc",
    ContextType.TEST: "test",
    ContextType.BUILD_LOG: "build",
    ContextType.COMMIT: "commit",
}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def hit_kind(hit: Hit) -> str:
    return _HIT_KINDS.get(hit.context.type, "related")


def place_label(path: str, line: int) -> str:
    """A long path keeps its first folders, which tell modules and translations apart, and what fits of its end."""
    steps = path.split("/")
    first, rest = steps[:_KEPT_FOLDERS], steps[_KEPT_FOLDERS:]
    while len(path) > PATH_WIDTH and len(rest) > 1:
        del rest[0]
        path = "/".join([*first, "…", *rest])
    return f"{one_line(path, PATH_WIDTH * 3)}:{line}"
