"""The environments whose files the user lists under `[environments.NAME]`."""

import re
from collections.abc import Iterator, Sequence

from ctx_lsp.analysis.environments.builds.boards import Firmware
from ctx_lsp.analysis.environments.deployments import compose, helm
from ctx_lsp.analysis.environments.files import Files, folder_of, joined, name_of
from ctx_lsp.analysis.environments.layers import Chain, Container, Stack, Unit, layer_of
from ctx_lsp.analysis.environments.platforms import LISTED
from ctx_lsp.analysis.environments.reading.entries import indexed_entries, yaml_entries
from ctx_lsp.analysis.environments.reading.placeholders import with_shell_placeholders, with_spring_placeholders
from ctx_lsp.analysis.environments.reading.variables import dotenv_entries, filled_in_turn
from ctx_lsp.config import CONFIG_FILES
from ctx_lsp.model.environments import Source


def find(files: Files, found: Sequence[Unit]) -> Iterator[Unit]:
    """Files that are all a platform's own are read as that platform reads them."""
    charts = [unit.folder for unit in found if isinstance(unit, helm.Chart)]
    for name, described in files.snapshot.config.environments.items():
        paths = [joined("", path) for path in described.files]
        unit: Unit = Listed(files, LISTED, "")
        if all(map(files.has, paths)):
            chart = helm.chart_for(charts, paths[0])
            firmware = [each for each in found if isinstance(each, Firmware) and paths[0].startswith(each.folder)]
            if all(
                re.fullmatch(compose.FILE, name_of(path)) or _has(files, path, r"^services:\n +\S+:") for path in paths
            ):
                unit = compose.Project(files, folder_of(paths[0]), {name: paths})
            elif chart is not None and all(path.endswith((".yaml", ".yml")) for path in paths) and "values" in paths[0]:
                unit = helm.Chart(files, chart, has_default=False)
                paths = [path for path in paths if path != f"{chart}values.yaml"]
            elif firmware and all(_has(files, path, r"^(?:# )?CONFIG_") for path in paths):
                firmware[-1].listed[name] = paths
                firmware[-1].add(name, *paths)
                continue
        unit.add(name, *paths)
        yield unit


def _has(files: Files, path: str, pattern: str) -> bool:
    return bool(re.search(pattern, files.text(path), re.MULTILINE))


class Listed(Unit):
    role = "deployment"

    def lay_out(self, environment: str) -> Sequence[Stack]:
        earlier: dict[str, Chain] = {}
        layers = [
            layer_of("listed file", filled_in_turn(self._entries(path), earlier, lambda _: ()))
            for path in self.environments[environment]
        ]
        return [Container(LISTED, "", layers, built_from="")]

    def _entries(self, path: str) -> list[Source]:
        file, text = self.files.snapshot.file(path), self.files.text(path)
        if file is None:
            settings = self.files.first("", *CONFIG_FILES) or CONFIG_FILES[0]
            lines = enumerate(self.files.text(settings).split("\n"), 1)
            return [self.files.missing(settings, next((n for n, line in lines if name_of(path) in line), 1), path)]
        if file.format == "dotenv" or (file.format == "text" and "=" in text):
            return dotenv_entries(path, text)
        if file.format == "yaml":
            entries = [each for document in yaml_entries(self.files, path) for each in document]
        else:
            entries = list(indexed_entries(self.files, path))
        placeholders = with_shell_placeholders if ":-" in text else with_spring_placeholders
        return [placeholders(each) if "${" in (each.value or "") else each for each in entries]
