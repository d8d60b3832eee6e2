"""Prepares text for SQLite's tokenizer, which knows neither camelCase nor scripts without spaces."""

import re
import unicodedata
from functools import lru_cache
from operator import add

CJK = "\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\U00020000-\U0002fa1f"
"""The ranges of Han, kana and Hangul, for a character class."""

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_ACCENTS = re.compile("[\u0300-\u036f]+")
_PLAIN_LETTERS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "Æ": "AE", "Œ": "OE"} | dict(zip("øØłŁđĐı", "oOlLdDi", strict=True))
)
_CJK_RUN = re.compile(f"[{CJK}]+")
# Each match ends before a capital that starts a word: `parse|HTTP|Header`, but `URLs` and `I2C` stay whole.
_UP_TO_A_HUMP = re.compile(r"[A-Z](?:[A-Z0-9]*(?=[A-Z](?:[a-rt-z]|s[a-z]))|[A-Z0-9]*[^A-Z]*)|[^A-Z]+")
_WORD = re.compile(r"[^\W_]+")


def searchable(text: str) -> str:
    """`text` with the same lines, without accents, and with a space wherever a word ends unmarked."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: _spaced(run[0]), text)
    return spaced_at_humps(text)


def spaced_at_humps(text: str) -> str:
    return " ".join(_UP_TO_A_HUMP.findall(text))


def words(text: str) -> list[str]:
    """The lower-case words of `text` as the index holds them, before stemming."""
    return _WORD.findall(searchable(text).lower())


def fold(text: str) -> str:
    """Without accents, ligatures and full-width forms."""
    if text.isascii():
        return text
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def is_cjk(word: str) -> bool:
    return _CJK_RUN.match(word) is not None


@lru_cache(maxsize=16384)
def _spaced(run: str) -> str:
    return _CJK_RUN.sub(_pairs, fold(run))


def _pairs(run: re.Match[str]) -> str:
    """Overlapping pairs and then the last character, so that every character starts one word."""
    return " " + " ".join(map(add, run[0], run[0][1:] + " "))
