import pytest

from ctx_lsp.analysis.environments.queries import values_named
from tests.environments.asking import check

JSON = """SPRING_APPLICATION_JSON: '{"tram": {"seats": 60}}'"""


@pytest.mark.parametrize(
    ("image", "service", "seats"),
    [
        ("", "environment: {TRAM_SEATS: 50, JAVA_OPTS: -Dtram.seats=55}", "55"),
        ("", f"environment: {{TRAM_SEATS: 50, JAVA_OPTS: -Dtram.seats=55, {JSON}}}", "60"),
        ("", f"command: --tram.seats=70, environment: {{{JSON}}}", "70"),
        ("", "environment: {SPRING_APPLICATION_JSON: '{\"tram.doors\": 2}'}", "40"),
        ("", "environment: {SPRING_APPLICATION_JSON: '{\"tram'}", "?compose.yaml"),
        ("", "environment: [SPRING_APPLICATION_JSON]", "?compose.yaml"),
        ("", "environment: {JAVA_TOOL_OPTIONS: -Dtram.seats=55, JAVA_OPTS: -Xmx1g}", "55"),
        ("", "environment: {JAVA_OPTS: '-Xmx${HEAP} -Dtram.seats=55'}", "?compose.yaml"),
        ("", "command: [java, '-Dtram.seats=two more', -jar, a.jar]", "two more"),
        ("", "command: 'java -jar a.jar --tram.seats=${SEATS}'", "?compose.yaml"),
        ("", "command: 'java -jar a.jar --tram.doors=${DOORS}'", "40"),
        ("", "command: java -jar a.jar -Dtram.seats=55", "40"),
        ("", "command: java -jar -Dtram.seats=55 a.jar", "55"),
        ("", "command: wait-for --tram.seats=1 -- java -jar a.jar", "40"),
        ('ENTRYPOINT ["java", "-jar", "a.jar"]', "environment: {JAVA_OPTS: -Dtram.seats=55}", "40"),
        ("ENTRYPOINT java $FLAGS \\\n -jar a.jar", "environment: {FLAGS: -Dtram.seats=55}", "55"),
        ("CMD java -Dtram.seats=${SEATS:-45} -jar a.jar", "environment: {SEATS: 55}", "55"),
        ("ENTRYPOINT java -jar a.jar", "command: --tram.seats=70", "40"),
        ('ENTRYPOINT ["java", "-jar", "a.jar"]\nCMD ["--tram.seats=45"]', "command: []", "40"),
        ('CMD ["--tram.seats=45"]', "entrypoint: java -jar a.jar", "40"),
    ],
)
@pytest.mark.parametrize("origin", ["build: .", "image: tram"])
def test_what_spring_is_started_with(project, image, service, seats, origin):
    project.write_file("Dockerfile", f"FROM eclipse-temurin\n{image}\n")
    project.write_file("compose.yaml", f"services:\n  tram: {{{origin}, {service}}}\n")
    check(project, "//- src/main/resources/application.properties\ntram.seats=40\n", f"tram.seats @ default = {seats}")


def test_dotnet_takes_arguments_but_no_system_property(project):
    check(
        project,
        """
        //- appsettings.json
        {"Ferry": {"Seats": 40, "Crew": 3, "Decks": 1}}
        //- appsettings.Staging.json
        {"Ferry": {"Decks": 2}}
        //- compose.yaml
        services:
          ferry:
            build: .
            command: dotnet Ferry.dll Ferry:Seats=60 -DFerry:Crew=9 --environment Staging
        """,
        """
        Ferry:Seats @ default = 60
        Ferry:Crew @ default = 3
        Ferry:Decks @ default = 2
        """,
    )


def test_a_deployment_is_for_the_project_that_it_is_in(project):
    snapshot = check(
        project,
        """
        //- mill/pyproject.toml
        //- mill/main.py
        rate = os.getenv("POLL_RATE", "5")
        //- mill/docker/compose.panel.yaml
        services:
          web: {image: someone/web, env_file: missing.env}
        //- mill/docker/compose.live.yaml
        services:
          web: {image: someone/web, environment: {POLL_RATE: 6, KILN_FAN: 9}}
        //- kiln/pom.xml
        //- kiln/src/main/java/Kiln.java
        class Kiln { String heat = System.getenv("KILN_HEAT"); }
        //- kiln/src/main/resources/application.properties
        kiln.fan=1
        //- kiln/src/main/resources/application-live.properties
        kiln.fan=2
        //- kiln/compose.yaml
        services:
          app: {image: app, environment: {SPRING_PROFILES_ACTIVE: live, KILN_FAN: 3, TZ: UTC}}
        //- loom/go.mod
        //- loom/main.go
        package main
        var rate = os.Getenv("POLL_RATE")
        //- loom/compose.yaml
        services:
          loom: {build: ., environment: {POLL_RATE: 7}}
        """,
        """
        POLL_RATE @ panel = ?compose.panel.yaml
        kiln.fan @ panel = -
        KILN_HEAT @ panel = -
        TZ @ panel = -
        kiln.fan @ live = 3
        """,
    )
    near = values_named(snapshot, "POLL_RATE", near="loom/main.go").in_force
    assert [(each.environment, each.winner.value) for each in near] == [("default", "7")]


def test_a_start_script_lies_over_the_containers_variables(project):
    check(
        project,
        r"""
        //- src/main/resources/application.properties
        tram.seats=40
        tram.doors=2
        tram.bells=1
        tram.cars=1
        tram.lamps=1
        tram.stops=1
        tram.top_fare=1
        //- docker/start.sh
        #!/bin/sh
        # export TRAM_STOPS=2
        TRAM_STOPS=3 ./migrate
        echo "With TRAM_STOPS=4 set"
        export TRAM_SEATS=${TRAM_SEATS:-45}
        export TRAM_DOORS="${TRAM_DOORS:-3}"
        if [ -f /bell ]; then
          export TRAM_BELLS=2
        fi
        export JAVA_OPTS="$JAVA_OPTS -Dtram.lamps=2"
        exec java $JAVA_OPTS \
          -Dtram.cars=$CARS -jar a.jar
        //- Dockerfile
        FROM eclipse-temurin
        CMD TRAM_TOPFARE=7 /opt/start.sh
        //- compose.yaml
        services:
          tram: {build: ., environment: {TRAM_SEATS: 50, CARS: 4}}
        """,
        """
        tram.seats @ default = 50
        tram.doors @ default = 3
        tram.bells @ default = ?start.sh
        tram.lamps @ default = ?start.sh
        tram.cars @ default = 4
        tram.stops @ default = 1
        tram.top_fare @ default = 7
        """,
    )


def test_arguments_in_manifests_and_of_other_images(project):
    check(
        project,
        """
        //- src/main/resources/application.properties
        tram.seats=40
        server.port=${port:80}
        //- k8s/overlays/live/kustomization.yaml
        resources: [pod.yaml]
        //- k8s/overlays/live/pod.yaml
        kind: Pod
        metadata: {name: tram}
        spec:
          containers:
            - {name: app, image: app, env: [{name: SEATS, value: "90"}], args: ["--tram.seats=$(SEATS)"]}
            - {name: db, image: mysql, args: [--port=3307]}
        """,
        """
        tram.seats @ live = 90
        server.port @ live = 80
        """,
    )


def test_an_option_that_a_template_leaves_open_hides_only_its_own_key(project):
    check(
        project,
        """
        //- src/main/resources/application.properties
        tram.seats=40
        tram.line=a
        //- chart/Chart.yaml
        name: tram
        //- chart/templates/pod.yaml
        kind: Pod
        metadata: {name: tram}
        spec:
          containers:
            - name: app
              args:
                - --tram.line={{ .Release.Namespace }}
        """,
        """
        tram.seats @ default = 40
        tram.line @ default = ?pod.yaml
        """,
    )
