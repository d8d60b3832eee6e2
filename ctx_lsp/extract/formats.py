"""Which format a file has, and which function reads it."""

import re
from typing import NamedTuple

from ctx_lsp.extract.generated import is_bulk_code
from ctx_lsp.model.facts import ContextType
from ctx_lsp.model.files import FileInfo, Purpose
from ctx_lsp.model.languages import LANGUAGES
from ctx_lsp.text.purposes import purpose_of


class Format(NamedTuple):
    type: ContextType
    reader: str
    """`module:function` below this package. It is imported on first use, because grammars load slowly."""
    suffixes: str = ""


_CODE, _CONFIG, _DOCS = ContextType.SOURCE_CODE, ContextType.CONFIG, ContextType.DOCUMENTATION
CODE_READER = "code.source:read_source"
PLAIN = "text"

FORMATS = {
    **{name: Format(_CODE, CODE_READER, " ".join(language.suffixes)) for name, language in LANGUAGES.items()},
    "xml": Format(_CONFIG, "config.xml:read_xml", "xml config csproj props targets launch arxml"),
    "yaml": Format(_CONFIG, "config.yaml:read_yaml", "yaml yml"),
    "toml": Format(_CONFIG, "config.toml:read_toml", "toml"),
    "json": Format(_CONFIG, "config.json:read_json", "json jsonc json5"),
    "ini": Format(_CONFIG, "config.ini:read_ini", "ini conf cfg cnf hocon service editorconfig npmrc"),
    "properties": Format(_CONFIG, "config.properties:read_properties", "properties"),
    "dotenv": Format(_CONFIG, "config.dotenv:read_dotenv", "env"),
    "kconfig": Format(_CONFIG, "config.kconfig:read_kconfig"),
    "dockerfile": Format(_CONFIG, "config.dockerfile:read_dockerfile", "dockerfile"),
    "requirements": Format(_CONFIG, "config.requirements:read_requirements"),
    "gomod": Format(_CONFIG, "config.gomod:read_gomod"),
    "hcl": Format(_CONFIG, "config.hcl:read_hcl", "tf tfvars tofu hcl"),
    "helm": Format(_CONFIG, "config.helm:read_helm_helpers"),
    "devicetree": Format(_CONFIG, "config.devicetree:read_devicetree", "dts dtsi dtso overlay"),
    "linker": Format(_CONFIG, "config.linker:read_linker_script", "ld lds"),
    "make": Format(_CONFIG, "config.defines:read_makefile", "mk"),
    "cmake": Format(_CONFIG, "config.defines:read_cmake", "cmake"),
    "gradle": Format(_CONFIG, "config.gradle:read_gradle", "gradle"),
    "sql": Format(_CONFIG, "config.sql:read_sql", "sql"),
    "markdown": Format(_DOCS, "docs.markdown:read_markdown", "md mdx markdown"),
    "rst": Format(_DOCS, "docs.rst:read_rst", "rst rest"),
    "man": Format(_DOCS, "docs.man:read_man", "man"),
    "docbook": Format(_DOCS, "docs.docbook:read_docbook", "docbook dbk"),
    "asciidoc": Format(_DOCS, "docs.asciidoc:read_asciidoc", "adoc asciidoc"),
    "descriptor": Format(_DOCS, "descriptor:read_descriptor"),
    "log": Format(ContextType.BUILD_LOG, "logs:read_log"),
    "commit": Format(ContextType.COMMIT, "commit:read_commit"),
    PLAIN: Format(_DOCS, "plain:read_plain"),
}
_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes.split()}
_BY_NAME = re.compile(
    r"(?P<descriptor>.*\.context\.json)|(?P<dotenv>\.env(?:[._-].*)?|\.flaskenv|\.config|(?:.*[_-])?sdkconfig(?:\..*)?|(?!kconfig).*defconfig)"
    r"|(?P<kconfig>kconfig(?:\..*)?|config\.in)|(?P<dockerfile>(?:docker|container)file(?:[._-].*)?)"
    r"|(?P<requirements>(?:.*[_.-])?(?:requirements|constraints)(?:[_.-].*)?\.(?:txt|in))|(?P<gomod>go\.mod)"
    r"|(?P<make>(?:gnu)?makefile(?:\..*)?)|(?P<linker>memory\.x)"
)
_TEMPLATE_SUFFIX = re.compile(
    r"(?<=.)(?:\.(?:example|sample|template|(?:go)?tmpl|tpl|dist|defaults?|in|j2|jinja2?|erb)){1,2}$"
)
_SHEBANG = re.compile(r"#!.*\b(?:(?P<shell>(?:ba|z|k|da|a)?sh)|(?P<python>python[\d.]*)|(?P<javascript>node))\b")
_DOCBOOK = re.compile(r"<(?:refentry|refsect1|chapter|sect1|variablelist)[\s>]|DTD DocBook|docbook\.org/ns")
_XML, _JSON = re.compile(r"\s*<(?:\?xml|!--|configuration)"), re.compile(r'\s*\{\s*"')
_OWN_OUTPUT = re.compile(r'\s*\{\s*"(?:findings":\s*\[|format":\s*"ctx-lsp)|.*?"id": "mcp://', re.DOTALL)
_IN_REQUIREMENTS_FOLDER = re.compile(r"(?i)(?:^|/)requirements/(?!readme)[\w.-]+\.(?:txt|in)$")
_IN_ENV_FOLDER = re.compile(r"(?i)(?:^|/)\.?(?:env\.d|envs?|environments?)/")
_NO_COMMENT, _VARIABLE = re.compile(r"(?m)^[ \t]*+[^#\s].*"), re.compile(r"\s*(?:export )?[A-Z][A-Za-z\d_]*\s*=")
# A linker's regions and a cloud's resources have names in common with a program's constants, but not their values.
_PURPOSE_OF_FORMAT = dict.fromkeys(("hcl", "helm", "linker"), Purpose.DEPLOYMENT) | {"gradle": Purpose.TOOLING}
_MANIFEST = re.compile(r"(?m)^kind: .*\n(?:apiVersion: .*\n)?metadata:|^apiVersion: .*\nmetadata:")
_HELM_PARTIAL = re.compile(r".*\.tpl|notes\.txt")
_ROFF = re.compile(r"^\.(?:TH|SH|Dd|Sh) ", re.MULTILINE)
_PROSE_NAME = re.compile(r".*\.(?:txt|text|org|textile|tex|pod|wiki|html?)|readme.*|license|notice|authors|install")
HEAD_LENGTH = 4096
_BUILD_DESCRIPTOR = re.compile(r"<assembly[\s>]")
_IMPORTS_A_TEST_FRAMEWORK = re.compile(
    r"""\n(?:\#include [<"](?:gtest/gtest\.h|catch2?[/.]|cmocka\.h|CppUTest/)|import org\.(?:junit|testng)\."""
    r"|using (?:Xunit|NUnit\.Framework);)"
)


def describe_file(path: str, text: str, format: str | None = None) -> FileInfo:
    """What the path and the text say of a file. `format` overrides the detection."""
    purpose = purpose_of(path)
    name = path.rpartition("/")[2].lower()
    detected = format or _detect(name, text[:HEAD_LENGTH])
    if detected == PLAIN and _IN_REQUIREMENTS_FOLDER.search(path):
        detected = "requirements"
    if detected == PLAIN and _holds_variables(path, text[:HEAD_LENGTH]):
        detected = "dotenv"
    if detected == PLAIN and _HELM_PARTIAL.fullmatch(name) and ".Values" in text:
        detected, purpose = "helm", purpose_of(path.removesuffix(".tpl"))
    if detected == "yaml" and purpose is Purpose.MAIN and _MANIFEST.search(text, 0, HEAD_LENGTH):
        purpose = Purpose.DEPLOYMENT
    purpose = _PURPOSE_OF_FORMAT.get(detected, purpose) if purpose is Purpose.MAIN else purpose
    if detected == "json" and _OWN_OUTPUT.match(text, 0, HEAD_LENGTH):
        purpose = Purpose.DATA
    if detected == "xml" and _BUILD_DESCRIPTOR.search(text, 0, HEAD_LENGTH):
        purpose = Purpose.TOOLING
    type = FORMATS[detected].type
    if type is _CODE and purpose is Purpose.MAIN and _IMPORTS_A_TEST_FRAMEWORK.search(f"\n{text[:HEAD_LENGTH]}"):
        purpose = Purpose.TEST
    if detected == PLAIN and not _PROSE_NAME.fullmatch(name):
        type = _CODE
    if purpose is Purpose.TEST and type in (_CODE, _CONFIG):
        type = ContextType.TEST
    if FORMATS[detected].type is _CODE and is_bulk_code(name, text):
        return FileInfo(path, PLAIN, type.value, Purpose.DATA.value)
    is_bulk = purpose is Purpose.DATA and FORMATS[detected].type is _CONFIG
    return FileInfo(path, PLAIN if is_bulk else detected, type.value, purpose.value)


def _holds_variables(path: str, head: str) -> bool:
    """A file in a folder of environments, or a sample of no known format, with nothing but `NAME=value` lines."""
    if not (_IN_ENV_FOLDER.search(path) or _TEMPLATE_SUFFIX.search(path)):
        return False
    lines = _NO_COMMENT.findall(head.rpartition("\n")[0] or head)
    return bool(lines) and all(map(_VARIABLE.match, lines))


def _detect(name: str, head: str) -> str:
    if name == "cmakelists.txt":
        return "cmake"
    if name.endswith(".gradle.kts"):
        return "gradle"
    suffix = _TEMPLATE_SUFFIX.sub("", name).rpartition(".")[2] if "." in name else ""
    by_suffix = _BY_SUFFIX.get(suffix)
    is_code_or_doc = by_suffix is not None and FORMATS[by_suffix].type is not _CONFIG
    if not is_code_or_doc and (named := _BY_NAME.fullmatch(name)):
        return named.lastgroup or PLAIN
    if by_suffix == "xml" and _DOCBOOK.search(head):
        return "docbook"
    if suffix in ("config", "conf", "cfg"):
        return "xml" if _XML.match(head) else "json" if _JSON.match(head) else "ini"
    if by_suffix == "typescript" and head.startswith("<?xml"):  # Qt keeps its translations in .ts files.
        return PLAIN
    if by_suffix:
        return by_suffix
    if suffix[:1].isdigit() and _ROFF.search(head):
        return "man"
    script = _SHEBANG.match(head)
    return (script.lastgroup or PLAIN) if script else PLAIN
