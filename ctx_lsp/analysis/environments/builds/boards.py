"""Zephyr's boards and ESP-IDF's targets: which Kconfig files and fragments make each build."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from ctx_lsp.analysis.environments.builds.sharing import Boards
from ctx_lsp.analysis.environments.builds.symbols import Configuration, Definition, Menu
from ctx_lsp.analysis.environments.files import SAMPLE, Files, folder_of, joined, name_of
from ctx_lsp.analysis.environments.layers import Chain, Layer, Stack, Unit, lazy
from ctx_lsp.analysis.environments.platforms import ESP_IDF, ZEPHYR, Platform
from ctx_lsp.analysis.environments.reading.fragments import assignments
from ctx_lsp.analysis.platforms.kconfig import Entry, kconfig_entries
from ctx_lsp.model.environments import DEFAULT, Source

_KCONFIG = r"Kconfig[^/]*"
_BOARD_FILE = r"boards/[^/]+\.(?:conf|overlay)|[^/]+_defconfig"
_SDKCONFIG = r"sdkconfig(?:\.defaults)?(?:\.(?:ci\.)?([\w-]+))?"
_CHIP = re.compile(r"esp32\w{0,3}|linux")
_ADDS_FRAGMENTS = re.compile(
    r"\(\s*(?:APPEND\s+)?(?:(?:EXTRA_)?CONF_FILE|OVERLAY_CONFIG|SDKCONFIG_DEFAULTS)\s([^()]*)\)"
)
_BEFORE_THE_SDK = -1_000_000


def find(files: Files) -> list[Unit]:
    zephyr = {folder_of(path) for path in files.live(r"prj\.conf")}
    idf = {folder_of(path) for path in files.live(r"sdkconfig(?:\.defaults(?:\.\w+)?)?")}
    idf |= {folder_of(folder_of(path)) for path in files.live(r"main/Kconfig\.projbuild")}
    return [*(Zephyr(files, each) for each in sorted(zephyr)), *(EspIdf(files, each) for each in sorted(idf))]


class Firmware(Unit):
    role = "build"

    def __init__(self, files: Files, platform: Platform, folder: str) -> None:
        super().__init__(files, platform, folder)
        self.listed: dict[str, list[str]] = {}
        """The fragments of the environments that are no board or target."""

    def chains(self, name: str, environments: Iterable[str]) -> Iterator[tuple[str, Chain]]:
        own = {spelling: each for each in environments if (spelling := self.spelling(each))}
        if len(own) < 2:
            return super().chains(name, own.values())
        return ((own[board], chain) for board, chain in self._boards.chains(name, list(own)))

    @lazy
    def _boards(self) -> Boards:
        self.files.snapshot.files_at([path for paths in self.environments.values() for path in paths])  # In one query.
        stacks = {name: self.stacks(name)[0] for name in self.environments}
        return Boards({name: each for name, each in stacks.items() if isinstance(each, Configuration)}, self.base())

    def base(self) -> Layer | None:
        """The fragment that all boards share."""
        return None

    def roots(self) -> Iterable[str]:
        raise NotImplementedError

    @lazy
    def menu(self) -> Menu:
        return self.read_menu(self.roots(), _BEFORE_THE_SDK)

    def read_menu(self, paths: Iterable[str], order: float) -> Menu:
        menu, seen = Menu(sdk=(next(iter(self.environments.values()))[0], 1)), set()

        def read(path: str, outer: tuple[Entry, ...], including: tuple[str, ...]) -> None:
            nonlocal order
            seen.add(path)
            for entry in kconfig_entries(path, self.files.text(path)):
                around, block = [], entry.parent
                while block:
                    around.append(block)
                    block = block.parent
                if entry.keyword in ("config", "menuconfig", "configdefault", "choice"):
                    menu.add(Definition(entry, (*around, *outer), order))
                elif entry.keyword.endswith("source"):
                    found = self._sourced(entry)
                    if not found and order < 0:
                        order, menu.sdk = 1, (path, entry.line)
                    for other in found:
                        if other in (*including, path):
                            self.files.report(path, entry.line, f"{other} sources itself")
                        elif other not in seen and len(including) < 32:
                            read(other, (*around, *outer), (*including, path))

        for each in paths:
            if each not in seen:
                read(each, (), ())
        return menu

    def _sourced(self, entry: Entry) -> list[str]:
        name = re.sub(r"^\$[({]?(?:APPLICATION_SOURCE_DIR|APP_DIR)[)}]?/", "", entry.name)
        is_relative = entry.keyword in ("rsource", "orsource")
        wanted = joined(folder_of(entry.path) if is_relative else self.folder, name)
        if "*" in wanted:
            paths = self.files.matching(_KCONFIG)
            return [path for path in paths if fnmatchcase(path, wanted) and path.count("/") == wanted.count("/")]
        if entry.keyword == "rsource" and "$" not in name and not self.files.has(wanted):
            self.files.missing(entry.path, entry.line, wanted)
        return [wanted] if self.files.has(wanted) else []

    def fragment(self, kind: str, path: str) -> Layer:
        return assignments(kind, path, self.files.text(path))

    def lay_out(self, environment: str) -> Sequence[Stack]:
        if environment in self.listed:
            layers = [self.fragment("fragment", path) for path in self.listed[environment]]
            return [Configuration(self.platform, self.label, layers, [self.menu])]
        configuration = self.configuration(environment)
        configuration.layers += self._added_by_cmake
        return [configuration]

    @lazy
    def _added_by_cmake(self) -> list[Layer]:
        """What these fragments assign is unknown, since CMake decides when they count."""
        text = re.sub("#.*", "", self.files.text(f"{self.folder}CMakeLists.txt"))
        names = {
            name
            for listed in _ADDS_FRAGMENTS.findall(text)
            for name in re.findall(r"(?<![\w.{-])[\w.][\w./-]*", re.sub(r"\$\{\w+\}/", " ", listed))
        }
        paths = sorted(self.folder + name for name in names - {"prj.conf", "sdkconfig.defaults"})
        doubt = "CMakeLists.txt decides whether this file counts"
        return [self.fragment("fragment", path).doubted(doubt) for path in paths if self.files.has(path)]

    def configuration(self, environment: str) -> Configuration:
        raise NotImplementedError


class Zephyr(Firmware):
    def __init__(self, files: Files, folder: str) -> None:
        super().__init__(files, ZEPHYR, folder)
        self.add(DEFAULT, f"{folder}prj.conf")
        self._socs: dict[str, str] = {}
        """Of the boards that the workspace defines with a single SoC."""
        for path in files.matching(r"board\.yml"):
            names = re.findall(r"""(?m)^( *(?:- )?)name:\s*["']?(\w+)""", files.text(path))
            socs = [name for indent, name in names[1:] if indent == names[1][0]]
            if len(socs) == 1:
                self._socs[names[0][1]] = socs[0]
        for path in files.matching(_BOARD_FILE):
            if path.endswith("_defconfig") and "/boards/" in f"/{path}":
                if folder.startswith(root := path[: f"/{path}".index("/boards/")]) or root == folder:
                    self.add(self._short(name_of(path).removesuffix("_defconfig")), path)
            elif folder_of(path) == f"{folder}boards/":
                self.add(self._short(name_of(path).rpartition(".")[0]), path)
        for path in files.matching(r"(?:prj|overlay)[_-][\w-]+\.conf", folder):
            kind, name = re.split("[_-]", name_of(path).removesuffix(".conf"), maxsplit=1)
            if folder_of(path) == folder and not self.spelling(name):
                self.listed[name] = [f"{folder}prj.conf", path] if kind == "overlay" else [path]
                self.add(name, path)

    def _short(self, target: str) -> str:
        """A board with one SoC may be named with it or without."""
        steps = target.split("_") if self._socs else []
        for count in range(1, len(steps)):
            if self._socs.get("_".join(steps[:count])) == steps[count]:
                return "_".join(steps[:count] + steps[count + 1 :])
        return target

    def roots(self) -> Iterable[str]:
        modules = [folder_of(folder_of(path)) for path in self.files.matching(r"zephyr/module\.ya?ml")]
        found = (self.files.first(module, "zephyr/Kconfig", "Kconfig") for module in modules)
        return [f"{self.folder}Kconfig", *filter(None, found)]

    def configuration(self, environment: str) -> Configuration:
        layers, menus = [self._base], [self.menu]
        if environment == DEFAULT:
            return Configuration(ZEPHYR, self.label, layers, menus)
        board = re.sub(r"(?:_\d+){3}$", "", environment)  # A revision's files lie over the board's.
        paths = [path for name in dict.fromkeys((board, environment)) for path in self.environments.get(name, ())]
        for path in paths:
            if path.endswith("_defconfig"):
                layers.append(self.fragment("board defconfig", path))
                menus.append(self._board_menu(folder_of(path)))
            elif path.endswith(".conf"):
                layers.append(self.fragment("board file", path))
        layers += self._soc_layers(board)
        return Configuration(ZEPHYR, self.label, layers, menus, lambda symbol: self._of_board(symbol, board, paths[0]))

    @lazy
    def _base(self) -> Layer:
        return self.fragment("prj.conf", f"{self.folder}prj.conf")

    @lazy
    def _board_kconfigs(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.files.matching(_KCONFIG):
            if not path.endswith(".sysbuild"):
                found.setdefault(folder_of(path), []).append(path)
        return found

    def base(self) -> Layer | None:
        return self._base

    def _board_menu(self, folder: str) -> Menu:
        return self.read_menu(self._board_kconfigs.get(folder, ()), 0)

    def _board_of(self, target: str) -> str | None:
        return max((name for name in self._socs if f"{target}_".startswith(f"{name}_")), key=len, default=None)

    @lazy
    def _soc_files(self) -> tuple[str, ...]:
        return self.files.matching(r"socs/[^/]+\.conf", f"{self.folder}socs/")

    def _soc_layers(self, target: str) -> Iterable[Layer]:
        board = self._board_of(target) if self._soc_files else None
        full = f"{board}_{self._socs[board]}{target[len(board) :]}" if board else target
        names = {path: name_of(path).removesuffix(".conf") for path in self._soc_files}
        is_told = bool(board or re.search(r"_(?:nrf|stm32|esp32|rp2|mimx|mcx|sam|efr)\w*\d", target))
        for path, soc in names.items():
            layer = self.fragment("SoC file", path)
            if full.endswith(f"_{soc}"):
                yield layer
            elif not is_told:
                yield layer.doubted("the SDK knows whether the board has this SoC")

    def _of_board(self, symbol: str, target: str, path: str) -> Source | None:
        if not symbol.startswith("BOARD_"):
            return None
        name, board = symbol[6:].lower(), self._board_of(target)
        if self._short(name) == target or name == board:
            return Source(symbol, "y", path, 1, layer="board")
        is_akin = f"{target}_".startswith(f"{name}_") or name.startswith(f"{target}_")
        is_other = self.spelling(self._short(name)) or name in self._socs
        return Source(symbol, "n", path, 1, layer="board") if is_other and (board or not is_akin) else None


class EspIdf(Firmware):
    def __init__(self, files: Files, folder: str) -> None:
        super().__init__(files, ESP_IDF, folder)
        for path in files.matching(_SDKCONFIG, folder):
            named = re.fullmatch(_SDKCONFIG, path[len(folder) :])
            if named and named[1] not in ("rename", "ci") and not SAMPLE.search(named[1] or ""):
                self.add(named[1] or DEFAULT, path)
        self._saved_target = self._target_in([self.fragment("sdkconfig", f"{folder}sdkconfig")])
        if self._saved_target and len(self.environments) > 1:
            self.add(self._saved_target, f"{folder}sdkconfig")
        if not self.environments:
            self.add(DEFAULT, f"{folder}main/Kconfig.projbuild")

    def roots(self) -> Iterable[str]:
        paths = self.files.matching(r"(?:main|components/[^/]+)/Kconfig(?:\.projbuild)?", self.folder)
        own = [f"{self.folder}Kconfig.projbuild", f"{self.folder}Kconfig"]
        return sorted([*paths, *own], key=lambda path: not path.endswith(".projbuild"))

    def _target_in(self, layers: list[Layer]) -> str:
        return next((each.sets["IDF_TARGET"][-1].value or "" for each in layers[::-1] if "IDF_TARGET" in each.sets), "")

    def configuration(self, environment: str) -> Configuration:
        saved, defaults = f"{self.folder}sdkconfig", f"{self.folder}sdkconfig.defaults"
        is_chip = bool(_CHIP.fullmatch(environment))
        own = [] if is_chip or environment == DEFAULT else self.environments[environment]
        layers = [self.fragment("sdkconfig.defaults", defaults), *(self.fragment("sdkconfig", path) for path in own)]
        # Setting another target throws the saved configuration away.
        if environment in (DEFAULT, self._saved_target):
            layers.append(self.fragment("sdkconfig", saved))
        target = environment if is_chip else self._target_in(layers)
        if target and self.files.has(defaults):
            layers.append(self.fragment("target file", f"{defaults}.{target}"))
        path = self.environments.get(environment, [defaults])[0]

        def of_target(symbol: str) -> Source | None:
            chip = symbol.removeprefix("IDF_TARGET_").lower()
            if not target or not symbol.startswith("IDF_TARGET") or any(symbol in each.sets for each in layers[1:]):
                return None
            value = target if symbol == "IDF_TARGET" else "ny"[chip == target] if _CHIP.fullmatch(chip) else None
            return Source(symbol, value, path, 1, layer="target") if value else None

        return Configuration(ESP_IDF, self.label, layers, [self.menu], of_target)
