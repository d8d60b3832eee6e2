import pytest

from ctx_lsp.analysis.search.engine import search
from ctx_lsp.text.declarations import declarations


@pytest.mark.parametrize(
    ("line", "name", "kind"),
    [
        ("public struct Valve: Sendable {", "Valve", "type"),
        ("@objc final class Valve:Part {", "Valve", "type"),
        ("  class Plant::Valve < Part", "Valve", "type"),
        ("defmodule Plant.Valve do", "Valve", "type"),
        ("internal data class Valve(val id: Int)", "Valve", "type"),
        ("private[plant] sealed trait Valve", "Valve", "type"),
        ("newtype Valve = Valve Int", "Valve", "type"),
        ("pub const Valve = struct {", "Valve", "type"),
        ("  def self.open?", "open", "function"),
        ("  defp open(valve) do", "open", "function"),
        ("suspend fun <T> open(valve: T)", "open", "function"),
        ("function Valve:open(rate)", "open", "function"),
        ("valve.open = function(self)", "open", "function"),
        ("openValve :: Valve -> IO ()", "openValve", "function"),
        ("// class Valve is gone", None, None),
        ("  the function returns nothing", None, None),
    ],
)
def test_declarations(line, name, kind):
    assert list(declarations(f"x\n\n{line}")) == ([(3, name, kind)] if name else [])


def first(snapshot, query):
    return search(snapshot, query).hits[0].context.path


def test_a_declaration_goes_before_uses_in_code_without_a_grammar(project):
    uses = "let limits = FlowLimits()\n" * 30
    project.write_file("parts.swift", "\n" * 100 + "public struct FlowLimits: Sendable {}\n")
    workspace = project.write(f"//- flow.swift\n{uses}").workspace()
    with workspace.snapshot() as snapshot:
        best = search(snapshot, "FlowLimits").hits[0]
        assert (best.context.path, best.snippet_line) == ("parts.swift", 101)
    project.write_file("parts.swift", "let limits = FlowLimits()\n")
    workspace.refresh()
    with workspace.snapshot() as snapshot:
        assert ["exact name" in dict(hit.parts) for hit in search(snapshot, "FlowLimits").hits] == [False, False]


@pytest.mark.parametrize("query", ["Pump::Gauge", "Pump.Gauge", "pump.Gauge", r"Pump\Gauge"])
def test_a_qualified_name_finds_the_definition_in_its_owner(project, query):
    files = """
        //- boiler/parts.ex
        defmodule Gauge do
        //- pump/parts.ex
        defmodule Gauge do
        //- main.ex
        Pump.Gauge.read()
    """
    assert first(project.write(files).snapshot(), query) == "pump/parts.ex"
