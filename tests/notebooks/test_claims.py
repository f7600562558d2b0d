"""nbval shows that the stored outputs have not changed. These tests show that they are right."""

import pytest

from mc_tutorial.notebooks import read_notebook
from tests.notebooks.claims import CLAIMS, false_claims
from tests.notebooks.running import NOTEBOOKS, run


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_the_claims_quote_the_notebook(number):
    prose = "\n".join(cell.source for cell in read_notebook(NOTEBOOKS[number]).cells)
    assert [words for words in CLAIMS[number] if words not in prose] == []


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_the_claims_hold_and_the_slider_survives_its_range(number, capsys, coarse_figures):
    variables = run(number)
    assert false_claims(number, variables) == []
    assert len(variables.sliders) == (number > 1)
    for draw, values in variables.sliders:
        capsys.readouterr()
        for value in values:
            draw(value)
        assert capsys.readouterr().out.count("panel 1") >= len(values)
