"""Writes a mock exam, and its answers, from the kinds of practice question."""

import re
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.course.practising import Practice
from helpers.course.questions import kinds
from helpers.course.reports import outputs_of
from mc_tutorial.editions.make import EDITIONS
from mc_tutorial.handouts.layout import Block, Handout, lay_out
from mc_tutorial.handouts.typeset import Typesetter
from mc_tutorial.notebooks import PublishError
from mc_tutorial.writing import write_folders

PER_NOTEBOOK, MINUTES_PER_MARK = 2, 2
RUBRIC = """# Mock exam {seed}

Answer all {n} questions, and show your working. There are {marks} marks, and you have {minutes}
minutes. You may use a calculator. Logarithms are natural, and any values from the normal table
that a question needs are given in it."""


def write_exam(seed: int, out: Path, course: str) -> None:
    if seed < 0:
        raise PublishError(f"--seed must be a whole number, 0 or more, not {seed}.")
    paper = exam_notebook(seed)
    folders = {}
    for edition in EDITIONS:
        with tempfile.TemporaryDirectory() as folder:
            handout = _unbroken(lay_out(paper, Path("exam"), edition, False, Path(folder)))
            page, pdf = Typesetter(Path(folder), edition, course).html_and_pdf(handout)
        folders[out / edition] = {"exam.html": page, "exam.pdf": pdf}
    write_folders(folders, owner="exam")
    print(f"Wrote {out / 'questions' / 'exam.pdf'} and {out / 'answers' / 'exam.pdf'}, with HTML.")


def exam_notebook(seed: int) -> NotebookNode:
    rng, pool = np.random.default_rng(seed), kinds()
    chosen = [g[k] for g in pool.values() for k in rng.permutation(len(g))[:PER_NOTEBOOK]]
    marks = sum(kind.marks for kind in chosen)
    rubric = RUBRIC.format(seed=seed, n=len(chosen), marks=marks, minutes=MINUTES_PER_MARK * marks)
    cells = [new_markdown_cell(rubric)]
    for number, kind in enumerate(chosen, start=1):
        question = Practice(kind, int(rng.integers(10**9)))
        heading = f"## Question {number} ({kind.marks} marks)"
        cells += [new_markdown_cell(f"{heading}\n\n{question.text}"), _picture_cell(question)]
        cells.append(new_markdown_cell(f"#### Worked answer\n\n{question.worked}"))
    return new_notebook(cells=cells)


def _unbroken(paper: Handout) -> Handout:
    """No page turns between a question and its figure."""
    parts = re.split("(?=<h2)", paper.html())
    return replace(paper, blocks=[Block(1, None, f'<div class="whole">{p}</div>') for p in parts])


def _picture_cell(question: Practice) -> NotebookNode:
    shown = outputs_of(question.picture) if question.picture else []
    return new_code_cell(outputs=[new_output("display_data", d, metadata=m) for d, m in shown])
