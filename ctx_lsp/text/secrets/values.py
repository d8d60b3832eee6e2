"""Which values under a secret name are harmless."""

import re
from enum import IntEnum
from typing import NamedTuple

from ctx_lsp.text.secrets.names import CHINESE_WORDS, Sensitivity, names_a_message, sensitivity_of, word_set
from ctx_lsp.text.words import split_identifier


class Belonging(IntEnum):
    """How surely a value belongs to its name, and so how much its own look must add."""

    STRAY = 0
    """It only stands close by, as a call's argument does: it must look random."""
    PROSE = 1
    """It may be the sentence's next word: it must be unlike a word."""
    CODE = 2
    """It may name a key, as in `PASSWORD = "db.password"`."""
    CONFIG = 3


class Value(NamedTuple):
    start: int
    end: int
    place: Belonging


_LONGEST_HARMLESS = 1000
FALLBACK = re.compile(r"\$\{[\w.-]++(?::[-=]?|[=-])(?![?+])((?:[^{}\n]|\{[^{}\n]*+\})*+)\}")
_SCHEME = re.compile(r"(?:basic|bearer|token|digest|apikey)[ ]++(?=\S++$)", re.IGNORECASE)
_TEMPLATE = re.compile(
    r"""\$\{(?:[^{}]|\{[^{}]*+\})*+\} | \$\(.*\) | \{\{.*?\}\} | \{%.*%\} | <%.*?%> | [\#%]\{[^{}]*+\}
    | ^(?:\$[{(]|\{\{) | (?<![A-Za-z\d$])\$[A-Z_][A-Z\d_]*+\b""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(r"\{[^{}]*+\}|%[-.*\d]*+[sdvqrx]|\$[A-Za-z_]++|\\[nrt0]")
_REFERENCE = re.compile(
    r"""(?: \$(?:[a-z_]++|\d++|env:\w++) | \{[A-Za-z_.\[\]'-]++\} | %[sdv] | %\(\w++\)s | %\w++%
        | @[\w.]++@ | <(?:\D*|.*[ ].*)> | [\^~]?\d++\.\d++\.\d++ )$
    | (?:env|file|vault|op|secret|classpath):(?!\w*\d\w*$) | process\.env | os\.environ""",
    re.VERBOSE,
)
_KEYWORDS = word_set(
    """true false yes no on off y n 0 1 -1 null none nil undefined empty unset enabled disabled required optional auto
    read write inherit str string bytes int bool boolean text any object bearer basic"""
)
_WAYS_TO_LOG_IN = _KEYWORDS | word_set(
    """always anonymous api auth base64 cert certificate client cookie cram custom default deny digest external form
    gssapi header hmac http iam ident implicit include internal jwt kerberos key ldap local login md5 mtls need
    negotiate never ntlm oauth oauth2 oidc omit openid origin pam password peer plain request require same saml sasl
    scram session sha sha1 sha256 simple ssl sso tls token trust utf8 utf16 want x509 xoauth2 8 256 512"""
)
_PATH_OR_ADDRESS = re.compile(
    r"(?:[.~]{0,2}/|[A-Za-z]:\\)[\w./\\-]*+$|[\w$\\./-]+\.(?:pem|key|p8|p12|pfx|jks|json|txt|ya?ml)$|\w++://"
)
_ONE_STEP = re.compile(r"/[^/]*\d[^/]*+")
_PLAIN_WORDS = re.compile(r"[^\W\d_][a-z]*+(?:(?:[-_ .,/:]*+[A-Z]|[-_ .,/]++)[a-z]{2,}+)*+\.?|[A-Z_]++|[\d.]++\w{0,3}")
_KEY_NAME = re.compile(r"[A-Za-z_-]++(?:[.:/][A-Za-z_-]++)++|[A-Z]++(?:_[A-Z]++)++|(?:--|[Xx]-)[A-Za-z-]++|/[\w/-]++")
_DOTTED_KEY = re.compile(r"[a-z]++(?:\.[a-z_-]++){2,}+")
_STEM = re.compile(r"pass|pwd|secret|token|key|auth|cred", re.IGNORECASE)
_CHINESE_LABEL = re.compile(rf"[^!-~]*?(?:{CHINESE_WORDS})[^!-~]*+")
_LETTER_BY_DIGIT = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z])")
_ALPHANUMERIC = re.compile(r"[^\W_]")
_DIGIT_OR_SIGN = re.compile(r"\d|[^\W\d][!@#$%^&*+]++[^\W\d]")
_MADE_UP = re.compile(r"(?=.{8})(?!(?i:.*(?:sha|aes|md|sec[pt]|ed|base|int|utf)\d))[A-Za-z]{3,}+[\d!@#%^&*+]{2,}+\w?")
_PIN_NAME = re.compile(r".*pin(?:.?code)?", re.IGNORECASE)
_PART_OF_PROSE = re.compile(r"^[\w.]*+[(\[]|\.[a-z]{2,4}$|^v?\d++\.\d|^#\d++$|^[\u4e00-\u9fff]")


def secret_part(text: str, value: Value, name: str) -> tuple[int, int] | None:
    """The span to hide. A scheme such as `Bearer` stays, and so does all of `${NAME:-fallback}` but the fallback."""
    start, end, place = value
    is_sure = place >= Belonging.CODE and sensitivity_of(name) >= Sensitivity.LOGIN
    if end - start > _LONGEST_HARMLESS and (is_sure or text.find(" ", start, end) < 0):
        return start, end
    if scheme := _SCHEME.match(text, start, end):
        start = scheme.end()
    for _ in range(4):
        if fallback := FALLBACK.fullmatch(text, start, end):
            start, end = fallback.span(1)
    return (start, end) if _is_secret(text[start : min(end, start + _LONGEST_HARMLESS)], name, place) else None


def _is_secret(value: str, name: str, place: Belonging) -> bool:
    sensitivity = sensitivity_of(name)
    if sensitivity is Sensitivity.RELATED or place is Belonging.STRAY:
        is_given = place >= Belonging.CODE and name.lower() != "key"
        is_chosen = (value.isdigit() and len(value) > 3) if _PIN_NAME.fullmatch(name) else _MADE_UP.fullmatch(value)
        is_odd = looks_random(value) or bool(is_given and is_chosen)
        return is_odd and not (_is_reference(value, place) or _PATH_OR_ADDRESS.match(value))
    if value.strip().lower() in _KEYWORDS or _is_reference(value, place):
        return False
    if place is Belonging.PROSE and not is_unlike_a_word(value):
        return False
    if value.isdigit():
        is_harmless = sensitivity is Sensitivity.AMBIGUOUS or (place is Belonging.CODE and names_a_message(name))
        return len(value) >= (3 if sensitivity is Sensitivity.PASSWORD else 6) and not is_harmless
    if sensitivity is not Sensitivity.PASSWORD and _is_a_setting(value, sensitivity, place):
        return False
    return not _is_a_message(value, name) and (place is Belonging.CONFIG or not _names_a_key(value, name))


def _is_a_message(value: str, name: str) -> bool:
    if " " in value and not _DIGIT_OR_SIGN.search(value):
        return names_a_message(name) or value.rstrip().endswith(":")
    return bool(_CHINESE_LABEL.fullmatch(value))


def _is_reference(value: str, place: Belonging) -> bool:
    """Whether it only says where the secret comes from, or holds nothing."""
    rest, count = _TEMPLATE.subn(" ", value)
    if count:
        parts = [*re.split(r"[\s/:=]", rest), *FALLBACK.findall(value)]
        return not any(map(is_unlike_a_word, parts))
    rest = value if place is Belonging.CONFIG else _PLACEHOLDER.sub("", value)
    return bool(_REFERENCE.match(value)) or not _ALPHANUMERIC.search(rest)


def _is_a_setting(value: str, sensitivity: Sensitivity, place: Belonging) -> bool:
    """Whether it is a way to log in or the place of a key file."""
    if len(value) < (3 if place is Belonging.CONFIG else 6):
        return True
    if sensitivity <= Sensitivity.LOGIN and _WAYS_TO_LOG_IN.issuperset(split_identifier(value)):
        return True
    if _PATH_OR_ADDRESS.match(value):
        return "://" in value or "." in value or not (looks_random(value) or _ONE_STEP.fullmatch(value))
    if sensitivity is Sensitivity.AMBIGUOUS and _PLAIN_WORDS.fullmatch(value):
        return True
    return sensitivity <= Sensitivity.LOGIN and " " in value and not any(map(is_unlike_a_word, value.split()))


def _names_a_key(value: str, name: str) -> bool:
    is_like_a_name = _KEY_NAME.fullmatch(value) or set(split_identifier(value)) <= set(split_identifier(name))
    return bool(_DOTTED_KEY.fullmatch(value) or (is_like_a_name and _STEM.search(value)))


def looks_random(value: str) -> bool:
    """Letters and digits alternate more often than in `argon2id` or `pbkdf2_sha256`."""
    return len(value) >= 10 and " " not in value and len(_LETTER_BY_DIGIT.findall(value[:200])) >= 4


def is_unlike_a_word(value: str) -> bool:
    return len(value) >= 6 and bool(_DIGIT_OR_SIGN.search(value)) and not _PART_OF_PROSE.search(value)
