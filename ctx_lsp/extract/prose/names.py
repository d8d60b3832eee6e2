"""What the name of a setting looks like."""

import re

from ctx_lsp.text.words import compact

_STEP = r"(?:[A-Za-z0-9_]++|\$\{?[A-Za-z_]++\}?|(?<=[._])(?:<[\w-]++>|\{\w++\}|\[\w++\]|\*)|\[\w?\](?=\.))++"
KEY = rf"(?=_*+[A-Za-z]){_STEP}(?:(?:[.-]|::){_STEP})*+"
"""A pattern for a key, which may hold placeholders: `auth.<name>.url`, `LDAP_$NAME_URL`."""

FILE_SUFFIXES = frozenset(
    re.findall(
        r"\w+",
        "py pyi c h cc cpp cxx hh hpp java go js jsx mjs cjs ts tsx rs cs sh bash xml yaml yml toml json jsonc ini conf"
        " cfg cnf properties env sql md mdx rst adoc txt cmake proto gradle csproj kt rb php lua html css vue",
    )
)
_KEY = re.compile(KEY)
_COMPOUND = re.compile(r"[A-Za-z\d]_|_[A-Za-z]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|\w\w(?:\.|::)[A-Za-z<{*$]")
_FLAG_OR_SPAN = re.compile(
    rf"`(?:-D(?=\w\w)|--?|\$)?({KEY})(?:=[^`]*+)?`|`[^`]*+`|(?<![\w-])--({KEY})|(?<![\w./-])({KEY})", re.A
)
_BEFORE_A_VALUE = re.compile(r"(?:\b(?:to|is)\s|[=为]\s?)\Z")
_NOT_A_KEY = re.compile(
    r"true|false|null|none|nil|yes|no|on|off|undefined|bool(?:ean)?|u?int\d*|integer|float|str(?:ing)?"
)


def is_compound(name: str) -> bool:
    """Whether a name can be told from an English word without markup: `max_size`, `maxSize`, `log.level`."""
    return _COMPOUND.search(name) is not None and not is_file_name(name)


def is_file_name(name: str) -> bool:
    stem, _, suffix = name.rpartition(".")
    return bool(stem) and suffix.lower() in FILE_SUFFIXES


def is_key(name: str) -> bool:
    return _KEY.fullmatch(name) is not None and not _NOT_A_KEY.fullmatch(name.lower())


def keys_in(plain: str) -> list[tuple[str, int]]:
    """The keys that a sentence names, with their offsets. Unmarked `CamelCase` is more often a product."""
    keys: list[tuple[str, int]] = []
    for found in _FLAG_OR_SPAN.finditer(plain):
        if not (group := found.lastindex):
            continue
        name = found[group]
        if group == 3:
            named = is_compound(name) and ("_" in name or (name[0].islower() and len(name) > 5))
        else:
            named = is_key(name) and (is_compound(name) or name.count("-") > 1 or "--" in found[0] or name.isupper())
        is_value = keys and _BEFORE_A_VALUE.search(plain, max(0, found.start() - 8), found.start())
        if named and not is_value and not is_file_name(name):
            keys.append((name, found.start(group)))
    return keys


def same_key(one: str, other: str) -> bool:
    """Whether two spellings differ only in case style or in a prefix: `--port` and `APP_PORT`."""
    shorter, longer = sorted((compact(one), compact(other)), key=len)
    return bool(shorter) and longer.endswith(shorter)
