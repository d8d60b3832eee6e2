"""What a container is started with beside its variables: system properties, arguments and mounted files."""

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ctx_lsp.analysis.environments.files import name_of
from ctx_lsp.analysis.environments.layers import Layer, Lookup, filled, is_set, layer_of
from ctx_lsp.analysis.environments.platforms import ARGUMENT, INLINE_JSON, MOUNTED, PROPERTY
from ctx_lsp.analysis.environments.reading.placeholders import with_shell_placeholders, with_spring_placeholders
from ctx_lsp.analysis.environments.reading.trees import Unreadable, flattened, read_documents
from ctx_lsp.model.environments import Source
from ctx_lsp.text.framework_files import DOTNET_FILE, SPRING_FILE

ENTRYPOINT, CMD = "ENTRYPOINT", "CMD"
_PROPERTY = re.compile(r"-D([^=]+)=?(.*)", re.DOTALL)
_ARGUMENT = re.compile(r"(?:--|/?(?=\w+:[\w:.]+=))([\w.:\[\]-]+)(?:=(.*))?", re.DOTALL)
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)(?::?-)?\}")
_READ_BY_JAVA = ("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")
_READ_BY_SCRIPTS = ("JAVA_OPTS", "JAVA_OPTIONS", "JVM_OPTS", "JVM_OPTIONS", "CATALINA_OPTS")
JAVA_OPTIONS = (*_READ_BY_JAVA, *_READ_BY_SCRIPTS, "_JAVA_OPTIONS")
_SETTINGS_FILE = re.compile(rf"(?:^|/)(?:{SPRING_FILE}|{DOTNET_FILE})\b|/config/?(?::\w+)?$")


def command_over(image: Sequence[Source], own: Sequence[Source]) -> list[Source]:
    """Each part is named `ENTRYPOINT` or `CMD`, and written as for a shell. A new entry point drops both."""
    given = {each.name for each in own}
    kept = [each for each in image if each.name not in given and ENTRYPOINT not in given]
    return sorted([*kept, *own], key=lambda each: each.name != ENTRYPOINT)


def mounted(mounts: Iterable[Source]) -> Layer:
    files = (mount for mount in mounts if _SETTINGS_FILE.search(mount.value or ""))
    return layer_of(
        MOUNTED, (each.doubted("a file that is mounted here may set it")._replace(name="") for each in files)
    )


def started_with(command: Iterable[Source], variable: Lookup, is_certain: bool = False) -> list[Layer]:
    """An argument of one word, such as `--port`, counts only where the command is known to start the program."""

    def words_of(*names: str) -> list[Source]:
        return [word for name in names for word in _words_of_variable(name, variable)]

    words = list(_expanded([word for part in command for word in _words(part)], variable))
    runtime = max((n for n, word in enumerate(words, 1) if name_of(word.value or "") in ("java", "dotnet")), default=0)
    own = words[runtime:]
    # What follows the jar is the program's, so a `-D` there sets nothing.
    end = next((n for n, word in enumerate(own) if _is_the_jar(word, own[:n])), len(own))
    # Where the command is a script or the image's own, it is taken to pass the usual variables on.
    options = words_of(*_READ_BY_JAVA, *(() if runtime else _READ_BY_SCRIPTS)) + own[:end] + words_of("_JAVA_OPTIONS")
    arguments = (
        each for each in _arguments(own, variable) if is_certain or runtime or not re.fullmatch(r"[\w-]+", each.name)
    )
    layers = [layer_of(PROPERTY, _properties(options, variable)), layer_of(ARGUMENT, arguments)]
    inline = [*variable("SPRING_APPLICATION_JSON")]
    inline += [each for layer in layers for each in layer.sets.get("spring.application.json", ())]
    return [layers[0], layer_of(INLINE_JSON, _json_entries(inline[-1]) if is_set(inline) else ()), layers[1]]


def _is_the_jar(word: Source, before: list[Source]) -> bool:
    return (word.value or "").endswith((".jar", ".war")) and any(each.value == "-jar" for each in before)


def _words(source: Source) -> list[Source]:
    try:
        texts = shlex.split(re.sub(r"(?m)^[ \t]*+#.*", "", source.value or ""))
    except ValueError:
        source = source.doubted("its quotes are not understood")
    if source.doubt:
        return [source._replace(name="", layer="")]  # Without a value, it may set any name.
    return [source._replace(value=text, layer="") for text in texts]


def _words_of_variable(name: str, variable: Lookup) -> list[Source]:
    return _words(chain[-1]) if is_set(chain := variable(name)) else []


def _expanded(words: list[Source], variable: Lookup) -> Iterator[Source]:
    """With the words of the script in `sh -c SCRIPT`, and of each variable that stands alone."""
    for number, word in enumerate(words):
        if number > 1 and words[number - 1].value == "-c" and (words[number - 2].value or "").endswith("sh"):
            yield from _expanded(_words(word), variable)
            if not re.search(r"\$\{?[@*]", word.value or ""):
                return
        elif named := _VARIABLE.fullmatch(word.value or ""):
            yield from _words_of_variable("".join(named.groups("")), variable)
        else:
            yield word


def _properties(words: list[Source], variable: Lookup) -> Iterator[Source]:
    for word in words:
        if word.value is None:
            yield word
        elif found := _PROPERTY.fullmatch(word.value or ""):
            yield _setting(word, found[1], found[2], variable)


def _arguments(words: list[Source], variable: Lookup) -> Iterator[Source]:
    for word, after in pairwise([*words, None]):
        if word and word.value is None:
            yield word
        elif word and (found := _ARGUMENT.fullmatch(word.value or "")):
            operand = after.value if after and after.value and not after.value.startswith("-") else ""
            yield _setting(word, found[1], operand if found[2] is None else found[2], variable)


def _setting(word: Source, name: str, value: str, variable: Lookup) -> Source:
    source = word._replace(name=name, value=None if word.doubt else value)
    return filled([with_shell_placeholders(source)], variable)[-1]


def _json_entries(source: Source) -> list[Source]:
    place = source._replace(name="", layer="")
    try:
        trees = read_documents(source.value or "", lambda *_: (place,))
    except Unreadable:
        place = place.doubted("its JSON is not understood")
    if place.doubt:
        return [place]
    return [with_spring_placeholders(entry) for tree in trees for entry in flattened(tree, source.path)]
