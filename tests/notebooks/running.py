"""Runs a notebook's code in this process, so that its variables can be inspected."""

import contextlib
import io
import re
from types import SimpleNamespace

from mc_tutorial.editions.sections import pieces
from mc_tutorial.notebooks import course_notebooks, read_notebook

NOTEBOOKS = {int(path.name[:2]): path for path in course_notebooks()}


def run(number, seed=None):
    """The notebook's variables after Run All, with `sliders` holding each (draw, values).

    The lesson's cells never see what an answer sets, so this is a run of the editions too.
    `lesson_cells` holds each one's (source, what it printed).
    """
    lesson, sliders, cells = {}, [], []
    variables = {"sliders": sliders, "lesson_cells": cells}
    for piece in pieces(read_notebook(NOTEBOOKS[number])):
        if piece.cell.cell_type == "code":
            code, before = piece.source, dict(lesson)
            if seed is not None:
                code = re.sub(r"^SEED = \d+", f"SEED = {seed}", code, flags=re.MULTILINE)
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(code, variables if piece.answer else lesson)
            if not piece.answer:
                cells.append((piece.source, printed.getvalue()))
            variables |= {k: v for k, v in lesson.items() if v is not before.get(k, ...)}
            lesson["slider"] = lambda draw, _, values, start: sliders.append((draw, values))
    return SimpleNamespace(**variables)
