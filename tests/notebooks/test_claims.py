"""nbval shows that the stored outputs have not changed. These tests show that they are right."""

import re
from functools import cache

import nbformat
import pytest

from mc_tutorial.editions.make import make_edition
from mc_tutorial.notebooks import read_notebook
from tests.notebooks.claims import CLAIMS, false_claims
from tests.notebooks.running import NOTEBOOKS, run

run_once = cache(run)


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_the_claims_quote_the_notebook(number):
    prose = "\n".join(cell.source for cell in read_notebook(NOTEBOOKS[number]).cells)
    assert [words for words in CLAIMS[number] if words not in prose] == []


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_the_editions_run_and_their_checks_answer(number, coarse_figures):
    cells = run_once(number).lesson_cells
    for name in "questions", "answers":
        edition = nbformat.from_dict(make_edition(read_notebook(NOTEBOOKS[number]), name))
        nbformat.validate(edition)
        assert [c.source for c in edition.cells if c.cell_type == "code"] == [s for s, _ in cells]
    verdicts = [
        printed for source, printed in cells if re.search(r'^check\("(?!example)', source, re.M)
    ]
    assert len(verdicts) >= 3
    assert all("not attempted yet" in verdict for verdict in verdicts)


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_the_claims_hold_and_the_slider_survives_its_range(number, capsys, coarse_figures):
    variables = run_once(number)
    assert false_claims(number, variables) == []
    assert len(variables.sliders) == (number > 1)
    for draw, values in variables.sliders:
        capsys.readouterr()
        for value in values:
            draw(value)
        assert capsys.readouterr().out.count("panel 1") >= len(values)
