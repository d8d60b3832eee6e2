"""XML, YAML, JSON and TOML."""

import pytest

from ctx_lsp.model.facts import Trait
from tests.config.reading import Read


@pytest.mark.parametrize(
    "element",
    [
        '<wait unit="ms">300</wait>',
        '<wait unit="ms">\n  <![CDATA[300]]>\n</wait>',
        "<wait value='300' unit='ms'/>",
        '<add key="wait"\n     value="300" unit="ms"/>',
        '<Param Name="wait" Unit="ms">300</Param>',
        "<property><name>wait</name>\n<value>300</value><description>Time (ms)</description></property>",
    ],
)
def test_xml_shapes_of_one_setting(element):
    read = Read("xml", f"<uart>{element}</uart>")
    claim = read.claim("wait")
    assert (read.values(), claim.unit, read.at(claim.value_span)) == ([("uart.wait", "300")], "ms", "300")


def test_xml_attributes_lists_and_named_parents():
    read = Read("xml", '<c><node name="gps" rate="5"><hosts><host>a</host><host>b&amp;c</host></hosts></node></c>')
    assert read.values()[1:] == [("c.node.gps.rate", "5"), ("c.node.gps.hosts", "[a, b&c]")]


def test_xml_entities_are_never_expanded(tmp_path):
    (tmp_path / "outside").write_text("leaked")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    outside = f'<!ENTITY f SYSTEM "{(tmp_path / "outside").as_uri()}">'
    read = Read("xml", f'<!DOCTYPE c [<!ENTITY e0 "ha">{laughs}{outside}]><c><a>&e11;</a><b>&f;</b></c>')
    assert (read.values(), read.problems) == ([("c.a", "&e11;"), ("c.b", "&f;")], [])


def test_a_long_defaults_file_is_not_bulk_data():
    pairs = "".join(f"<property><name>key{n}</name><value>{n}</value></property>\n" for n in range(1000))
    assert len(Read("xml", f"<c>{pairs}</c>").values()) == 1000


def test_aliases_of_aliases_are_expanded_only_to_a_limit():
    levels = "".join(f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]\n" for n in range(1, 30))
    read = Read("yaml", "l0: &l0 [x]\nwait: &wait 30\nagain: *wait\n" + levels)
    assert read.claim("again").value_span == read.claim("wait").value_span
    assert "more than 20,000 keys are inherited" in read.problems[-1]


def test_yaml_lists():
    read = Read(
        "yaml",
        """
        codes:
          - 500  # retried
          - 503
        workers:
          - name: mail
            threads: 2
        environment:
          - PORT=80
          - "MODE=a b"
        env:
          - name: LEVEL
            value: "4"
        """,
    )
    assert dict(read.values()) == {
        "codes": "[500, 503]",
        "workers.mail.name": "mail",
        "workers.mail.threads": "2",
        "environment.PORT": "80",
        "environment.MODE": "a b",
        "env.LEVEL": '"4"',
    }
    assert read.regions("table")["workers.mail"] == (5, 6)


def test_a_hash_inside_a_yaml_scalar_starts_no_comment():
    read = Read("yaml", 'a: "x # y"\nrun: |\n  one\n  # two_words: 2\n')
    assert [(claim.name, claim.value) for claim in read.facts.claims] == [("a", '"x # y"'), ("run", None)]


@pytest.mark.parametrize(
    ("value", "reads"),
    [
        ("${PORT:-8000}", [("PORT", "8000")]),
        ("http://${db.host:localhost}:${db.port:81}", [("db.host", "localhost"), ("db.port", "81")]),
        ("${A:-${B:-2}}", [("A", "${B:-2}"), ("B", "2")]),
        ("${A:?needed}", [("A", None)]),
        ("${config:editor.size} $${A:-1}", []),
    ],
)
def test_placeholders_are_reads(value, reads):
    assert Read("yaml", f"key: {value}").values("read") == reads


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("xml", '<port name="depth" default="3" min="1">How deep.</port>'),
        ("yaml", "depth:\n  description: How deep.\n  default_value: 3\n  min: 1"),
        ("json", '{"properties": {"depth": {"description": "How deep.", "default": 3, "minimum": 1}}}'),
        ("yaml", "- name: depth\n  description: How deep.\n  schema: {default: 3, minimum: 1}"),
    ],
)
def test_schemas_declare_defaults(format, text):
    read = Read(format, text)
    assert (read.values("declared"), read.values("bound"), read.values()) == ([("depth", "3")], [("depth", "1")], [])
    assert read.claim("depth", "declared").note == "How deep."


def test_a_key_named_default_is_not_always_a_schema():
    assert Read("yaml", "cache:\n  default: disk\n  ttl: 3").values() == [("cache.default", "disk"), ("cache.ttl", "3")]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("toml", "live = 1\n[tool.pytest.ini_options]\nwait = 2"),
        ("yaml", "production:\n  live: 1\ntest:\n  wait: 2"),
        ("yaml", "live: 1\n---\nspring.config.activate.on-profile: test\nwait: 2"),
    ],
)
def test_test_sections(format, text):
    read = Read(format, text)
    assert (read.claim("live").traits, read.claim("wait").traits) == (0, Trait.TEST)


def test_toml_values():
    text = "at = 1979-05-27T07:32:00Z\ndir = 'C:\\a\\'\nl = [\n 1, # one\n 2,\n]\ni = { v6 = true }\n[[p]]\nname = 'a'"
    read = Read("toml", text)
    assert (read.problems, dict(read.values())) == (
        [],
        {"at": "1979-05-27T07:32:00Z", "dir": "'C:\\a\\'", "l": "[1, 2]", "i.v6": "true", "p.a.name": "'a'"},
    )


def test_json5():
    read = Read("json", "{bare: 'a', /* why */ url: \"http://x\", list: [1, 2,],}")
    assert (read.values(), read.problems) == ([("bare", "'a'"), ("url", '"http://x"'), ("list", "[1, 2,]")], [])
