"""Which code a config file or a doc applies to."""

import posixpath
import re
from functools import lru_cache

from ctx_lsp.analysis.platforms.modules import is_built_into
from ctx_lsp.analysis.platforms.services import is_for_another_service
from ctx_lsp.analysis.settings.assertions import Assertion
from ctx_lsp.analysis.settings.constants import is_code
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.store.claim_lookup import holds_code
from ctx_lsp.store.link_lookup import files_of_format
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.purposes import DEPLOYMENT_FOLDER, is_config_module
from ctx_lsp.text.setting_names import GENERIC_WORDS, context_words

_DOCS_FOLDER = re.compile(
    r"(?i)(?:^|/)(?:(?:packages|apps|sites)/)?(?:docs?(?:[_-]\w+)?|[\w.-]+[_.-](?:docs?|documentation|website)|documentation|website|site\d?|www|man|manual|wiki|book)/"
)
_MARKS_A_MODULE = ("Chart.yaml", "main.tf", "variables.tf", "platformio.ini")
_SITE_CONFIGS = (".vitepress/config", ".vuepress/config", "docusaurus.config")
_SCRIPT_SUFFIXES = ("js", "ts", "mjs", "mts")
_SHARED_FOLDER = re.compile(
    r"(?i)(?:^|/)(?:src/main/|(?:src/)?(?:conf(?:igs?|iguration)?|cfg|etc|settings|resources|params?|scripts|include)/)"
)


@remembered
def home_of(snapshot: Snapshot, file: FileInfo) -> str:
    """The folder, with its closing slash, whose code the file is about. Empty for the whole workspace."""
    if is_code(file):
        return file.scope + "/" if file.path.startswith(file.scope + "/") else ""
    shared = _DOCS_FOLDER.search(file.path) or _SHARED_FOLDER.search(file.path)
    if file.format == "dotenv":  # It is for the program, and not for the scripts that deploy that.
        shared = shared or DEPLOYMENT_FOLDER.search(file.path)
    folder = file.path[: shared.start()] if shared else file.path.rpartition("/")[0]
    if (
        shared
        and posixpath.join(file.scope, "app") == folder
        and snapshot.file(posixpath.join(file.scope, "composer.json"))
    ):
        folder = file.scope  # PHP's frameworks keep the config in `app/` and the code beside it.
    while folder and not _is_component(snapshot, folder):
        folder = folder.rpartition("/")[0]
    return folder and folder + "/"


@remembered
def _is_component(snapshot: Snapshot, folder: str) -> bool:
    if snapshot.files_at([f"{folder}/{name}.{suffix}" for name in _SITE_CONFIGS for suffix in _SCRIPT_SUFFIXES]):
        return False  # Its code only builds the docs.
    return holds_code(snapshot, folder) or any(snapshot.file(f"{folder}/{name}") for name in _MARKS_A_MODULE)


def nearness(snapshot: Snapshot, stated: Assertion, other: Assertion) -> float | None:
    """From 0 to 4: how closely the file of `stated` applies to that of `other`. None when it does not."""
    if stated.file.path == other.file.path:
        return 4
    near = _nearness_of_folders(snapshot, stated, other)
    line, name = stated.claim.name_span.line, stated.claim.name
    return None if near is None or is_for_another_service(snapshot, stated.file, line, name, other.file) else near


def _nearness_of_folders(snapshot: Snapshot, stated: Assertion, other: Assertion) -> float | None:
    home = home_of(snapshot, stated.file)
    if other.file.path.startswith(home):
        is_sibling = stated.file.path.rpartition("/")[0] == other.file.path.rpartition("/")[0]
        return min(home.count("/"), 3) + (0.5 if is_sibling else 0)
    if (
        stated.file.scope
        and stated.file.scope == other.file.scope
        and not stated.file.path.startswith(stated.file.scope)
    ):
        return 1  # A scope that the settings name.
    return 0 if _names_component(stated, other, home) or is_built_into(snapshot, other.file, stated.file) else None


def is_code_of_another(snapshot: Snapshot, file: FileInfo, asker: FileInfo) -> bool:
    """Whether a file is the code of a component that has nothing to do with the asker. It reads neither."""
    if not is_code(file) or file.scope == asker.scope or asker.path.startswith(home_of(snapshot, file)):
        return False
    return not file.path.startswith(home_of(snapshot, asker))


def is_of_another_board(snapshot: Snapshot, header: FileInfo, code: FileInfo) -> bool:
    """Where the code has its own config header, or many folders have one of this name, each holds for its folder."""
    folder, _, name = header.path.rpartition("/")
    if header.format != "cpp" or not folder or code.path.startswith(f"{folder}/"):
        return False
    headers = _config_headers(snapshot)
    return sum(each == name for _, each in headers) > 2 or any(
        each == code.path.rpartition("/")[0] for each, _ in headers
    )


@remembered
def _config_headers(snapshot: Snapshot) -> list[tuple[str, str]]:
    """Each as its folder and its name."""
    headers = (file.path for file in files_of_format(snapshot, "cpp") if file.purpose == Purpose.MAIN)
    return [path.rpartition("/")[::2] for path in headers if is_config_module(path)]


def _names_component(stated: Assertion, other: Assertion, home: str) -> bool:
    """Whether a key's outermost qualifier is the name of the other's package, as `planner:` is for `robot_planner/`."""
    component = _component_words(other.file.scope, home)
    if not component or not other.file.path.startswith(home.rstrip("/").rpartition("/")[0]):
        return False
    named = context_words(next(iter((*stated.claim.qualifiers, *stated.key.written.split(".")[:-1])), ""))
    return component <= named and named - component <= GENERIC_WORDS


@lru_cache(maxsize=1024)
def _component_words(scope: str, home: str) -> frozenset[str]:
    return context_words(scope.rpartition("/")[2]) - context_words(home)
