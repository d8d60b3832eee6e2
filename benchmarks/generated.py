"""A seeded workspace of any size: components with code, config, docs and tests, in words of natural frequency."""

import random
from itertools import accumulate, product

from tests.support import Project

_EVERYDAY = "value get name error config timeout request set data size file user port limit state buffer retry queue"
_SYLLABLES = [consonant + vowel for consonant, vowel in product("bdfgklmnprtvz", "aiou")]
_INVENTED = ["".join(parts) + "x" for parts in product(_SYLLABLES, repeat=3)]
VOCABULARY = _EVERYDAY.split() + random.Random(0).sample(_INVENTED, 30_000)
"""The commonest word first."""
_ZIPF = list(accumulate(1 / rank for rank in range(3, len(VOCABULARY) + 3)))


class Words(random.Random):
    def some(self, count, separator=" "):
        return separator.join(self.choices(VOCABULARY, cum_weights=_ZIPF, k=count))

    def name(self):
        return self.some(self.randint(2, 3), "_")


def python_function(words, name, used):
    first, second = words.name(), words.name()
    return (
        f'def {name}({first}):\n    """{words.some(9).capitalize()}."""\n'
        f"    {second} = {first}.{words.name()}({used})\n    if not {second}:\n"
        f'        raise ValueError("{words.some(5)}")\n    return {second}\n\n\n'
    )


def _c_function(words, name, used):
    first = words.name()
    return (
        f"/* {words.some(9).capitalize()}. */\nint {name}(int {first}) {{\n"
        f"  if ({first} > {used}) {{\n    return {words.name()}({first});\n  }}\n  return 0;\n}}\n\n"
    )


def component(number):
    words = Words(number)
    name = f"{VOCABULARY[100 + number % 20_000]}{number}"
    values = {f"{name}_{words.some(1)}_{kind}": words.randrange(1, 9000) for kind in ("timeout_ms", "limit", "size")}
    keys = list(values)
    python, c = ([f"{words.name()}_{index}" for index in range(16)] for _ in range(2))
    folder = f"services/group{number // 50}/{name}"
    return {
        f"{folder}/app.py": "import os\n\n"
        + "".join(f'{key.upper()} = int(os.getenv("{key.upper()}", "{value}"))\n' for key, value in values.items())
        + "\n\n"
        + "".join(python_function(words, function, words.choice(keys).upper()) for function in python),
        f"{folder}/driver.c": f"#include <stdint.h>\n\n#define {keys[0].upper()} {values[keys[0]]}\n\n"
        + "".join(_c_function(words, function, keys[0].upper()) for function in c),
        f"{folder}/config.yaml": "".join(f"# {words.some(6)}\n{key}: {value}\n" for key, value in values.items()),
        f"{folder}/README.md": f"# {name}\n\n{words.some(40)}. Call `{python[0]}()` first.\n\n"
        + "".join(f"## {key}\n\n{words.some(30)}. Defaults to {value}.\n\n" for key, value in values.items()),
        f"{folder}/test_app.py": f"from app import {', '.join(python[:4])}\n\n\n"
        + "".join(f"def test_{function}():\n    assert {function}(1)\n\n\n" for function in python[:4]),
    }


def write_components(root, count, first=0):
    project = Project(root)
    for number in range(first, count):
        for path, text in component(number).items():
            project.write_file(path, text)
    return root


class Probe:
    """A constant and its config, under names that no real project has."""

    def __init__(self, root, name="probe"):
        self.source, self.config = root / name / f"{name}_link.py", root / name / "config.yaml"
        self.constant = f"{name.upper()}_LINK_TIMEOUT_MS"
        self.text = f"{self.constant} = 1\n"
        self._name = name
        Project(root / name).write_file(self.source.name, self.text)
        self.configure(1)

    def configure(self, value):
        self.config.write_text(f"{self._name}_link:\n  timeout_ms: {value}\n")

    def is_warned_of(self, editor, value):
        return any(f" {value} " in f"{each['message']} " for each in editor.diagnostics.get(self.source.as_uri(), ()))


class DocumentedProbe:
    """A constant whose value a doc repeats in passing, so that only the rule `left-behind` can warn of an edit."""

    constant = "PROBE_DRAIN_LIMIT"
    value = 4700

    def __init__(self, root):
        self.source = root / "drain" / "drain.py"
        folder = Project(root / "drain")
        folder.write_file(self.source.name, f"{self.constant} = {self.value}\n")
        folder.write_file("notes.md", f"# Draining\n\nIt stops at `{self.constant}` ({self.value}).\n")

    def warnings(self, editor):
        shown = editor.diagnostics.get(self.source.as_uri(), ())
        return [each["message"] for each in shown if each["code"] == "left-behind"]
