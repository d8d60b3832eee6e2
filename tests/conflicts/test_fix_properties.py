"""After any fix, the format's own parser finds the wanted value at the key, and all else as it was."""

import ast
import configparser
import io
import json
import tomllib
from decimal import Decimal
from xml.sax.saxutils import escape, quoteattr

import dotenv
import javaproperties
import pytest
import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.conflicts.fixing import findings, fixed_texts

KEY, CONSTANT, CODE = "drain_marker", "SPOOL_DRAIN_MARKER", "src/spool.py"


def as_json(value):
    return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)


def as_python(value):
    return str(value) if isinstance(value, Decimal) else repr(value)


def as_yaml(value):
    if isinstance(value, Decimal):
        return str(value)
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=999).strip()[1:-1]


def as_text(value):
    return str(value).lower() if isinstance(value, bool) else str(value)


def from_python(text):
    values = {node.targets[0].id: ast.literal_eval(node.value) for node in ast.parse(text).body}
    return {KEY if name == CONSTANT else name: value for name, value in values.items()}


def in_spool(load):
    return lambda text: load(text)["spool"]


def from_xml(text):
    root = etree.fromstring(text)
    return {each.tag: each.text for each in root} | dict(root.attrib)


def from_ini(text):
    parser = configparser.ConfigParser()
    parser.read_string(text)
    return dict(parser["spool"])


def from_dotenv(text):
    return {
        key.lower().removeprefix("spool_"): value
        for key, value in dotenv.dotenv_values(None, io.StringIO(text)).items()
    }


def from_properties(text):
    return {key.removeprefix("spool."): value for key, value in javaproperties.loads(text).items()}


# Each has a path, the text around the value, how the value is written, and the parser.
FORMATS = {
    "yaml": ("app.yaml", "spool:\n  a: |\n    x\n  drain_marker: @ # why\n  z: 1\n", as_yaml, in_spool(yaml.safe_load)),
    "yaml in braces": ("app.yaml", "spool: {a: x, drain_marker: @, z: 1}\n", as_yaml, in_spool(yaml.safe_load)),
    "toml": ("app.toml", '[spool]\na = """\nx"""\ndrain_marker = @\nz = 1\n', as_json, in_spool(tomllib.loads)),
    "json": ("app.json", '{"spool": {"a": "x", "drain_marker": @, "z": 1}}', as_json, in_spool(json.loads)),
    "xml": (
        "app.xml",
        "<spool><a>x</a><drain_marker>@</drain_marker><z>1</z></spool>",
        lambda value: escape(as_text(value)),
        from_xml,
    ),
    "xml attribute": (
        "app.xml",
        "<spool a='x' drain_marker=@ z='1'/>",
        lambda value: quoteattr(as_text(value)),
        from_xml,
    ),
    "ini": ("app.ini", "[spool]\na = x\n  y\ndrain_marker = @\nz = 1\n", as_text, from_ini),
    "dotenv": (".env", "A=x\nSPOOL_DRAIN_MARKER=@\nZ=1\n", as_text, from_dotenv),
    "dotenv in quotes": (".env", "A=x\nSPOOL_DRAIN_MARKER='@'\nZ=1\n", as_text, from_dotenv),
    "properties": ("app.properties", "a=x\\\n y\nspool.drain_marker=@\nz=1\n", as_text, from_properties),
}
TYPED = ("yaml", "yaml in braces", "toml", "json")

WHOLE = st.integers(2, 10**6) | st.integers(2**53, 2**63 - 1) | st.integers(-(2**63), -2)
DECIMALS = st.builds(lambda whole, part: Decimal(f"{whole}.{part}5"), st.integers(0, 999), st.integers(1, 10**9))
SIGNS = [*"*@&!|>#:;,='\"`?-/~^+ ", ": ", " #", "é", "队", "2031-01-02", "1.2.3", "]]>", "--"]
WORDS = st.builds(
    "{}{}{}".format, st.sampled_from(["", *SIGNS]), st.sampled_from(["kiwi", "plum"]), st.sampled_from(["", *SIGNS])
)
TEXTS = st.lists(WORDS, min_size=1, max_size=2).map("".join)
PADDED = st.integers(8, 9999).map("{:05}".format)
ROWS = st.lists(st.lists(st.integers(2, 99), min_size=1, max_size=3), min_size=1, max_size=3)
# Texts are compared only where both have spaces or neither, and likewise with letters beyond ASCII.
TEXT_PAIRS = TEXTS.map(lambda new: (("fig" if new.isascii() else "fïg") + " tree" * (" " in new.strip()), new))
SCALARS = st.one_of(
    st.tuples(WHOLE, WHOLE),
    st.tuples(DECIMALS, DECIMALS),
    st.tuples(st.just("70000"), PADDED),
    st.sampled_from([(True, False), (False, True)]),
)
LISTS = st.tuples(st.just(["fig"]), st.lists(TEXTS, min_size=1, max_size=3)) | st.tuples(ROWS, ROWS)


def check_fixes(snapshot_of, files, path, parse, wanted):
    """Returns how many changes were offered."""
    before = parse(files[path])
    changed = fixed_texts(snapshot_of, files, path, "Change")
    for text, expected in [
        *((text, before | {KEY: wanted}) for text in changed),
        *((text, before) for text in fixed_texts(snapshot_of, files, path, "Ignore")),
    ]:
        assert repr(parse(text)) == repr(expected), text
        assert findings(snapshot_of, files | {path: text}) == []
    return len(changed)


def as_parsed(value):
    return float(value) if isinstance(value, Decimal) else value


@pytest.mark.parametrize(
    ("format", "pairs"),
    [
        pytest.param(format, pairs, id=f"{format}, {kind}")
        for kind, pairs in {"numbers and flags": SCALARS, "texts": TEXT_PAIRS, "lists": LISTS}.items()
        for format in (TYPED if pairs is LISTS else FORMATS)
    ],
)
def test_a_fix_gives_the_key_the_other_value_and_changes_nothing_else(format, pairs, snapshot_of):
    path, template, write, parse = FORMATS[format]
    offers = []

    @settings(max_examples=15)
    @given(pairs)
    def check(values):
        old, new = values
        files = {path: template.replace("@", write(old)), CODE: f"A = 'x'\n{CONSTANT} = {as_python(new)}\nZ = 1\n"}
        assume(findings(snapshot_of, files))
        offers.append(check_fixes(snapshot_of, files, path, parse, as_parsed(new) if format in TYPED else as_text(new)))
        check_fixes(snapshot_of, files, CODE, from_python, as_parsed(old))

    check()
    assert sum(offers) > 0.5 * len(offers), "refusing every fix would be safe too"
