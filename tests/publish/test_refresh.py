import gc
import warnings

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mc_tutorial.notebooks import read_notebook
from mc_tutorial.refresh import execute, main
from tests import refresh


def write(path, *cells):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


def test_an_edit_or_an_error_loses_nothing_and_stops_no_other_notebook(tmp_path, capsys):
    edit = write(tmp_path / "edit.ipynb", new_markdown_cell("A new sentence."))
    saving = new_code_cell("import shutil; shutil.copy('edit.ipynb', 'busy.ipynb')")
    busy = write(tmp_path / "busy.ipynb", saving)
    broken = write(tmp_path / "broken.ipynb", new_markdown_cell("# Title"), new_code_cell("1 / 0"))
    fine, before = write(tmp_path / "fine.ipynb", new_code_cell("print(2)")), broken.read_bytes()

    assert main([busy, broken, fine]) == 1
    out, err = capsys.readouterr()
    assert (busy.read_bytes(), broken.read_bytes()) == (edit.read_bytes(), before)
    assert err.splitlines() == [
        f"Not refreshed: {busy} was saved while it ran. Your edit is kept: refresh again for its "
        "outputs.",
        f"Not refreshed: {broken}, cell 2: ZeroDivisionError: division by zero",
    ]
    assert [cell.outputs[0].text for cell in read_notebook(fine).cells] == ["2\n"]
    assert out.endswith("Refreshed 1 of 3. Warnings: 0.\n")
    assert len(list(tmp_path.iterdir())) == 4


def test_running_a_notebook_leaves_nothing_open_even_if_a_cell_fails(tmp_path):
    gc.collect()  # what earlier tests left is not counted
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ResourceWarning)
        with pytest.raises(ValueError, match="cell 1: ZeroDivisionError"):
            execute(new_notebook(cells=[new_code_cell("1 / 0")]), tmp_path)
        gc.collect()
    assert [str(w.message) for w in caught if w.category is ResourceWarning] == []


def test_the_sentences_that_an_edit_has_made_untrue_are_named(tmp_path, capsys):
    path = write(
        tmp_path / "notebooks" / "03_edited.ipynb",
        new_markdown_cell("About 16% of the proposals lie beyond 1."),
        new_markdown_cell("A million almost certainly leave no samples to average."),
        new_code_cell("import numpy as np\ndraws = np.where(np.arange(10_000) < 1587, 7, 0)"),
    )
    assert refresh.main([path]) == 0
    out, err = capsys.readouterr()
    assert err == (
        f"Warning: {path}, cell 2: the results no longer support "
        '"almost certainly leave no samples to average".\n'
    )
    assert out.endswith("Warnings: 1.\n")
