"""Notebooks that were saved with any release print as handouts, and their checks are reported.

Each file in saved/ is part of notebook 2, cell for cell as that commit had it. Never edit them.
They end in .json so that nbval does not run them.
"""

import csv
import shutil
from pathlib import Path

import pypdf
import pytest
from bs4 import BeautifulSoup

from mc_tutorial.cli import main

TASKS = {
    "22ed8ca": {"Exercise 2a"},
    "73652cf": {"Exercise 2a", "Problem 2.1", "Problem 2.2"},
    "f4829b4": {"Exercise 2a", "Problem 2.1", "Problem 2.2", "Problem 2.8"},
}


def saved(release, folder):
    return str(shutil.copy(Path(__file__).parent / f"saved/{release}.json", folder / "old.ipynb"))


@pytest.mark.parametrize("release", TASKS)
def test_it_prints_with_its_figure_and_only_one_edition_has_answers(release, tmp_path):
    assert main(["handouts", saved(release, tmp_path), "--out", str(tmp_path / "out")]) == 0
    for edition in ["questions", "answers"]:
        folder = tmp_path / "out" / edition
        page = BeautifulSoup((folder / "old.html").read_bytes(), "html.parser")
        pdf = pypdf.PdfReader(folder / "old.pdf")
        for text in [page.body.get_text(), "".join(sheet.extract_text() for sheet in pdf.pages)]:
            assert "Simple Monte Carlo" in text
            assert ("Worked answer" in text) == (edition == "answers")
    assert len(page("img")) == 1
    assert sum(len(sheet.images) for sheet in pdf.pages) == 1


@pytest.mark.parametrize("release", TASKS)
def test_its_checks_are_reported(release, tmp_path):
    assert main(["report", saved(release, tmp_path), "--out", str(tmp_path / "out")]) == 0
    with (tmp_path / "out/report.csv").open(encoding="utf-8-sig", newline="") as file:
        found = {row["task"]: row["result"] for row in csv.DictReader(file) if row["file"]}
    assert found == dict.fromkeys(TASKS[release], "not attempted yet")
