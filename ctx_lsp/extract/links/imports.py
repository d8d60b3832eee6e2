"""How each language finds the file that an import names."""

import re
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ctx_lsp.extract.links.dependencies import dependency_key
from ctx_lsp.extract.links.keys import Offer, Reach, beside, exact_key, suffix_key, suffixes, without_extension
from ctx_lsp.model.facts import Kind
from ctx_lsp.model.files import FileRecord, Purpose

Keys = tuple[str, ...]

_C_LIBRARY = re.compile(
    r"<?(?:\w+|(?:sys|linux|arpa|netinet)/.*|(?:assert|ctype|dirent|errno|fcntl|float|inttypes|limits|locale|math|netdb"
    r"|poll|pthread|signal|std\w+|strings?|syslog|time|unistd|wchar|windows)\.h)>?"
)
_GO_LIBRARY = re.compile(
    r"(?:archive|compress|container|crypto|database|debug|encoding|go|hash|html|image|io|log|math|mime|net|os|path"
    r"|regexp|runtime|sync|testing|text|time|unicode)/|[^/]*$"
)
_JS_EXTENSION = re.compile(r"(?:(?:^|/)index)?(?:(?:\.d)?\.[cm]?[jt]sx?)?$")
_PACKAGE = re.compile(r"^package\s+([\w.]+)", re.MULTILINE)
_SHELL_VARIABLE_FOLDER = re.compile(r".*(?:\$\w+|[})`])[\"']*/")


def _python_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    module = target.lstrip(".").replace(".", "/")
    if level := len(target) - len(target.lstrip(".")):
        key = f"python ={beside(path, '../' * (level - 1) + module)}"
        packages: Keys = ()
    elif (top := module.partition("/")[0]) not in sys.stdlib_module_names:
        key = f"python {module}"
        packages = tuple(dependency_key("python", name) for name in (".".join(target.split(".")[:2]), top))
    else:
        return
    # A name in lower case may be a module of the package.
    modules = [name for name in names if name.islower()]
    for name in modules:
        yield f"{key}/{name}".replace("=./", "="), key, *packages
    if len(modules) < len(names) or not names:
        yield key, *packages


def _python_offers(record: FileRecord) -> Iterator[Offer]:
    file = without_extension(record.info.path)
    module = file.removesuffix("/__init__")
    yield Offer(f"python ={'.' if module == '__init__' else module}")
    for suffix in suffixes(module):
        folder = module.removesuffix(suffix)
        is_script = module == file and "/" not in suffix and not folder.endswith(("src/", "lib/"))
        yield Offer(f"python {suffix}", 0, Reach.SCRIPT_FOLDER if is_script else Reach.IMPORT_ROOT, len(folder))


def _c_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    if not _C_LIBRARY.fullmatch(target):
        header = target.strip('<>"').replace("\\", "/")
        library = dependency_key("c", without_extension(header.partition("/")[0]))
        yield exact_key(beside(path, header)), suffix_key(header.rpartition("./")[2]), library


def _java_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    steps = target.split(".")
    if steps[0] != "java":
        outer = next((index for index, step in enumerate(steps) if step[:1].isupper()), None)
        file = suffix_key("/".join(steps[: outer + 1]) + ".java") if outer else f"java {target.removesuffix('.*')}"
        yield file, *(dependency_key("java", ".".join(steps[:length])) for length in (3, 2))


def _java_offers(record: FileRecord) -> Iterator[Offer]:
    if package := _PACKAGE.search(record.text):
        yield Offer(f"java {package[1]}", 0, Reach.PACKAGE)


def _jvm_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    """A file of Kotlin or Scala need not be named for its type, nor lie in its package's folder."""
    steps = re.split(r"[^\w.]", target.removeprefix("import").strip())[0].rstrip("._").split(".")
    if steps[0] not in ("java", "kotlin", "scala"):
        outer = next((index for index, step in enumerate(steps) if step[:1].isupper()), len(steps) - 1)
        name = ".".join(steps[: outer + 1])
        yield f"jvm {name}", *next(_java_seeks(path, name, names))


def _jvm_offers(record: FileRecord) -> Iterator[Offer]:
    if package := _PACKAGE.search(record.text):
        yield Offer(f"java {package[1]}", 0, Reach.PACKAGE)
        names = {region.name for region in record.facts.regions[1:] if region.name == region.qualified_name}
        yield from (Offer(f"jvm {package[1]}.{name}") for name in sorted(names))


def _ruby_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    file = target.removesuffix(".rb") + ".rb"
    yield exact_key(beside(path, file)), suffix_key(f"lib/{file}")


def _lua_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    module = target.replace(".", "/")
    yield suffix_key(f"{module}.lua"), suffix_key(f"{module}/init.lua")


def _php_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    yield (f"php {target.lstrip(chr(92))}",)


def _php_offers(record: FileRecord) -> Iterator[Offer]:
    if namespace := re.search(r"^namespace\s+([\w\\]+)", record.text, re.MULTILINE):
        yield from (
            Offer(f"php {namespace[1]}\\{each.name}") for each in record.facts.regions if each.kind == Kind.TYPE
        )


def _go_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    if not _GO_LIBRARY.match(target):
        steps = target.split("/")
        modules = [dependency_key("go", "/".join(steps[:length])) for length in range(min(len(steps), 4), 1, -1)]
        folders = [f"go {suffix}" for suffix in suffixes(target)[1:]]
        # The package at the top of a module has no folder to match, so the module's folder stands for it.
        top = ["go "] if len(steps) <= 3 or re.fullmatch(r"v\d+", steps[-1]) else []
        yield *modules, *folders, *top


def _go_offers(record: FileRecord) -> Iterator[Offer]:
    if not record.info.path.endswith("_test.go"):
        folder = record.info.path.rpartition("/")[0]
        for suffix in suffixes(folder):
            yield Offer(f"go {suffix}", 0, Reach.GO_MODULE, len(folder) - len(suffix))


def _js_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    target = target.partition("?")[0]
    if target.startswith("."):
        file = beside(path, target)
        yield exact_key(file), f"js ={_JS_EXTENSION.sub('', file, 1) or '.'}"
    elif target.startswith(("@/", "~/", "#/")):
        yield f"js {_JS_EXTENSION.sub('', target[2:], 1)}", suffix_key(target[2:])
    elif not target.startswith("node:"):
        package = dependency_key("js", "/".join(target.split("/")[: 1 + target.startswith("@")]))
        yield (package, f"js {target.lstrip('@#$~')}") if "/" in target else (package,)


def _js_offers(record: FileRecord) -> Iterator[Offer]:
    module = _JS_EXTENSION.sub("", record.info.path, 1) or "."
    yield Offer(f"js ={module}")
    yield from (Offer(f"js {suffix}") for suffix in suffixes(module))


def _rust_module(path: str) -> str:
    """With a leading slash. The module of a crate's lib.rs or main.rs is its folder."""
    return re.sub(r"(?:/(?:mod|lib|main))?\.rs$", "", f"/{path}")


def _rust_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    first, *rest = target.split("::")
    if first in ("std", "core", "alloc"):
        return
    own = _rust_module(path)
    crate, in_source, _ = f"/{path}".rpartition("/src/")
    if not in_source:
        crate = re.split(r"/(?:tests|examples|benches)/", f"/{path}")[0]
    for name in dict.fromkeys(name if name.islower() and name != "self" else "" for name in names or [""]):
        steps = [step for step in (*rest, name) if step.islower()]
        if first in ("crate", "self", "super"):
            base = f"{crate}/src" if first == "crate" else own
            for _ in range([first, *steps].count("super")):
                base = base.rpartition("/")[0]
            steps = [step for step in steps if step != "super"]
            # A file at the top of tests/ or bin/ is a crate of its own, whose modules lie beside it.
            sibling = [f"rust {own.rpartition('/')[0]}/{steps[0]}"] if first == "self" and steps else []
            *below, top = _rust_keys(base, steps)
            yield *below, *sibling, top
        else:
            own_crate = [] if in_source else _rust_keys(f"{crate}/src", steps)
            yield f"rust {own}/{first}", *_rust_keys(first, steps), dependency_key("rust", first), *own_crate


def _rust_keys(base: str, steps: list[str]) -> list[str]:
    return ["rust " + "/".join([base, *steps[:length]]) for length in range(len(steps), -1, -1)]


def _rust_offers(record: FileRecord) -> Iterator[Offer]:
    module = _rust_module(record.info.path)
    yield Offer(f"rust {module}")
    crate, _, inner = f"{module}/".rpartition("/src/")
    if crate:
        yield Offer(f"rust {crate.rpartition('/')[2].replace('-', '_')}/{inner}".rstrip("/"))


def _csharp_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    steps = target.split(".")
    packages = [dependency_key("csharp", ".".join(steps[:length])) for length in range(len(steps), 0, -1)]
    if target != "System":
        yield (packages[0],) if steps[0] == "System" else (f"csharp {target}", *packages)


def _csharp_offers(record: FileRecord) -> Iterator[Offer]:
    if record.info.purpose != Purpose.TEST:
        namespaces = {region.qualified_name for region in record.facts.regions if region.kind == Kind.MODULE}
        yield from (Offer(f"csharp {name}", 0, Reach.PACKAGE) for name in sorted(namespaces))


def _shell_seeks(path: str, target: str, names: list[str]) -> Iterator[Keys]:
    script = _SHELL_VARIABLE_FOLDER.sub("", target).strip("\"'")
    if not script.startswith(("/", "~")):
        yield exact_key(beside(path, script)), suffix_key(script.rpartition("./")[2])


def _only_its_path(record: FileRecord) -> Iterator[Offer]:
    return iter(())


class Language(NamedTuple):
    family: str
    """Files of one family can import and test each other."""
    seeks: Callable[[str, str, list[str]], Iterator[Keys]]
    """From the importing path, the target as written and the imported names: the keys of each file meant."""
    offers: Callable[[FileRecord], Iterator[Offer]] = _only_its_path


LANGUAGES = {
    "python": Language("python", _python_seeks, _python_offers),
    "java": Language("java", _java_seeks, _java_offers),
    "go": Language("go", _go_seeks, _go_offers),
    "rust": Language("rust", _rust_seeks, _rust_offers),
    "csharp": Language("csharp", _csharp_seeks, _csharp_offers),
    "ruby": Language("ruby", _ruby_seeks),
    "lua": Language("lua", _lua_seeks),
    "php": Language("php", _php_seeks, _php_offers),
    **dict.fromkeys(("kotlin", "scala"), Language("java", _jvm_seeks, _jvm_offers)),
    "shell": Language("shell", _shell_seeks),
    **dict.fromkeys(("c", "cpp"), Language("c", _c_seeks)),
    **dict.fromkeys(("javascript", "typescript", "tsx", "vue"), Language("js", _js_seeks, _js_offers)),
}
