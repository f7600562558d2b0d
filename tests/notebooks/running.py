"""Runs a notebook's code in this process, so that its variables can be inspected."""

import contextlib
import io
import re
from types import SimpleNamespace

from mc_tutorial.notebooks import course_notebooks, read_notebook

NOTEBOOKS = {int(path.name[:2]): path for path in course_notebooks()}


def run(number, seed=None):
    """The notebook's variables after Run All, with `sliders` holding each (draw, values)."""
    variables = {"sliders": []}
    for cell in read_notebook(NOTEBOOKS[number]).cells:
        if cell.cell_type == "code":
            code = cell.source
            if seed is not None:
                code = re.sub(r"^SEED = \d+", f"SEED = {seed}", code, flags=re.MULTILINE)
            with contextlib.redirect_stdout(io.StringIO()):
                exec(code, variables)
            variables["slider"] = lambda draw, _, values, start: variables["sliders"].append(
                (draw, values)
            )
    return SimpleNamespace(**variables)
