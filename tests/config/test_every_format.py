"""One config, written in each format, gives the same facts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fuzz_readers import FRAGMENTS, faults
from ctx_lsp.extract.formats import FORMATS
from ctx_lsp.model.facts import ContextType
from tests.config.reading import Read

COMMENT = "串口 😀 wait, in milliseconds. Defaults to 200."
UART = {
    "xml": f"<uart>\n  <!-- {COMMENT} -->\n  <timeout>300</timeout>\n<!-- <max_retries>3</max_retries> -->\n</uart>\n",
    "yaml": f"uart:\n  # {COMMENT}\n  timeout: 300\n  # max_retries: 3\n",
    "toml": f"[uart]\n# {COMMENT}\ntimeout = 300\n# max_retries = 3\n",
    "json": f'{{"uart": {{\n  // {COMMENT}\n  "timeout": 300,\n  // "max_retries": 3,\n}}}}\n',
    "ini": f"[uart]\n; {COMMENT}\ntimeout = 300\n;max_retries = 3\n",
    "properties": f"\n\n# {COMMENT}\ntimeout=300\n#max_retries=3\n",
    "dotenv": f"\n\n# {COMMENT}\ntimeout=300\n#max_retries=3\n",
    "dockerfile": f"FROM scratch AS uart\n# {COMMENT}\nENV timeout=300\n#ENV max_retries=3\n",
}
CONFIG_FORMATS = [name for name, format in FORMATS.items() if format.type is ContextType.CONFIG]


@pytest.mark.parametrize("format", UART)
def test_a_key_its_comment_and_a_commented_key_are_separate_claims(format):
    read = Read(format, UART[format])
    live, documented = read.claim("timeout"), read.claim("timeout", "documented")
    commented = read.claim("max_retries", "commented")
    assert (live.value, live.unit, live.note) == ("300", "milliseconds", COMMENT)
    assert live.qualifiers == commented.qualifiers == (() if format in ("properties", "dotenv") else ("uart",))
    assert (documented.value, commented.value, read.problems) == ("200", "3", [])
    for claim in read.facts.claims:
        assert (read.at(claim.name_span), read.at(claim.value_span)) == (claim.name, claim.value)
    assert read.regions("key")[".".join((*live.qualifiers, "timeout"))] == (2, 3)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("xml", "<a><wait>30</wait> <!-- seconds --></a>"),
        ("yaml", "wait: 30   # seconds"),
        ("toml", "wait = 30\t# seconds"),
        ("json", '{"wait": 30, // seconds\n}'),
        ("ini", "wait=30;seconds"),
        ("ini", "wait 30;  # seconds"),
        ("dotenv", "export wait=30 # seconds"),
    ],
)
def test_a_trailing_comment_is_not_part_of_the_value(format, text):
    claim = Read(format, text).claim("wait")
    assert (claim.value, claim.unit) == ("30", "seconds")


@pytest.mark.parametrize(
    ("format", "text", "problem"),
    [
        ("xml", "<a>\n<before>1</before>\n<x>5</y>\n<after>2</after>\n</a>", "line 3: not well-formed XML"),
        ("yaml", "a:\n  before: 1\n\tx: 5\n  after: 2", "line 3: a tab indents this line"),
        ("yaml", "a:\n  before: 1\n  half\n  after: 2", "line 3: a key has no colon"),
        ("yaml", "before: 1\nx: 'open\nafter: 2", "line 2: a quote is not closed"),
        ("toml", "before = 1\nx = [1, 2\nafter = 2", "line 2: [ is not closed"),
        ("toml", "before = 1\nx =\nafter = 2", "line 2: a key has no value"),
        ("json", '{"before": 1,\n"x": "open\n"after": 2}', "line 2: a quote is not closed"),
        ("json", '{"before": 1,\n"after": 2,', "line 1: { is not closed"),
        ("ini", "before = 1\n[half\nafter = 2", "line 2: a section's header is not closed"),
        ("ini", "before = 1\nx＝5\nafter = 2", "line 2: a full-width sign"),
        ("properties", "before=1\nx＝5\nafter=2", "line 2: a full-width sign"),
        ("dotenv", "before=1\nhalf typed\nafter=2", "line 2: this is not KEY=value"),
        ("dockerfile", 'ENV before=1\nENV x="open\nENV after=2', "line 2: a quote is not closed"),
    ],
)
def test_a_broken_file_gives_the_rest_and_names_the_fault(format, text, problem):
    read = Read(format, text)
    assert (read.claim("before").value, read.claim("after").value) == ("1", "2")
    assert read.problems[0].startswith(problem)


@pytest.mark.parametrize(
    ("format", "text"),
    [("xml", "<a>"), ("yaml", "["), ("yaml", "- "), ("json", '{"a":'), ("toml", "a = {"), ("ini", "a {\n")],
)
def test_nesting_past_the_limit_is_a_problem(format, text):
    assert any("nested more than 128 levels" in problem for problem in Read(format, text * 5000).problems)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        (
            "yaml",
            '{{- if .Values.on }}\nhost: {{ .Values.host }}\n  {{- include "x" . | nindent 2 }}\nport: 80\n{{- end }}',
        ),
        ("ini", "{% if on %}\nhost = {{ .Values.host }}\n{% endif %}\nport = 80"),
        ("toml", "host = {{ .Values.host }}\nport = 80"),
        ("json", '{"host": {{ .Values.host }}, "port": 80}'),
    ],
)
def test_templates_are_read_as_written(format, text):
    read = Read(format, text)
    assert (read.values(), read.problems) == ([("host", "{{ .Values.host }}"), ("port", "80")], [])


@pytest.mark.parametrize(
    ("format", "text", "packages"),
    [
        ("requirements", "# web\nFlask>=3 ; python_version>'3'\n-r x.txt\nuvicorn[standard]\n", ["Flask", "uvicorn"]),
        ("gomod", "module m\ngo 1.22\nrequire (\n\tx.org/a v1.0.0\n)\nexclude (\n\tx.org/b v1.0.0\n)", ["x.org/a"]),
        ("toml", '[project]\ndependencies = ["a>=1"]\n[project.optional-dependencies]\nx = ["b[c]"]', ["a", "b"]),
        ("toml", '[dependencies]\na = "1"\nb.workspace = true\n[dev-dependencies.c]\nversion = "2"', ["a", "b", "c"]),
        ("json", '{"devDependencies": {"@s/a": "^1.2.0", "password-rules": "2.0.1"}}', ["@s/a", "password-rules"]),
        ("xml", "<p><dependency><groupId>g</groupId><artifactId>a</artifactId></dependency></p>", ["g:a"]),
        ("xml", '<Project><PackageReference Include="A.B" Version="1.0" /></Project>', ["A.B"]),
    ],
)
def test_dependencies_are_regions_and_make_no_claims(format, text, packages):
    read = Read(format, text)
    assert (read.dependencies(), read.facts.claims) == (packages, ())


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("json", "[" + '{"id": 1, "x": 2},\n' * 2000 + "{}]"),
        ("yaml", "- id: 1\n  x: 2\n" * 1000),
        ("xml", "<r>" + '<p id="1" x="2"/>\n' * 1000 + "</r>"),
    ],
    ids=["json", "yaml", "xml"],
)
def test_bulk_data_is_only_chunked(format, text):
    facts = Read(format, text).facts
    assert ({region.kind for region in facts.regions}, facts.claims) == ({"file", "chunk"}, ())


@pytest.mark.parametrize("format", CONFIG_FORMATS)
@given(parts=st.lists(st.sampled_from(FRAGMENTS), max_size=30), cut=st.integers(0, 150))
def test_any_text_gives_facts_that_fit_it(format, parts, cut):
    sample = UART.get(format, "")
    assert list(faults(format, sample[:cut] + "".join(parts) + sample[cut:])) == []


@pytest.mark.parametrize("space", ["\xa0", "\u3000"])
@pytest.mark.parametrize("format", ["ini", "toml", "properties", "dotenv"])
def test_pasted_spaces_are_spaces(format, space):
    assert Read(format, f"wait{space}={space}30{space}\n").values() == [("wait", "30")]
