"""A buffer that is parsed from its earlier tree has the facts of a fresh parse."""

import random

import pytest

from ctx_lsp.extract.code import earlier_tree
from ctx_lsp.extract.dispatch import extract

TEXTS = {
    "python": 'WAIT_{n} = {n}\ndef brew_{n}(cups=2):\n    """煮 {n}"""\n    return os.getenv("CUPS_{n}", "{n}")\n',
    "c": '#define WAIT_{n} {n}\nint brew_{n}(int cups) {{ /* 煮 */\n  return get("cups_{n}", {n});\n}}\n',
    "go": 'const Wait{n} = {n}\nfunc brew{n}() int {{\n\treturn flag.Int("cups{n}", {n}, "煮")\n}}\n',
}


@pytest.mark.parametrize("language", TEXTS)
def test_any_run_of_edits_gives_the_facts_of_a_fresh_parse(language, monkeypatch):
    monkeypatch.setattr(earlier_tree, "LEAST_BYTES", 0)
    edited, reuses = earlier_tree._edited, []
    monkeypatch.setattr(earlier_tree, "_edited", lambda *arguments: reuses.append(1) or edited(*arguments))
    chance, whole = random.Random(3), "".join(TEXTS[language].format(n=n) for n in range(10, 16))
    text = whole
    for step in range(150):
        text = whole if step % 3 == 0 else text
        at = chance.randrange(len(text))
        text = text[:at] + chance.choice(["", "7", "x", "é", "\n", " ", "(", '"']) + text[at + chance.randrange(3) :]
        with earlier_tree.editing():
            facts = extract(language, text)
        assert facts == extract(language, text)
    assert len(reuses) > 20
