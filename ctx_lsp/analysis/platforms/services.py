"""Which code runs in which container."""

import posixpath

from ctx_lsp.extract.config.deployments import Container, Deployment, read_deployment
from ctx_lsp.model.files import FileInfo
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.store.claim_lookup import claims_named
from ctx_lsp.store.claim_terms import Shelf
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.setting_names import context_words
from ctx_lsp.text.words import compact


@remembered
def deployment_in(snapshot: Snapshot, file: FileInfo) -> Deployment:
    return read_deployment(snapshot.text(file.path)) if file.format == "yaml" else Deployment([], [])


def beside(file: FileInfo, *relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file.path), *relative))


def _name_of(scope: str) -> str:
    return compact(next((step for step in reversed(scope.split("/")) if step != "src"), ""))


def runs(manifest: FileInfo, container: Container, code: FileInfo) -> bool:
    """Whether the container is built from the code's folder, or is named for its package."""
    if container.context is not None:
        folder = beside(manifest, container.context)
        if folder == "." or code.path.startswith(folder + "/"):
            return True
    name = _name_of(code.scope)
    return bool(name) and any(name in compact(each) for each in container.names)


def is_for_another_service(snapshot: Snapshot, file: FileInfo, line: int, name: str, code: FileInfo) -> bool:
    """Whether the key on that line configures one container, and the code has a container of its own."""
    if not code.scope or file.format != "yaml" or code.format not in LANGUAGES:
        return False
    containers = deployment_in(snapshot, file).containers
    container = next((each for each in containers if each.span.line <= line <= each.span.end_line), None)
    if container is None or runs(file, container, code):
        return False
    # `POSTGRES_DB` of the service `postgres` is what its clients need too.
    is_about_itself = any(context_words(name) & context_words(each) for each in container.names)
    return not is_about_itself and _has_a_container(snapshot, code)


@remembered
def _has_a_container(snapshot: Snapshot, code: FileInfo) -> bool:
    name = _name_of(code.scope)
    sources = (
        each for key in ("image", "build", "context") for each in claims_named(snapshot, Shelf.STATED, key, code)
    )
    return bool(name) and any(
        each.file.format == "yaml" and name in compact(each.claim.value or "") for each in sources
    )
