"""Rails: `config.NAME =` in Ruby, YAML with a section for each environment, and the files of the `config` gem."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ctx_lsp.analysis.environments.files import Files, folder_of, name_of
from ctx_lsp.analysis.environments.layers import Layer, Stack, Unit, layer_of, lazy, unknown_at
from ctx_lsp.analysis.environments.platforms import BASE, LOCAL, LOCAL_PROFILE, PROFILE, RAILS
from ctx_lsp.analysis.environments.reading.entries import yaml_entries
from ctx_lsp.model.environments import DEFAULT, Parts, Placeholder, Source

_LAYERS = (
    (BASE, "application.rb"),
    (BASE, "settings.yml"),
    (PROFILE, "settings/{}.yml"),
    (PROFILE, "environments/{}.yml"),
    (PROFILE, "environments/{}.rb"),
    (LOCAL, "settings.local.yml"),
    (LOCAL_PROFILE, "settings/{}.local.yml"),
    (LOCAL_PROFILE, "environments/{}.local.yml"),
)
_USUAL = ("development", "test", "production", "staging")
_ASSIGNMENT = re.compile(
    r"""(Rails\.application\.config|Rails\.configuration|config)\.([\w.]+)\s*
    ( =(?!=) | \|\|= | [-+*|]= | << | \[.*\]\s*=(?!=)
    | \.(?:(?:push|append|prepend|unshift|concat|delete|clear|update)\b|\w+!) )\s*(.*)""",
    re.VERBOSE,
)
_OPENS_CONFIG = re.compile(r"module |class |[\w:.]*[Aa]pplication\.configure\b")
_STRING = r""""[^"\\#]*"|'[^'\\]*'"""
_LITERAL = rf"{_STRING}|:\w+|true|false|nil|-?\d[\d_]*(?:\.\d+)?(?:\.(?!to_)[a-z]+)?(?: ?\* ?\d[\d_]*)*"
_LIST = rf"\[\s*(?:(?:{_LITERAL})\s*,?\s*)*\]|%[wi]\[[^\]]*\]"
_READ = re.compile(
    r"""(?:Integer\(|\()?ENV(?:\.fetch\(\s*|\[)["'](?P<name>\w+)["']
    (?: \s*,\s*(?P<argument>[^()]+?)\s*\) | \)\s*\{\s*(?P<block>[^{}]*?)\s*\}
      | \](?P<presence>\.presence)?\s*\|\|\s*(?P<other>[^()]+?) | [\])] )
    \)?(?:\.to_[ifs])?""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"""("(?:[^"\\]|\\.)*"|'[^']*')|\s*#.*""")
_REQUIRE = re.compile(r"""(?m)^(?:require_relative\W+|(?:require|load)\b.*environments\W+)(\w+)(?:\.rb)?["']""")
_ERB = re.compile(r"<%(=?)(.*?)-?%>", re.DOTALL)
_ERB_MARK = re.compile("\ue000(\\d+)\ue001")


def find(files: Files) -> list[Unit]:
    found = files.live(r"config/(?:application\.rb|database\.yml|(?:environments|settings)/\w+\.(?:rb|yml))")
    return [Application(files, folder) for folder in sorted({path[: path.rindex("config/")] for path in found})]


class Application(Unit):
    role = "program"

    def __init__(self, files: Files, folder: str) -> None:
        super().__init__(files, RAILS, folder)
        self._config = f"{folder}config/"
        for path in files.matching(r"config/(?:environments|settings)/\w+\.(?:rb|yml)", self._config):
            self.add(name_of(path).partition(".")[0], path)
        self._sectioned = []
        for path in files.matching(r"config/\w+\.yml", self._config):
            sections = re.findall(r"(?m)^(\w+):[ \t]*(?:[&*#].*)?$", files.text(path))
            if named := [name for name in sections if name in _USUAL or self.spelling(name)]:
                self._sectioned.append(path)
                for name in named:
                    self.add(name, path)
        if base := files.first(self._config, "application.rb", "settings.yml"):
            self.add(DEFAULT, base)

    def lay_out(self, environment: str) -> Sequence[Stack]:
        paths = [(kind, self._config + name.format(environment)) for kind, name in _LAYERS]
        own = f"{self._config}environments/{environment}.rb"
        paths = [(PROFILE, each) for each in self._required(own)] + paths
        paths += [("initializer", path) for path in self.files.matching(r"initializers/[^/]+\.rb", self._config)]
        layers = [
            layer_of(kind, _ruby(path, self.files.text(path)) if path.endswith(".rb") else self._yaml(path), RAILS.key)
            for kind, path in paths
            if self.files.has(path) and path not in self._sectioned
        ]
        return [Stack(RAILS, self.label, [*layers, *self._sections(environment)])]

    def _required(self, path: str) -> list[str]:
        """The other environments that one starts from, weakest first."""
        found = [path]
        for each in found:
            others = (f"{folder_of(path)}{name}.rb" for name in _REQUIRE.findall(self.files.text(each)))
            found += [other for other in others if other not in found and self.files.has(other)]
        return found[:0:-1]

    def owners(self, path: str, line: int) -> list[str]:
        if path not in self._sectioned:
            return super().owners(path, line)
        above = re.findall(r"(?m)^(\w+):", "\n".join(self.files.text(path).split("\n")[:line]))
        return [(above and self.spelling(above[-1])) or DEFAULT]

    def _sections(self, environment: str) -> Iterator[Layer]:
        """`pool` under `production` in `database.yml` is `database.pool`."""
        for path in self._sectioned:
            entries, stem = self._yaml(path), name_of(path).removesuffix(".yml")
            for kind, section in ((BASE, "shared."), (PROFILE, f"{environment}.")):
                own = [each for each in entries if each.name.startswith(section)]
                yield layer_of(kind, (each._replace(name=f"{stem}.{each.name[len(section) :]}") for each in own))

    def _yaml(self, path: str) -> list[Source]:
        tags: list[str] = []
        statements: list[int] = []
        text = self.files.text(path)

        def mark(tag: re.Match[str]) -> str:
            tags.append(tag[2].strip())
            if not tag[1] and not tag[2].startswith("#"):
                statements.append(text.count("\n", 0, tag.start()) + 1)
            return f"\ue000{len(tags) - 1}\ue001" * bool(tag[1]) + "\n" * tag[0].count("\n")

        entries = [each for document in yaml_entries(self.files, path, _ERB.sub(mark, text)) for each in document]
        for index, entry in enumerate(entries):
            if statements and statements[0] <= entry.line <= statements[-1]:
                entries[index] = entry.doubted("Ruby decides whether this line counts")
            elif len(pieces := _ERB_MARK.split(entry.value or "")) > 1:
                parts = [_value(tags[int(piece)]) if odd % 2 else (piece,) for odd, piece in enumerate(pieces)]
                shown = _ERB_MARK.sub(lambda found: f"<%= {tags[int(found[1])]} %>", entry.value or "")
                whole = tuple(part for each in parts for part in each or () if part)
                is_understood = None not in parts
                entries[index] = (
                    entry._replace(value=shown, parts=whole or ("",)) if is_understood else _computed(entry)
                )
        return entries

    @lazy
    def _gem_options(self) -> dict[str, str]:
        text = self.files.text(f"{self._config}initializers/config.rb")
        return dict(re.findall(r"""(?m)^\s*\w+\.(use_env|env_prefix|env_separator)\s*=\s*["']?([^"'\s]+)""", text))

    def variables(self, name: str) -> tuple[str, ...]:
        options = self._gem_options
        if options.get("use_env", "false") == "false" or name.startswith("config."):
            return ()
        steps = (options.get("env_prefix", "Settings"), *RAILS.key(name).upper().split("."))
        return (options.get("env_separator", ".").join(steps),)


@lru_cache(maxsize=128)
def _ruby(path: str, text: str) -> list[Source]:
    """Blocks are told by their indentation."""
    found = []
    around: list[tuple[int, str]] = []
    is_initializer = name_of(folder_of(path)) == "initializers"
    for number, line in enumerate(text.split("\n") if "config" in text else (), 1):
        if not (code := _COMMENT.sub(lambda each: each[1] or "", line).strip()):
            continue
        indent = len(line) - len(line.lstrip())
        around = [each for each in around if each[0] < indent]
        if assignment := _ASSIGNMENT.fullmatch(code):
            owner, name, operator, written = assignment.groups()
            source, parts = Source(f"config.{name}", written, path, number), _value(written)
            is_rails = owner != "config" or not is_initializer or any(_OPENS_CONFIG.match(each) for _, each in around)
            if not is_rails or (owner == "config" and any("|config|" in each for _, each in around)):
                pass  # Another library's `config`.
            elif not all(_OPENS_CONFIG.match(each) for _, each in around):
                found.append(unknown_at(path, number, "Ruby decides whether this line counts", source.name))
            elif parts is None or operator != "=":
                found.append(_computed(source))
            else:
                found.append(
                    source._replace(value=parts[0]) if isinstance(parts[0], str) else source._replace(parts=parts)
                )
        around.append((indent, code))
    return found


def _value(code: str) -> Parts | None:
    if re.fullmatch(f"{_LITERAL}|{_LIST}", code):
        return (code[1:-1] if code[0] in "\"'" else code,)
    if not (read := _READ.fullmatch(code)):
        return None
    if (fallback := read["argument"] or read["block"] or read["other"]) is None:
        return (Placeholder(read["name"]),)
    word = _value(fallback)
    return word and (Placeholder(read["name"], ":-" if read["presence"] else "-", word),)


def _computed(source: Source) -> Source:
    return source.doubted("Ruby works it out")
