from dataclasses import dataclass

import pytest

from ctx_lsp.text.structuring import structure


@dataclass
class Stop:
    name: str
    minutes: int = 1
    is_last: bool = False


@dataclass
class Route:
    stops: tuple[Stop, ...] = ()


def test_a_list_of_tables_becomes_dataclasses():
    assert structure({"stops": [{"name": "a", "is_last": True}]}, Route) == Route((Stop("a", 1, True),))


@pytest.mark.parametrize(
    ("stop", "message"),
    [
        ({}, "bus.stops[1].name is missing"),
        ({"name": 5}, "bus.stops[1].name must be a string, not 5"),
        ({"name": "b", "minutes": True}, "bus.stops[1].minutes must be a whole number, not True"),
        ({"name": "b", "is_last": "no"}, "bus.stops[1].is_last must be true or false, not 'no'"),
        ({"name": "b", "minute": 2}, "unknown key bus.stops[1].minute (expected minutes)"),
        ("b", "bus.stops[1] must be a table, not 'b'"),
    ],
)
def test_a_fault_is_named_by_its_whole_key(stop, message):
    with pytest.raises(ValueError) as refusal:
        structure({"stops": [{"name": "a"}, stop]}, Route, "bus")
    assert str(refusal.value) == message
