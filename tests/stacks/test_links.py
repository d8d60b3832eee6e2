"""What hover joins in charts, containers and frameworks, and where imports lead."""

import pytest

from ctx_lsp.analysis.related.queries import related_at
from ctx_lsp.analysis.symbols import find_symbols


def shown(project, files):
    """The places in other files."""
    snapshot = project.write(files).snapshot()
    related = related_at(snapshot, *project.cursor)
    places = [(each.path, each.span.line) for each in related.setting.statements] if related.setting else []
    places += [(hit.context.path, hit.snippet_line) for hit in related.hits]
    return {f"{path}:{line}" for path, line in places if path != project.cursor[0]}


CHARTS = """
//- Chart.yaml
name: yard
dependencies:
  - name: kiln
    alias: oven
//- values.yaml
global:
  zone: north
oven:
  fan:
    ¹speed: 3
pump:
  speed: 4
//- charts/kiln/Chart.yaml
name: kiln
//- charts/kiln/values.yaml
²fan:
  speed: 2
//- charts/kiln/templates/pod.yaml
{{- with .Values.fan }}
a: {{ .³speed }}
{{- end }}
//- charts/kiln/templates/_helpers.tpl
{{ define "zone" }}{{ .Values.global.⁴zone }}{{ end }}
"""


def with_cursor(files, mark):
    return files.replace(mark, "$0").translate(dict.fromkeys(map(ord, "¹²³⁴")))


@pytest.mark.parametrize(
    ("mark", "present", "absent"),
    [
        ("¹", {"charts/kiln/templates/pod.yaml:2"}, set()),
        ("²", {"charts/kiln/templates/pod.yaml:1"}, set()),
        ("³", {"charts/kiln/values.yaml:2", "values.yaml:5"}, {"values.yaml:7"}),
        ("⁴", {"values.yaml:2"}, set()),
    ],
)
def test_a_template_and_its_values_lead_to_each_other(project, mark, present, absent):
    places = shown(project, with_cursor(CHARTS, mark))
    assert (present - places, absent & places) == (set(), set())


RANGES = """
//- apps/yard/Chart.yaml
name: yard
dependencies:
  - name: kiln
    repository: "file://../../lib/kiln"
//- apps/yard/values.yaml
kiln:
  burners:
    left:
      ¹heat: 3
  gates:
    - ²label: east
heat: 9
//- lib/kiln/Chart.yaml
name: kiln
dependencies:
  - {name: yard, repository: file://../../apps/yard}
//- lib/kiln/values.yaml
burners: {}
gates: []
//- lib/kiln/templates/pod.yaml
{{- range $name, $burner := .Values.burners }}
a: {{ $burner.³heat }}
{{- end }}
{{- range .Values.gates }}
b: {{ .⁴label }}
{{- end }}
"""


@pytest.mark.parametrize(
    ("mark", "present", "absent"),
    [
        ("¹", {"lib/kiln/templates/pod.yaml:2"}, {"lib/kiln/templates/pod.yaml:5"}),
        ("²", {"lib/kiln/templates/pod.yaml:5"}, {"lib/kiln/templates/pod.yaml:2"}),
        ("³", {"apps/yard/values.yaml:4", "lib/kiln/values.yaml:1"}, {"apps/yard/values.yaml:7"}),
        ("⁴", {"apps/yard/values.yaml:6", "lib/kiln/values.yaml:2"}, set()),
    ],
)
def test_the_items_of_a_range_in_a_chart_that_another_names_by_its_folder(project, mark, present, absent):
    places = shown(project, with_cursor(RANGES, mark))
    assert (present - places, absent & places) == (set(), set())


def test_a_port_in_code_leads_to_its_own_container(project):
    pod = "apiVersion: v1\nkind: Pod\nmetadata: {{}}\nspec:\n  containers:\n  - image: acme/{}:1\n    {}\n"
    places = shown(
        project,
        "//- kiln/package.json\n{}\n//- kiln/main.js\nconst $0PORT = 7410;\n"
        f"//- ops/kiln.yaml\n{pod.format('kiln', 'ports: [{containerPort: 7411}]')}"
        f"//- ops/pump.yaml\n{pod.format('pump', 'env: [{name: PORT, value: 7420}]')}",
    )
    assert places == {"ops/kiln.yaml:7"}


SPRING = """
//- application.yml
yard:
  ¹kiln:
    fan:
      ²top-speed: 3
//- Yard.kt
@ConfigurationProperties(prefix = "yard")
data class Yard(
    val kiln: Kiln,
)
data class Kiln(val fan: Fan = Fan())
data class Fan(val topSpeed: Int)
"""


@pytest.mark.parametrize(("mark", "place"), [("¹", "Yard.kt:3"), ("²", "Yard.kt:6")])
def test_a_spring_key_leads_to_the_member_that_binds_it(project, mark, place):
    assert place in shown(project, with_cursor(SPRING, mark))


SPRING_IN_MANY_FILES = """
//- application.yml
yard:
  kiln:
    fan:
      ¹speed: 3
  gates:
    east:
      ²size: 2
//- app/Yard.java
import parts.Fan;
@ConfigurationProperties("yard")
record Yard(Kiln kiln, Map<String, Gate> gates) {}
//- app/Kiln.java
import parts.Fan;
class Kiln {
    private final Fan fan = new Fan();
    private int size;
}
//- parts/Fan.java
class Fan {
    private int ³speed;
}
//- app/other/Fan.java
class Fan {
    private int speed;
}
//- app/Gate.kt
data class Gate(val ⁴size: Int = 1)
"""


@pytest.mark.parametrize(
    ("mark", "place"),
    [("¹", "parts/Fan.java:2"), ("²", "app/Gate.kt:1"), ("³", "application.yml:4"), ("⁴", "application.yml:7")],
)
def test_spring_binds_through_types_in_other_files(project, mark, place):
    snapshot = project.write(with_cursor(SPRING_IN_MANY_FILES, mark)).snapshot()
    statements = related_at(snapshot, *project.cursor).setting.statements
    assert {f"{each.path}:{each.span.line}" for each in statements if each.path != project.cursor[0]} == {place}


def test_a_laravel_key_leads_through_its_config_file_to_the_variable(project):
    files = """
    //- app/Feed.php
    <?php $size = config('feed.$0batch_size');
    //- config/feed.php
    <?php return ['batch_size' => env('DIGEST_ROWS', 40)];
    //- .env.example
    DIGEST_ROWS=40
    """
    assert shown(project, files) == {"config/feed.php:1", ".env.example:1"}


def test_a_dotnet_section_leads_to_its_read(project):
    files = """
    //- appsettings.json
    {"Yard": {"$0Kiln": {"Speed": 3}}}
    //- Program.cs
    services.Configure<KilnOptions>(configuration.GetSection("Yard:Kiln"));
    """
    assert shown(project, files) == {"Program.cs:1"}


def test_a_linker_region_leads_to_its_slot_in_a_flash_map(project):
    files = """
    //- app.ld
    MEMORY { $0STAGE (rx) : ORIGIN = 0x4000, LENGTH = 48K }
    //- map.yml
    stage:
      offset: 0x4000
    //- ci.yml
    stage:
      jobs: 2
    """
    assert shown(project, files) == {"map.yml:1"}


def test_an_option_is_a_symbol_under_the_name_that_code_uses(project):
    snapshot = project.write("//- Kconfig\nconfig FAN_STEPS\n  int\n//- a.py\nFAN_STEPS = 1\n").snapshot()
    assert [each.path for each in find_symbols(snapshot, "CONFIG_FAN_STEPS")] == ["Kconfig"]
