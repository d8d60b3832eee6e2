"""The links of descriptors that have an end which does not exist."""

from collections.abc import Iterator
from functools import cache
from itertools import islice

from ctx_lsp.extract.links.declared import MAX_PROBLEMS, declared_links
from ctx_lsp.model.files import Problem
from ctx_lsp.store.link_lookup import files_of_format
from ctx_lsp.store.snapshot import Snapshot


def dangling_links(snapshot: Snapshot) -> list[Problem]:
    @cache
    def names_in(path: str) -> set[str]:
        return {region.qualified_name for region in snapshot.regions(path)}

    def problems_of(descriptor: str) -> Iterator[Problem]:
        for line, link in sorted(declared_links(descriptor, snapshot.references(descriptor))):
            ends = {"source": (link.source_path, link.source_name), "target": (link.target_path, link.target_name)}
            for field, (path, name) in ends.items():
                if name not in names_in(path):
                    cause = (
                        f"{path} has no context {name!r}"
                        if names_in(path)
                        else f"{path!r} is neither an indexed file nor an id of this file"
                    )
                    yield Problem(descriptor, f"line {line}: {field}: {cause}; the link was left out")

    descriptors = files_of_format(snapshot, "descriptor")
    return [problem for file in descriptors for problem in islice(problems_of(file.path), MAX_PROBLEMS)]
