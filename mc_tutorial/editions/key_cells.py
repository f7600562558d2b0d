"""Leaves a key's verdict out of the editions. A key is a call to `check` in a worked answer."""

import ast
import re
from dataclasses import replace

from nbformat import NotebookNode

from mc_tutorial.editions.influence import syntax_tree
from mc_tutorial.editions.sections import Piece

CHECK = {"check", "course.check", "helpers.course.check"}  # as it may be spelt


def check_calls(source: str) -> list[ast.Call]:
    """The cell's calls to `check`, in the order in which they are written."""
    tree = syntax_tree(source) if "check" in source else None
    if tree is None:
        return []
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    checks = [call for call in calls if ast.unparse(call.func) in CHECK]
    return sorted(checks, key=lambda call: (call.lineno, call.col_offset))


def without_verdicts(piece: Piece) -> Piece:
    """The call stays, for a student to copy. A cell that does more keeps its other output."""
    if not piece.answer or piece.cell.cell_type != "code" or not check_calls(piece.source):
        return piece
    from helpers.course.checks.verdicts import FIRST_LINE  # slow, and few commands need it

    if not FIRST_LINE.search(printed_text(piece.cell)):
        return piece  # the notebook has a `check` of its own
    outputs = []
    if not _only_checks(piece.source):
        outputs = [_less_lines(FIRST_LINE, output) for output in piece.cell.outputs]
    return replace(piece, cell=NotebookNode(piece.cell, outputs=outputs))


def printed_text(cell: NotebookNode) -> str:
    return "".join(output.get("text", "") for output in cell.outputs)


def _only_checks(source: str) -> bool:
    tree = syntax_tree(source)
    return tree is not None and all(map(_is_check, tree.body))


def _is_check(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(function)):
            return ast.unparse(function) in CHECK
    return False


def _less_lines(verdict: re.Pattern, output: NotebookNode) -> NotebookNode:
    if output.output_type != "stream":
        return output
    kept = []
    is_verdict = False
    for line in output.text.splitlines(keepends=True):
        is_verdict = is_verdict or bool(verdict.match(line))
        if not is_verdict:
            kept.append(line)
        is_verdict = is_verdict and line.endswith(" \n")  # which marks a wrapped line
    return NotebookNode(output, text="".join(kept))
