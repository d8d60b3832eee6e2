"""Tells from a setting's places alone whether environments may matter, so that most questions never load a platform."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ctx_lsp.config import Config
from ctx_lsp.text.framework_files import DOTNET_FILE, SPRING_FILE

_OF_AN_ENVIRONMENT = re.compile(
    r"""(?:^|/)(?:
        launchSettings\.json
        | (?:environments|settings)/[^/]+\.(?:rb|yml|py) | settings_\w+\.py | \w+_settings\.py
        | \.env\.(?!example|sample|dist|template)[^/]+ | (?:docker-)?compose[._-][^/]+\.ya?ml
        | (?:values[._-][^/]+|[^/]+[._-]values)\.ya?ml
        | (?:values|envs?|environments|overlays|templates)/.+\.(?:ya?ml|env)
        | kustomization\.ya?ml | Kconfig[^/]* | (?:boards|socs)/.+(?:\.conf|_defconfig) | (?:prj|overlay)[_-][^/]+\.conf
        | sdkconfig\.(?!defaults$)[^/]+ | platformio\.ini
    )$""",
    re.VERBOSE,
)
_OF_A_FRAMEWORK = re.compile(rf"(?:^|/)(?:{SPRING_FILE}|{DOTNET_FILE})$")
_OF_SEVERAL = re.compile(r"(?:^|/)(?:settings\.py|config\.py|config/\w+\.yml)$")
_BASE_MODULE = re.compile(r"/(?:base|common|defaults?|__init__)(?:_settings)?\.py$")


@lru_cache(maxsize=4096)
def _kind_of(path: str) -> int:
    if named := _OF_A_FRAMEWORK.search(path):
        return 2 if any(named.groups()) else 1
    if _OF_AN_ENVIRONMENT.search(path):
        return 1 if _BASE_MODULE.search(path) else 2
    return 1 if _OF_SEVERAL.search(path) else 0


def may_hold_an_override(config: Config, path: str) -> bool:
    return bool(_kind_of(path)) or _is_listed(config, path)


def may_vary(config: Config, places: Iterable[tuple[str, str | None]]) -> bool:
    """Each place is a path with the value that is written there."""
    shared: set[str] = set()
    for path, value in places:
        kind = _kind_of(path)
        if kind == 2 or (kind and (path in shared or "${" in (value or ""))) or _is_listed(config, path):
            return True
        if kind and value is not None:
            shared.add(path)
    return False


def _is_listed(config: Config, path: str) -> bool:
    listed = (file for each in config.environments.values() for file in each.files)
    return bool(config.environments) and any(file.replace("\\", "/").removeprefix("./") == path for file in listed)
