"""The identifiers, keys and files that a text names."""

import re

from ctx_lsp.model.facts import Reference, ReferenceKind

MAX_MENTIONS = 200
_FILE_SUFFIXES = """py pyi c h cc cpp cxx hh hpp java go js jsx mjs cjs ts tsx rs cs sh bash xml yaml yml toml json
jsonc ini conf cfg cnf properties env sql md mdx rst adoc txt cmake proto gradle csproj kt rb php lua html css vue"""
_SUFFIXES = frozenset(_FILE_SUFFIXES.split())
_NOT_NAMES = frozenset(["true", "false", "null", "None", "True", "False", "GitHub", "JavaScript", "macOS"])
_HOST_ENDINGS = frozenset(["com", "org", "net", "io", "cn", "dev"])
_TOKEN = re.compile(r"`?[\w./:-]++`?", re.ASCII)
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z-]*+[.:]?|[A-Z]++s?[.:]?|[\d./:-]++")
_NAME = re.compile(r"_*+[A-Za-z]\w*+(?:(?:[.-]|::)\w++)*+", re.ASCII)
_NAME_SHAPE = re.compile(r"[A-Za-z\d]_|_[A-Za-z]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\w\w(?:\.|::)[A-Za-z]\w")
_PATH = re.compile(r"((?:[\w.-]*+/)*+[\w.-]++)(?::(\d++)(?::\d++)?)?", re.ASCII)


def mentions(text: str, first_line: int = 1) -> list[Reference]:
    """Each name and path once, at its first line: those in code spans, and those that no English word looks like."""
    found: dict[str, Reference] = {}
    for token in dict.fromkeys(_TOKEN.findall(text)):
        if len(token) < 4 or (token.islower() and token.isalpha()) or _PLAIN_WORD.fullmatch(token):
            continue
        named = _classify(token)
        if named and named[1] not in found:
            line = first_line + text.count("\n", 0, text.find(token))
            found[named[1]] = Reference(named[0], named[1], line, named[2])
            if len(found) == MAX_MENTIONS:
                break
    return list(found.values())


def _classify(token: str) -> tuple[str, str, str] | None:
    """The kind, target and detail of a reference."""
    if "//" in token or len(token) > 200:
        return None
    is_code = token[0] == "`" == token[-1]
    word = token.strip("`").rstrip(".:-")
    path = _PATH.fullmatch(word)
    if path and "." in path[1] and path[1].rpartition(".")[2].lower() in _SUFFIXES and len(path[1]) > 3:
        return ReferenceKind.PATH, path[1], path[2] or ""
    is_flag = word.startswith("--")
    word = word.lstrip(".:-")
    if len(word) < 3 or word in _NOT_NAMES or not _NAME.fullmatch(word):
        return None
    if is_code or is_flag or (_NAME_SHAPE.search(word) and word.rpartition(".")[2] not in _HOST_ENDINGS):
        return ReferenceKind.MENTION, word, ""
    return None
