from ctx_lsp.analysis.environments.queries import all_environments, problems_in, table_of, values_named
from tests.environments.asking import check


def test_spring_orders_files_documents_groups_and_imports(project):
    check(
        project,
        """
        //- src/main/resources/application.yml
        spring:
          config.import: optional:classpath:extra.properties
          profiles:
            active: local
            group:
              live: [cloud, audit]
        kiln:
          max-heat: 900
          fan: 1
          vents: 2
          label: ${kiln.fan}-fans
          probe: ${KILN_SENSOR}
          pause: ${KILN_REST:15}
          build: @project.version@
          zones: [a, b]
        ---
        spring.config.activate.on-profile: "cloud & !audit"
        kiln.fan: 7
        ---
        spring.config.activate.on-profile: audit | local
        kiln.fan: 8
        //- src/main/resources/extra.properties
        kiln.vents=5
        //- src/main/resources/application-cloud.yml
        kiln:
          maxHeat: 1100
          door: yaml
        //- src/main/resources/application-cloud.properties
        kiln.door=properties
        #---
        spring.config.activate.on-profile=audit
        kiln.door=audited
        //- src/test/resources/application.yml
        kiln.soak-minutes: 1
        //- src/main/java/Kiln.java
        class Kiln {
            @Value("${kiln.soak-minutes:45}") int soak;
            @Value("${kiln.mode:slow}") String mode;
        }
        //- src/main/java/Glaze.java
        @ConfigurationProperties(prefix = "glaze")
        class Glaze {
            private int coatCount = 3;
        }
        """,
        """
        kiln.max-heat @ cloud = 1100
        KILN_MAXHEAT @ live = 1100
        kiln.max-heat @ default = 900
        kiln.fan @ cloud = 7
        kiln.fan @ live = 8
        kiln.fan @ default = 8
        kiln.label @ cloud = 7-fans
        kiln.vents @ cloud = 5
        kiln.door @ cloud = properties
        kiln.door @ live = audited
        kiln.door @ default = -
        kiln.probe @ cloud = ?application.yml
        kiln.pause @ cloud = 15
        KILN_REST @ cloud = 15
        kiln.build @ cloud = ?application.yml
        kiln.zones @ cloud = [a, b]
        kiln.soak-minutes @ cloud = 45
        kiln.mode @ cloud = slow
        glaze.coat-count @ cloud = 3
        """,
    )


def test_variables_of_a_deployment_of_the_same_name_reach_spring(project):
    check(
        project,
        """
        //- src/main/resources/application.properties
        kiln.max-heat=900
        kiln.pause=${KILN_REST:15}
        kiln.fan=1
        kiln.vents=2
        //- src/main/resources/application-live.properties
        kiln.max-heat=1000
        kiln.fan=2
        //- Dockerfile
        FROM scratch
        //- compose.yaml
        services:
          kiln: {build: .}
          db: {image: postgres, env_file: missing.env}
        //- compose.live.yaml
        services:
          kiln:
            command: --kiln.vents=9
            environment: [KILN_MAX_HEAT=1200, KILN_REST=30, KILN_VENTS=4]
        //- compose.rehearsal.yaml
        services:
          kiln:
            environment: {SPRING_PROFILES_ACTIVE: live}
        """,
        """
        kiln.max-heat @ live = 1200
        kiln.pause @ live = 30
        kiln.fan @ live = 2
        kiln.vents @ live = 9
        kiln.max-heat @ rehearsal = 1000
        kiln.max-heat @ default = 900
        """,
    )


def test_what_spring_cannot_see_is_unknown(project):
    snapshot = check(
        project,
        """
        //- pom.xml
        <project/>
        //- application.properties
        a.first=${a.second}
        a.second=${a.first}
        a.plain=1
        //- application-remote.properties
        spring.config.import=configserver:http://config
        //- application-broken.yml
        a: [
        """,
        """
        a.first @ default = ?application.properties
        a.plain @ default = 1
        a.plain @ remote = ?application-remote.properties
        a.plain @ broken = ?application-broken.yml
        """,
    )
    assert {each.path for each in problems_in(snapshot, ["broken"])} == {
        "application.properties",
        "application-broken.yml",
    }


def test_dotnet(project):
    snapshot = check(
        project,
        """
        //- Ferry/appsettings.json
        { // Crossings
          "Ferry": {"Seats": 40, "Dock": "north", "Stops": ["a", "b"], "Crew": 3},
        }
        //- Ferry/appsettings.Production.json
        {"ferry": {"seats": 90, "Stops": ["c"]}}
        //- Ferry/appsettings.Staging.json
        {"Ferry:Dock": "south"}
        //- Ferry/Program.cs
        class P { void Run() { var delay = configuration.GetValue<int>("Ferry:DelayMinutes", 12); } }
        //- Ferry/HornOptions.cs
        public class HornOptions
        {
            public int BlastSeconds { get; set; } = 7;
        }
        //- Ferry/Startup.cs
        services.Configure<HornOptions>(configuration.GetSection("Horn"));
        var decks = configuration.GetSection("Ferry").GetValue<int>("DeckCount", 2);
        //- compose.production.yaml
        services:
          ferry:
            image: ferry
            environment: {FERRY__CREW: 6}
        """,
        """
        Ferry:Seats @ Production = 90
        Ferry.Seats @ staging = 40
        Ferry__Dock @ Staging = south
        Ferry:Stops:0 @ Production = c
        Ferry:Stops:1 @ Production = b
        Ferry:Crew @ Production = 6
        Ferry:Crew @ Staging = 3
        Ferry:DelayMinutes @ Staging = 12
        Ferry:DeckCount @ Staging = 2
        Horn:BlastSeconds @ Staging = 7
        Ferry:BlastSeconds @ Staging = -
        """,
    )
    assert all_environments(snapshot)[0][:2] == ("Production", (".NET", "Compose"))


def test_rails(project):
    check(
        project,
        """
        //- config/application.rb
        module Loom
          class Application < Rails::Application
            config.x.spools = 4 # each
            config.time_zone = "UTC"
            config.x.shuttle = 1
          end
        end
        //- config/environments/production.rb
        Rails.application.configure do
          config.x.spools = 16
          config.log_level = ENV.fetch("LOOM_LOG", "warn")
          config.x.threads = ENV.fetch("LOOM_THREADS") { 5 }.to_i
          if ENV["FAST"]
            config.x.shuttle = 2
          end
          config.x.stamp = Time.now
        end
        //- config/environments/staging.rb
        require_relative "production"
        //- config/environments/development.rb
        Rails.application.configure do
          config.log_level = :debug
        end
        //- config/initializers/config.rb
        Config.setup do |config|
          config.use_env = true
          config.env_prefix = "LOOM"
          config.env_separator = "__"
        end
        //- config/database.yml
        default: &default
          pool: <%= ENV.fetch("LOOM_POOL") { 5 } %>
        development:
          <<: *default
        production:
          <<: *default
          timeout: 800
        //- config/settings.yml
        weave: {width: 60, height: 2}
        time_zone: CET
        //- config/settings/production.yml
        weave: {width: 120}
        //- .env.production
        LOOM_POOL=25
        LOOM__WEAVE__HEIGHT=9
        """,
        """
        config.x.spools @ production = 16
        spools @ staging = 16
        spools @ development = 4
        Rails.configuration.time_zone @ production = UTC
        Settings.time_zone @ production = CET
        log_level @ production = warn
        log_level @ development = :debug
        x.threads @ production = 5
        LOOM_THREADS @ production = 5
        x.shuttle @ production = ?production.rb
        x.stamp @ production = ?production.rb
        database.pool @ production = 25
        pool @ development = 5
        Settings.weave.width @ production = 120
        weave.width @ development = 60
        weave.height @ production = 9
        """,
    )


def test_django_modules(project):
    check(
        project,
        """
        //- mill/settings/base.py
        import os
        KB = 1024
        SACK_LIMIT = 20
        UPLOAD_BYTES = 4 * KB
        STONE_RPM = int(os.getenv("MILL_RPM", "110"))
        GRAIN = "rye"
        STORES = {"default": {"AGE": 0, "HOST": "here"}}
        EXTRAS = ["a"]
        COPY = SACK_LIMIT
        CELLS = {"kept": 1}
        //- mill/settings/live.py
        from .base import *
        SACK_LIMIT = 75
        STORES["default"]["AGE"] = 600
        EXTRAS += ["b"]
        OWNER = os.environ["MILL_OWNER"]
        if os.getenv("WHEAT"):
            GRAIN = "wheat"
        try:
            from .private import *
        except ImportError:
            pass
        //- mill/settings/trial.py
        from mill.settings.live import *
        STORES = {"default": {"HOST": "there"}}
        CELLS = {**CELLS, "more": 2}
        //- compose.night.yaml
        services:
          mill:
            image: mill
            environment: {DJANGO_SETTINGS_MODULE: mill.settings.live, MILL_RPM: 70}
        """,
        """
        SACK_LIMIT @ live = 75
        SACK_LIMIT @ trial = 75
        SACK_LIMIT @ default = 20
        SACK_LIMIT @ night = 75
        COPY @ live = 20
        UPLOAD_BYTES @ live = 4 * 1024
        STONE_RPM @ live = 110
        STONE_RPM @ night = 70
        MILL_RPM @ live = 110
        STORES.default.AGE @ live = 600
        STORES.default.AGE @ trial = -
        EXTRAS @ live = ?live.py
        CELLS.kept @ trial = ?trial.py
        CELLS.more @ trial = 2
        OWNER @ live = ?live.py
        GRAIN @ live = ?live.py
        """,
    )


def test_settings_classes(project):
    check(
        project,
        """
        //- config.py
        class Config:
            OVEN_SLOTS = values.IntegerValue(6)
            TRAY_COUNT = 2
            SHELVES = ["top"]
            LAMPS = 1

        class Quiet:
            TRAY_COUNT = 0

        class ProductionConfig(Config):
            TRAY_COUNT = 12

        class StagingConfig(Quiet, ProductionConfig):
            def __init__(self):
                self.SHELVES += ["low"]

        Config.LAMPS = 3
        //- .env.production
        DJANGO_OVEN_SLOTS=9
        """,
        """
        TRAY_COUNT @ production = 12
        TRAY_COUNT @ ProductionConfig = 12
        TRAY_COUNT @ staging = 0
        OVEN_SLOTS @ production = 9
        OVEN_SLOTS @ staging = 6
        SHELVES @ staging = ?config.py
        LAMPS @ production = ?config.py
        """,
    )


def test_a_container_chooses_profiles_through_placeholders_and_arguments(project):
    check(
        project,
        """
        //- src/main/resources/application.properties
        spring.profiles.active=${KILN_STAGE:calm}
        spring.profiles.include=${KILN_EXTRAS:}
        kiln.fan=1
        //- src/main/resources/application-calm.properties
        kiln.fan=2
        //- src/main/resources/application-hot.properties
        kiln.fan=3
        kiln.vents=3
        //- src/main/resources/application-lit.properties
        kiln.lamp=on
        //- src/main/resources/application-boxed.properties
        kiln.box=yes
        //- Dockerfile
        FROM scratch
        ENTRYPOINT ["java", "-Dspring.profiles.include=boxed"]
        //- compose.yaml
        services:
          kiln:
            image: kiln
            environment: {KILN_STAGE: hot, KILN_EXTRAS: lit, KILN_VENTS: 6}
        """,
        """
        kiln.fan @ default = 3
        kiln.lamp @ default = on
        kiln.box @ default = yes
        kiln.vents @ hot = 6
        kiln.fan @ calm = 2
        kiln.lamp @ calm = -
        """,
    )


def test_only_the_containers_that_can_run_a_program_count(project):
    check(
        project,
        """
        //- src/main/resources/application.properties
        spring.profiles.include=${KILN_EXTRAS:}
        kiln.fan=1
        //- src/main/resources/application-lit.properties
        kiln.lamp=on
        //- app/Dockerfile
        FROM eclipse-temurin
        //- web/Dockerfile
        FROM nginx
        //- compose.built.yaml
        services:
          app: {build: {dockerfile: app/Dockerfile}, environment: [KILN_FAN=5]}
          web: {build: {dockerfile: web/Dockerfile}}
        //- compose.pulled.yaml
        services:
          app: {image: app, environment: [KILN_EXTRAS=lit]}
          db: {image: postgres}
        """,
        """
        kiln.fan @ built = 5
        kiln.fan @ pulled = 1
        kiln.lamp @ pulled = on
        """,
    )


def test_a_lone_subclass_that_only_adds_settings_is_no_environment(project):
    project.write("""
        //- oven/settings.py
        class LoggingSettings(BaseSettings):
            LOG_LINES: int = 80

        class OvenSettings(LoggingSettings):
            TRAY_COUNT: int = 4
        """)
    assert all_environments(project.snapshot()) == []


def test_spring_replaces_a_list_whole(project):
    check(
        project,
        """
        //- src/main/resources/application.yml
        tram:
          stops: [quay, mill]
        //- src/main/resources/application.properties
        tram.cars[0]=red
        tram.cars[1]=blue
        //- src/main/resources/application-night.properties
        tram.stops[0]=depot
        tram.cars[0]=grey
        //- src/main/resources/application-fair.yml
        tram:
          cars: [gold]
        //- compose.night.yaml
        services:
          tram:
            build: .
            environment: {SPRING_PROFILES_ACTIVE: night, TRAM_CARS_0: black}
        //- compose.yaml
        services:
          tram:
            build: .
        """,
        """
        tram.stops @ fair = [quay, mill]
        tram.stops @ night = ?application-night.properties
        tram.stops[0] @ night = depot
        tram.stops[0] @ fair = ?application.yml
        tram.cars[0] @ night = black
        tram.cars[1] @ default = blue
        tram.cars[1] @ night = -
        tram.cars[1] @ fair = ?application-fair.yml
        """,
    )


def test_a_value_is_masked_where_it_reaches_a_secrets_name(project):
    snapshot = check(
        project,
        """
        //- manage.py
        //- site/settings/base.py
        INSTALLED_APPS = []
        LOGIN = "qx7heronWing"
        EMAIL_HOST_PASSWORD = LOGIN
        REQUIRE_PASSWORD = True
        //- site/settings/prod.py
        from .base import *
        //- platformio.ini
        [common]
        word = qx7heronWing
        [env:buoy]
        build_flags = -DOTA_PASSWORD=${common.word}
        //- fw/Kconfig
        config BUOY_PASSWORD
            bool "Ask for one"
        //- fw/prj.conf
        CONFIG_BUOY_PASSWORD=y
        """,
        """
        EMAIL_HOST_PASSWORD @ prod = ?base.py
        REQUIRE_PASSWORD @ prod = True
        OTA_PASSWORD @ buoy = ?platformio.ini
        CONFIG_BUOY_PASSWORD @ default = y
        """,
    )
    for name in ("EMAIL_HOST_PASSWORD", "OTA_PASSWORD"):
        assert "heron" not in repr(values_named(snapshot, name).in_force)


def test_an_import_or_an_update_of_the_module_may_replace_a_setting(project):
    check(
        project,
        """
        //- manage.py
        //- site/settings/base.py
        INSTALLED_APPS = []
        SEATS = 40
        DOORS = {"front": 1}
        //- site/settings/dev.py
        from .base import *
        from .base import SEATS
        //- site/settings/prod.py
        from .base import *
        from depot import DOORS, SEATS
        //- site/settings/staging.py
        from .base import *
        vars().update(load())
        BELLS = 2
        """,
        """
        SEATS @ dev = 40
        SEATS @ prod = ?prod.py
        DOORS.front @ prod = ?prod.py
        SEATS @ staging = ?staging.py
        BELLS @ staging = 2
        """,
    )


def test_a_variable_or_an_argument_replaces_a_spring_list_but_one_item_in_dotnet(project):
    check(
        project,
        """
        //- tram/src/main/resources/application.yml
        tram:
          stops: [quay, mill]
          bells: [low, high]
        //- tram/src/main/resources/application.properties
        tram.cars[0]=red
        tram.cars[1]=blue
        tram.crew[0].name=Ada
        tram.crew[0].shift=late
        tram.fares[0]=2
        tram.doors[1]=rear
        tram.stops-shown=4
        //- ferry/appsettings.json
        {"Stops": ["a", "b"]}
        //- compose.yaml
        services:
          tram:
            build: tram
            command: --tram.doors[0]=front
            environment: {TRAM_STOPS_0: depot, TRAM_CARS_0_: black, TRAM_CREW_0_NAME: Bo, TRAM_FARES: "3,4"}
          ferry:
            build: ferry
            environment: {Stops__0: c}
        """,
        """
        tram.stops @ default = ?compose.yaml
        tram.stops-shown @ default = 4
        tram.bells @ default = [low, high]
        tram.cars[0] @ default = black
        tram.cars[1] @ default = -
        tram.crew[0].name @ default = Bo
        tram.crew[0].shift @ default = -
        tram.fares[0] @ default = ?compose.yaml
        tram.doors[1] @ default = -
        Stops:0 @ default = c
        Stops:1 @ default = b
        """,
    )


def test_springs_own_keys_choose_documents_and_are_no_settings(project):
    snapshot = check(
        project,
        """
        //- src/main/resources/application.properties
        spring.profiles.active=calm
        spring.profiles.group.live[0]=cloud
        spring.profiles.group.live[1]=audit
        kiln.log=${spring.profiles.active}.log
        kiln.fan=1
        #---
        spring.config.activate.on-profile=cloud
        kiln.fan=2
        #---
        spring.config.activate.on-profile[0]=calm
        spring.config.activate.on-profile[1]=audit
        kiln.vents=3
        """,
        """
        kiln.fan @ live = 2
        kiln.vents @ live = 3
        kiln.vents @ cloud = -
        kiln.log @ calm = calm.log
        kiln.log @ live = ?application.properties
        """,
    )
    assert [each.name for each in all_environments(snapshot)] == ["audit", "calm", "cloud", "live", "default"]
    assert not [each.name for each in table_of(snapshot, ["cloud", "audit"]) if "activate" in each.name]


def test_a_dotnet_read_without_a_default_is_no_fallback(project):
    snapshot = check(
        project,
        """
        //- appsettings.json
        {"Ferry": {"Seats": 40}}
        //- Program.cs
        var seats = builder.Configuration["Ferry:Seats"];
        var crew = builder.Configuration.GetValue<int>("Ferry:Crew");
        var dock = builder.Configuration["Ferry:Dock"] ?? "east";
        """,
        """
        Ferry:Crew @ default = -
        Ferry:Dock @ default = east
        """,
    )
    assert [each.overridden for each in values_named(snapshot, "Ferry:Seats").in_force] == [()]


def test_a_launch_profile_is_a_local_run_of_its_environment(project):
    snapshot = check(
        project,
        """
        //- Ferry/appsettings.json
        {"Ferry": {"Seats": 40, "Crew": 3}}
        //- Ferry/appsettings.Staging.json
        {"Ferry": {"Crew": 5}}
        //- Ferry/Program.cs
        var tide = Environment.GetEnvironmentVariable("FERRY_TIDE") ?? "low";
        //- Ferry/Properties/launchSettings.json
        {"profiles": {
          "http": {"environmentVariables": {"ASPNETCORE_ENVIRONMENT": "Development", "Ferry__Seats": "4"}},
          "https": {"environmentVariables": {"ASPNETCORE_ENVIRONMENT": "Development", "Ferry__Seats": "4"}},
          "stage": {
            "commandLineArgs": "--Ferry:Seats 8",
            "environmentVariables": {"ASPNETCORE_ENVIRONMENT": "Staging", "FERRY_TIDE": "high"}
          },
          "bare": {"environmentVariables": {"ASPNETCORE_ENVIRONMENT": "Trial"}}
        }}
        //- compose.staging.yaml
        services:
          ferry: {build: Ferry, environment: {Ferry__Seats: 60}}
        """,
        """
        Ferry:Seats @ Development = 4
        Ferry:Seats @ default = 40
        Ferry:Seats @ Staging = 60 | 8
        Ferry:Crew @ Staging = 5
        FERRY_TIDE @ Development = low
        FERRY_TIDE @ Staging = low | high
        """,
    )
    assert [each.name for each in all_environments(snapshot)] == ["Development", "Staging", "default"]
    assert [each.target for each in values_named(snapshot, "Ferry:Seats", "Development").in_force] == ["Ferry/http"]


def test_sources_that_code_adds(project):
    check(
        project,
        """
        //- Ferry/appsettings.json
        {"Ferry": {"Seats": 40, "Crew": 3, "Decks": 1, "Dock": "north"}}
        //- Ferry/tides.json
        {"Ferry": {"Crew": 4}}
        //- Ferry/fleet.Staging.json
        {"Ferry": {"Decks": 2}}
        //- Ferry/Program.cs
        builder.Configuration.AddJsonFile("tides.json").AddJsonFile($"fleet.{stage}.json", optional: true);
        builder.Configuration.AddJsonFile("appsettings.json").AddEnvironmentVariables(prefix: "BOAT_");
        // builder.Configuration.AddAzureKeyVault(vault);
        //- Barge/appsettings.json
        {"Barge": {"Tons": 9}}
        //- Barge/Program.cs
        builder.Configuration.AddAzureKeyVault(vault, credential);
        //- kiln/src/main/resources/application.properties
        kiln.fan=1
        //- kiln/src/main/resources/glaze.properties
        kiln.fan=2
        kiln.coats=3
        //- kiln/src/main/java/Kiln.java
        @PropertySource("classpath:glaze.properties")
        class Kiln {
            @Value("${kiln.coats:1}") int coats;
        }
        //- compose.yaml
        services:
          ferry: {build: Ferry, environment: {BOAT_Ferry__Seats: 60}}
        """,
        """
        Ferry:Seats @ default = 60
        Ferry:Dock @ default = north
        Ferry:Crew @ default = ?tides.json
        Ferry:Decks @ default = ?fleet.Staging.json
        Barge:Tons @ default = ?Program.cs
        kiln.fan @ default = 1
        kiln.coats @ default = ?glaze.properties
        """,
    )


def test_springs_files_outside_the_jar_win(project):
    snapshot = check(
        project,
        """
        //- src/main/resources/application.yml
        kiln:
          fan: 1
          vents: 1
          zones: []
        //- src/main/resources/application-hot.yml
        kiln: {fan: 2, vents: 2}
        //- config/application.properties
        kiln.fan=3
        """,
        """
        kiln.fan @ hot = 3
        kiln.vents @ hot = 2
        """,
    )
    assert [each.winner.line for each in values_named(snapshot, "kiln.zones").in_force] == [4, 4]


def test_what_code_changes_in_place_is_unknown(project):
    check(
        project,
        """
        //- mill/manage.py
        //- mill/settings/base.py
        INSTALLED_APPS = []
        STORES = {"default": {"AGE": 0}}
        GRAIN = os.getenv("MILL_GRAIN", "rye")
        //- mill/settings/live.py
        os.environ.setdefault("MILL_GRAIN", "oat")
        from .base import *
        store = STORES["default"]
        store["AGE"] = 600
        //- loom/config/application.rb
        config.x.yarns = ["silk"]
        config.x.spools = 4
        //- loom/config/environments/production.rb
        config.x.yarns.push("wool")
        """,
        """
        GRAIN @ default = rye
        GRAIN @ live = ?live.py
        STORES.default.AGE @ default = 0
        STORES.default.AGE @ live = ?live.py
        x.yarns @ production = ?production.rb
        x.spools @ production = 4
        """,
    )
