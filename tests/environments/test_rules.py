from ctx_lsp.analysis.conflicts.queries import all_findings

OVENS = """
    //- bakery/settings.py
    class Base(Configuration):
        OVEN_PREHEAT_MINUTES = int(os.getenv("OVEN_PREHEAT_MINUTES", {base}))

    class Development(Base):
        OVEN_PREHEAT_MINUTES = 1

    class Holiday(Base):
        OVEN_PREHEAT_MINUTES = values.IntegerValue(
            90, environ_name="OVEN_PREHEAT_MINUTES"
        )
    //- docs/ovens.md
    | Option | Default |
    |---|---|
    | OVEN_PREHEAT_MINUTES | 25 |
"""


def test_an_override_is_no_default(project):
    assert all_findings(project.write(OVENS.format(base=25)).snapshot()) == []


def test_the_base_still_contradicts_the_docs(project):
    (finding,) = all_findings(project.write(OVENS.format(base=20)).snapshot())
    assert sorted(each.value for each in finding.locations) == ["20", "25"]


def test_a_conflict_names_the_environments_that_it_holds_in(project):
    project.write("""
        //- src/main/resources/application.yml
        oven:
          preheat-timeout-ms: 300
        //- src/main/resources/application-night.yml
        oven:
          preheat-timeout-ms: ${PREHEAT}
        //- src/main/resources/application-day.yml
        oven.trays: 4
        //- src/main/java/Oven.java
        class Oven {
            static final int OVEN_PREHEAT_TIMEOUT_MS = 500;
        }
    """)
    (finding,) = all_findings(project.snapshot())
    assert finding.environments == ("day", "default")
    assert finding.message.endswith("sets 300 ms (in day and default)")
