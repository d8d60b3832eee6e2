"""Evaluates a Kconfig symbol once for all the boards that agree on what it rests on."""

from collections.abc import Iterator, Mapping

from ctx_lsp.analysis.environments.builds.symbols import Configuration
from ctx_lsp.analysis.environments.layers import Chain, Layer

_FOLLOW_FROM_THE_BOARD = ("BOARD_", "IDF_TARGET")


class Boards:
    def __init__(self, configurations: Mapping[str, Configuration], base: Layer | None) -> None:
        self._configurations = configurations
        self._touching: dict[str, set[str]] = {}
        """For each symbol, the boards whose own files name it."""
        self._apart: set[str] = set()
        """Those without the base that the others share."""
        for board, configuration in configurations.items():
            own: list[Mapping[str, object]] = [layer.sets for layer in configuration.layers if layer is not base]
            if len(own) == len(configuration.layers):
                self._apart.add(board)
            own += [
                each for menu in configuration.menus[1:] for each in (menu.definitions, menu.selectors, menu.members)
            ]
            for symbol in (symbol for each in own for symbol in each):
                self._touching.setdefault(symbol, set()).add(board)

    def chains(self, name: str, boards: list[str]) -> Iterator[tuple[str, Chain]]:
        """Boards that share a chain are given the same object."""
        pending = set(boards)
        for leader in boards:
            if leader not in pending:
                continue
            pending.remove(leader)
            asked: set[str] = set()
            chain = self._configurations[leader].settled(name, asked)
            yield leader, chain
            if leader in self._apart or any(symbol.startswith(_FOLLOW_FROM_THE_BOARD) for symbol in asked):
                continue
            for board, its in list(self._followers(leader, chain, sorted(asked), pending - self._apart)):
                pending.remove(board)
                yield board, its

    def _followers(self, leader: str, chain: Chain, asked: list[str], boards: set[str]) -> Iterator[tuple[str, Chain]]:
        own = [symbol for symbol in asked if leader in self._touching.get(symbol, ())]
        for symbol in asked:
            touching = self._touching.get(symbol, set())
            boards = boards & touching if symbol in own else boards - touching
        if not own:
            yield from ((board, chain) for board in boards)
        elif (lines := self._assignments(leader, own)) is not None and not any(" " in symbol for symbol in asked):
            for board in boards:  # Not in a choice, where the order of the lines counts.
                theirs = self._assignments(board, own)
                if theirs is not None and [each[:3] for each in theirs] == [each[:3] for each in lines]:
                    moved = {old[3:]: new[3:] for old, new in zip(lines, theirs, strict=True)}
                    yield board, _moved(chain, moved)

    def _assignments(self, board: str, symbols: list[str]) -> list[tuple[str, str, str | None, str, int]] | None:
        """None where the board's own Kconfig files have a say."""
        configuration = self._configurations[board]
        if any(
            each in menu.definitions or each in menu.selectors for menu in configuration.menus[1:] for each in symbols
        ):
            return None
        return [
            (symbol, layer.kind, source.value, source.path, source.line)
            for symbol in symbols
            for layer in configuration.layers
            for source in layer.sets.get(symbol, ())
        ]


def _moved(chain: Chain, places: Mapping[tuple[str, int], tuple[str, int]]) -> Chain:
    if not any(source[2:4] in places for source in chain):
        return chain
    return [each._replace(path=to[0], line=to[1]) if (to := places.get(each[2:4])) else each for each in chain]
