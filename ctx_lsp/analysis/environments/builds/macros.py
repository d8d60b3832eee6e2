"""The value of a macro, from the compiler's flags and the `#define`s that their conditions let through."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ctx_lsp.analysis.environments.files import Files
from ctx_lsp.analysis.environments.layers import Chain, Lookup, unknown_at
from ctx_lsp.analysis.platforms.conditions import Condition, Truth, all_of, number_in, parse_condition, truth
from ctx_lsp.model.environments import Source
from ctx_lsp.model.facts import Kind
from ctx_lsp.store.claim_terms import ASIDE_PURPOSES
from ctx_lsp.store.link_lookup import places_named

_COMMENT = re.compile(r"""("(?:[^"\\\n]|\\.)*+")|//.*|/\*[\s\S]*?\*/""")
_DIRECTIVE = re.compile(r"(?m)^[ \t]*+#[ \t]*+(\w++)((?:\\\n|.)*+)")
_DEFINED = re.compile(r"\bdefined\s*(?:\(\s*(\w+)\s*\)|(\w+))")
_MAX_DEPTH, _MAX_DEFINITIONS = 16, 60


class Define(NamedTuple):
    source: Source
    """Without a value for an `#undef`."""
    conditions: tuple[tuple[Condition, int], ...]


@lru_cache(maxsize=64)
def _defines(path: str, text: str) -> dict[str, list[Define]]:
    code = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    found: dict[str, list[Define]] = {}
    branches: list[list[tuple[Condition, int]]] = []
    """For each open `#if`, the conditions of its branches so far."""
    line, position, directives = 1, 0, list(_DIRECTIVE.finditer(code))
    for index, directive in enumerate(directives):
        line, position = line + code.count("\n", position, directive.start()), directive.start()
        keyword, rest = directive[1], directive[2].replace("\\\n", " ").strip()
        test = {"ifdef": f"defined {rest}", "ifndef": f"!defined {rest}", "else": "1"}.get(keyword, rest)
        if (
            keyword == "ifndef"
            and directives[index + 1 :]
            and directives[index + 1][0].split()[-2:] in (["#define", rest], ["define", rest])
        ):
            test = "1"  # An include guard.
        if keyword.startswith(("if", "el")):
            branches += [[]] if keyword.startswith("if") or not branches else []
            branches[-1].append((parse_condition(_DEFINED.sub(r"defined.\1\2", test)), line))
        elif keyword == "endif":
            del branches[-1:]
        elif keyword in ("define", "undef") and (macro := re.fullmatch(r"(\w++)(?!\()\s*(.*)", rest)):
            conditions = [
                (each if last else ("!", each), at) for arms in branches for last, (each, at) in _flagged(arms)
            ]
            source = Source(
                macro[1], unquoted(macro[2]) if keyword == "define" else None, path, line, layer=f"#{keyword}"
            )
            found.setdefault(macro[1], []).append(Define(source, tuple(conditions)))
    return found


def _flagged(arms: list[tuple[Condition, int]]) -> Iterator[tuple[bool, tuple[Condition, int]]]:
    return ((index == len(arms) - 1, arm) for index, arm in enumerate(arms))


def unquoted(value: str) -> str:
    return value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value


class Macros:
    def __init__(self, files: Files, folder: str, flags: Lookup, is_switch: Callable[[str], bool]) -> None:
        self._files = files
        self._folder = folder
        self._flags = flags
        self._is_switch = is_switch
        """Whether some environment defines a name, so that it is the project's own and not the SDK's."""
        self._known: dict[str, Chain] = {}
        self._open: list[str] = []
        self._reading: tuple[str, ...] = ()

    def _files_defining(self, name: str) -> list[list[Define]]:
        places = places_named(self._files.snapshot, name, _MAX_DEFINITIONS)
        built = (each for each in places if each.file.purpose not in ASIDE_PURPOSES and each.region.kind == Kind.MACRO)
        paths = {each.path for each in built if each.path.startswith(self._folder)}
        # The index leaves out some macros without a value, which are mostly tested beside their definition.
        paths.update(self._reading)
        return [found for path in sorted(paths) if (found := _defines(path, self._files.text(path)).get(name))]

    def chain(self, name: str) -> Chain:
        if name not in self._known:
            self._open.append(name)
            flags = self._flags(name)
            chains = [self._after(defines, flags) for defines in self._files_defining(name)]
            self._open.pop()
            differing = [chain for chain in chains if chain and chain[-1:] != list(flags[-1:])] or chains or [flags]
            if len({(chain[-1].value, chain[-1].doubt) for chain in differing if chain}) > 1:
                doubt = "several files define it, and which of them is included is not followed"
                differing = [[*differing[0], differing[-1][-1].doubted(doubt)]]
            self._known[name] = differing[0]
        return self._known[name]

    def _after(self, defines: list[Define], flags: Chain) -> Chain:
        chain, passed_over = list(flags), []
        outer, self._reading = self._reading, (defines[0].source.path,)
        for source, conditions in defines:
            holds = all_of(self._holds(condition, source._replace(line=line), chain) for condition, line in conditions)
            if holds is False:
                passed_over.append(source)
            else:
                chain.append(source if holds is True else holds._replace(name=source.name))
        self._reading = outer
        return [*passed_over, *chain] if chain else []

    def _holds(self, condition: Condition, place: Source, own: Chain) -> Truth:
        def current(name: str) -> Source | None:
            """None where it is known not to be defined."""
            if name != place.name and (name in self._open or len(self._open) > _MAX_DEPTH):
                return place.doubted(f"{name} depends on itself")
            chain = own if name == place.name else self.chain(name)
            if not chain and name != place.name and not self._is_switch(name) and not self._files_defining(name):
                return place.doubted(f"{name} may be defined by the SDK or the board")
            later = chain and chain[-1].path == place.path and chain[-1].line > place.line
            if later:
                return place.doubted(f"{name} is defined after this test")
            return chain[-1] if chain and (chain[-1].doubt or chain[-1].value is not None) else None

        def value(word: str, depth: int = 0) -> str | Source:
            if number_in(word) is not None and not re.match(r"0\d", word):
                return word
            if not re.fullmatch(r"(?:defined\.)?[A-Za-z_]\w*", word) or depth > _MAX_DEPTH:
                return unknown_at(place.path, place.line, "this condition is not understood")
            source = current(word.removeprefix("defined."))
            if source and source.doubt:
                return source
            if word.startswith("defined."):
                return "1" if source else "0"
            return value((source.value or "").strip("()"), depth + 1) if source else "0"

        def of_word(word: str) -> Truth:
            found = value(word)
            return found if isinstance(found, Source) else bool(number_in(found))

        return truth(condition, of_word, value)
