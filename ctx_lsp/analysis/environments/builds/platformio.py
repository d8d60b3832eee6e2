"""PlatformIO: the options of each `[env:NAME]`, and the macros that its flags define."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from ctx_lsp.analysis.environments.builds.macros import Macros, unquoted
from ctx_lsp.analysis.environments.files import Files, folder_of, joined
from ctx_lsp.analysis.environments.layers import Chain, Layer, Lookup, Stack, Unit, chain_in, is_set, layer_of
from ctx_lsp.analysis.environments.platforms import PLATFORMIO
from ctx_lsp.model.environments import Source

_OPTION = re.compile(r"([^=:]+?)\s*[=:]\s*(.*)")
_REFERENCE = re.compile(r"\$\{([^.}()]+)\.([^}]+)\}")
_WORD = r"""(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\\.|[^\s"'\\])++"""
_FLAG = re.compile(rf"-[DU]\s+{_WORD}|{_WORD}")
_QUOTING = re.compile(r""""((?:[^"\\]|\\.)*+)"|'([^']*+)'|\\(.)""")
_MAX_DEPTH, _MAX_LINES, _MAX_LENGTH = 16, 5000, 20_000
Lines = list[Source]
"""An option's value, line by line."""


def find(files: Files) -> list[Unit]:
    return [Project(files, path) for path in files.live(r"platformio\.ini")]


@dataclass(eq=False)
class Build(Stack):
    macros: Lookup = lambda name: ()
    scripts: Sequence[tuple[Source, str]] = ()

    def chain(self, name: str) -> Chain:
        chain = self.macros(name) if name.isidentifier() and not name.islower() else ()
        if not is_set(chain):
            chain = [each for each in super().chain(name) if each.name]
            return super().chain(name) if chain and chain[-1].layer != "option" else chain
        for script, text in self.scripts:
            if re.search(rf"\b(?:-D)?{re.escape(name)}\b", text):
                return [*chain, script.doubted("this script names it, and may define it")._replace(name=name)]
        return chain


class Project(Unit):
    role = "build"

    def __init__(self, files: Files, path: str) -> None:
        super().__init__(files, PLATFORMIO, folder_of(path))
        self._sections: dict[str, dict[str, list[Lines]]] = {}
        """Each option with the values that it has had."""
        self._text = ""
        self._referred_to: dict[tuple[str, str], Lines] = {}
        self._read(path, [])

    def _read(self, path: str, seen: list[str]) -> None:
        seen.append(path)
        self._text += self.files.text(path)
        section: dict[str, list[Lines]] = {}
        value: Lines | None = None
        option_indent = 0
        for number, line in enumerate(self.files.text(path).split("\n"), 1):
            if not (code := re.sub(r"(?:^|\s)[;#].*", "", line).strip()):
                continue
            indent = len(line) - len(line.lstrip())
            if value is not None and indent > option_indent:
                value.append(value[0]._replace(value=code, line=number))
            elif header := re.match(r"\[(.+)\]", code):
                section, value = self._sections.setdefault(header[1], {}), None
                if header[1].startswith("env:"):
                    self.add(header[1][4:], path)
            elif option := _OPTION.fullmatch(code):
                value, option_indent = [Source(option[1].lower(), option[2], path, number)], indent
                section.setdefault(option[1].lower(), []).append(value)
        for pattern in self._words(self._own("platformio", "extra_configs")):
            wanted = joined(self.folder, pattern)
            for other in self.files.matching(r"[^/]+\.ini"):
                if other not in seen and fnmatchcase(other, wanted):
                    self._read(other, seen)

    def _own(self, section: str, option: str) -> Lines:
        return self._sections.get(section, {}).get(option, [[]])[-1]

    def _words(self, lines: Lines) -> list[str]:
        return [word.strip() for line in lines for word in (line.value or "").split(",") if word.strip()]

    def _lineage(self, section: str) -> Iterator[str]:
        """The sections that one takes its options from, strongest first."""
        pending, done = ["env"] * section.startswith("env:") + [section], []
        while pending:
            if (name := pending.pop()) in done:
                continue
            done.append(name)
            yield name
            extends = self._own(name, "extends")
            for parent in self._words(extends):
                if parent not in self._sections:
                    self.files.missing(extends[0].path, extends[0].line, f"the section {parent}")
                elif parent == section:
                    self.files.report(extends[0].path, extends[0].line, f"{section} extends itself")
                pending.append(parent)

    def _values(self, section: str, option: str) -> list[Lines]:
        """Weakest first."""
        return [
            each for name in [*self._lineage(section)][::-1] for each in self._sections.get(name, {}).get(option, ())
        ]

    def _expanded(self, lines: Lines, this: str, around: tuple[tuple[str, str], ...] = ()) -> Lines:
        """A line that is nothing but a reference gives way to the lines that it names."""
        found: Lines = []
        for line in lines:
            text, position, own = line.value or "", 0, ""
            for reference in _REFERENCE.finditer(text):
                own, position = own + text[position : reference.start()], reference.end()
                inner = self._referred(line, reference, this, around)
                stands_alone = not own[-1:].strip() and not text[position : position + 1].strip()
                if stands_alone and not re.search(r"-[DU]\s*$", own) and ("flags" in line.name or reference[0] == text):
                    found += [line._replace(value=own), *(each._replace(name=line.name) for each in inner)]
                    own = ""
                elif all(each.value is not None for each in inner):
                    own += " ".join(each.value or "" for each in inner).strip()
                else:
                    own += "$OUTSIDE"
            found.append(line._replace(value=own + text[position:]))
            if len(found) > _MAX_LINES or len(own) > _MAX_LENGTH:
                return [line.doubted("its references make it too long to work out")]
        return [each for each in found if each.value is None or each.value.strip()]

    def _referred(
        self, line: Source, reference: re.Match[str], this: str, around: tuple[tuple[str, str], ...]
    ) -> Lines:
        section, option = this if reference[1] == "this" else reference[1], reference[2]
        if option == "__env__":
            return [line._replace(value=this.removeprefix("env:"))]
        if (section, option) in around or len(around) > _MAX_DEPTH:
            return [self.files.report(line.path, line.line, f"{reference[0]} refers to itself")]
        if values := self._values(section, option):
            key = (section, option)
            if key not in self._referred_to:
                self._referred_to[key] = self._expanded(values[-1], section, (*around, key))
            return self._referred_to[key]
        return [line.doubted(f"{reference[0]} comes from outside the workspace, such as the shell")]

    def lay_out(self, environment: str) -> Sequence[Stack]:
        section = f"env:{environment}"
        options = {option for name in self._lineage(section) for option in self._sections.get(name, {})}
        values = {option: self._values(section, option) for option in sorted(options - {"extends"})}
        lines = {option: self._expanded(each[-1], section) for option, each in values.items()}
        layers = [
            Layer(
                "option",
                {
                    key: [*map(_whole, each[:-1]), _whole(lines[key] or each[-1])]
                    for key, each in values.items()
                    if "flags" not in key
                },
            )
        ]
        for option, kind in (("build_flags",) * 2, ("src_build_flags", "build_src_flags"), ("build_src_flags",) * 2):
            layers += _flag_layers(kind, lines.get(option, []))
        removed = []
        for unflag in _flags(lines.get("build_unflags", [])):
            chain = [each for each in chain_in(layers[1:], unflag.name) if each.name]
            if unflag.doubt and not unflag.name:
                removed.append(unflag)
            elif chain and (unflag.via or all(each.value == unflag.value for each in chain)):
                removed.append(unflag._replace(value=None, via=()))
            elif any(each.value == unflag.value for each in chain):
                removed.append(unflag.doubted("PlatformIO's versions differ in what this takes away"))
        flags = [*layers[1:], layer_of("build_unflags", removed)]
        scripts = [
            (line, self.files.text(joined(self.folder, re.sub("^(?:pre|post):", "", word))))
            for line in lines.get("extra_scripts", ())
            for word in self._words([line])
        ]

        def macros(name: str) -> Chain:
            chain = Macros(self.files, self.folder, lambda each: chain_in(flags, each), self._is_switch).chain(name)
            is_hidden = chain and not is_set(chain) and self._is_switch(name)
            return [chain[-1]._replace(name=name)] if is_hidden else chain

        return [Build(PLATFORMIO, self.label, [layers[0], *flags], macros, scripts)]

    def _is_switch(self, name: str) -> bool:
        return bool(re.search(rf"-D\s*{re.escape(name)}\b", self._text))


def _whole(lines: Lines) -> Source:
    doubted = (each for each in lines if each.doubt or re.search(r"\$(?:OUTSIDE|\{)", each.value or ""))
    if found := next(doubted, None):
        return found.doubted(found.doubt or "it comes from outside the workspace")._replace(name=lines[0].name or "?")
    return lines[0]._replace(value="\n".join(filter(None, ((each.value or "").strip() for each in lines))))


def _flag_layers(kind: str, lines: Lines) -> Iterator[Layer]:
    """The compiler is given every `-U` after every `-D`."""
    flags = sorted(_flags(lines), key=lambda flag: flag.value is None and not flag.doubt)
    run: list[Source] = []
    for flag in flags:
        if not flag.name:
            yield layer_of(kind, run)
            run = []
        run.append(flag._replace(via=()))
    yield layer_of(kind, run)


def _flags(lines: Iterable[Source]) -> Iterator[Source]:
    """A flag that gives no value has its own line as `via`."""
    for line in lines:
        if line.value is None or line.value.lstrip().startswith("!"):
            yield line.doubted(line.doubt or "a command prints these flags")._replace(name="")
            continue
        for word in _FLAG.findall(line.value):
            flag = re.fullmatch(r"-([DU])\s*(\w+)(?:=(.*))?", _QUOTING.sub(_unquoted, word))
            if flag and "$" in (flag[3] or ""):
                yield line.doubted("it comes from outside the workspace, such as the shell")._replace(name=flag[2])
            elif flag:
                value = None if flag[1] == "U" else "1" if flag[3] is None else unquoted(flag[3])
                yield line._replace(name=flag[2], value=value, via=((line.path, line.line),) * (flag[3] is None))


def _unquoted(piece: re.Match[str]) -> str:
    return re.sub(r'\\(["\\])', r"\1", piece[1]) if piece[1] is not None else piece[2] or piece[3] or ""
