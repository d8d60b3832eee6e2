"""Each platform's order of layers, and how it spells and binds names."""

import re
from collections.abc import Callable
from dataclasses import dataclass

FALLBACK, VARIABLE, ARGUMENT, MOUNTED = "fallback in code", "variable", "argument", "mounted file"
SDK = "SDK"
BASE, PROFILE, LOCAL, LOCAL_PROFILE = "base file", "profile file", "local file", "local profile file"


@dataclass(frozen=True, eq=False)
class Platform:
    name: str
    order: tuple[str, ...]
    """The kinds of layers, weakest first. A kind that is left out has no effect."""
    key: Callable[[str], str] = str
    """Names with one key are one setting."""
    variables: Callable[[str], tuple[str, ...]] = lambda name: ()
    """The variables that set a name, weakest first."""
    selectors: tuple[str, ...] = ()
    """The variables that choose a program's profile, strongest first."""
    unselected: str | None = None
    """The profile of a program that is started with none. None where only its code knows."""
    escapes: tuple[str, ...] = ()
    """Variables that bring in settings from elsewhere."""
    outranking: tuple[str, ...] = ()
    """Likewise, but what they bring wins over the other variables."""
    languages: tuple[str, ...] = ()
    """Those whose reads give a fallback."""
    runtime: str = ""
    """A pattern for the Dockerfile of an image that runs it."""
    fills_from_itself: bool = False
    """Whether a placeholder may name another setting, and not only a variable."""


def _spring_key(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def _spring_variables(name: str) -> tuple[str, ...]:
    dashed = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "-", name).upper().replace(".", "_")
    dashed = dashed.replace("[", "_").replace("]", "")
    return tuple(dict.fromkeys((name, dashed.replace("-", "_"), dashed.replace("-", ""))))


def _dotnet_key(name: str) -> str:
    return re.sub(r"__|\.", ":", name.lower())


def _rails_key(name: str) -> str:
    return re.sub(r"^Rails\.(?:application\.config|configuration)\.", "config.", name).removeprefix("Settings.")


SPRING = Platform(
    "Spring",
    (FALLBACK, "bootstrap file", BASE, PROFILE, MOUNTED, VARIABLE, ARGUMENT, "config server"),
    _spring_key,
    _spring_variables,
    selectors=("SPRING_PROFILES_ACTIVE", "spring.profiles.active"),
    unselected="",
    outranking=("SPRING_APPLICATION_JSON", "spring.application.json"),
    escapes=(
        "SPRING_CONFIG_LOCATION",
        "SPRING_CONFIG_ADDITIONAL_LOCATION",
        "SPRING_CONFIG_ADDITIONALLOCATION",
        "SPRING_CONFIG_IMPORT",
        "spring.config.location",
        "spring.config.additional-location",
    ),
    languages=("java", "kotlin", "scala"),
    runtime=r"java|jdk|jre|temurin|corretto|\.jar",
    fills_from_itself=True,
)
DOTNET = Platform(
    ".NET",
    (FALLBACK, BASE, PROFILE, MOUNTED, VARIABLE, ARGUMENT),
    _dotnet_key,
    lambda name: tuple(dict.fromkeys((name, name.replace(":", "__")))),
    selectors=("DOTNET_ENVIRONMENT", "ASPNETCORE_ENVIRONMENT"),
    unselected="Production",
    languages=("csharp",),
    runtime="dotnet",
)
RAILS = Platform(
    "Rails",
    (BASE, PROFILE, LOCAL, LOCAL_PROFILE, "initializer", VARIABLE),
    _rails_key,
    selectors=("RAILS_ENV", "RACK_ENV"),
    unselected="development",
    runtime="ruby|rails|bundle",
)
DJANGO = Platform(
    "Django",
    ("settings module", "settings class"),
    lambda name: name.removeprefix("settings."),
    selectors=("DJANGO_CONFIGURATION", "DJANGO_SETTINGS_MODULE"),
    runtime=r"python|\bpip|corn\b|manage\.py",
)

VITE = Platform("dotenv", (BASE, LOCAL, PROFILE, LOCAL_PROFILE))
NEXT = Platform("dotenv", (BASE, PROFILE, LOCAL, LOCAL_PROFILE))
LARAVEL = Platform("dotenv", (BASE, PROFILE))
COMPOSE = Platform("Compose", ("image", "env_file", "environment"))
HELM = Platform("Helm", ("values", "envFrom", "env"))
KUSTOMIZE = Platform("Kustomize", ("manifest", "envFrom", "env"))
LISTED = Platform("listed", ("listed file",))


def _symbol(name: str) -> str:
    return name.removeprefix("CONFIG_")


ZEPHYR = Platform("Zephyr", ("board defconfig", "prj.conf", "SoC file", "board file", "fragment"), _symbol)
ESP_IDF = Platform("ESP-IDF", ("sdkconfig.defaults", "target file", "sdkconfig", "fragment"), _symbol)
PLATFORMIO = Platform("PlatformIO", ("option", "build_flags", "build_src_flags", "build_unflags"))
