"""What has been released keeps working, with the same draws from the same seed.

Each file in f4829b4/ holds a notebook's code cells, and the estimates that they printed. Never
edit them.
"""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import stats

from helpers import Estimate, fit_variational, importance_sample, metropolis, rejection_sample

ERROR_BAR = re.compile(r"-?[\d.]*\d ± [\d.]*\d")
NOTEBOOKS = sorted(Path(__file__).parent.glob("f4829b4/*.json"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_released_notebook_runs_and_prints_the_same_estimates(path, capsys, coarse_figures):
    variables = {}
    for cell in json.loads(path.read_text(encoding="utf-8")):
        exec("\n".join(cell["code"]), variables)
        printed = ERROR_BAR.findall(capsys.readouterr().out)
        for estimate in cell["estimates"]:
            assert estimate in printed, cell["code"]


def test_all_five_notebooks_are_here():
    assert len(NOTEBOOKS) == 5


def normal(x):
    return -x * x / 2


def normals(w):
    return normal(w).sum(axis=-1)


WIDE, PAIR = stats.norm(0, 2), stats.multivariate_normal([0, 0])
DRAWS = {
    "rejection": lambda: rejection_sample(normal, WIDE, 1.7, 50_000, rng=0).samples,
    "rejection on a budget": lambda: (
        rejection_sample(normal, WIDE, 1.7, n_proposals=300, rng=0).samples
    ),
    "importance": lambda: (
        importance_sample(normals, stats.multivariate_t([0, 0], df=4), 50_000, rng=0).samples
    ),
    "Metropolis": lambda: metropolis(normal, 0, 5000, 2, rng=0).samples,
    "Metropolis, a point at a time": lambda: (
        metropolis(normals, PAIR, 3000, [1, 2], n_chains=3, vectorized=False, rng=0).samples
    ),
    "variational": lambda: fit_variational(lambda u: 3 * u - np.exp(u), 0, rng=0).rvs(2, 0),
}
FIRST_AND_LAST = {
    "rejection": [0.2514604421867866, 0.24291907090601714],
    "rejection on a budget": [0.2514604421867866, -0.5832648608295042],
    "importance": [-0.15133327785883297, 0.6179421591411259],
    "Metropolis": [0.869853922496576, 0.20337282917885446],
    "Metropolis, a point at a time": [-0.9402214644688227, 0.7084451308650562],
    "variational": [1.0045704621865728, 0.855703121972346],
}


@pytest.mark.parametrize("name", DRAWS)
def test_a_seed_gives_the_released_draws(name):
    tolerance = 1e-4 if name == "variational" else 1e-12  # an optimiser stops where it is content
    assert np.ravel(DRAWS[name]())[[0, -1]] == pytest.approx(FIRST_AND_LAST[name], abs=tolerance)


@pytest.mark.parametrize("estimate", [Estimate(0.5, 0.1), Estimate(np.ones(2), np.ones(2))])
@pytest.mark.parametrize("draw", ["plot", "bar", "errorbar"])
def test_an_estimate_can_label_a_plot(estimate, draw):
    axes = Figure().subplots()
    getattr(axes, draw)([1, 2], [1, 2], label=estimate)
    assert axes.get_legend_handles_labels()[1] == [str(estimate)]
