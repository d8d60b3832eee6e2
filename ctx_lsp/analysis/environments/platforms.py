"""Each platform's order of layers, and how it spells and binds names."""

import re
from collections.abc import Callable
from dataclasses import dataclass

FALLBACK, VARIABLE, ARGUMENT, MOUNTED = "fallback in code", "variable", "argument", "mounted file"
PROPERTY, INLINE_JSON, ADDED = "system property", "inline JSON", "added by code"
BOOTSTRAP, OUTER, CONFIG_SERVER, SDK = "bootstrap file", "file outside the jar", "config server", "SDK"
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
    """The variables and arguments that choose a program's profile, strongest first."""
    unselected: str | None = None
    """The profile of a program that is started with none. None where only its code knows."""
    escapes: tuple[str, ...] = ()
    """Variables that bring in settings from elsewhere."""
    languages: tuple[str, ...] = ()
    """Those whose reads give a fallback."""
    runtime: str = ""
    """A pattern for the Dockerfile of an image that runs it."""
    fills_from_itself: bool = False
    """Whether a placeholder may name another setting, and not only a variable."""
    replaces_lists: bool = False
    """Whether a layer that sets any of a list takes the rest of it away."""


def _spring_key(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "")


def _spring_variables(name: str) -> tuple[str, ...]:
    dashed = re.sub(r"(?<=[a-z\d])(?=[A-Z])", "-", name).upper().replace(".", "_")
    dashed = dashed.replace("[", "_").replace("]", "")
    squeezed = re.sub(r"[.\[]", "_", _spring_key(name).upper()).replace("]", "")
    spellings = (dashed.replace("-", "_"), squeezed)
    ends = ("_", "") if name.endswith("]") else ("",)
    return tuple(dict.fromkeys((name, *(each + end for each in spellings for end in ends))))


def _dotnet_key(name: str) -> str:
    return re.sub(r"__|\.", ":", name.lower())


def _rails_key(name: str) -> str:
    return re.sub(r"^Rails\.(?:application\.config|configuration)\.", "config.", name).removeprefix("Settings.")


SPRING = Platform(
    "Spring",
    (
        *(FALLBACK, ADDED, BOOTSTRAP, BASE, PROFILE, OUTER, MOUNTED),
        *(VARIABLE, PROPERTY, INLINE_JSON, ARGUMENT, CONFIG_SERVER),
    ),
    _spring_key,
    _spring_variables,
    selectors=("SPRING_PROFILES_ACTIVE", "spring.profiles.active"),
    unselected="",
    escapes=(
        "SPRING_CONFIG_LOCATION",
        "SPRING_CONFIG_ADDITIONAL_LOCATION",
        "SPRING_CONFIG_ADDITIONALLOCATION",
        "SPRING_CONFIG_IMPORT",
        "SPRING_CONFIG_NAME",
        "spring.config.name",
        "spring.config.import",
        "spring.config.location",
        "spring.config.additional-location",
    ),
    languages=("java", "kotlin", "scala"),
    runtime=r"java|jdk|jre|temurin|corretto|\.jar",
    fills_from_itself=True,
    replaces_lists=True,
)
DOTNET = Platform(
    ".NET",
    (FALLBACK, BASE, PROFILE, MOUNTED, VARIABLE, ARGUMENT, ADDED),
    _dotnet_key,
    lambda name: tuple(dict.fromkeys((name, name.replace(":", "__")))),
    selectors=("DOTNET_ENVIRONMENT", "ASPNETCORE_ENVIRONMENT", "environment"),
    unselected="Production",
    languages=("csharp",),
    runtime="dotnet",
)
LAUNCH = Platform(".NET", ("launch profile",))
RAILS = Platform(
    "Rails",
    (BASE, PROFILE, LOCAL, LOCAL_PROFILE, "initializer", VARIABLE),
    _rails_key,
    selectors=("RAILS_ENV", "RACK_ENV", "environment"),
    unselected="development",
    runtime="ruby|rails|bundle",
)
DJANGO = Platform(
    "Django",
    ("settings module", "settings class"),
    lambda name: name.removeprefix("settings."),
    selectors=("DJANGO_CONFIGURATION", "DJANGO_SETTINGS_MODULE", "configuration", "settings"),
    runtime=r"python|\bpip|corn\b|manage\.py",
)

VITE = Platform("dotenv", (BASE, LOCAL, PROFILE, LOCAL_PROFILE), selectors=("NODE_ENV", "APP_ENV"))
NEXT = Platform("dotenv", (BASE, PROFILE, LOCAL, LOCAL_PROFILE), selectors=("NODE_ENV", "RAILS_ENV"))
LARAVEL = Platform("dotenv", (BASE, PROFILE), selectors=("APP_ENV",))
COMPOSE = Platform("Compose", ("image", "env_file", "environment"))
SCRIPT = Platform("Compose", ("start script",))
HELM = Platform("Helm", ("values", "envFrom", "env"))
KUSTOMIZE = Platform("Kustomize", ("manifest", "envFrom", "env"))
LISTED = Platform("listed", ("listed file",))


def _symbol(name: str) -> str:
    return name.removeprefix("CONFIG_")


ZEPHYR = Platform("Zephyr", ("board defconfig", "prj.conf", "SoC file", "board file", "fragment"), _symbol)
ESP_IDF = Platform("ESP-IDF", ("sdkconfig.defaults", "target file", "sdkconfig", "fragment"), _symbol)
PLATFORMIO = Platform("PlatformIO", ("option", "build_flags", "build_src_flags", "build_unflags"))
