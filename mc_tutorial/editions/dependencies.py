"""Finds cells that need an answer's code, which runs in neither edition."""

import symtable
from collections.abc import Iterator, Sequence

from mc_tutorial.editions.sections import Piece
from mc_tutorial.editions.statements import parse


def needs_of_answers(pieces: Sequence[Piece]) -> Iterator[tuple[int, list[str]]]:
    """Each cell outside the answers that reads names last set by one, with those names."""
    set_by_answer: dict[str, bool] = {}
    previous = 0
    for piece in pieces:
        if piece.cell.cell_type != "code":
            continue
        _, scope = parse(piece.source)
        has_stub, previous = piece.number == previous, piece.number
        for symbol in scope.get_symbols():
            if piece.answer and (symbol.is_imported() or (has_stub and symbol.is_assigned())):
                # A second import changes nothing, and a stub is there to be filled in.
                set_by_answer.setdefault(symbol.get_name(), not has_stub)
            elif symbol.is_assigned() or symbol.is_imported():
                set_by_answer[symbol.get_name()] = bool(piece.answer)
        needed = sorted(filter(set_by_answer.get, set(_globals_read(scope))))
        if needed and not piece.answer:
            yield piece.number, needed


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global())
    for inner in scope.get_children():
        yield from _globals_read(inner)
