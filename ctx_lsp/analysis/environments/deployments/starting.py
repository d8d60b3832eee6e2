"""What a container is started with beside its variables."""

import re
from collections.abc import Iterable

from ctx_lsp.analysis.environments.layers import Layer, layer_of
from ctx_lsp.analysis.environments.platforms import ARGUMENT, MOUNTED
from ctx_lsp.model.environments import Source

_OPTION = re.compile(r"""(?<![^\s"'])(?:-D|--)([A-Za-z][\w-]*+(?:[.:][\w-]++)++)=([^\s"']*+)""")
_JAVA_OPTIONS = re.compile(r"(?:JAVA|JVM|JDK_JAVA|_JAVA|CATALINA)_(?:TOOL_)?OPT(?:ION)?S")
_SETTINGS_FILE = re.compile(
    r"(?:^|/)(?:application[\w-]*\.(?:ya?ml|properties)|appsettings[\w.]*\.json)\b|/config/?(?::\w+)?$"
)


def started_with(commands: Iterable[Source], variables: Iterable[Layer], mounts: Iterable[Source]) -> list[Layer]:
    options = [chain[-1] for layer in variables for name, chain in layer.sets.items() if _JAVA_OPTIONS.fullmatch(name)]
    arguments = [
        source._replace(name=name, value=value, layer=ARGUMENT)
        for source in (*options[-1:], *commands)
        for name, value in _OPTION.findall(source.value or "")
    ]
    arguments = [each.doubted("the shell fills it in") if "$" in (each.value or "") else each for each in arguments]
    gaps = [
        mount.doubted("a file that is mounted here may set it")._replace(name="")
        for mount in mounts
        if _SETTINGS_FILE.search(mount.value or "")
    ]
    return [layer_of(ARGUMENT, arguments), layer_of(MOUNTED, gaps)]
