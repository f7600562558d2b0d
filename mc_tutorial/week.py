"""Makes the one-week notebook: the sheet's questions, each part with its hints and checks.

The result is a source like any other, from which `make_edition` makes the students' copies.
"""

import copy
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from mc_tutorial.editions.closed_blocks import closed_block
from mc_tutorial.editions.dependencies import needs_of_answers
from mc_tutorial.editions.sections import ON_THE_SHEET, WEEK_ONLY, Piece, select
from mc_tutorial.notebooks import tags
from mc_tutorial.warnings import at_cell, warn

SHEET = Path("sheet.ipynb")
IN_THE_WEEK = "week"  # the tag of a cell that is in this notebook, but not on the printed sheet
UNDER_A_PART = re.compile(r"week-([a-z])")  # the tag week-b puts a cell under part (b)
PART = re.compile(r"^\*\*\(([a-z])\)\*\*", re.MULTILINE)
HINT = re.compile(r"<details>\s*<summary>Hint\b.*?</details>", re.DOTALL)
TYPED_PROOF = re.compile(r'''^check\("[^"]+", """''', re.MULTILINE)
MINUTES = re.compile(r"Allow (\d+) minutes, or (\d+) for ")  # for a question, and for its core

TIME = """\
**Allow about {whole} for everything. If time is short,** do first the parts named at the top \
of each question, which take about {core}."""
INTRODUCTION = """\
Work down the page, and run each cell with Shift-Enter. Each question ends with a cell for your \
written answers. Pencil and paper are fine for the algebra. If Bayes' rule or NumPy is new to \
you, allow half as long again.

- A `check` cell tells you whether you are right and, if not, what looks wrong. Type in place of \
its three dots, and run it. Try as often as you like: after two misses it suggests a next move.
- Where a function is left unfinished, replace its `raise` line with your code. Run that cell and \
the check below it, and then use your function to do what the question asks.
- Hints stay closed until you click them. If a part defeats you, go on to the next.
- A check's name, such as `"2a"`, is only a label, and need not match the letter of its part. \
Leave it as it is. Save the notebook before you hand it in.

Run the code below first, and again whenever you come back. If it says `No module named \
'helpers'`, open this notebook from the unzipped `course.zip`."""
SET_UP = """\
import matplotlib.pyplot as plt
import numpy as np
from scipy import special, stats

from helpers.course import check

SEED = 2026  # any whole number will do
rng = np.random.default_rng(SEED)  # your random number generator"""


def week_notebook(sources: Mapping[Path, NotebookNode], short: bool = False) -> NotebookNode | None:
    """None if no cell is tagged for the sheet."""
    topics: list[list[NotebookNode]] = []
    for path, source in sources.items():
        chosen = select(_with_week_only_cells(source), "answers", short)
        if any(ON_THE_SHEET in tags(piece.cell) for piece in chosen):
            topics.append(_topic(chosen, path))
    if not topics:
        return None
    opening = "\n\n".join(["# Tutorial sheet", *_time_to_allow(topics), INTRODUCTION])
    cells = [new_markdown_cell(opening), new_code_cell(SET_UP), *itertools.chain(*topics)]
    for number, cell in enumerate(cells, start=1):
        cell.id = f"sheet-{number}"  # not random, so that the same sources give the same zip
    first_source = next(iter(sources.values()))
    return new_notebook(cells=cells, metadata=first_source.metadata)


def _time_to_allow(topics: Sequence[Sequence[NotebookNode]]) -> list[str]:
    """A paragraph that adds up the questions' times, or none if one of them gives no time."""
    whole = core = 0
    for cells in topics:
        minutes = MINUTES.search("\n".join(cell.source for cell in cells))
        if not minutes:
            return []
        whole += int(minutes[1])
        core += int(minutes[2])
    return [TIME.format(whole=_duration(whole), core=_duration(core))]


def _duration(minutes: int) -> str:
    if minutes < 90:
        return f"{minutes} minutes"
    half_hours = round(minutes / 30)
    return f"{half_hours / 2:g} hours"


def _with_week_only_cells(source: NotebookNode) -> NotebookNode:
    """Without their tag, `select` keeps them."""
    revealed = copy.deepcopy(source)
    for cell in revealed.cells:
        if WEEK_ONLY in tags(cell):
            cell.metadata.tags.remove(WEEK_ONLY)
            if not _parts_named(cell):
                cell.metadata.tags.append(IN_THE_WEEK)
    return revealed


def _topic(chosen: Sequence[Piece], path: Path) -> list[NotebookNode]:
    titles = [piece.title for piece in chosen if piece.level == 1 and not piece.answer]
    arranged = list(_arranged(chosen))
    _warn_of_missing_parts(chosen, path)
    _warn_of_missing_names(chosen, arranged, path)
    cells = [new_markdown_cell(f"## {titles[0] if titles else path.stem}")]
    for answer, group in itertools.groupby(arranged, key=lambda piece: piece.answer):
        if answer:
            cells.append(closed_block(list(group)))
        else:
            cells += [_unrun_cell(piece) for piece in group if piece.source.strip()]
    return cells


def _arranged(chosen: Sequence[Piece]) -> Iterator[Piece]:
    """The sheet in its own order, with what belongs under each part before the next begins."""
    tagged = [piece for piece in chosen if {ON_THE_SHEET, IN_THE_WEEK} & set(tags(piece.cell))]
    for answer, group in itertools.groupby(tagged, key=lambda piece: piece.answer):
        if answer:
            yield from group
            continue
        letter = ""
        for piece in itertools.chain.from_iterable(map(_cut_at_parts, group)):
            if part := PART.match(piece.source):
                if letter:
                    yield from _under_part(letter, chosen)
                letter = part[1]
            yield piece
        yield from _under_part(letter, chosen)
        yield _room(new_markdown_cell("*Your answers in words: double-click here to write them.*"))


def _cut_at_parts(piece: Piece) -> list[Piece]:
    if piece.cell.cell_type != "markdown":
        return [piece]
    cuts = [0, *(part.start() for part in PART.finditer(piece.source)), len(piece.source)]
    texts = [piece.source[start:end].rstrip() for start, end in itertools.pairwise(cuts)]
    return [replace(piece, source=text) for text in texts]


def _under_part(letter: str, chosen: Sequence[Piece]) -> Iterator[Piece]:
    """A question with no parts has the letter "", and gets only room to work in."""
    under = [piece for piece in chosen if letter in _parts_named(piece.cell)]
    for piece in under:
        if not piece.answer and HINT.search(piece.cell.source):  # the sheet sets the task
            yield replace(piece, source="\n\n".join(HINT.findall(piece.source)))
        else:
            yield piece
    ends_with_proof = bool(under) and TYPED_PROOF.search(under[-1].source)
    if not ends_with_proof:
        name = f" for ({letter})" if letter else ""
        yield _room(new_code_cell(f"# Your code{name}, if you need any."))


def _room(cell: NotebookNode) -> Piece:
    return Piece(cell, 0, cell.source)


def _parts_named(cell: NotebookNode) -> list[str]:
    return [found[1] for found in map(UNDER_A_PART.fullmatch, tags(cell)) if found]


def _unrun_cell(piece: Piece) -> NotebookNode:
    """A stored output may come from cells that are not here."""
    cell = copy.deepcopy(piece.cell)
    cell.source = piece.source
    if cell.cell_type == "code":
        cell.outputs, cell.execution_count = [], None
    return cell


def _warn_of_missing_parts(chosen: Sequence[Piece], path: Path) -> None:
    asked = [piece for piece in chosen if ON_THE_SHEET in tags(piece.cell) and not piece.answer]
    letters = [letter for piece in asked for letter in PART.findall(piece.source)]
    for number, cell in {piece.number: piece.cell for piece in chosen}.items():
        for letter in _parts_named(cell):
            if letters.count(letter) != 1:
                with at_cell(path, number):
                    warn(
                        f"its tag 'week-{letter}' needs one line that starts **({letter})** in "
                        f"this notebook's cells tagged 'sheet', and there are "
                        f"{letters.count(letter)}."
                    )


def _warn_of_missing_names(chosen: Sequence[Piece], arranged: Sequence[Piece], path: Path) -> None:
    """A cell that is left out is like an answer: what it sets is not there to be used."""
    left_out = [replace(piece, answer=1) for piece in chosen]
    set_up = Piece(new_code_cell(SET_UP), 0, SET_UP)
    live = [piece for piece in arranged if not piece.answer]
    for number, names in needs_of_answers([*left_out, set_up, *live]):
        with at_cell(path, number):
            warn(
                f"this needs {', '.join(names)}, which {SHEET} does not set. "
                f"Tag the cell that does '{IN_THE_WEEK}'."
            )
