"""What a Kconfig fragment, such as `prj.conf`, assigns."""

import re
from functools import lru_cache

from ctx_lsp.analysis.environments.layers import Layer, layer_of
from ctx_lsp.model.environments import Source

_ASSIGNMENT = re.compile(r"""(CONFIG_\w+)=(?:"((?:[^"\\]|\\.)*)"|(\S*))|# (CONFIG_\w+) is not set""")


@lru_cache(maxsize=1024)
def assignments(kind: str, path: str, text: str) -> Layer:
    sources = []
    for number, line in enumerate(text.split("\n"), 1):
        if found := _ASSIGNMENT.match(line):
            value = "n" if found[4] else found[3] if found[2] is None else re.sub(r"\\(.)", r"\1", found[2])
            sources.append(Source(found[1] or found[4], value, path, number, layer=kind))
    return layer_of(kind, sources, lambda name: name.removeprefix("CONFIG_"))
