"""The dependencies of a Gradle build script, in Groovy or Kotlin."""

import re

from ctx_lsp.extract.config.builder import with_chunks
from ctx_lsp.extract.config.dependencies import dependency
from ctx_lsp.extract.config.tree import Outline, Token
from ctx_lsp.model.facts import Facts

_DEPENDENCY = re.compile(
    r"""^[ \t]*+(?=\w*(?i:implementation|api|compile|runtime|only|processor|kapt|ksp|classpath))\w++
        [ \t(]++(?:(?:enforcedP|p)latform\()?(?:group[ ]*+[:=][ ]*+)?
        ["'](?P<group>[\w.-]++)(?::|["'],[ ]*+name[ ]*+[:=][ ]*+["'])(?P<artifact>[\w.-]++).*""",
    re.VERBOSE | re.MULTILINE,
)


def read_gradle(text: str) -> Facts:
    outline = Outline(text)
    for line in _DEPENDENCY.finditer(text):
        name = Token(f"{line['group']}:{line['artifact']}", line.start("group"), line.end("artifact"))
        outline.root.add(dependency(name, line.end()))
    return with_chunks(outline)
