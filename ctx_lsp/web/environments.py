"""The route of the table of settings by environment."""

from starlette.datastructures import QueryParams

from ctx_lsp.model.errors import UserError
from ctx_lsp.store.remembered import remembered
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.web.answers import SETTINGS_PER_PAGE, page_of
from ctx_lsp.wire.environment_shapes import EnvironmentsJson
from ctx_lsp.wire.environments import environment_json

COLUMNS_AT_FIRST, MAX_COLUMNS = 5, 12


def table(snapshot: Snapshot, parameters: QueryParams) -> object:
    """One page of the settings whose name holds every word of `q`. Without `all`, only those that differ."""
    from ctx_lsp.analysis.environments.queries import all_environments

    known = all_environments(snapshot)
    names = [each for each in parameters.get("env", "").split(",") if each]
    if len(names) > MAX_COLUMNS:
        raise UserError(f"at most {MAX_COLUMNS} environments can be compared at once")
    first = [each.name for each in known]
    answer = _compared(snapshot, tuple(names or dict.fromkeys(first[: COLUMNS_AT_FIRST - 1] + first[-1:])))
    words = parameters.get("q", "").casefold().split()
    matching = [row for row in answer["settings"] if all(word in row["name"].casefold() for word in words)]
    differing = [row for row in matching if row["differs"]]
    listed = matching if parameters.get("all") or len(answer["environments"]) < 2 else differing
    page, pages = page_of(parameters, len(listed))
    return {
        "environments": [environment_json(each) for each in known],
        "compared": [each["name"] for each in answer["environments"]],
        "settings": listed[(page - 1) * SETTINGS_PER_PAGE : page * SETTINGS_PER_PAGE],
        "problems": answer["problems"],
        "total": len(matching),
        "differing": len(differing),
        "page": page,
        "pages": pages,
    }


@remembered
def _compared(snapshot: Snapshot, names: tuple[str, ...]) -> EnvironmentsJson:
    from ctx_lsp.api.environments import environments

    return environments(snapshot, names, keeps_equal=True)
