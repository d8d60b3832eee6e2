"""The JSON shapes of environments. The conventions are those of `shapes.py`."""

from typing_extensions import TypedDict

from ctx_lsp.wire.shapes import LocationJson, ProblemJson


class LineJson(TypedDict):
    path: str
    line: int


class SourceJson(LineJson):
    """A line that gives a setting a value, takes it away, or makes it unknown."""

    value: str | None
    """As written, without quotes. Null where it is unknown or there is none."""
    layer: str
    """What the line is to its platform, such as "profile file" or "env_file"."""
    via: list[LineJson]
    """The other lines that the value passes through or is made of."""


class InForceJson(TypedDict):
    """What a setting is in one environment. There is one for each service, container or application that has it."""

    environment: str
    target: str
    """The service, the container or the application's folder. It may be empty."""
    state: str
    """known, unknown or unset."""
    value: str | None
    """Null unless it is known."""
    reason: str
    """Why it is unknown."""
    source: SourceJson
    """The line that wins, or that makes it unknown."""
    overridden: list[SourceJson]
    """The strongest first."""


class ValuesJson(TypedDict):
    """A setting's value in each environment."""

    name: str
    values: list[InForceJson]
    """An environment in which nothing sets it has no entry."""
    locations: list[LocationJson]
    """Its docs, uses and other places, most useful first."""
    problems: list[ProblemJson]
    """Cycles, and files that are missing or broken."""


class EnvironmentJson(TypedDict):
    name: str
    platforms: list[str]
    files: list[str]
    """Those that make it differ from the others."""


class RowJson(TypedDict):
    """One setting across the compared environments."""

    name: str
    differs: bool
    values: list[InForceJson]
    """An environment in which nothing sets it has no entry."""


class EnvironmentsJson(TypedDict):
    """The environments of a workspace, or those that were compared."""

    environments: list[EnvironmentJson]
    settings: list[RowJson]
    """In a comparison: the settings that differ, by name."""
    problems: list[ProblemJson]
    """Cycles, and files that are missing or broken."""
