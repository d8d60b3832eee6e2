"""Every config and doc format gives the clean file's finding, however it was saved or typed."""

import pytest

from tests.cli.calls import call, reported_values

# Each has the key NAME, the value VALUE, and room for a comment at REMARK.
CONFIGS = {
    "xml": ("<app>\n  <NAME>VALUE</NAME>REMARK\n</app>\n", " <!-- {} -->"),
    "yaml": ("app:\n  NAME: VALUEREMARK\n  other: 1\n", " # {}"),
    "toml": ("[app]\nNAME = VALUEREMARK\nother = 1\n", " # {}"),
    "json": ('{\n  "NAME": VALUE,REMARK\n  "other": 1\n}\n', " // {}"),
    "ini": ("[app]\nNAME = VALUEREMARK\nother = 1\n", " ; {}"),
    "conf": ("NAME VALUEREMARK\nother 1\n", " # {}"),
    "properties": ("NAME=VALUEREMARK\nother=1\n", "\n# {}"),
    "env": ("NAME=VALUEREMARK\nOTHER=1\n", " # {}"),
}
DOCS = {
    "md": ("## `NAME`\n\nDefault: `VALUE`REMARK\n", " <!-- {} -->"),
    "mdx": ("| Name | Default |\n|---|---|\n| `NAME` | `VALUE` |\n\nREMARK\n", "{}"),
    "rst": ("NAME\n==============================\n\nDefault: ``VALUE``\n\nREMARK\n", ".. {}"),
    "adoc": ("== Options\n\n`NAME`::\nDefaults to `VALUE`.\n\nREMARK\n", "// {}"),
    "man": (".TH APP 5\n.SH OPTIONS\n.TP\n.B NAME\nThe default is VALUE.\nREMARK\n", '.\\" {}'),
    "docbook": (
        "<refentry><variablelist><varlistentry>\n<term><option>NAME</option></term>\n"
        "<listitem><para>Defaults to VALUE.</para></listitem>REMARK\n</varlistentry></variablelist></refentry>\n",
        "<!-- {} -->",
    ),
}
VARIANTS = {
    "clean": {},
    "crlf": {"line_end": "\r\n"},
    "cr": {"line_end": "\r"},
    "byte-order mark": {"start": "\ufeff"},
    "capitals in the extension": {"suffix": str.upper},
    "quoted number": {"value": '"300"'},
    "trailing comment": {"remark": "keep it short"},
    "other scripts": {"remark": "串口 Größe тайм-аут 😀"},
}


def write_all(project, line_end="\n", start="", suffix=str, value="300", remark=""):
    code = []
    for extension, (template, comment) in (CONFIGS | DOCS).items():
        name = f"{extension}_queue_depth"
        text = template.replace("NAME", name).replace("VALUE", "300" if extension == "xml" else value)
        text = start + text.replace("REMARK", remark and comment.format(remark)).replace("\n", line_end)
        project.write_file(f"{'config' if extension in CONFIGS else 'docs'}/broker.{suffix(extension)}", text)
        code.append(f"{name.upper()} = 500\n" if extension in CONFIGS else f'config.get("{name}", 500)\n')
    project.write_file("main.py", "".join(code))


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_format_gives_its_finding(project, variant):
    write_all(project, **VARIANTS[variant])
    report = call(project, "check", "--format", "json").json
    found = {
        place["path"].rpartition(".")[2].lower(): place["value"].strip('"')
        for finding in report["findings"]
        for place in finding["locations"]
        if place["path"] != "main.py"
    }
    assert (found, report["problems"]) == (dict.fromkeys(CONFIGS | DOCS, "300"), [])


def test_no_break_spaces_in_a_doc_are_spaces(project):
    project.write_file("README.md", "- `queue_depth`: how deep. Defaults to 300.\n".replace(" ", "\xa0"))
    project.write_file("main.py", 'config.get("queue_depth", 500)\n')
    assert reported_values(call(project, "check", "--format", "json")) == [["300", "500"]]


@pytest.mark.parametrize("header", ["config.h", "CONFIG.H", "Board_Cfg.H"])
def test_a_config_header_in_any_letter_case(project, header):
    project.write_file(header, "#define DRAIN_INTERVAL_MS 300\n")
    project.write_file("main.c", "static const int drain_interval_ms = 500;\n")
    assert reported_values(call(project, "check", "--format", "json")) == [["300", "500"]]


def test_a_helm_template_gives_the_finding_of_its_plain_keys(project):
    project.write("""
        //- config/broker.yaml
        {{- if .Values.enabled }}
        name: {{ include "broker.name" . | quote }}
        queue_depth: 300
        queue_count: {{ .Values.count }}
        {{- end }}
        //- main.py
        QUEUE_DEPTH = 500
        QUEUE_COUNT = 2
        """)
    result = call(project, "check", "--format", "json")
    assert (reported_values(result), result.json["problems"]) == ([["300", "500"]], [])
