"""The keys under which a manifest's line answers a third-party import."""

import re

_ECOSYSTEMS = re.compile(
    r"(?P<js>package\.json|deno\.jsonc?)|(?P<rust>cargo\.toml)|(?P<go>go\.mod)"
    r"|(?P<java>(?:pom|ivy)\.xml|.*\.versions\.toml|.*\.gradle(?:\.kts)?)"
    r"|(?P<csharp>.*\.(?:csproj|props)|packages\.config)|(?P<c>idf_component\.yml|package\.xml|vcpkg\.json)"
)
# Widely used distributions whose module has an unrelated name.
_PYTHON_MODULES = {
    "pillow": "pil",
    "beautifulsoup4": "bs4",
    "scikitlearn": "sklearn",
    "scikitimage": "skimage",
    "opencvpython": "cv2",
    "opencvpythonheadless": "cv2",
    "protobuf": "googleprotobuf",
    "attrs": "attr",
    "grpcio": "grpc",
    "pycryptodome": "crypto",
    "djangorestframework": "restframework",
    "mysqlclient": "mysqldb",
}
_JAVA_PACKAGES = {
    "junit": "org.junit",
    "com.google.guava": "com.google.common",
    "com.google.code.gson": "com.google.gson",
}
_PYTHON_AFFIX = re.compile(r"^(?:(?:python|django)[-_.]|py[-_]?)|[-_.](?:python|py|binary)$")
_SEPARATORS = re.compile(r"[-_.]")


def dependency_key(ecosystem: str, name: str) -> str:
    return f"dependency {ecosystem} {_SEPARATORS.sub('', name.lower())}"


def offered_dependency_keys(manifest: str, name: str) -> set[str]:
    match = _ECOSYSTEMS.fullmatch(manifest.rpartition("/")[2].lower())
    ecosystem = (match and match.lastgroup) or "python"
    names = {name}
    if ecosystem == "python":
        names |= {_PYTHON_AFFIX.sub("", name.lower()), _PYTHON_MODULES.get(_SEPARATORS.sub("", name.lower()), name)}
    elif ecosystem == "java":
        group, _, artifact = name.partition(":")
        steps = _JAVA_PACKAGES.get(group, group).split(".")
        names = {".".join(steps[:3]), ".".join([*steps[:2], artifact.rpartition("-")[2]])}
    elif ecosystem == "c":
        names = {name.rpartition("/")[2]}
    return {dependency_key(ecosystem, name) for name in names}
