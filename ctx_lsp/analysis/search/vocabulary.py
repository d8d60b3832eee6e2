"""Words that say nothing, and words that mean the same."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from ctx_lsp.store.stems import stem
from ctx_lsp.text.tokens import fold, is_cjk, words

_ENGLISH = """a about after all also an and another any are as at be because been before being between both but by can
could did do does doing done during each for from happen happens has have how i if implementation implemented implements
in inside into is it its like me my of on onto or other our s should so some such than that the their them then there
these they this those through to under up upon us used uses using via was we were what when where whether which while
who why will with within without work works would you your"""
_CHINESE = """的 了 是 在 和 与 及 或 吗 呢 吧 啊 把 被 对 从 中 里 有 我 要 会 该 请
怎么 怎样 怎么样 如何 什么 为什么 为何 哪里 哪儿 哪个 哪些 多少 是否 可以
这个 那个 一个 一下 我们 请问 进行 实现 关于 以及 时候
用 使用 能 可 都 就 才 还 后 前 为 给 到 个 这 那 哪 啥 几 一
不 地 得 着 过 么 呀 嘛 它 其 应该 需要 能否 能够 有没有 是不是
甚麼 什麼 怎麼 哪裡 哪個 嗎 個 這 為 會"""
STOP_WORDS = frozenset(f"{_ENGLISH} {_CHINESE}".split())

_MEASURES = {
    "how long, 多久, 多长时间, 多長時間, 几秒, 几分钟, 几小时, 几天, 多少天, 多少秒": (
        "timeout ttl duration lifetime expiration expiry retention interval delay time"
        " ms secs seconds minutes hours days"
    ),
    "how often, how frequently, 多久一次, 每隔多久, 多频繁": "interval period frequency rate schedule cron",
    "how big, how large, how much, 多大": "size maxsize capacity limit max mb bytes",
    "how many, 几个, 几次, 几条, 多少个, 多少次, 多少条, 多少位": "count num number max limit times size",
    "多长, 多長": "length len size timeout duration",
    "how fast, 多快": "rate speed frequency",
    "how high, 多高": "level max threshold height",
}
MEASURES = {question: names.split() for questions, names in _MEASURES.items() for question in questions.split(", ")}
"""For a question's words, those by which a setting names the quantity."""
_ASKS_FOR_VALUE = re.compile(
    rf"^(?:what|which|is|are)\b|(?<![为為])[什甚][么麼]|多少|哪[个個种種]|[啥几吗嗎]|是否|{'|'.join(MEASURES)}"
)


def asks_for_value(query: str) -> bool:
    return _ASKS_FOR_VALUE.search(query.lower()) is not None


class Synonyms:
    """Each group's entries stand for one another. An entry is a word, a phrase or an identifier."""

    def __init__(self, groups: Iterable[Sequence[str]]) -> None:
        self._groups: dict[str, list[Sequence[str]]] = {}
        for group in groups:
            for entry in group:
                self._groups.setdefault(_plain(entry), []).append(group)

    def __contains__(self, entry: str) -> bool:
        return entry in self._groups

    def of(self, entry: str) -> list[str]:
        """The other entries, also when `entry` is a plural or another form of one."""
        forms = {_plain(entry)}
        if entry.isascii() and entry.isalpha():
            root = stem(entry)
            forms.update(form for form in (root, root + "e", entry.removesuffix("s")) if stem(form) == root)
        groups = [group for form in sorted(forms) for group in self._groups.get(form, ())]
        return [other for group in groups for other in group if _plain(other) not in forms]


def _plain(entry: str) -> str:
    return "".join(fold(entry).lower().split()) if is_cjk(entry) else "".join(words(entry))


@cache
def built_in_synonyms() -> Synonyms:
    lines = Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines()
    return Synonyms([line.split(", ") for line in lines if line and not line.startswith("#")])


def synonyms_from_settings(table: Mapping[str, Sequence[str]]) -> Synonyms:
    return Synonyms([(entry, *others) for entry, others in table.items()])
