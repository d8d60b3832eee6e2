"""Which of the defaults in the description of a key are that key's own."""

import re
from collections.abc import Sequence

from ctx_lsp.extract.prose.defaults import StatedDefault
from ctx_lsp.extract.prose.names import same_key
from ctx_lsp.extract.prose.wordings import Directness
from ctx_lsp.model.facts import Form
from ctx_lsp.text.setting_names import NEGATIONS, SAID_OF_A_FEATURE
from ctx_lsp.text.words import split_identifier

_MEASURE = re.compile(
    r"limit|max(?:imum)?|min(?:imum)?|size|number|count|amount|duration|period|length|time|timeout|interval|threshold"
    r"|level|mode|format|location|path|delay|name|choice|policy|strategy|algorithm|method|type"
    r"|.{0,4}(?:大小|时间|时长|长度|间隔|数量?|级别|模式|路径|超时|周期|限制|上限|阈值)"
)
_TRANSLATIONS = {"端口": "port", "端口号": "port", "地址": "addr host", "目录": "dir path", "编码": "encoding charset"}


def own_defaults(names: Sequence[str], statements: Sequence[StatedDefault]) -> list[StatedDefault]:
    """The defaults and bounds of the key with these spellings, from all that its description states.

    The most direct statements win. If they differ, or a conditional one differs from them, all are conditional.
    """
    own = [statement for statement in statements if is_about(names, statement)]
    defaults = [statement for statement in own if statement.form == Form.DOCUMENTED]
    best = min([_directness(statement) for statement in defaults], default=0)
    chosen: dict[str, StatedDefault] = {}
    for statement in sorted(defaults, key=_directness):
        if _directness(statement) == best or (statement.conditional and best != Directness.LABEL):
            chosen.setdefault(_gist(statement.value), statement)
    alternatives = [each._replace(conditional=True) if len(chosen) > 1 else each for each in chosen.values()]
    return alternatives + [statement for statement in own if statement.form in (Form.BOUND, Form.LISTED)]


def is_about(names: Sequence[str], statement: StatedDefault) -> bool:
    if statement.value.strip("\"'") in names:
        return False
    words = {word for name in names for word in split_identifier(name)}
    is_state = SAID_OF_A_FEATURE.fullmatch(statement.value) is not None
    if statement.subject:
        return any(same_key(statement.subject, name) for name in names if len(name) > 1)
    # Under `DISABLE_CACHE`, "enabled by default" may speak of the cache or of the switch.
    if is_state and statement.directness != Directness.LABEL and words & NEGATIONS:
        return False
    topic = statement.topic.lower()
    if not topic or (not is_state and _MEASURE.fullmatch(topic) and _is_direct(statement)):
        return True
    spelled = " ".join(names).lower()
    stems = {word[:4] for word in words}
    shared = [
        word[:4] in stems or (len(word) > 3 and word in spelled)
        for word in split_identifier(_TRANSLATIONS.get(topic, topic))
    ]
    return bool(shared) and (shared[-1] or (2 * sum(shared) >= len(shared) and len(shared) < 5))


def _is_direct(statement: StatedDefault) -> bool:
    """Chinese joins with commas what English parts into sentences."""
    return statement.directness != Directness.ASIDE or not statement.topic.isascii()


def _directness(statement: StatedDefault) -> int:
    return min(statement.directness, Directness.SENTENCE) if statement.subject else statement.directness


def _gist(value: str) -> str:
    """What two statements of one default share, such as `60` and `60 seconds`."""
    bare = value.strip("\"'").lower()
    number = re.match(r"-?[\d.]++(?=\s?[^\W\d]*+\Z)", bare)
    if number:
        return number[0]
    return {"enabled": "true", "on": "true", "yes": "true", "disabled": "false", "off": "false", "no": "false"}.get(
        bare, bare
    )
