"""Helm: values files over a chart and its subcharts, and through the templates into the containers."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from ctx_lsp.analysis.environments.deployments.manifests import UNREAD, containers_of
from ctx_lsp.analysis.environments.files import SAMPLE, Files, folder_of, name_of
from ctx_lsp.analysis.environments.layers import Container, Layer, Stack, Unit, layer_of, unknown_at
from ctx_lsp.analysis.environments.platforms import HELM
from ctx_lsp.analysis.environments.reading import trees
from ctx_lsp.analysis.environments.reading.go_functions import Traced
from ctx_lsp.analysis.environments.reading.go_syntax import parse_template
from ctx_lsp.analysis.environments.reading.go_templates import HOLE, MARK, RELEASE, Renderer
from ctx_lsp.analysis.environments.reading.trees import Scalar, Tree, Unreadable, at, is_null, items, table, text_at
from ctx_lsp.model.environments import DEFAULT, Source
from ctx_lsp.text.paths import shared_folders
from ctx_lsp.text.secrets import MASK

_BY_NAME = r"values[._-]([\w.-]+)\.ya?ml|([\w.-]+)[._-]values\.ya?ml"
_BY_FOLDER = r"(?:values|envs?|environments)/(?:(?!values\b)([\w-]+)|([\w-]+)/values)\.ya?ml"
_KIND = re.compile(r"(?m)^kind:[ \t]*(\S*)")
_MATTERS = re.compile(r"ConfigMap|Secret|Deployment|\w+Set|\w*Job|Pod|Rollout|List|\W.*")
_MAX_CHARTS = 100


def find(files: Files) -> list[Unit]:
    folders = [folder_of(path) for path in files.live(r"Chart\.yaml")]
    charts = {
        folder: Chart(files, folder)
        for folder in folders
        if not (name_of(folder_of(folder)) == "charts" and folder_of(folder_of(folder)) in folders)
    }
    for path in files.live(f"{_BY_NAME}|{_BY_FOLDER}") if charts else ():
        named = re.search(f"(?:^|/)(?:{_BY_FOLDER})$", path) or re.fullmatch(_BY_NAME, name_of(path))
        name = (named[1] or named[2]) if named else ""
        chart = chart_for(list(charts), path)
        is_inner = chart is not None and path.startswith((f"{chart}charts/", f"{chart}templates/"))
        if chart is not None and not is_inner and not SAMPLE.search(name) and _sets_values(files, chart, path):
            charts[chart].add(name, path)
    return list(charts.values())


def chart_for(charts: list[str], path: str) -> str | None:
    """The chart around a values file, or else the one that is nearer than all others."""
    if around := [chart for chart in charts if path.startswith(chart)]:
        return max(around, key=len)
    nearness = [
        shared_folders(f"{chart}Chart.yaml", path) + 100 * (f"/{name_of(chart)}/" in f"/{path}") for chart in charts
    ]
    return charts[nearness.index(max(nearness))] if charts and nearness.count(max(nearness)) == 1 else None


def _sets_values(files: Files, chart: str, path: str) -> bool:
    """A file outside the chart may be meant for another."""
    own, given = (set(re.findall(r"(?m)^[\w-]+(?=:)", files.text(each))) for each in (f"{chart}values.yaml", path))
    return folder_of(path) == chart or (
        len(own & given) * 2 >= len(given) and "apiVersion" not in given and bool(given)
    )


class Chart(Unit):
    role = "deployment"

    def __init__(self, files: Files, folder: str, has_default: bool = True) -> None:
        super().__init__(files, HELM, folder)
        if has_default:
            self.add(DEFAULT, files.first(folder, "values.yaml") or f"{folder}Chart.yaml")

    def lay_out(self, environment: str) -> Sequence[Stack]:
        given = () if environment == DEFAULT else tuple(self.environments[environment])
        paths = self.files.matching(r"[^/]+\.(?:ya?ml|tpl)", self.folder)
        own = [path for path in paths if "templates/" in path or name_of(path) in ("Chart.yaml", "values.yaml")]
        texts = tuple((path, self.files.text(path)) for path in (*own, *given))
        stacks, faults = _released(self.folder, given, texts)
        for fault in faults:
            self.files.report(fault.path, fault.line, fault.doubt)
        return stacks


@lru_cache(maxsize=16)
def _released(
    folder: str, given: tuple[str, ...], texts: tuple[tuple[str, str], ...]
) -> tuple[list[Stack], list[Source]]:
    release = _Release(dict(texts))
    values: Tree = {}
    for path in given:
        values = _merged(values, release.tree(path))
    values = release.coalesced(folder, values)
    unreadable = list(release.faults)
    charts = list(release.charts(folder, values))
    manifests = release.manifests(charts)
    containers = containers_of(HELM, manifests, f"{folder}Chart.yaml")
    if release.faults:
        containers.append(Container(HELM, "", [Layer("env", {}, release.faults[0])]))
    for container in containers:
        container.target = HOLE.sub("", container.target).replace(RELEASE, "").strip("-") or name_of(folder)
        container.layers.append(layer_of("env", unreadable))
    named = [
        source._replace(value=None) if source.value in ("null", "~") else source
        for source in trees.flattened(values, f"{folder}values.yaml")
    ]
    layers = [layer_of("values", named), layer_of("values", unreadable)]
    return [*containers, Stack(HELM, folder.rstrip("/") or ".", layers)], release.faults


def _merged(below: Tree, above: Tree) -> Tree:
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {key: _merged(below.get(key), value) for key, value in above.items()}
    return trees.over(below, above)


def _as_values(tree: Tree, name: str = "") -> Any:
    """Helm reads every number as a float, and a null takes its key away."""
    if isinstance(tree, dict):
        kept = {key: each for key, each in tree.items() if not (is_null(each) and len(each.chain) > 1)}
        return {key: _as_values(each, f"{name}.{key}".lstrip(".")) for key, each in kept.items()}
    if isinstance(tree, list):
        return [_as_values(each, name) for each in tree]
    value = tree.typed()
    chain = tuple(source._replace(name=name, layer="values") for source in tree.chain)
    return Traced(float(value) if type(value) is int else value, chain)


class _Release:
    def __init__(self, texts: dict[str, str]) -> None:
        self._texts = texts
        self._renderer = Renderer()
        self._budget = _MAX_CHARTS
        self.faults: list[Source] = []

    def tree(self, path: str) -> dict[str, Tree]:
        try:
            return table(next(iter(trees.documents(path, self._texts.get(path, ""))), {}))
        except Unreadable as fault:
            self.faults.append(unknown_at(path, fault.line, fault.cause))
            return {}

    def _subcharts(self, folder: str) -> Iterator[tuple[str, str, Tree]]:
        """Each one's key in the values, its folder, and its entry among the dependencies."""
        listed = items(at(self.tree(f"{folder}Chart.yaml"), "dependencies"))
        for path in self._texts:
            if re.fullmatch(rf"{re.escape(folder)}charts/[^/]+/Chart\.yaml", path):
                name = text_at(self.tree(path), "name")
                for entry in [each for each in listed if text_at(each, "name") == name] or [{}]:
                    yield text_at(entry, "alias") or name, folder_of(path), entry

    def coalesced(self, folder: str, given: Tree) -> dict[str, Tree]:
        values: dict[str, Tree] = _merged(self.tree(f"{folder}values.yaml"), table(given))
        self._budget -= 1
        for key, inner, entry in self._subcharts(folder) if self._budget > 0 else ():
            shared = {"global": values["global"]} if "global" in values else {}
            values = values | {key: self.coalesced(inner, _merged(table(values.get(key)), shared))}
            if imports := at(entry, "import-values"):
                self.faults.append(trees.first_source(imports, "").doubted("import-values is not followed"))
        return values

    def charts(self, folder: str, values: Tree, alias: str = "") -> Iterator[tuple[str, Tree, str]]:
        """Those that are switched on, each after its subcharts, whose named templates it may replace."""
        for key, inner, entry in self._subcharts(folder):
            conditions = (at(values, *each.strip().split(".")) for each in text_at(entry, "condition").split(","))
            tags = [at(values, "tags", each.text) for each in trees.scalars(at(entry, "tags"))]
            switches = [each.typed() for each in conditions if isinstance(each, Scalar)][:1]
            switches = switches or [each.typed() for each in tags if isinstance(each, Scalar)]
            if key in values and (not switches or any(each is not False for each in switches)):
                yield from self.charts(inner, values[key], key)
        yield folder, values, alias

    def manifests(self, charts: list[tuple[str, Tree, str]]) -> list[Tree]:
        pending = []
        for folder, values, alias in charts:
            root = self._root(folder, values, alias)
            for path, text in self._texts.items():
                if path.startswith(f"{folder}templates/") and not path.startswith(f"{folder}templates/tests/"):
                    kinds = _KIND.findall(text)
                    matters = name_of(path)[0] != "_" and (not kinds or any(map(_MATTERS.fullmatch, kinds)))
                    try:
                        template = parse_template(text) if matters or "define" in text else None
                    except Unreadable as fault:
                        self.faults.append(unknown_at(path, fault.line, fault.cause))
                        continue
                    if template:
                        self._renderer.defines |= {name: (path, body) for name, body in template.defines.items()}
                        pending += [(path, template.body, root)] * matters
        found = []
        for path, body, root in pending:
            try:
                found += self._read(path, self._renderer.render(path, body, root))
            except Unreadable as fault:
                self.faults.append(unknown_at(path, fault.line, fault.cause))
        return found

    def _root(self, folder: str, values: Tree, alias: str) -> dict[str, Any]:
        installed = unknown_at("", 0, "it is known only at install")
        chart = {
            key[:1].upper() + key[1:]: _as_values(each, key) for key, each in self.tree(f"{folder}Chart.yaml").items()
        }
        for key in ("Version", "AppVersion"):
            if isinstance(each := chart.get(key), Traced):
                chart[key] = each._replace(value=each.chain[-1].value)
        if alias and isinstance(each := chart.get("Name"), Traced):
            chart["Name"] = each._replace(value=alias)
        release = dict.fromkeys(("Namespace", "IsInstall", "IsUpgrade", "Revision"), installed)
        return {
            **dict.fromkeys(("Capabilities", "Template", "Subcharts"), installed),
            "Files": unknown_at("", 0, "the files that a template reads are not followed"),
            "Release": {"Name": RELEASE, "Service": "Helm", **release},
            "Chart": chart,
            "Values": _as_values(values),
        }

    def _read(self, path: str, text: str) -> list[Tree]:
        marked = text.split("\n")
        lines = [MARK.sub("", line) for line in marked]
        chains = self._renderer.chains
        for index, line in enumerate(lines):
            if HOLE.fullmatch(line.strip()):
                lines[index] = _stand_in(lines, index)
            elif HOLE.search(line):  # A key that is unknown.
                lines[index] = re.sub(rf"""^(\s*)[^\s:#-][^\s:]*(?<={HOLE.pattern}|["'])(?=:)""", _key_or_unread, line)

        def place(first: int, last: int) -> tuple[Source, ...]:
            span = "".join(marked[first - 1 : last])
            found = [chains[each] for each in MARK.findall(span) + HOLE.findall(span) if each in chains]
            if doubted := next((chain for chain in found if chain[-1].doubt), None):
                return doubted[-1:]
            own = next((chain[-1] for chain in found if not chain[-1].name), Source("", None, path, 1))
            given = list(dict.fromkeys(chain for chain in found if chain[-1].name))
            if RELEASE in span:
                return (own.doubted("it depends on the name of the release"),)
            if any(MASK in (chain[-1].value or "") for chain in given):
                return (own.doubted("it is made from a secret"),)
            if len(given) == 1:
                return (*given[0][:-1], given[0][-1]._replace(via=((own.path, own.line),) * (own.line > 1)))
            via = tuple((chain[-1].path, chain[-1].line) for chain in given)
            return (*(each for chain in given for each in chain[:-1]), own._replace(via=via))

        try:
            found = trees.read_documents("\n".join(lines), place)
        except Unreadable as fault:
            source = place(fault.line, fault.line)[-1]
            number = source.line if source.path == path else 1
            raise Unreadable(number, "what this template makes is not understood") from fault
        self.faults += [trees.first_source(each, path) for each in found if at(each, UNREAD) and not at(each, "kind")]
        return [_with_known_references(each) for each in found if isinstance(each, dict)]


def _key_or_unread(key: re.Match[str]) -> str:
    return key[1] + UNREAD if HOLE.search(key[0]) else key[0]


def _stand_in(lines: list[str], index: int) -> str:
    """A line of YAML for a hole that stands alone, shaped like its neighbours."""
    indent, hole = lines[index][: -len(lines[index].lstrip())], lines[index].strip()
    for step in (-1, 1):
        for line in lines[:index][::-1] if step < 0 else lines[index + 1 :]:
            code = line.lstrip()
            if code and not code.startswith("#") and len(line) - len(code) <= len(indent):
                if line.startswith(f"{indent}- ") or (step < 0 and re.match(rf"{indent}env(?:From)?:\s*$", line)):
                    return f"{indent}- {UNREAD}: {hole}"
                break
    return f"{indent}{UNREAD}: {hole}"


def _with_known_references(tree: Tree, key: str = "") -> Tree:
    """The name of a ConfigMap may hold the release's; the name of a variable that holds a hole may be any."""
    if isinstance(tree, dict):
        name = tree.get("name")
        if isinstance(name, Scalar) and key == "env" and (HOLE.search(name.text) or RELEASE in name.text):
            return {UNREAD: name}
        if isinstance(name, Scalar) and key.endswith("Ref") and RELEASE in name.text and "release" in name.source.doubt:
            return tree | {"name": name._replace(chain=(name.source._replace(doubt=""),))}
        return {inner: _with_known_references(value, inner) for inner, value in tree.items()}
    return [_with_known_references(each, key) for each in tree] if isinstance(tree, list) else tree
