"""Writes a mock exam, and its answers with their marks."""

import base64
import hashlib
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.course.practising import Practice
from helpers.course.questions import Value
from helpers.course.reports import outputs_of
from helpers.course.written import Step, WrittenKind
from mc_tutorial.editions.make import EDITIONS
from mc_tutorial.editions.sections import pieces
from mc_tutorial.handouts.exam_choice import AnyKind, candidates, choose, lot
from mc_tutorial.handouts.layout import Block, Handout, lay_out
from mc_tutorial.handouts.typeset import Typesetter
from mc_tutorial.notebooks import PublishError, course_notebooks
from mc_tutorial.writing import write_folders

MINUTES_PER_MARK = 2
CODE_LENGTH = 6
RUBRIC = """# Mock exam {seed}

Answer all {n} questions. There are {marks} marks, and you have {minutes} minutes. Marks are for
method as well as results, so show your working, and give a reason for each choice. You may use a
calculator. Logarithms are natural, and any values from the normal table that a question needs are
given in it."""


@dataclass(frozen=True)
class ExamQuestion:
    kind: AnyKind
    text: str
    worked: str  # what comes before the steps that carry marks
    steps: Sequence[Step]
    picture: Callable[[], None] | None = None


def write_exam(
    seed: int,
    out: Path,
    course: str,
    notebooks: Sequence[int] | None = None,
    marks: int | None = None,
    further: bool = False,
) -> None:
    if seed < 0:
        raise PublishError(f"--seed must be a whole number, 0 or more, not {seed}.")
    questions = set_questions(seed, notebooks, marks, further)
    paper, code = exam_notebook(seed, questions), paper_code(questions)
    running_head = f"{course} · Paper {code}" if course else f"Paper {code}"
    folders = {}
    for edition in EDITIONS:
        with tempfile.TemporaryDirectory() as folder:
            handout = _unbroken(lay_out(paper, Path("exam"), edition, False, Path(folder)))
            page, pdf = Typesetter(Path(folder), edition, running_head).html_and_pdf(handout)
        folders[out / edition] = {"exam.html": page, "exam.pdf": pdf}
    write_folders(folders, owner="exam")
    print(f"Paper {code} has {len(questions)} questions and {_total(questions)} marks.")
    print(f"Wrote {out / 'questions' / 'exam.pdf'} and {out / 'answers' / 'exam.pdf'}, with HTML.")


def set_questions(
    seed: int,
    notebooks: Sequence[int] | None = None,
    marks: int | None = None,
    further: bool = False,
) -> list[ExamQuestion]:
    chosen = choose(candidates(notebooks, further), seed, marks)
    return [draw(kind, seed) for kind in sorted(chosen, key=_place_in_the_lessons)]


def draw(kind: AnyKind, seed: int) -> ExamQuestion:
    own_seed = lot(kind.name, seed)  # not one of the small seeds that students practise on
    if isinstance(kind, WrittenKind):
        written = kind.draw(own_seed)
        return ExamQuestion(kind, written.text, "", written.steps)
    asked = Practice(kind, own_seed)
    steps = _method_and_results(asked, kind.marks)
    return ExamQuestion(kind, asked.text, asked.worked, steps, asked.picture)


def paper_code(questions: Sequence[ExamQuestion]) -> str:
    """A few letters and digits that change if any question does."""
    contents = []
    for question in questions:
        # A figure's bytes vary between computers. The working says what it shows.
        figure = question.worked if question.picture else ""
        contents.append((question.kind.marks, question.text, figure))
    digest = hashlib.sha256(ascii(contents).encode()).digest()
    return base64.b32encode(digest).decode()[:CODE_LENGTH]


def exam_notebook(seed: int, questions: Sequence[ExamQuestion]) -> NotebookNode:
    marks = _total(questions)
    minutes = MINUTES_PER_MARK * marks
    rubric = RUBRIC.format(seed=seed, n=len(questions), marks=marks, minutes=minutes)
    cells = [new_markdown_cell(rubric)]
    for number, question in enumerate(questions, start=1):
        heading = f"## Question {number} ({_in_marks(question.kind.marks)})"
        if question.kind.further:
            heading += ", on an optional topic"
        steps = map(_with_its_marks, question.steps)
        answer = "\n\n".join(["#### Worked answer", question.worked, *steps])
        cells.append(new_markdown_cell(f"{heading}\n\n{question.text}"))
        cells += [_picture_cell(question), new_markdown_cell(answer)]
    return new_notebook(cells=cells)


def _method_and_results(question: Practice, marks: int) -> list[Step]:
    """A mark for each part's result, and the rest for the method."""
    results = []
    for name, part in question.parts.items():
        shown = part.shown if isinstance(part, Value) else part.value
        results.append(f"{question.label(name)}: {shown}" if name else str(shown))
    if len(results) < marks:
        steps = [Step(1, f"*Result.* {result}.") for result in results]
    else:  # too few marks to go round
        steps = [Step(marks - marks // 2, f"*Results, all needed.* {'; '.join(results)}.")]
    for_method = marks - sum(step.marks for step in steps)
    if not for_method:
        return steps
    has_numbers = any(isinstance(part, Value) for part in question.parts.values())
    method = "Working" if has_numbers else "Reasons"
    return [Step(for_method, f"*Method.* {method} as above, or by another sound route."), *steps]


def _place_in_the_lessons(kind: AnyKind) -> tuple[int, int, bool, str]:
    headings = _headings(kind.notebook)
    matches = [n for n, heading in enumerate(headings) if heading.startswith(kind.section)]
    section = matches[0] if matches else len(headings)
    return kind.notebook, section, not isinstance(kind, WrittenKind), kind.name


@cache
def _headings(notebook: int) -> list[str]:
    for path in course_notebooks():
        if path.name.startswith(f"{notebook:02}_"):
            return [piece.title for piece in pieces(nbformat.read(path, 4)) if piece.level]
    return []


def _total(questions: Sequence[ExamQuestion]) -> int:
    return sum(question.kind.marks for question in questions)


def _with_its_marks(step: Step) -> str:
    on_one_line = _in_marks(step.marks).replace(" ", "\N{NO-BREAK SPACE}")
    return f"{step.text} **[{on_one_line}]**"


def _in_marks(n: int) -> str:
    return "1 mark" if n == 1 else f"{n} marks"


def _unbroken(paper: Handout) -> Handout:
    """No page turns between a question and its figure."""
    parts = re.split("(?=<h2)", paper.html())
    return replace(paper, blocks=[Block(1, None, f'<div class="whole">{p}</div>') for p in parts])


def _picture_cell(question: ExamQuestion) -> NotebookNode:
    shown = outputs_of(question.picture) if question.picture else []
    return new_code_cell(outputs=[new_output("display_data", d, metadata=m) for d, m in shown])
