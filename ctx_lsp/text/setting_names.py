"""The words of a setting's name that tell it from others."""

import re
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.text.values.units import SIZE, TIME, Unit, unit_of_suffix
from ctx_lsp.text.words import split_identifier

_SHORT_FORMS = dict(
    pair.split(":")
    for pair in (
        "maximum:max minimum:min number:num connection:conn message:msg length:len address:addr directory:dir"
        " buffer:buf buff:buf database:db enabled:enable disabled:disable retrie:retry entrie:entry request:req"
        " response:resp configuration:config cfg:config conf:config priority:prio frequency:freq initial:init"
        " temporary:tmp temp:tmp parameter:param authentication:auth cnt:count sz:size"
        " propertie:property"
    ).split()
)
_DEFAULT_WORDS = frozenset({"default", "defaults", "def", "dflt", "deflt", "fallback"})
_LEADING_NOISE = frozenset({"is", "k", "m", "s", "g", "config", "cfg"})
_NEEDS_ITS_UNIT = frozenset({"max", "min", "num", "n", "total", "per", "of"})
_NUMBER_WORD = re.compile(
    r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|nine)ty|half|\d+"
)
KEY_STEP = re.compile(r"[.:/]|__")
_PLACEHOLDER = re.compile(r"\$\{\w+\}|\$[A-Z]+|<\w+>|\{\w+\}|\[\w*\]|%[sd]")
_TIME_WORDS = re.compile(r"time|interval|delay|duration|period|ttl|expir|age$|wait|alive|backoff|retention|sleep|after")
_SIZE_WORDS = re.compile(r"size|mem|buf|limit|len|capacity|quota")

DISTINCTIVE = 1.5
"""The `SettingName.weight` from which a name needs no second signal."""

TELLING = 2.0
"""The weight from which a name may lack words of a key, and still mean it."""

UNMISTAKABLE = 2.5
"""The weight from which a name is taken to mean one thing in a whole workspace."""

NEGATIONS = frozenset("no not dont disable disabled skip without hide suppress ignore off".split())
SAID_OF_A_FEATURE = re.compile(r"(?i:enabled|disabled|on|off)|不?(?:开启|启用|打开)|关闭|禁用")
"""Under a name with a negation, such a word may speak of the feature or of its switch."""
CHANGES_THE_MEANING = frozenset("max min no not disable num total last old new prev next test init is has".split())
GENERIC_WORDS = frozenset(
    "timeout port name host size enable disable type mode level path url uri id key value count max min limit"
    " interval delay retry version file dir addr user username password format debug verbose default len width"
    " height time duration rate prefix suffix index offset status state title description label text data"
    " output input source target method protocol encoding color scale weight prio period threshold num buf ttl"
    " tag language locale domain server client db log cache config option setting param base root start end"
    " step order page kind class style force quiet help all test env image region token secret endpoint driver"
    " provider strategy policy filter pattern schema scheme group role action command arg code error msg topic"
    " queue thread worker capacity depth speed freq item list map set flag result range unit active required"
    " optional io handler service manager hal model reason project payload content body header query response"
    " request req resp category context visible hidden strict auto use".split()
)
_COMMON_WORDS = GENERIC_WORDS | frozenset(
    "conn connect attempt batch pool read write req resp http api app idle wait poll init total line block chunk frame"
    " entry packet send receive time home work tmp content body header query check show allow no on per to".split()
)
FILLER_WORDS = frozenset(
    "src main java lib include internal pkg app com org io py cpp config setting option opt param property"
    " prop default general global constant const value env var variable doc md readme index reference the a of"
    " and for in to new get set init self this ros impl base common core util type def define complete load"
    " parse c h v1 v2 resource environment".split()
)
"""Words of paths, types and headings that say nothing about which component is meant."""
_ASPECTS = {"max": "max", "limit": "max", "min": "min", "size": "size", "len": "size", "count": "count", "num": "count"}
_ASPECTS |= dict.fromkeys(("in", "of"), "")
_SILENT_NEAR_WORDS = frozenset({"application", "appsetting", "test"})


class SettingName(NamedTuple):
    written: str
    words: tuple[str, ...]
    """Without `default`, a member prefix or a unit; singular, and abbreviated alike."""
    core: str
    """Those words joined, since `keepalive` and `keep_alive` are one name."""
    exact: str
    """All the words joined."""
    plain: str
    """The words joined as they are spelled, without `default` or a prefix: it matches a name written as one word."""
    unit: Unit | None
    says_default: bool
    weight: float
    """How unlikely it is that two unrelated settings share the name: a common word counts half."""
    is_generic: bool

    @property
    def dimension(self) -> str | None:
        tail = "".join(self.words[-2:])
        return TIME if _TIME_WORDS.search(tail) else SIZE if _SIZE_WORDS.search(tail) else None


@lru_cache(maxsize=8192)
def setting_name(written: str) -> SettingName:
    all_words = split_identifier(_PLACEHOLDER.sub("_", written))
    # `MBytes` and `milli_seconds` are one word. In `everyNSecs` the letter is a count, and `m_s` is a speed.
    may_be_split = len(all_words) > 2 and all_words[-2] != "n" and len(all_words[-1]) > 2
    if may_be_split and unit_of_suffix(joined := "".join(all_words[-2:])):
        all_words = (*all_words[:-2], joined)
    words = [word for word in all_words if word not in _DEFAULT_WORDS] or list(all_words)
    says_default = len(words) < len(all_words)
    if len(words) > 1 and words[0] in _LEADING_NOISE:
        del words[0]
    plain = "".join(words)
    unit = unit_of_suffix(words[-1]) if len(words) > 1 else None
    if unit and _NUMBER_WORD.fullmatch(words[-2]):
        unit = None  # `FIFTEEN_MINUTES` and `WAIT_1S` may count milliseconds.
    elif unit and _stem(words[-2]) not in _NEEDS_ITS_UNIT:
        del words[-2 if len(words) > 2 and words[-2] == "in" else -1 :]
    elif unit and words[-2] == "per":
        unit = None
    stems = tuple([_stem(word) for word in words])
    weight = sum([0.5 if word in _COMMON_WORDS or len(word) < 3 else 1.0 for word in stems])
    is_generic = len(stems) == 1 and (stems[0] in GENERIC_WORDS or len(stems[0]) <= 2)
    return SettingName(
        written, stems, "".join(stems), "".join(all_words), plain, unit, says_default, weight, is_generic
    )


def gist_of(name: SettingName) -> tuple[tuple[str, ...], frozenset[str]]:
    """What it is about, and what it says of that. People put the latter anywhere: `MAX_BODY_SIZE`, `body_limit`."""
    topic = tuple([word for word in name.words if word not in _ASPECTS and not unit_of_suffix(f"{word}s")])
    return topic, frozenset(filter(None, map(_ASPECTS.get, name.words)))


@lru_cache(maxsize=4096)
def context_words(text: str) -> frozenset[str]:
    """The telling words of a qualifier or a path step, in the spelling of `SettingName.words`."""
    return frozenset([_stem(word) for word in split_identifier(text) if not word.isdigit()]) - FILLER_WORDS


@lru_cache(maxsize=2048)
def near_words(path: str, qualifiers: tuple[str, ...]) -> frozenset[str]:
    """The telling words of a place's nearest qualifiers and of its file's name."""
    stem = path.rpartition("/")[2].lstrip(".").partition(".")[0]
    return frozenset().union(*map(context_words, (stem, *qualifiers[-2:]))) - _SILENT_NEAR_WORDS


@lru_cache(maxsize=4096)
def folder_words(path: str) -> frozenset[str]:
    return context_words(path.rpartition("/")[0].rpartition("/")[2]) - _SILENT_NEAR_WORDS


def completed_cores(name: SettingName, path: str, qualifiers: tuple[str, ...]) -> list[str]:
    """How a one-word name may be spelled elsewhere: `timeout` in `uart/io.c`, or under `uart.rx`, as `uarttimeout`."""
    section, _, last = name.written.rpartition(".")
    if len(name.words) == 1:
        return [word + name.core for word in near_words(path, qualifiers) | folder_words(path)]
    is_one_word = bool(section) and len(setting_name(last).words) == 1
    return [word + name.words[-1] for word in name.words[-4:-2]] if is_one_word else []


def _stem(word: str) -> str:
    # `https` is not the plural of `http`.
    if len(word) > 3 and word[-1] == "s" and word[-2] not in "su" and not word.endswith(("tps", "qs", "tls")):
        word = word[:-1]
    return _SHORT_FORMS.get(word, word)
