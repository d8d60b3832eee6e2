"""Which names hold a secret, and which values under such a name are harmless."""

import re
from enum import Enum
from functools import lru_cache

from ctx_lsp.text.words import split_identifier

MAX_NAME_LENGTH = 80


class Sensitivity(Enum):
    NONE = "none"
    RELATED = "related"
    """The name only mentions a secret, as `TOKEN_TTL` does. Its value is hidden if it looks random."""
    KEY = "key"
    """A key or token. Its value may also be a file's path or a count."""
    PASSWORD = "password"


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_SECRET_WORD = re.compile(
    r"pass(?:w(?:or)?d|phrase|code)?s?$|pwd?$|secrets?$|tokens?$|keys?$|^credentials?$|^psk|^auth$"
)
_PASSWORD = re.compile(
    r"\w*(?:passw(?:or)?d|passphrase|passcode|pwd|secret)|psk|masterauth|authorization"
    r"|(?:db|require|admin|root|user|smtp|mail|store|key|ssh|sql|pg|wifi|ftp|redis)pass"
)
_KINDS_OF_KEY = _words(
    """access account admin aes api app application auth authentication cipher client consumer crypt crypto decryption
    deploy enc encrypt encryption hmac jwt licence license master priv private secret security server service shared
    sign signature signing subscription webhook"""
)
_OTHER_TOKENS = _words(
    "bos cancel cancellation cls current end eof eos first last mask next pad page prev sep start unk"
)
_OTHER_PASSES = _words("band by fastcgi first grpc high low memcached multi one proxy render scgi second single uwsgi")
_SWITCHES = _words("allow ask can disable enable has hide is max min need needs no num require show skip use")
_VARIANTS = _words(
    """admin b64 base base64 current default dev development hex live local new old plain plaintext previous primary
    prod production raw root secondary staging str string test text val value"""
)

_REFERENCE = re.compile(
    r"""\$[{(]|\$[A-Z_][A-Z0-9_]*+(?![a-z$])|\$(?:[a-z_]++|\d|env:\w++)$
    |[#%]?\{[\w{%.$ }-]|%(?:[sdvqr]\b|\(|\w++%)|<.*>$
    |<[%<]|@[\w.]++@|![A-Za-z]++\s|\*[a-z_-]++$|(?:env|file|vault|op|secret):|process\.env|os\.environ|\\[nrt0]$
    |[\^~]?\d++\.\d++\.\d++$|.*?\$[{(]""",
    re.VERBOSE,
)
_KEYWORDS = _words(
    """true false yes no on off y n 0 1 -1 null none nil undefined empty unset enabled disabled required optional auto
    read write inherit str string bytes int bool boolean text any object bearer basic"""
)
_PATH_OR_ADDRESS = re.compile(
    r"(?:[.~]{0,2}/|[A-Za-z]:\\)[a-z_.][\w./\\-]*+$|[\w./-]+\.(?:pem|key|p12|jks|json|txt)$|\w++://"
)
_KEY_NAME = re.compile(r"[A-Za-z_-]++(?:[.:/][A-Za-z_-]++)++|[A-Z]++(?:_[A-Z]++)++|(?:--|[Xx]-)[A-Za-z-]++|/[\w/-]++")
_DOTTED_KEY = re.compile(r"[a-z]++(?:\.[a-z_-]++){2,}+")
_STEM = re.compile(r"pass|pwd|secret|token|key|auth", re.IGNORECASE)
_LETTER_BY_DIGIT = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z])")
_ALPHANUMERIC = re.compile(r"[A-Za-z0-9]")


@lru_cache(maxsize=16384)
def sensitivity_of(name: str) -> Sensitivity:
    words = [word if word in _VARIANTS else word.rstrip("0123456789") for word in split_identifier(name)]
    words = [word for word in words if word]
    while len(words) > 1 and words[-1] in _VARIANTS:
        words.pop()
    if not any(_SECRET_WORD.search(word) or _PASSWORD.fullmatch(word) for word in words):
        return Sensitivity.NONE
    before, last = ["", *words][-2:]
    if words[0] in _SWITCHES or before in _SWITCHES:
        return Sensitivity.RELATED
    if _PASSWORD.fullmatch(last) or last == "passwords" or (last in ("pass", "pw") and before not in _OTHER_PASSES):
        return Sensitivity.KEY if words == ["pwd"] else Sensitivity.PASSWORD
    if last.endswith("token") and before not in _OTHER_TOKENS:
        return Sensitivity.KEY
    kind, key, plural = last.rpartition("key")
    is_key = key and plural in ("", "s") and (kind or before) in _KINDS_OF_KEY
    return Sensitivity.KEY if is_key else Sensitivity.RELATED


def is_secret(value: str, name: str, *, may_be_name: bool) -> bool:
    """`may_be_name` is for code and prose, where `PASSWORD = "db.password"` names a key."""
    sensitivity = sensitivity_of(name)
    if not _ALPHANUMERIC.search(value) or value.lower() in _KEYWORDS or _REFERENCE.match(value):
        return False
    if sensitivity is not Sensitivity.PASSWORD and _PATH_OR_ADDRESS.match(value):
        return False
    if sensitivity is Sensitivity.RELATED:
        return looks_random(value)
    if sensitivity is Sensitivity.KEY and len(value) < (6 if value.isdigit() or may_be_name else 3):
        return False
    if (value.isdigit() and len(value) < 3) or (may_be_name and _DOTTED_KEY.fullmatch(value)):
        return False
    if " " in value and "\n" not in value:  # A label or a message, unless it is a passphrase.
        return not (_STEM.search(value) or value.endswith((".", ":", "?")) or not value.isascii())
    if may_be_name and len(value) <= MAX_NAME_LENGTH and _STEM.search(value):
        return not (_KEY_NAME.fullmatch(value) or set(split_identifier(value)) <= set(split_identifier(name)))
    return True


def looks_random(value: str) -> bool:
    """Letters and digits alternate more often than in `argon2id` or `pbkdf2_sha256`."""
    return len(value) >= 10 and " " not in value and len(_LETTER_BY_DIGIT.findall(value[:200])) >= 4


def is_unlike_a_word(value: str) -> bool:
    """For sentences, where the word after "password:" is mostly just the next word."""
    has_digit_or_sign = re.search(r"\d|[A-Za-z][!@#$%^&*+]++[A-Za-z]", value)
    return len(value) >= 6 and bool(has_digit_or_sign) and not re.search(r"[(\[]|\.[a-z]{2,4}$|^v?\d++\.\d|^#\d", value)
