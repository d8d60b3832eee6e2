"""The answers about environments."""

from collections.abc import Sequence
from difflib import get_close_matches

from ctx_lsp.analysis.catalog.queries import setting_named
from ctx_lsp.analysis.environments import queries
from ctx_lsp.analysis.environments.setups import setup_of
from ctx_lsp.model.errors import UserError
from ctx_lsp.store.snapshot import Snapshot
from ctx_lsp.wire import location_json, problem_json
from ctx_lsp.wire.environment_shapes import EnvironmentsJson, ValuesJson
from ctx_lsp.wire.environments import environment_json, in_force_json, row_json


def values(snapshot: Snapshot, name: str, environment: str | None, near: str | None) -> ValuesJson:
    found = queries.values_named(snapshot, name, environment, near)
    setting = setting_named(snapshot, found.name if found else name, near)
    if not found and not setting:
        everywhere = [each.name for each in queries.all_environments(snapshot)]
        close = get_close_matches(name, queries.names_in(setup_of(snapshot), everywhere), 5)
        advice = f"did you mean {', '.join(close)}?" if close else "`ctx-lsp search` looks for its words"
        raise UserError(f"no setting is named {name}; {advice}")
    return {
        "name": found.name if found else name,
        "values": [in_force_json(each) for each in (found.in_force if found else ())],
        "locations": [location_json(each) for each in (setting.statements if setting else ())],
        "problems": [problem_json(each) for each in (found.problems if found else ())],
    }


def environments(snapshot: Snapshot, compared: Sequence[str], keeps_equal: bool = False) -> EnvironmentsJson:
    names = list(dict.fromkeys(queries.environment_named(snapshot, each) for each in compared))
    known = {each.name: each for each in queries.all_environments(snapshot)}
    rows = [
        row_json(each, len(names) > 1 and queries.differs(each, names)) for each in queries.table_of(snapshot, names)
    ]
    return {
        "environments": [environment_json(known[name]) for name in names or known],
        "settings": [row for row in rows if row["differs"] or keeps_equal or len(compared) == 1],
        "problems": [problem_json(each) for each in queries.problems_in(snapshot, names or known)],
    }
