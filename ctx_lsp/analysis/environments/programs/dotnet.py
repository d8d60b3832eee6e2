""".NET: `appsettings.json` and one file for each environment."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ctx_lsp.analysis.environments.files import SAMPLE, Files, folder_of, name_of
from ctx_lsp.analysis.environments.layers import Layer, Stack, Unit, layer_of, unknown_at
from ctx_lsp.analysis.environments.platforms import BASE, DOTNET, PROFILE
from ctx_lsp.extract.config.flow import read_value
from ctx_lsp.extract.config.tree import Node, Outline
from ctx_lsp.model.environments import DEFAULT, Source
from ctx_lsp.model.facts import Form
from ctx_lsp.text.positions import LineIndex
from ctx_lsp.text.values.strings import content_of

_FILE = r"(?i:appsettings(?:\.([^/]+))?\.json)"


def find(files: Files) -> list[Unit]:
    projects: dict[str, Unit] = {}
    for path in files.live(_FILE):
        named, folder = re.fullmatch(_FILE, name_of(path)), folder_of(path)
        if named and not SAMPLE.search(named[1] or ""):
            projects.setdefault(folder, Project(files, DOTNET, folder)).add(named[1] or DEFAULT, path)
    return list(projects.values())


class Project(Unit):
    role = "program"

    def lay_out(self, environment: str) -> Sequence[Stack]:
        layers = []
        for kind, name in ((BASE, DEFAULT), (PROFILE, environment if environment != DEFAULT else "")):
            for path in self.environments.get(name, ()):
                layer = _read(path, self.files.text(path))._replace(kind=kind)
                if layer.gap:
                    self.files.report(path, layer.gap.line, layer.gap.doubt)
                layers.append(layer)
        return [Stack(DOTNET, self.label, layers)]


@lru_cache(maxsize=64)
def _read(path: str, text: str) -> Layer:
    outline, lines = Outline(text), LineIndex(text)
    read_value(outline, text, 0, outline.root, ":")
    if outline.problems:
        offset, cause = outline.problems[0]
        return Layer("", {}, unknown_at(path, lines.position(offset)[0], cause))

    def entries(node: Node, name: str) -> Iterator[Source]:
        """Arrays are merged item by item, so each item is a key."""
        children = [child for child in node.children if child.form is Form.ENTRY]
        for index, child in enumerate(children):
            yield from entries(child, f"{name}:{index if node.is_list else child.name.text}")
        if node.value and not children and node.value.text[0] not in "[{":
            written = node.value.text
            source = Source(name[1:], None, path, lines.position(node.start)[0])
            if (value := content_of(written, "json") if written[0] == '"' else written) is None:
                yield source.doubted("its escapes are not understood")
            else:
                yield source._replace(value=None if written == "null" else value)

    return layer_of("", entries(outline.root, ""), DOTNET.key)
