"""Finds cells that need an answer's code, which runs in neither edition."""

import symtable
from collections.abc import Iterator

from IPython.core.inputtransformer2 import TransformerManager
from nbformat import NotebookNode

from helpers.publish.sections import pieces


def needs_of_answers(notebook: NotebookNode) -> Iterator[tuple[int, list[str]]]:
    """Each cell outside the answers that reads names last set by one, with those names."""
    set_by_answer: dict[str, bool] = {}
    for piece in pieces(notebook):
        if piece.cell.cell_type != "code":
            continue
        try:
            scope = symtable.symtable(TransformerManager().transform_cell(piece.source), "", "exec")
        except (SyntaxError, ValueError):
            continue  # such as a stub with blanks to fill in
        for symbol in scope.get_symbols():
            if symbol.is_imported() and piece.answer:
                set_by_answer.setdefault(symbol.get_name(), True)  # a second import changes nothing
            elif symbol.is_assigned() or symbol.is_imported():
                set_by_answer[symbol.get_name()] = bool(piece.answer)
        needed = sorted(filter(set_by_answer.get, set(_globals_read(scope))))
        if needed and not piece.answer:
            yield piece.number, needed


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global())
    for inner in scope.get_children():
        yield from _globals_read(inner)
