"""What the words in a name suggest. Projects name their helpers freely, but from a common stock of words."""

import re
from enum import Enum, auto
from functools import lru_cache

from ctx_lsp.text.words import split_identifier

KEY = r"-{0,2}[A-Za-z_][\w*]*(?:[.:/-](?:[\w*]+|<\w+>))*"
CONSTRUCTORS = ("constructor", "__init__")
_KEY = re.compile(KEY, re.ASCII)
_TELLING_KEY = re.compile(r"[A-Z][A-Z\d]*(?:_[A-Z\d*]+)+|[A-Za-z][\w-]+(?:[.:](?:[A-Za-z][\w-]*|<\w+>))+|--\w[\w-]+")
_FILE_NAME = re.compile(r".*\.(?:json|ya?ml|txt|xml|html?|js|py|go|png|log|com|org|md|conf|toml|csv|db|h|c|sh)")
_SETTINGS_WORD = re.compile(
    r"conf|cfg|setting|option|opts|param|prop|pref|env|default|flag|knob|tunable", re.IGNORECASE
)
_DEFAULTS_WORD = re.compile(r"default|dflt|fallback", re.IGNORECASE)

_READS = frozenset(
    "get getenv env environ lookup read fetch param parameter property prop option opt flag setting settings config"
    " conf cfg declare define var argument arg pref preference port input default setdefault getint getfloat getbool"
    " getboolean getattr getlist getdict value bind parse".split()
)
TYPE_WORDS = frozenset(
    "int int32 int64 uint uint16 uint32 uint64 long integer bool boolean string str float float32 float64 double"
    " duration slice array list number p".split()
)
_NEVER_READS = frozenset(
    "set put setenv putenv assert expect verify equals equal eq log print printf println fprintf sprintf"
    " snprintf errorf format debug info warn warning error fatal trace panic throw raise write append push"
    " insert replace split join strcmp strncmp strcasecmp strncasecmp memcmp contains starts ends startswith"
    " endswith match compile emit on send post require import open exec query remove delete del has hasattr"
    " setattr isinstance t tr translate mock patch header headers attribute attr logger element route handle"
    " index compare trim is with update store save inc record count increment publish subscribe exception"
    " clamp adjust validate".split()
)
_SAYS_IT_READS = re.compile(r"(?i)get|env|read|lookup|fetch|default|declare|define|\$\{")
_RUN_TOGETHER = re.compile(r"^get|^env|env$|^conf|^cfg")
_CHAIN_DEFAULT = re.compile(r"(?:with|set|createwith|or|has|getvalueor)?defaults?(?:to|val|value|str)?")
_CONSTANT = re.compile(r"_*[A-Z][A-Z\d_]+|k[A-Z]\w+|_*(?:[dD]efault|def[A-Z])\w*|\w+(?:Default|_default)")
MAY_BE_A_CONSTANT = re.compile(rb"[^a-z]|.[A-Z]|def")
"""A quick test of a declaration's first letters."""
QUANTITY = re.compile(
    r"(?i)timeout|interval|delay|period|duration|baud|retr(?:y|ies)|attempts|speed|freq|ttl|keep_?alive|\w[_ ]?size"
    r"|(?:\b|_|(?-i:(?=[A-Z])))(?:port|rate|ms)\b"
)
"""In the name of a number that a project may well configure."""


class Callee(Enum):
    READER = auto()
    """Reads or declares a key."""
    DEFAULT = auto()
    """Gives the default at the end of a chain."""
    COALESCE = auto()
    """Gives its second argument when its first is not set."""
    SETTER = auto()
    OTHER = auto()
    UNRELATED = auto()


@lru_cache(maxsize=16384)
def classify_callee(name: str) -> Callee:
    words = split_identifier(name)
    if not words:
        return Callee.UNRELATED
    if _CHAIN_DEFAULT.fullmatch("".join(words)):
        return Callee.DEFAULT
    if words[-1] in ("or", "coalesce") or words[0] in ("or", "coalesce"):
        return Callee.READER if _READS.intersection(words) - {"value", "default"} else Callee.COALESCE
    if words[0] in ("set", "with") and len(words) > 1:
        return Callee.SETTER
    if re.search("setenv|stubenv|^(?:new)?deprecat|^defaultvalues$", "".join(words)):
        return Callee.UNRELATED
    if _NEVER_READS.intersection(words) and not {"default", "getenv", "env"}.intersection(words):
        return Callee.SETTER if "set" in words[:-1] else Callee.UNRELATED
    is_reader = _READS.intersection(words) or TYPE_WORDS.issuperset(words) or _RUN_TOGETHER.search(words[0])
    return Callee.READER if is_reader else Callee.OTHER


def is_a_vague_call(start: str) -> bool:
    """Whether a line that starts so calls something whose name leaves open if it reads a key or sets it."""
    return "(" in start and not _SAYS_IT_READS.search(start)


def is_key(text: str) -> bool:
    return 1 < len(text) <= 120 and bool(_KEY.fullmatch(text)) and not text.lower().startswith("utf-")


def is_telling_key(text: str) -> bool:
    """Whether a string looks like a key whatever call it is in: `SHOP_PORT`, `pay.timeout`, `--retries`."""
    return bool(_TELLING_KEY.fullmatch(text)) and not _FILE_NAME.fullmatch(text)


def is_constant_name(owner: str, name: str) -> bool:
    """`owner` is what stands before the name, with its dot."""
    if owner.endswith(("env.", "settings.", "config.")) and name.isupper() and not speaks_of_defaults(name):
        return False  # That reads a key.
    is_member = name[0].isupper() and (owner[:1].isupper() or owner.endswith("::") or owner == "time.")
    return is_member or bool(_CONSTANT.fullmatch(name)) or (bool(owner) and speaks_of_defaults(owner))


def speaks_of_settings(text: str) -> bool:
    return bool(_SETTINGS_WORD.search(text))


def speaks_of_defaults(text: str) -> bool:
    return bool(_DEFAULTS_WORD.search(text))


def is_section(receiver: str) -> bool:
    """Whether a variable holds one section of a config file, so that a key read from it is not the whole key."""
    return receiver in ("sec", "sect") or receiver.lower().endswith("section")
