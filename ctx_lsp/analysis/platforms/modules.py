"""Maven and Gradle: the modules that an application is built with, whose code its config is for too."""

import re

from ctx_lsp.model.files import FileInfo
from ctx_lsp.store.path_lookup import files_like
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.text.framework_files import SPRING_FILE

_BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_APPLICATION_CONFIG = re.compile(rf"src/main/resources/(?:config/)?{SPRING_FILE}$")
_DEPENDENCY = re.compile(
    r"""<dependency>.{0,300}?<artifactId>([\w.-]++)<(?!(?:(?!</dependency>).){0,300}?<scope>test)
    | (?:implementation|api|compile)\W{1,3}project\W{2,12}(?:[\w.-]++:)*+([\w.-]++)""",
    re.VERBOSE | re.DOTALL,
)
_MANAGED = re.compile(r"<dependencyManagement>.*?(?:</dependencyManagement>|\Z)|<!--.*?(?:-->|\Z)", re.DOTALL)


def is_built_into(snapshot: Snapshot, code: FileInfo, config: FileInfo) -> bool:
    is_jvm = code.format in ("java", "kotlin", "scala")
    return is_jvm and code.scope in _modules_of(snapshot, config)


@remembered
def _modules_of(snapshot: Snapshot, config: FileInfo) -> set[str]:
    """A module is taken to have the name of its folder, among those below the application's parent."""
    if not config.scope or not _APPLICATION_CONFIG.search(config.path):
        return set()
    builds = files_like(snapshot, config.scope[: config.scope.rfind("/") + 1], *(f"/{name}" for name in _BUILD_FILES))
    by_name = {build.path.split("/")[-2]: build for build in builds}
    reached = [build for build in builds if build.path.rpartition("/")[0] == config.scope]
    for build in reached:  # It grows meanwhile.
        for names in _DEPENDENCY.findall(_MANAGED.sub("", snapshot.text(build.path))):
            module = by_name.get("".join(names))
            reached += [module] if module and module not in reached else []
    return {build.path.rpartition("/")[0] for build in reached}
