"""What the readers of firmware, deployment and build files find, and what they keep masked."""

import pytest

from ctx_lsp.extract.formats import describe_file
from ctx_lsp.extract.rereading import reread
from ctx_lsp.text.secrets import mask_secrets
from tests.config.reading import Read


def test_devicetree_names_a_node_by_its_label_and_leaves_out_its_wiring():
    read = Read(
        "devicetree",
        """
        /dts-v1/;
        #include <board.h>
        / {
            #address-cells = <1>;
            slot: partition@c000 { reg = <0xc000 0x100>; };
        };
        &usart2 {
            status = "okay";
            /delete-property/ dmas;
            current-speed = <38400>; /* { */
            parity = "even";
        };
        """,
    )
    expected = [("slot.reg", "0xc000"), ("slot.reg", "0x100"), ("usart2.current-speed", "38400")]
    assert read.values() == [*expected, ("usart2.parity", '"even"')]
    assert "usart2_baud_rate" in read.claim("current-speed").aliases


def test_a_linker_script_gives_its_regions_and_sizes():
    read = Read("linker", "MEMORY\n{\n  APP (rx) : ORIGIN = 0x4000, LENGTH = 48K /* a */\n}\n_Heap = 0x200;\n")
    assert read.values() == [("APP.ORIGIN", "0x4000"), ("APP.LENGTH", "48K"), ("_Heap", "0x200")]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("ini", 'build_flags = -Os -DFAN_STEPS=12\n  ; -DOLD=1\n  -D FAN_NAME=\\"left\\"\n  -DFAN_REV=${rev}\n'),
        ("make", 'CFLAGS += -Os -DFAN_STEPS=12 \\\n -DFAN_NAME=\\"left\\" -DFAN_REV=$(REV) # -DOLD=1\na:\n\tb -DC=1\n'),
        ("cmake", 'target_compile_definitions(a PRIVATE FAN_STEPS=12 # OLD=1\n FAN_NAME=\\"left\\" FAN_REV=${R})\n'),
        ("cmake", 'ADD_DEFINITIONS(-DFAN_STEPS=12 -DFAN_NAME=\\"left\\" -DFAN_REV=${R})\nremove_definitions(-DB=1)'),
    ],
)
def test_a_build_defines_macros(format, text):
    read = Read(format, text)
    macros = [each for each in read.values() if each[0] != "build_flags"]
    assert (macros, read.problems) == ([("FAN_STEPS", "12"), ("FAN_NAME", "left"), ("FAN_REV", None)], [])


def test_cmake_declares_options():
    read = Read("cmake", 'option(WITH_FAN "Drive the fan" ON)\nset(FAN_STEPS 12 CACHE STRING "Steps")\nset(A 1)\n')
    assert read.values("declared") == [("WITH_FAN", "ON"), ("FAN_STEPS", "12")]


def test_terraform_declares_sets_and_reads():
    read = Read(
        "hcl",
        """
        variable "replicas" {
          type = object({ a = number })
          default = 3 # for now
        }
        resource "queue" "jobs" {
          tags = { team = "ops" }
          size = var.replicas * 2
          policy = <<EOT
        { ${local.owner}
        EOT
          delay = 5
        }
        """,
    )
    assert (read.values("declared"), read.problems) == ([("replicas", "3")], [])
    assert read.values("read") == [("var.replicas", None), ("local.owner", None)]
    entries = [(name.removeprefix("resource.queue.jobs."), value) for name, value in read.values()]
    assert entries == [("tags.team", '"ops"'), ("size", None), ("policy", None), ("delay", "5")]


def test_broken_terraform_gives_what_came_before():
    read = Read("hcl", "before = 1\nlist = [1,\n")
    assert (read.claim("before").value, read.problems[0][:31]) == ("1", "line 2: a bracket is not closed")


@pytest.mark.parametrize(
    ("template", "keys"),
    [
        ("{{ .Values.a.b | quote }}", ["a.b"]),
        ("{{ with .Values.a }}{{ .b }}{{ $.Values.c }}{{ else }}{{ .d }}{{ end }}{{ .e }}", ["a", "a.b", "c"]),
        ("{{ $v := .Values.a | default dict }}{{ if $v.on }}{{ $v.b }}{{ end }}", ["a", "a.on", "a.b"]),
        ("{{ range $i, $v := .Values.a }}{{ .b }}{{ $v.c }}{{ $i.d }}{{ end }}{{ .e }}", ["a", "a.*.b", "a.*.c"]),
        ('{{ index .Values.a "b-c" }}{{ printf ".Values.d" }}{{/* .Values.e */}}', ["a.b-c"]),
        ('{{ with include "x" .Values.a }}{{ .b }}{{ end }}', ["a"]),
    ],
)
def test_a_helm_template_reads_values(template, keys):
    assert [key.removeprefix(".Values.") for key, _ in Read("helm", template).values("read")] == keys


def test_rails_and_symfony_read_variables_in_yaml():
    read = Read(
        "yaml",
        """
        pool: <%= ENV.fetch("POOL_SIZE") { 5 } %>
        wait: '%env(int:MAIL_WAIT)%'
        from: '%shop.sender%'
        env(MAIL_WAIT): 30
        """,
    )
    assert read.values("read") == [("POOL_SIZE", "5"), ("MAIL_WAIT", None), ("shop.sender", None)]
    assert read.values("declared") == [("MAIL_WAIT", "30")]


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("gradle", "dependencies {\n  implementation 'org.acme:bolt:1.0'\n}"),
        ("gradle", 'dependencies {\n  testImplementation(platform("org.acme:bolt:$v"))\n}'),
        ("gradle", "compile group: 'org.acme', name: 'bolt', version: '1.0'"),
        ("xml", '<ivy-module><dependency org="org.acme" name="bolt" rev="1.0"/></ivy-module>'),
    ],
)
def test_dependencies_are_named_as_in_maven(format, text):
    assert Read(format, text).dependencies() == ["org.acme:bolt"]


@pytest.mark.parametrize(
    ("path", "format"),
    [
        ("helm/common.yaml.gotmpl", "yaml"),
        ("config/database.yml.erb", "yaml"),
        ("app.conf.j2.example", "ini"),
        ("env.d/development/mail", "dotenv"),
        ("mail.dist", "dotenv"),
        ("boards/s3-sdkconfig.defaults", "dotenv"),
        ("sdkconfig.defaults.esp32s3", "dotenv"),
        ("chart/templates/NOTES.txt", "helm"),
        ("CMakeLists.txt", "cmake"),
        ("Makefile.am", "make"),
        ("app/build.gradle.kts", "gradle"),
        ("prod.auto.tfvars", "hcl"),
        ("notes/mail", "text"),
    ],
)
def test_the_name_gives_the_format(path, format):
    assert describe_file(path, "# Mail .Values\nMAIL_PORT=25\n").format == format


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("devicetree", 'wifi { password = "§"; };'),
        ("make", 'CFLAGS += -DWIFI_PASSWORD=\\"§\\"'),
        ("make", "DB_PASSWORD ?= §"),
        ("cmake", "set(DB_PASSWORD §)"),
        ("cmake", 'set(DB_PASSWORD "§" CACHE STRING "")'),
        ("ini", "[env]\nbuild_flags =\n  -DOTA_PASSWORD='\"§\"'"),
        ("hcl", 'variable "db_password" {\n  type = string\n  default = "§"\n}'),
        ("hcl", 'passwords = {\n  admin = "§"\n}'),
        ("helm", '{{ .Values.password | default "§" }}'),
        ("gradle", "storePassword '§'"),
        ("yaml", 'a: <%= ENV.fetch("DB_PASSWORD") { "§" } %>'),
        ("yaml", "env(DB_PASSWORD): §"),
        ("ruby", 'a = ENV.fetch("DB_PASSWORD") { "§" }'),
        ("ruby", "API_TOKEN = %q(§)"),
        ("php", "<?php return ['password' => env('DB_PASSWORD', '§')];"),
        ("lua", "local secret = [[§]]"),
        ("lua", "-- password = §"),
        ("kotlin", 'val a = mapOf("password" to "§")'),
        ("kotlin", 'val password: String = "§"'),
        ("scala", 'val a = Map("password" -> "§")'),
        ("scala", 'val a = sys.env.get("DB_PASSWORD").getOrElse("§")'),
        ("vue", '<login password="§" />'),
    ],
)
def test_secrets_are_masked(format, text):
    masked = mask_secrets(text.replace("§", "plum7tree") + "\n", format)
    assert "plum7tree" not in masked
    assert masked.startswith(text[: text.index("§") - 1])


@pytest.mark.parametrize(
    ("format", "text", "outside"),
    [
        ("vue", "<p>\n</p>\n<script>\nconst WAIT = 3\n</script>\n", {1, 2, 3, 6}),
        ("php", "<p>\n<?php\n$wait = 3;\n?>\n</p>\n", {1, 2, 5, 6}),
    ],
)
def test_no_comment_may_be_put_into_markup(format, text, outside):
    assert reread(format, text).enclosed_lines == outside
