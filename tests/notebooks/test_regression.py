"""Shows that the regression tests bite, on a small notebook put through the same machinery."""

import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from mc_tutorial.notebooks import read_notebook
from mc_tutorial.refresh import refresh
from tests.notebooks import test_structure

ROOT = Path(__file__).parents[2]
CELLS = [
    "import numpy as np\nfrom helpers import estimate_mean\n"
    "from helpers.course import examples, figures, slider, table\n"
    "from helpers.course.figures.style import panels\n"
    "x = 1 + np.random.default_rng(0).exponential(size=1000)",
    "print(estimate_mean(x))",
    "figures.samples_and_density(x, examples.Tail(1))",
    "table(['mean'], [[estimate_mean(x)]])",
    "with panels('Dots.') as axes:\n"
    "    axes.scatter(x[:500], x[500:], label='kept')\n"
    "    axes.set(xlabel='first', ylim=(0, 9))",
]
# (cell, old, new). Only the last changes nothing but pixels.
CHANGES = [
    (1, "(x)", "(x + 0.001)"),
    (2, "(x,", "(x * 1.01,"),
    (3, "(x)", "(x + 0.001)"),
    (4, "first", "second"),
    (4, "kept", "rejected"),
    (4, "(0, 9)", "(20, 29)"),
    (4, "x[500:]", "x[:499:-1]"),
    (4, "label='kept'", "label='kept', alpha=0.5"),
]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "small.ipynb"
    slider = new_code_cell(
        "slider(print, 'n', [1, 2], 1)", metadata={"tags": ["nbval-ignore-output"]}
    )
    nbformat.write(new_notebook(cells=[*map(new_code_cell, CELLS), slider]), path)
    refresh(path)
    return path


def test_a_second_refresh_changes_nothing(stored):
    first = stored.read_bytes()
    refresh(stored)
    assert stored.read_bytes() == first


def test_nbval_fails_just_the_cells_whose_numbers_or_words_changed(stored, tmp_path):
    notebook = read_notebook(stored)
    n_unchanged = len(notebook.cells)
    for k, (index, old, new) in enumerate(CHANGES):
        cell = notebook.cells[index]
        assert old in cell.source
        edits = {"id": f"changed-{k}", "source": cell.source.replace(old, new)}
        notebook.cells.append(nbformat.from_dict(cell | edits))
    nbformat.write(notebook, tmp_path / "changed.ipynb")
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-c",
        "pyproject.toml",
        "-v",
        "-p",
        "no:cacheprovider",
    ]
    done = subprocess.run([*command, tmp_path], cwd=ROOT, capture_output=True, encoding="utf-8")
    verdicts = [line.split()[2] for line in done.stdout.splitlines() if line.endswith("%]")]
    assert verdicts == ["PASSED"] * n_unchanged + ["FAILED"] * 7 + ["PASSED"], done.stdout
    assert "caused an exception" not in done.stdout


def test_stripped_outputs_fail(stored):
    notebook = read_notebook(stored)
    test_structure.test_outputs_come_from_one_clean_run(notebook)
    for cell in notebook.cells:
        cell.outputs, cell.execution_count = [], None
    with pytest.raises(AssertionError):
        test_structure.test_outputs_come_from_one_clean_run(notebook)
