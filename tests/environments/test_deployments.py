import pytest

from ctx_lsp.analysis.environments.queries import problems_in, values_named
from tests.environments.asking import check

MODES = """
    //- .env
    TILE_SIZE=1
    TILE_HOST="maps" # the usual one
    TILE_URL=https://${TILE_HOST}/t
    //- .env.local
    TILE_SIZE=2
    //- .env.production
    TILE_SIZE=3
    //- .env.example
    TILE_SIZE=4
    //- map.js
    const zoom = process.env.TILE_ZOOM || 14;
    //- tiles.py
    class Tiles(BaseSettings):
        model_config = SettingsConfigDict(env_prefix="TILE_")
        cache_days: int = 30
"""


@pytest.mark.parametrize(
    ("marker", "size", "url"),
    [
        ("vite.config.js", "3", "https://maps/t"),
        ("next.config.js", "2", "https://maps/t"),
        ("artisan", "3", "-"),
        ("notes.txt", "?.env.production", "https://maps/t"),
    ],
)
def test_each_loader_has_its_order_of_dotenv_files(project, marker, size, url):
    project.write_file(marker, "\n")
    check(
        project,
        MODES,
        f"""
        TILE_SIZE @ production = {size}
        TILE_URL @ production = {url}
        TILE_ZOOM @ production = 14
        TILE_CACHE_DAYS @ production = 30
        """,
    )


def test_a_dotenv_value_is_stated_only_where_loaders_agree(project):
    check(
        project,
        """
        //- .env
        TILE_INK=#fff
        TILE_PAGE=map#top
        TILE_PAPER="#eee" # light
        TILE_SIZE=3 # or #4
        TILE_RAW='${TILE_SIZE}'
        TILE_PRICE=5$$
        """,
        """
        TILE_INK @ default = ?.env
        TILE_PAGE @ default = ?.env
        TILE_PAPER @ default = #eee
        TILE_SIZE @ default = 3
        TILE_RAW @ default = ?.env
        TILE_PRICE @ default = ?.env
        """,
    )


def test_compose(project):
    check(
        project,
        """
        //- .env
        LANES=6
        ONLY_FOR_FILLING=5
        //- Dockerfile
        FROM scratch AS base
        ARG DEPTH=2
        ENV POOL_DEPTH=$DEPTH \\
            POOL_NAME="the deep end"
        FROM base AS tuned
        ENV POOL_HEAT 28
        FROM scratch
        ENV POOL_HEAT=0
        //- pool.py
        import os
        print(os.getenv("ONLY_FOR_FILLING", "1"), os.getenv("POOL_SLIDES", "2"))
        //- compose.yaml
        services:
          pool:
            build: {context: ., target: tuned, args: {DEPTH: 3}}
            environment:
              POOL_LANES: ${LANES:-4}
              POOL_GUARD: ${GUARD}
              POOL_OPEN: 9
        //- compose.override.yaml
        services:
          pool:
            environment: [POOL_OPEN=10]
        //- compose.gala.yaml
        services:
          pool:
            environment: {POOL_LANES: 8, POOL_MUSIC: on}
        //- compose.closed.yaml
        services:
          pool: {env_file: absent.env}
        """,
        """
        POOL_DEPTH @ gala = 3
        POOL_NAME @ default = the deep end
        POOL_HEAT @ default = 28
        POOL_LANES @ default = 6
        POOL_LANES @ gala = 8
        POOL_GUARD @ default = ?compose.yaml
        POOL_OPEN @ default = 10
        POOL_OPEN @ gala = 9
        ONLY_FOR_FILLING @ default = 1
        POOL_SLIDES @ closed = ?compose.closed.yaml
        POOL_HEAT @ closed = ?compose.closed.yaml
        POOL_MUSIC @ closed = ?compose.closed.yaml
        POOL_OPEN @ closed = 9
        """,
    )


CHART = """
    //- chart/Chart.yaml
    {apiVersion: v2, name: hive, version: 1.0.0}
    //- chart/values.yaml
    hive: {frames: 10, word: hunter2hunter2}
    extra: {HIVE_SMOKE: low}
    queen: {cells: 4}
    //- chart/values-summer.yaml
    hive: {frames: 24}
    extra: {HIVE_SMOKE: null}
    //- chart/templates/app.yaml
    kind: Deployment
    metadata: {name: hive}
    spec:
      template:
        spec:
          containers:
            - name: hive
              env:
                - name: HIVE_FRAMES
                  value: {{ .Values.hive.frames | quote }}
                - name: HIVE_PASSWORD
                  value: {{ .Values.hive.word | quote }}
                - name: HIVE_ID
                  value: {{ randAlphaNum 5 | quote }}
                - name: HIVE_NAME
                  value: {{ .Release.Name }}
                {{- if .Capabilities.APIVersions.Has "v2" }}
                - name: HIVE_NEW
                  value: "1"
                {{- end }}
                {{- range $name, $value := .Values.extra }}
                - name: {{ $name }}
                  value: {{ $value | quote }}
                {{- end }}
    //- chart/charts/queen/Chart.yaml
    {apiVersion: v2, name: queen, version: 1.0.0}
    //- chart/charts/queen/values.yaml
    cells: 1
    //- chart/charts/queen/templates/pod.yaml
    kind: Pod
    metadata: {name: queen}
    spec:
      containers:
        - env: [{name: QUEEN_CELLS, value: "{{ .Values.cells }}"}]
"""


def test_helm(project):
    snapshot = check(
        project,
        CHART,
        """
        HIVE_FRAMES @ summer = 24
        HIVE_FRAMES @ default = 10
        hive.frames @ summer = 24
        HIVE_SMOKE @ default = low
        HIVE_SMOKE @ summer = -
        QUEEN_CELLS @ summer = 4
        HIVE_ID @ summer = ?app.yaml
        HIVE_NAME @ summer = ?app.yaml
        HIVE_NEW @ summer = ?app.yaml
        HIVE_PASSWORD @ summer = ?values.yaml
        """,
    )
    (frames,) = values_named(snapshot, "HIVE_FRAMES", "summer").in_force
    assert frames.winner[1:4] == ("24", "chart/values-summer.yaml", 1)
    assert frames.winner.via == (("chart/templates/app.yaml", 10),)
    assert [each[1:4] for each in frames.overridden] == [("10", "chart/values.yaml", 1)]


def test_a_template_that_is_not_there_may_set_what_comes_before_it(project):
    unseen = '{{- include "library.env" . | nindent 12 }}\n                - name: HIVE_ID'
    check(
        project,
        CHART.replace("- name: HIVE_ID", unseen),
        "HIVE_FRAMES @ summer = ?app.yaml\nHIVE_SMOKE @ default = low",
    )


def test_a_template_that_includes_itself_is_a_message(project):
    loop = """
    //- chart/templates/loop.yaml
    {{- define "again" }}{{ include "again" . }}{{ include "again" . }}{{ end }}{{ include "again" . }}
    """
    snapshot = project.write(CHART + loop).snapshot()
    assert [each.message for each in problems_in(snapshot, ["summer"])] == ["line 1: a template includes itself"]


def test_kustomize(project):
    snapshot = check(
        project,
        """
        //- k8s/base/kustomization.yaml
        resources: [app.yaml]
        configMapGenerator:
          - {name: tram, literals: [TRAM_CARS=2, TRAM_LINE=red]}
        //- k8s/base/app.yaml
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: tram}
        spec:
          replicas: 1
          template:
            spec:
              containers:
                - name: tram
                  envFrom: [{configMapRef: {name: tram}}]
                  env:
                    - {name: TRAM_STOPS, value: "11"}
                    - {name: TRAM_SIGN, value: "$(TRAM_LINE) line"}
        //- k8s/overlays/test/kustomization.yaml
        resources: [../../base]
        replicas: [{name: tram, count: 3}]
        configMapGenerator:
          - {name: tram, behavior: merge, literals: [TRAM_CARS=5]}
        patches:
          - target: {kind: Deployment}
            patch: |
              - {op: replace, path: /spec/template/spec/containers/0/env/0/value, value: "14"}
        //- k8s/overlays/loop/kustomization.yaml
        resources: [../../base, ../loop, gone.yaml]
        """,
        """
        TRAM_CARS @ test = 5
        TRAM_CARS @ default = 2
        TRAM_STOPS @ test = 14
        TRAM_SIGN @ test = red line
        replicas @ test = 3
        TRAM_STOPS @ loop = ?kustomization.yaml
        """,
    )
    assert [each.message for each in problems_in(snapshot, ["loop"])] == [
        "line 1: k8s/overlays/loop/gone.yaml is not in the workspace",
        "line 1: k8s/overlays/loop/kustomization.yaml includes itself",
    ]


def test_listed_files_override_in_their_order(project):
    check(
        project,
        """
        //- .ctx-lsp.toml
        [environments.north]
        files = ["conf/base.toml", "./conf/north.yaml", "conf/last.ini"]
        [environments.south]
        files = ["conf/base.toml", "conf/south.toml"]
        //- conf/base.toml
        [barge]
        length = 30
        draft = 2
        name = "Ada"
        //- conf/north.yaml
        barge: {length: 45, draft: 3}
        //- conf/last.ini
        [barge]
        draft = 4
        """,
        """
        barge.length @ north = 45
        barge.draft @ north = 4
        barge.name @ north = Ada
        length @ north = 45
        barge.length @ south = ?.ctx-lsp.toml
        """,
    )


def test_a_dotenv_file_beside_compose_fills_its_placeholders_or_is_a_services_own(project):
    check(
        project,
        """
        //- .env
        LANES=2
        //- .env.race
        LANES=8
        //- .env.lesson
        POOL_FLOATS=20
        POOL_LANES=1
        //- compose.yaml
        services:
          pool:
            image: pool
            env_file: .env.lesson
            environment: {POOL_LANES: "${LANES}"}
        """,
        """
        POOL_LANES @ race = 8
        POOL_LANES @ default = 2
        POOL_LANES @ lesson = 2
        POOL_FLOATS @ lesson = 20
        """,
    )


def test_dotenv_names_the_default_compose_files_and_leaves_the_mode_to_the_starter(project):
    check(
        project,
        """
        //- .env
        COMPOSE_FILE=compose.yaml:compose.calm.yaml
        //- compose.yaml
        services:
          buoy: {image: buoy, environment: {WAVE_HEIGHT: 1}}
        //- compose.calm.yaml
        services:
          buoy: {environment: {WAVE_HEIGHT: 0}}
        //- web/.env.development
        TIDE=low
        //- web/index.js
        const mode = process.env.NODE_ENV ?? "production";
        const depth = process.env.WATER_DEPTH || process.env.TIDE || "deep";
        """,
        """
        WAVE_HEIGHT @ default = 0
        NODE_ENV @ development = -
        WATER_DEPTH @ development = ?index.js
        """,
    )
