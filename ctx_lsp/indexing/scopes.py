"""The component that owns each file."""

import re
from collections.abc import Iterable

from ctx_lsp.config import Config, matches

_MARKERS = frozenset(
    {
        *("pyproject.toml", "setup.py", "setup.cfg", "package.json", "deno.json", "go.mod", "cargo.toml", "pom.xml"),
        *("build.gradle", "build.gradle.kts", "build.sbt", "package.xml", "idf_component.yml", "component.mk"),
        *("platformio.ini", "library.properties", "library.json", "composer.json", "gemfile", "mix.exs"),
        *("pubspec.yaml", "package.swift", "chart.yaml"),
    }
)
_MARKER_SUFFIXES = (".csproj", ".fsproj", ".vbproj", ".vcxproj", ".gemspec")
_BUILD_FILES = frozenset({"cmakelists.txt", "meson.build", "build.bazel"})
# Any folder may have a build file of its own; it is a component only where components are kept.
_COMPONENT_FOLDER = re.compile(
    r"(?:.*/)?(?:(?:\w+[_-])?components|modules|packages|plugins|libs|libraries|apps|services|examples|samples)/[^/]+",
    re.IGNORECASE,
)


def assign_scopes(paths: Iterable[str], config: Config) -> dict[str, str]:
    """For each path, the first scope of the settings that matches it, else the folder of the nearest marker."""
    places = [(path, *path.rpartition("/")[::2]) for path in paths]
    by_folder = {folder: folder for _, folder, name in places if _marks_component(folder, name.lower())} | {"": ""}

    def scope_of(folder: str) -> str:
        if folder not in by_folder:
            by_folder[folder] = scope_of(folder.rpartition("/")[0])
        return by_folder[folder]

    scopes = {path: scope_of(folder) for path, folder, _ in places}
    for name, globs in reversed(list(config.scopes.items())):
        scopes.update({path: name for path in scopes if matches(globs, path)})
    return scopes


def _marks_component(folder: str, name: str) -> bool:
    if name in _BUILD_FILES:
        return bool(_COMPONENT_FOLDER.fullmatch(folder))
    return name in _MARKERS or name.endswith(_MARKER_SUFFIXES)
