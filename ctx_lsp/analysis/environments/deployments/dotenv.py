"""`.env` files, with one for each mode."""

import re
from collections.abc import Sequence

from ctx_lsp.analysis.environments.files import SAMPLE, Files, folder_of, name_of
from ctx_lsp.analysis.environments.layers import Chain, Container, Layer, Stack, Unit, layer_of
from ctx_lsp.analysis.environments.platforms import BASE, LARAVEL, LOCAL, LOCAL_PROFILE, NEXT, PROFILE, VITE
from ctx_lsp.analysis.environments.reading.variables import dotenv_entries, filled_in_turn
from ctx_lsp.model.environments import DEFAULT

_FILE = r"\.env(?:\.(?!local$)([\w-]+))?(?:\.local)?"
_NAMES = {BASE: ".env", LOCAL: ".env.local", PROFILE: ".env.{}", LOCAL_PROFILE: ".env.{}.local"}
_MANIFESTS = ("package.json", "Gemfile", "composer.json", "pyproject.toml", "requirements.txt", "go.mod", "Cargo.toml")
_LOADERS = (
    (NEXT, r'"(?:next|react-scripts|expo)"|dotenv-rails|gem .dotenv'),
    (LARAVEL, r"laravel/framework"),
    (VITE, r'"(?:vite|astro|@vue/cli-service|dotenv-flow|symfony/dotenv)"'),
)
_CONFIG_FILES = ((NEXT, "next.config"), (VITE, "vite.config"), (VITE, "vue.config"))
_ANY_LOADER = re.compile(r"dotenv|django-environ|decouple|pydantic-settings")
NO_MODES = ("defaults", "default", "vault", "keys", "secrets", "enc")


def find(files: Files) -> list[Unit]:
    folders: dict[str, Folder] = {}
    for path in files.live(_FILE):
        named, folder = re.fullmatch(_FILE, name_of(path)), folder_of(path)
        mode = named[1] if named and named[1] else DEFAULT
        if not SAMPLE.search(mode) and (named and named[1]) not in NO_MODES:
            folders[folder] = folders.get(folder) or Folder(files, folder)
            folders[folder].add(mode, path)
    return list(folders.values())


class Folder(Unit):
    role = "dotenv"

    def __init__(self, files: Files, folder: str) -> None:
        manifests = "".join(files.text(folder + name) for name in _MANIFESTS)
        loaders = [LARAVEL] if files.has(f"{folder}artisan") else []
        loaders += [each for each, pattern in _LOADERS if re.search(pattern, manifests)]
        loaders += [each for each, stem in _CONFIG_FILES if files.first(folder + stem, ".js", ".mjs", ".ts", ".mts")]
        super().__init__(files, loaders[0] if loaders else VITE, folder)
        self._knows_order = bool(loaders)
        self.is_loaded = bool(loaders or _ANY_LOADER.search(manifests))
        """Whether the program is known to read these files itself."""

    def lay_out(self, environment: str) -> Sequence[Stack]:
        paths = {kind: self.folder + _NAMES[kind].format(environment) for kind in self.platform.order}
        paths = {kind: path for kind, path in paths.items() if self.files.has(path)}
        if self.platform is LARAVEL and PROFILE in paths:
            paths.pop(BASE, None)
        if self.platform is NEXT and environment == "test":
            paths.pop(LOCAL, None)
        earlier: dict[str, Chain] = {}
        entries = {
            kind: dotenv_entries(path, self.files.text(path), for_any_loader=True) for kind, path in paths.items()
        }
        layers = {kind: layer_of(kind, filled_in_turn(each, earlier, lambda _: ())) for kind, each in entries.items()}
        # Loaders differ in whether a placeholder sees a stronger file.
        for kind, each in entries.items():
            again = filled_in_turn([entry for entry in each if entry.parts], {}, lambda name: earlier.get(name, ()))
            doubt = "loaders fill its placeholders in different ways"
            differing = {
                late.name: [late.doubted(doubt)]
                for late in again
                if late.value != layers[kind].sets[late.name][-1].value
            }
            layers[kind] = layers[kind]._replace(sets={**layers[kind].sets, **differing})
        if not self._knows_order and LOCAL in layers and PROFILE in layers:
            layers[PROFILE] = _doubted_by(layers[PROFILE], layers[LOCAL])
        return [Container(self.platform, self.label, list(layers.values()), built_from=self.folder)]


def _doubted_by(mode: Layer, local: Layer) -> Layer:
    doubt = "loaders differ in whether this file or .env.local wins"
    both = [key for key in mode.sets if key in local.sets and mode.sets[key][-1].value != local.sets[key][-1].value]
    return mode._replace(sets={**mode.sets, **{key: [mode.sets[key][-1].doubted(doubt)] for key in both}})
