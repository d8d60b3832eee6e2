"""Environments and their values as JSON."""

from ctx_lsp.model.environments import Environment, InForce, Source, Values
from ctx_lsp.wire.environment_shapes import EnvironmentJson, InForceJson, RowJson, SourceJson


def _source_json(source: Source) -> SourceJson:
    return {
        "path": source.path,
        "line": source.line,
        "value": source.value,
        "layer": source.layer,
        "via": [{"path": path, "line": line} for path, line in dict.fromkeys(source.via)],
    }


def in_force_json(in_force: InForce) -> InForceJson:
    winner = in_force.winner
    return {
        "environment": in_force.environment,
        "target": in_force.target,
        "state": "unknown" if winner.doubt else "unset" if winner.value is None else "known",
        "value": winner.value,
        "reason": winner.doubt,
        "source": _source_json(winner),
        "overridden": [_source_json(each) for each in in_force.overridden],
    }


def row_json(values: Values, differs: bool) -> RowJson:
    return {"name": values.name, "differs": differs, "values": [in_force_json(each) for each in values.in_force]}


def environment_json(environment: Environment) -> EnvironmentJson:
    return {"name": environment.name, "platforms": list(environment.platforms), "files": list(environment.files)}
