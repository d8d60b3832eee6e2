"""Generated files give the values that their format's own parser gives."""

import configparser
import io
import json
import random
import tomllib

import dotenv
import javaproperties
import pytest
import yaml

from ctx_lsp.extract.dispatch import extract
from ctx_lsp.text.values.kinds import Items, Number
from ctx_lsp.text.values.literals import read_literal

KEYS = ["depth", "wait_ms", "site", "lanes", "mode"]
SECTIONS = ["pump", "valve", "tank", "relay"]
TEXTS = [
    "north",
    "a b",
    "ops #7",
    "x#y",
    "a=b",
    "a:b",
    "a, b",
    "C:\\dir",
    'say "go"',
    "it's",
    "Größe",
    "华东",
    "😀",
    "a/b",
]


def scalar(chance):
    return chance.choice([chance.randrange(1, 9999), chance.choice(TEXTS)])


def value(chance, depth=2):
    if depth and chance.random() < 0.3:
        return [value(chance, depth - 1) for _ in range(chance.randint(1, 3))]
    return scalar(chance)


def some_keys(chance, repeat=True):
    return chance.choices(KEYS, k=4) if repeat else chance.sample(KEYS, 3)


def yaml_file(chance):
    def entry(key, indent):
        style = {"default_flow_style": chance.choice([False, None]), "default_style": chance.choice([None, '"', "'"])}
        text = yaml.dump({key: value(chance)}, allow_unicode=chance.random() < 0.5, width=12, **style)
        return "".join(f"{indent}{line}\n" for line in text.splitlines()) if text[0] != "{" else entry(key, indent)

    text, anchors = (
        "one: &one 17\nsome: &some [3, 4]\nspare: &spare {depth: 2, mode: slow}\nmore: &more {mode: fast}\n",
        [],
    )
    for section in SECTIONS:
        if anchors and chance.random() < 0.2:
            text += f"{section}: *{chance.choice(anchors)}\n"
            continue
        lines = [entry(key, "  ") for key in some_keys(chance)]
        lines += chance.sample(
            ["  lanes: *some\n", "  depth: *one\n", "  mode: [*one, 5]\n", "  site: >-\n    a\n    b\n"], 1
        )
        if anchors:
            # No two merged mappings share an ancestor, since PyYAML 6.0.5 then departs from the specification.
            alias = f"*{chance.choice(anchors)}"
            lines += [f"  <<: {chance.choice([alias, '[*spare, *more]', '[*more, *spare]', '{depth: 6}'])}\n"]
            lines += [f"  inner:\n    <<: {alias}\n"]
        chance.shuffle(lines)
        text += f"{section}: &{section}\n{''.join(lines)}"
        anchors.append(section)
    return text


def json_file(chance):
    def dump(data):
        return json.dumps(data, ensure_ascii=chance.random() < 0.5, indent=chance.choice([None, 2]))

    def section():
        return "{" + ",\n".join(f'"{key}": {dump(value(chance))}' for key in some_keys(chance)) + "}"

    return "{" + ",\n".join(f'"{name}": {section()}' for name in chance.choices(SECTIONS, k=3)) + "}"


def toml_file(chance):
    def dump(data):
        if isinstance(data, list):
            return "[" + chance.choice([", ", ", # next\n  "]).join(map(dump, data)) + "]"
        basic = json.dumps(data, ensure_ascii=data != "😀" and chance.random() < 0.5)
        if isinstance(data, int) or "'" in data:
            return basic
        return chance.choice([basic, f"'{data}'", f"'''\n{data}'''", f'"""\\\n   {basic[1:]}""'])

    return "".join(
        f"[{section}]\n" + "".join(f"{key} = {dump(value(chance))}\n" for key in some_keys(chance, repeat=False))
        for section in SECTIONS
    )


def properties_file(chance):
    def line(key):
        text = str(scalar(chance))
        written = chance.choice([javaproperties.escape(text), text, f"{text}\\\n   #{text}", f"\\\n\t{text}"])
        return f"{chance.choice([key, key + chr(92) + ':b'])}{chance.choice(['=', ' = ', ':', ' '])}{written}\n"

    return "! a comment \\\n" + "".join(map(line, some_keys(chance) + some_keys(chance)))


def dotenv_file(chance):
    def line(key):
        text = str(scalar(chance))
        single = text.replace("\\", "\\\\").replace("'", "\\'")
        lines = chance.choice("\"'").join(["", "first\nSITE=2\nlast", ""])
        written = chance.choice([text, json.dumps(text, ensure_ascii=False), f"'{single}'", lines])
        return f"{chance.choice(['', 'export '])}{key.upper()}={written}{chance.choice(['', ' # why', '  '])}\n"

    return "".join(map(line, some_keys(chance) + some_keys(chance)))


def ini_file(chance):
    def line(key):
        written = chance.choice([scalar(chance), "80;443", "db1;db2"])
        return f"{key}{chance.choice(['=', ' = ', ': '])}{written}\n"

    names = chance.choices([*SECTIONS, "DEFAULT"], k=4)
    return "".join(f"[{name}]\n" + "".join(map(line, some_keys(chance))) for name in names)


def parse_ini(text):
    parser = configparser.ConfigParser(strict=False, interpolation=None, inline_comment_prefixes="#;")
    parser.read_string(text)
    return {name: dict(section) for name, section in parser.items()}


PARSERS = {
    "yaml": (yaml_file, yaml.safe_load),
    "json": (json_file, json.loads),
    "toml": (toml_file, tomllib.loads),
    "properties": (properties_file, javaproperties.loads),
    "dotenv": (dotenv_file, lambda text: dotenv.dotenv_values(stream=io.StringIO(text))),
    "ini": (ini_file, parse_ini),
}


def flattened(data, path=()):
    for key, member in data.items():
        if isinstance(member, dict):
            yield from flattened(member, (*path, key))
        else:
            yield (*path, key), as_texts(member)


def as_texts(data):
    if isinstance(data, list):
        return [as_texts(item) for item in data]
    return None if "\n" in str(data) else str(data)


def meaning(value):
    if isinstance(value, Items):
        return [meaning(item) for item in value.items]
    return str(int(value.amount)) if isinstance(value, Number) else value and value.text


@pytest.mark.parametrize("format", PARSERS)
def test_values_are_those_of_the_real_parser(format):
    generate, parse = PARSERS[format]
    for seed in range(60):
        text = generate(random.Random(seed))
        claims = [claim for claim in extract(format, text).claims if claim.form == "entry"]
        read = [
            ((*claim.qualifiers, claim.name), claim.value and meaning(read_literal(claim.value, format)))
            for claim in claims
        ]
        assert dict(read) == dict(flattened(parse(text))), text
        assert len(read) == len(dict(read)), text
