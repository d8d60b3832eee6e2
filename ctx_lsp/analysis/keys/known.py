"""What `known.toml` says of runtimes and libraries."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from ctx_lsp.text.words import split_identifier


@cache
def known() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("known.toml").read_text("utf-8"))


def is_read_by_a_runtime(key: str, with_frameworks: bool = True) -> bool:
    """Whether a runtime or a well-known library reads the variable or the whole dotted key."""
    variables, keys = _patterns()
    return bool(variables.fullmatch(key) or (with_frameworks and keys.fullmatch(".".join(split_identifier(key)))))


@cache
def runtime_variables() -> frozenset[str]:
    """Those that are known by their whole name."""
    return frozenset(name for name in known()["runtime"]["variables"].split() if "*" not in name)


def is_option_of_an_sdk(symbol: str) -> bool:
    """For a Kconfig symbol without its `CONFIG_`."""
    return symbol.partition("_")[0] in known()["runtime"]["options"].split()


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    runtime = known()["runtime"]
    keys = [r"\.".join(split_identifier(key)) + (r"\..*" if "*" in key else "") for key in runtime["keys"].split()]
    return re.compile("|".join(runtime["variables"].replace("*", ".*").split())), re.compile("|".join(keys))
