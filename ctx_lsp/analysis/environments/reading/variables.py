"""Files that set variables: dotenv files and Dockerfiles."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping
from functools import lru_cache

from ctx_lsp.analysis.environments.layers import Chain, Lookup, filled, unknown_at
from ctx_lsp.analysis.environments.reading.placeholders import with_shell_placeholders
from ctx_lsp.model.environments import Placeholder, Source
from ctx_lsp.text.positions import LineIndex

_ENTRY = re.compile(
    r"""^[ \t]*+(?:export[ \t]++)?(?P<name>[A-Za-z_][\w.:-]*?)[ \t]*+
    (?:(?:=|:(?=[ ]))[ \t]*+(?:"(?P<double>(?:[^"\\]|\\[\s\S])*+)"|'(?P<single>[^']*+)'|(?P<bare>.*))(?P<rest>.*))?$""",
    re.MULTILINE | re.VERBOSE,
)
_COMMENT = re.compile(r"[ \t]#.*")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "$": "$$", '"': '"', "\\": "\\"}
_INSTRUCTION = re.compile(r"^[ \t]*+(\w++)((?:\\[ \t]*+\n(?:[ \t]*+(?:#.*)?\n)*+|.)*+)", re.MULTILINE)
_CONTINUATION = re.compile(r"\\[ \t]*+\n(?:[ \t]*+(?:#.*)?\n)*+")
_HEREDOC = re.compile(r"""<<-?["']?(\w+)["']?.*\n(?:.*\n)*?[ \t]*\1$""", re.MULTILINE)
_PIECE = re.compile(r""""((?:[^"\\]|\\[\s\S])*+)"|'([^']*+)'|\\(.)|(\$\{[^}\n]*+\}|[^"'\\\s])""")
_PAIR = re.compile(rf"(?P<name>[\w.-]++)(?P<equals>=(?P<word>(?:{_PIECE.pattern})*+))?")


@lru_cache(maxsize=128)
def dotenv_entries(path: str, text: str, for_any_loader: bool = False) -> list[Source]:
    """As Compose reads them, or only as far as all loaders agree. A name alone passes on the shell's value."""
    lines, entries = LineIndex(text), []
    for entry in _ENTRY.finditer(text):
        source = Source(entry["name"], None, path, lines.position(entry.start())[0])
        if entry["rest"] is None:
            source = source._replace(parts=(Placeholder(source.name),))
        elif entry["rest"].strip()[:1] not in ("", "#") or (entry["bare"] or "")[:1] in ('"', "'", "`"):
            source = source.doubted("its quotes are not understood")
        elif for_any_loader and (mark := _disputed_mark(entry)):
            source = source.doubted(f"loaders differ in what its {mark} means")
        elif entry["single"] is not None:
            source = source._replace(value=entry["single"])
        elif entry["double"] is not None:
            value = re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), entry["double"])
            source = with_shell_placeholders(source._replace(value=value))
        else:
            source = with_shell_placeholders(source._replace(value=_COMMENT.sub("", entry["bare"]).strip()))
        entries.append(source)
    return entries


def _disputed_mark(entry: re.Match[str]) -> str | None:
    """Node's loader cuts `a#b` short and Python's does not. Some expand `'${A}'`, and only Compose halves `$$`."""
    bare = _COMMENT.sub("", entry["bare"] or "")
    if "#" in bare:
        return "#"
    return "$" if "$$" in (entry["double"] or bare) or "$" in (entry["single"] or "") else None


def filled_in_turn(entries: list[Source], earlier: dict[str, Chain], outside: Lookup) -> Iterator[Source]:
    """A placeholder names a variable of `outside`, or else one of the lines before it, which `earlier` collects."""
    for entry in entries:
        source = filled([entry], lambda name: outside(name) or earlier.get(name, ()))[-1]
        earlier[entry.name] = [source]
        yield source


def image_variables(
    path: str, text: str, target: str, arguments: Mapping[str, Chain]
) -> tuple[list[Source], list[Source]]:
    """What `ENV` leaves in a stage, by default the last; and its `ENTRYPOINT` and `CMD`."""
    text = _HEREDOC.sub(lambda found: "\n" * found[0].count("\n"), text) if "<<" in text else text
    lines = LineIndex(text)
    stages: dict[str, tuple[list[Source], dict[str, Source]]] = {}
    variables: list[Source] = []
    commands: dict[str, Source] = {}
    declared: dict[str, Chain] = {}
    outermost: dict[str, Chain] | None = None

    def lookup(name: str) -> Chain:
        return [each for each in variables if each.name == name][-1:] or declared.get(name, ())

    for instruction in _INSTRUCTION.finditer(text):
        keyword, line = instruction[1].upper(), lines.position(instruction.start(1))[0]
        if keyword == "FROM":
            outermost = declared if outermost is None else outermost
            words = [word for word in instruction[2].split() if not word.startswith("--")] or [""]
            parent = filled([with_shell_placeholders(Source("", words[0], path, line))], lookup_in(outermost))[-1]
            inherited, started = stages.get((parent.value or "").lower(), ([], {}))
            variables, commands, declared = list(inherited), dict(started), {}
            if len(words) == 3:
                stages[words[2].lower()] = variables, commands
        elif keyword in ("ENTRYPOINT", "CMD"):
            commands[keyword] = Source(keyword, _command(_CONTINUATION.sub(" ", instruction[2])), path, line)
        elif keyword == "ENV":
            variables += [filled([pair], lookup)[-1] for pair in _pairs(path, instruction, lines)]
        elif keyword == "ARG":
            for pair in _pairs(path, instruction, lines):
                own = filled([pair], lookup) if pair.value is not None else (outermost or {}).get(pair.name, ())
                declared[pair.name] = arguments.get(pair.name) or own
    if target and target.lower() not in stages:
        return [unknown_at(path, 1, f"it has no stage {target}")], []
    variables, commands = stages[target.lower()] if target else (variables, commands)
    return variables, list(commands.values())


def _command(written: str) -> str:
    """What is no JSON list is a script for the shell."""
    try:
        words = json.loads(written) if written.lstrip().startswith("[") else None
    except (ValueError, RecursionError):
        words = None
    return shlex.join(["sh", "-c", written] if words is None else map(str, words))


def lookup_in(chains: Mapping[str, Chain]) -> Lookup:
    return lambda name: chains.get(name, ())


def _pairs(path: str, instruction: re.Match[str], lines: LineIndex) -> Iterator[Source]:
    rest = _CONTINUATION.sub(lambda found: " " * len(found[0]), instruction[2])
    for pair in _PAIR.finditer(rest):
        source = Source(pair["name"], None, path, lines.position(instruction.start(2) + pair.start())[0])
        if pair["equals"]:
            yield with_shell_placeholders(source._replace(value=_PIECE.sub(_unquoted, pair["word"])))
        elif instruction[1].upper() == "ENV":  # The older `ENV NAME the rest`.
            yield with_shell_placeholders(source._replace(value=_PIECE.sub(_unquoted, rest[pair.end() :].strip())))
            return
        else:
            yield source


def _unquoted(piece: re.Match[str]) -> str:
    double, single, escaped, plain = piece.groups()
    if double is not None:
        return re.sub(r'\\([$"\\])', lambda escape: _ESCAPES[escape[1]], double)
    return plain if plain is not None else (single or escaped or "").replace("$", "$$")
