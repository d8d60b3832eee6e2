"""Hover by name alone, through values, and over bodies; and what it says of the places that it leaves out."""

import pytest

from ctx_lsp.analysis.catalog.queries import all_settings, value_hints
from ctx_lsp.analysis.graph.walk import neighbourhood
from ctx_lsp.analysis.pack import pack
from ctx_lsp.analysis.related.queries import related_at, related_to
from ctx_lsp.api.indexed import IndexedWorkspace
from ctx_lsp.lsp.hover_text import HoverText
from ctx_lsp.lsp.markup import PlainText
from ctx_lsp.text.tokens import words
from ctx_lsp.text.words import split_identifier
from ctx_lsp.wire import setting_json
from tests.graph.test_related import hover
from tests.support import Project

WORKSPACE = """
    //- mill/settings.py
    import os
    GRIND = int(os.getenv("MILL_GRIND_LEVEL", "4"))
    LANGUAGE = os.getenv("MILL_LABEL_LANGUAGE", "en")
    LANGUAGES = os.getenv("MILL_LABEL_LANGUAGES", "")
    SCALE = os.getenv("WEIGHER_API_URL")
    //- mill/run.py
    import os
    from mill.settings import GRIND as FINENESS

    class Hopper:
        def __init__(self, config):
            self.refill_weight = config.get("hopper.refill_weight", 30)

        @property
        def threshold(self):
            return self.refill_weight

        def is_low(self, weight):
            return weight < self.threshold

    def start_grinding(log):
        \"\"\"Unlike `MILL_LABEL_LANGUAGE`, this is not read here.\"\"\"
        level = os.getenv("MILL_GRIND_LEVEL", "4")
        log.info("starting", refill_weight=99)
        print(level, FINENESS)
    //- tests/test_run.py
    from mill.run import start_grinding

    def test_start():
        start_grinding(None)
    //- .env
    MILL_GRIND_LEVEL=7
    WEIGHER_API_URL=http://weigher
    SIEVE_SHAKE_COUNT=3
    //- config/mill.yaml
    hopper:
      refill_weight: 30
      port: 7311
    oven:
      port: 7312
    flour:
      dust-alarm-level: 12
    shop:
      api:
        url: http://shop
    //- config/mill-dev.yaml
    oven:
      port: 7412
    hopper:
      port: 7411
    //- README.md
    # Mill

    | Name | Default |
    |---|---|
    | `MILL_LABEL_LANGUAGE` | en |
    | `MILL_LABEL_LANGUAGES` | |
    | `--bran-share` | 8 |
    //- src/main/java/m/Flour.java
    package m;
    @Getter
    @ConfigurationProperties(prefix = "flour")
    class Flour {
        private int dustAlarmLevel;
    }
    //- src/main/java/m/Vent.java
    package m;
    class Vent {
        boolean opens(Flour flour) { return flour.getDustAlarmLevel() > 1; }
    }
    //- lib/sieve.ex
    defmodule Sieve do
      @sieve_shake_count 3
      @bran_share 8
      @shake_count 1
      def shake_all(items) do
        System.get_env("MILL_GRIND_LEVEL")
      end
    end
    //- web/proxy.js
    export default { target: "http://localhost:7311", retries: 7312 };
    """


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, Project(tmp_path_factory.mktemp("names")) as project:
        patch.setenv("CTX_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield project.write(WORKSPACE).workspace()


@pytest.fixture
def snapshot(workspace):
    with workspace.snapshot() as snapshot:
        yield snapshot


def lines_of(related):
    statements = related.setting.statements if related and related.setting else ()
    hits = related.hits if related else ()
    return {f"{each.path}:{each.name_span.line}" for each in statements} | {
        f"{hit.context.path}:{hit.snippet_line}" for hit in hits
    }


@pytest.mark.parametrize(
    ("path", "marked", "shown"),
    [
        ("lib/sieve.ex", "@sieve_|shake", ".env:3"),
        ("lib/sieve.ex", "@bran_|share", "README.md:7"),
        ("lib/sieve.ex", "def shake_|all", ".env:1"),
        ("mill/run.py", "print(le|vel", ".env:1"),
        ("mill/run.py", "level, FINE|NESS", ".env:1"),
        ("mill/run.py", "return self.refill_|weight", "config/mill.yaml:2"),
        ("mill/run.py", "< self.thre|shold", "config/mill.yaml:2"),
        ("src/main/java/m/Vent.java", "getDust|Alarm", "config/mill.yaml:7"),
        ("config/mill.yaml", "dust-|alarm", "src/main/java/m/Vent.java:3"),
        ("web/proxy.js", "tar|get", "config/mill.yaml:3"),
    ],
)
def test_a_name_leads_to_its_line(snapshot, path, marked, shown):
    assert shown in lines_of(hover(snapshot, path, marked))


@pytest.mark.parametrize(
    ("path", "marked", "shown", "hidden"),
    [
        ("config/mill.yaml", "po|rt: 7311", "config/mill.yaml:3", {"config/mill.yaml:5", "config/mill-dev.yaml:2"}),
        ("mill/settings.py", '"MILL_LABEL_|LANGUAGE"', "README.md:5", {"README.md:6", "mill/settings.py:4"}),
        ("mill/settings.py", '"MILL_LABEL_|LANGUAGES"', "README.md:6", {"README.md:5", "mill/settings.py:3"}),
        ("mill/settings.py", '"WEIGHER_|API', ".env:2", {"config/mill.yaml:10"}),
    ],
)
def test_two_settings_stay_two(snapshot, path, marked, shown, hidden):
    found = lines_of(hover(snapshot, path, marked))
    assert shown in found and not hidden & found


def test_a_number_that_is_no_port_leads_nowhere(snapshot):
    assert hover(snapshot, "web/proxy.js", "ret|ries") is None


def test_a_field_of_a_log_call_gives_no_value(snapshot):
    assert "99" not in [each.value for each in related_to(snapshot, "hopper.refill_weight").setting.statements]


def test_an_alias_and_a_sites_data_give_no_value(project):
    project.write("""
        //- Kconfig
        config VALVE_DWELL_TIME
            int "Dwell"
            default 40
        //- valve.h
        #define VALVE_DWELL_TIME CONFIG_VALVE_$0DWELL_TIME
        //- public/table.json
        {"valveDwellTime": 55}
        """)
    statements = related_at(project.snapshot(), *project.cursor).setting.statements
    assert [each.value for each in statements if each.value and each.role != "example"] == ["40"]


def test_a_constant_that_holds_the_key_gives_no_value(project):
    project.write("""
        //- keys.go
        package oven
        const EnvBakeMinutes = "OVEN_BAKE_$0MINUTES"
        func load() string { return os.Getenv(EnvBakeMinutes) }
        //- .env
        OVEN_BAKE_MINUTES=25
        """)
    statements = related_at(project.snapshot(), *project.cursor).setting.statements
    assert [each.value for each in statements if each.value] == ["25"]


def test_a_key_that_a_comment_in_the_body_names_is_related_and_not_read(project):
    project.write("""
        //- link.c
        int open_$0link(void) {
          /* needs CONFIG_LINK_PAIRS, unlike OTHER_WORDS */
          return pair();
        }
        //- prj.conf
        CONFIG_LINK_PAIRS=y
        """)
    related = related_at(project.snapshot(), *project.cursor)
    assert [(hit.context.path, hit.reason) for hit in related.hits] == [("prj.conf", "line 2 names CONFIG_LINK_PAIRS")]
    assert not related.reads


def test_a_read_leads_to_the_doc_that_spells_the_key_as_the_code_does(project):
    project.write("""
        //- Kiln.java
        class Kiln {
          void fi$0re() { load(System.getProperty("kiln.firing.plan.file")); }
        }
        //- docs/shell.md
        # Variables

        * `KILN_FIRING_PLAN_FILE`: the plan
        //- docs/java.md
        # Java

        A program finds its plan through the property `kiln.firing.plan.file`, and must load it first.
        """)
    assert {"docs/shell.md:3", "docs/java.md:3"} <= lines_of(related_at(project.snapshot(), *project.cursor))


def test_each_setting_is_listed_once(snapshot):
    names = [setting.name for setting in all_settings(snapshot)]
    assert len(names) == len(set(names)) and {"MILL_LABEL_LANGUAGE", "hopper.port", "oven.port"} <= set(names)


def test_a_function_has_its_settings_and_its_test_in_hover_and_in_the_graph(snapshot):
    related = hover(snapshot, "mill/run.py", "def start_|grinding")
    assert [(read.name, read.value) for read in related.reads] == [("MILL_GRIND_LEVEL", "7")]
    assert {".env:1", "tests/test_run.py:4"} <= lines_of(related)
    assert related_to(snapshot, related.subject.id).hits == related.hits
    assert {hit.context.id for hit in related.hits} <= {
        context.id for context in neighbourhood(snapshot, related.subject.id).contexts
    }


def test_a_read_through_a_settings_module_shows_the_default_there(project):
    project.write("""
        //- inn/settings.py
        import os
        LATE_ARRIVAL = os.getenv("LATE_ARRIVAL", "no")
        //- inn/desk.py
        from framework import settings
        def check_$0in(guest):
            return settings.LATE_ARRIVAL and guest
        """)
    assert "inn/settings.py:2" in lines_of(related_at(project.snapshot(), *project.cursor))


def test_every_front_end_has_the_same_entry(workspace, snapshot):
    def places(setting):
        return {(each["path"], each["line"], each["role"], each["value"]) for each in setting["locations"]}

    api, name = IndexedWorkspace(workspace), "MILL_GRIND_LEVEL"
    hovered = hover(snapshot, "mill/settings.py", '"MILL_GRIND|_LEVEL').setting
    (on_the_page,) = [setting for setting in all_settings(snapshot) if setting.name == name]
    for other in (api.related(name)["setting"], api.setting(name), setting_json(on_the_page)):
        assert places(other) == places(setting_json(hovered))
    hint = value_hints(snapshot, "mill/settings.py", range(2, 3))[0]
    assert hint.label == "= 7" and hint.source in hovered.statements


def test_a_function_is_named_only_by_its_whole_name(project):
    others = "".join(f"//- far/note{number}.py\n# It keeps spinning.\n" for number in range(5))
    project.write(f"{others}//- wheel.py\ndef is_$0spinning(): ...\n//- README.md\nAsk `is_spinning()` first.\n")
    related = related_at(project.snapshot(), *project.cursor)
    assert lines_of(related) == {"README.md:1"} and not related.unlisted.paths


def test_a_lone_word_of_code_means_only_the_key_of_its_section(project):
    project.write(
        "//- Kettle.java\nclass Kettle {\n  private int po$0rt;\n}\n"
        "//- app.yaml\ntoaster:\n  port: 1\nkettle:\n  port: 2\n//- README.md\n| `port` | 3 |\n"
    )
    assert lines_of(related_at(project.snapshot(), *project.cursor)) == {"app.yaml:4"}


def test_a_common_name_gives_its_nearest_uses_and_counts_the_rest(project):
    uses = "".join(f"//- far/use{number}.py\nprint(options.spool_wind_speed)\n" for number in range(130))
    project.write(
        f"{uses}//- near/a.py\nprint(options.spool_wind_speed)\n//- near/b.py\nprint(options.spool_$0wind_speed)\n"
        "//- app.yaml\nspool_wind_speed: 5\n"
    )
    related = related_at(project.snapshot(), *project.cursor)
    assert {"app.yaml:1", "near/a.py:1"} <= lines_of(related)
    text = HoverText(PlainText(), "file:///w", "near/b.py", 1).of(related, None)
    assert text.endswith(f"Up to {130 - text.count('far/use')} more files name this")
    cut, whole = project.run("related", "spool_wind_speed").stdout, project.run("related", "spool_wind_speed", "--all")
    assert f"\n{132 - cut.count('.py:')} more files name this" in cut
    assert whole.stdout.count(".py:") == 132 and "more files" not in whole.stdout


def test_unsaved_text_is_a_place(project):
    project.write("//- a.ex\n@reel_$0tension_limit 4\n//- notes.md\n# Notes\n")
    workspace = project.workspace()
    workspace.set_buffer("notes.md", "# Notes\n\n- `reel-tension-limit`: how hard the reel pulls.\n")
    with workspace.snapshot() as snapshot:
        assert "notes.md:3" in lines_of(related_at(snapshot, *project.cursor))


@pytest.mark.parametrize(
    ("typed", "meant"), [("MILL_GRIND_LEVLE", "MILL_GRIND_LEVEL"), ("strat_grinding", "start_grinding")]
)
def test_an_unknown_name_suggests_near_ones(workspace, typed, meant):
    assert IndexedWorkspace(workspace).related(typed)["suggestions"][0] == meant


@pytest.mark.parametrize("name", ["i2c_speed", "I2C_SPEED", "log4jLevel", "parseHTTPHeader", "URLs", "sha256Sum"])
def test_names_split_as_the_index_does(name):
    assert list(split_identifier(name)) == words(name)


def test_a_pack_holds_constants_and_overrides(project):
    project.write("""
        //- limits.h
        #define BASE_RPM 900
        #define STALL_RPM (BASE_RPM / 3)
        #define BLINK_MS 250
        //- fan.c
        #include "limits.h"
        /* Raises the alarm when the blades are blocked. */
        int check_blades(int speed) { return speed < STALL_RPM && getenv("FAN_ALARM_TONE"); }
        //- .env
        FAN_ALARM_TONE=low
        //- docker-compose.yml
        services:
          unit:
            environment:
              FAN_ALARM_TONE: shrill
        """)
    text = pack(project.snapshot(), "when are the blades blocked", 2000).markdown
    assert all(part in text for part in ("(BASE_RPM / 3)", "BASE_RPM 900", "shrill")) and "BLINK_MS" not in text


def test_a_module_that_a_string_names_leads_to_its_doc(project):
    project.write("""
        //- shop/app.py
        def mai$0ler():
            return load("shop.jobs.mail:Mailer")
        //- docs/jobs.md
        # Jobs

        Letters are sent by `shop.jobs.mail`, once an hour.
        """)
    assert lines_of(related_at(project.snapshot(), *project.cursor)) == {"docs/jobs.md:3"}
