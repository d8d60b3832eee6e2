"""Which names hold a secret."""

import re
from enum import IntEnum
from functools import lru_cache
from string import digits

from ctx_lsp.text.words import is_slip, split_identifier

MAX_NAME_LENGTH = 80
CHINESE_WORDS = "密[码碼钥鑰]|秘钥|口令|令牌|授权码"


class Sensitivity(IntEnum):
    NONE = 0
    RELATED = 1
    """The name only mentions a secret, as `TOKEN_TTL` does. Its value is hidden if it looks random."""
    AMBIGUOUS = 2
    """`auth` or `require_pass` mostly holds a choice. Its value is hidden unless it is a plain word or a number."""
    LOGIN = 3
    """`REDIS_AUTH` holds a password or names a way to log in."""
    KEY = 4
    """A key or token. Its value may also be a file's path or a count."""
    PASSWORD = 5


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_MENTIONS_A_SECRET = re.compile(
    r"(?:pass(?:w(?:or)?d|phrase|code)?|pwd?|secret|token|key|credential|\bauth(?:orization)?)s?\b"
    r"|\bpsk|\bpin(?: ?code)?$"
)
_PASSWORD = re.compile(
    rf"\w*(?:passw(?:or)?d|passwort|passphrase|passcode|pwd|secret|{CHINESE_WORDS})|passwords|psk|masterauth"
    r"|authorization|passkey|(?:db|require|admin|root|user|smtp|mail|store|key|ssh|sql|pg|wifi|ftp|redis)pass|(?:root|bind)pw"
)
_LOGINS = word_set("auth credential credentials creds")
_KINDS_OF_KEY = word_set(
    """access account admin aes api app application auth authentication cipher client consumer crypt crypto database db
    decryption deploy enc encrypt encryption hmac jwt licence license master preshared priv private secret security
    server service shared sign signature signing subscription webhook wep wifi wpa"""
)
_OTHER_TOKENS = word_set(
    "bos cancel cancellation cls current end eof eos first last mask next pad page prev sep start unk"
)
_OTHER_PASSES = word_set(
    "band by fastcgi first grpc high low memcached multi one proxy render scgi second single uwsgi"
)
_SWITCHES = word_set("allow ask can disable enable has hide is max min need needs no num require show skip use")
_VARIANTS = word_set(
    """admin b64 base base64 current data default dev development hex live local new old pem plain plaintext previous
    primary prod production raw root secondary staging str string test text val value"""
)
_MESSAGES = word_set(
    """bad change confirm empty enter err error expired forgot help hint incorrect invalid label message missing msg
    prompt reset title unknown wrong"""
)


@lru_cache(maxsize=16384)
def sensitivity_of(name: str) -> Sensitivity:
    words = [word for part in split_identifier(name) if (word := part if part in _VARIANTS else part.rstrip(digits))]
    while len(words) > 1 and words[-1] in _VARIANTS:
        words.pop()
    before, last = map(_as_meant, ["", "", *words][-2:])
    kind, key, plural = last.rpartition("key")
    is_token = (last.endswith("token") and before not in _OTHER_TOKENS) or (last == "pat" and before.startswith("git"))
    if _PASSWORD.fullmatch(last) or (last in ("pass", "pw") and before not in _OTHER_PASSES):
        found = Sensitivity.KEY if words == ["pwd"] else Sensitivity.PASSWORD
    elif last in _LOGINS:
        found = Sensitivity.LOGIN if before else Sensitivity.AMBIGUOUS
    elif is_token or (key and plural in ("", "s") and (kind or before) in _KINDS_OF_KEY):
        found = Sensitivity.KEY
    else:
        return Sensitivity.RELATED if _MENTIONS_A_SECRET.search(" ".join(words)) else Sensitivity.NONE
    return Sensitivity.AMBIGUOUS if words[0] in _SWITCHES or before in _SWITCHES else found


@lru_cache(maxsize=4096)
def _as_meant(word: str) -> str:
    """`pasword` holds a password too. Another letter makes another word of a short one: `taken`."""
    for meant in ("password", "secret", "token", "key"):
        if is_slip(word, meant) and word != f"{meant}s" and (len(meant) > 5 or set(word) <= set(meant)):
            return meant
    return word


def names_a_message(name: str) -> bool:
    """`ERR_BAD_PASSWORD` holds a sentence or an error's number."""
    return not _MESSAGES.isdisjoint(split_identifier(name))
