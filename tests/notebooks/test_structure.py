"""The conventions that folding, editions and strict nbval all rely on."""

import ast
import builtins
import itertools
import re
import symtable

import pytest

from helpers.course.checks import PROBLEMS
from helpers.course.checks.problems import Number
from mc_tutorial.editions.make import make_edition
from mc_tutorial.editions.sections import FOLDED, pieces
from mc_tutorial.notebooks import read_notebook, tags
from tests.notebooks.running import NOTEBOOKS

TASKS = "Problem", "Exercise", "Explore", "Quick check", "Your turn", "Back to the question"
STOP = "**Stop here until you have answered.** The next cell shows what happens."


@pytest.fixture(params=NOTEBOOKS.values(), ids=lambda path: path.stem)
def notebook(request):
    return read_notebook(request.param)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_there_are_five_and_no_others():
    assert list(NOTEBOOKS) == [1, 2, 3, 4, 5]
    assert len(list(NOTEBOOKS[1].parent.glob("*.ipynb"))) == 5


def test_outputs_come_from_one_clean_run(notebook):
    # nbval does not compare a cell that has no execution count, so stripped outputs fail here.
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1))
    for cell in code_cells(notebook):
        assert all(o.output_type != "error" and o.get("name") != "stderr" for o in cell.outputs)
    assert "widgets" not in notebook.metadata


def test_only_widgets_are_exempt_from_nbval(notebook):
    for cell in code_cells(notebook):
        exemptions = [tag for tag in tags(cell) if re.match("nbval|raises", tag)]
        is_slider = re.search(r"^(slider|play|revise)\(", cell.source, re.MULTILINE)
        assert exemptions == (["nbval-ignore-output"] if is_slider else [])
        assert "NBVAL" not in cell.source


def test_every_figure_has_a_description(notebook):
    outputs = [output for cell in code_cells(notebook) for output in cell.outputs]
    shown = [pair for pair in itertools.pairwise(outputs) if "image/png" in pair[0].get("data", {})]
    assert len(shown) >= 3
    for figure, caption in shown:
        assert len(figure.metadata["alt"]) > 30
        assert caption.data["text/plain"] == figure.metadata["alt"]
        assert "panel 1" in figure.data["text/plain"]


def test_every_task_has_a_folded_answer_and_none_ends_the_notebook(notebook):
    parts = pieces(notebook)
    headings = [piece for piece in parts if piece.level]
    for task, following in zip(headings, headings[1:], strict=False):
        assert following.starts_answer == task.title.startswith(TASKS)
        assert following.cell.metadata.get(FOLDED, False) == following.starts_answer
    assert not parts[-1].answer


def global_names(source):
    """The global names that some code (assigns, reads), in any of its scopes."""
    tables, reads = [symtable.symtable(source, "cells", "exec")], set()
    assigned = {s.get_name() for s in tables[0].get_symbols() if s.is_assigned() or s.is_imported()}
    for table in tables:
        tables.extend(table.get_children())
        reads |= {s.get_name() for s in table.get_symbols() if s.is_referenced() and s.is_global()}
    # From Python 3.12, symtable counts a comprehension's variable as its enclosing scope's.
    loops = [n.target for n in ast.walk(ast.parse(source)) if isinstance(n, ast.comprehension)]
    private = {n.id for target in loops for n in ast.walk(target) if isinstance(n, ast.Name)}
    return assigned - private, reads - private


def test_no_cell_of_the_lesson_needs_an_answer_or_a_name_that_a_student_might_reuse(notebook):
    """Between cells, the lesson passes only imports and NAMES_IN_CAPITALS."""
    shared = set(dir(builtins))
    for piece in pieces(notebook):
        if piece.cell.cell_type == "code" and not piece.source.startswith("check("):
            sets, reads = global_names(piece.source)
            assert reads - sets <= shared, piece.source
            assert not sets & shared, piece.source
            capitals = {name for name in sets if name.isupper() and len(name) > 3}
            if piece.answer or "after-predicting" in tags(piece.cell):  # which may never be run
                assert not capitals, piece.source
            shared |= capitals | (sets - {"rng"} if "import " in piece.source else set())


def test_the_questions_keep_the_figures(notebook):
    in_answer = [
        bool(piece.answer)
        for piece in pieces(notebook)
        for output in piece.cell.get("outputs", [])
        if "image/png" in output.get("data", {})
    ]
    assert sum(in_answer) <= 0.15 * len(in_answer)


def test_what_to_notice_is_closed_and_follows_each_experiment(notebook):
    for cell, following in itertools.pairwise(notebook.cells):
        if cell.cell_type == "code" and "after-predicting" in tags(cell):
            assert "after-predicting" in tags(following)
            assert following.cell_type == "code" or following.source.startswith("<details><summ")


def test_a_warning_is_in_sight_before_each_experiment(notebook):
    is_warned = False
    for cell in notebook.cells:
        if cell.source.strip() == STOP:
            assert "screen-only" in tags(cell)
            is_warned = True
        elif "after-predicting" not in tags(cell):
            is_warned = False
        elif cell.cell_type == "code":
            assert is_warned, cell.source


def test_the_course_does_not_grow():
    cells = [cell for path in NOTEBOOKS.values() for cell in read_notebook(path).cells]
    assert sum(len(c.source.split()) for c in cells if c.cell_type == "markdown") <= 22_000


def test_the_main_path_runs_from_the_question_to_its_answer_and_practice(notebook):
    main = list(itertools.takewhile(lambda piece: piece.title != "Practice", pieces(notebook)))
    titles = [piece.title for piece in main if piece.level in (2, 3)]
    assert [titles[0], *titles[-2:]] == ["The question", "Back to the question", "Take-aways"]
    held_back = [bool(piece.answer) for piece in main if "sheet" in tags(piece.cell)]
    assert held_back == [False, *[True] * (len(held_back) - 1)]
    assert len(held_back) > 1


def test_the_main_path_ends_with_its_own_practice(notebook):
    (cell,) = [cell for cell in code_cells(notebook) if cell.source.startswith("revise(")]
    assert notebook.cells[0].source.startswith(f"# {cell.source[7]}.")
    assert "screen-only" in tags(cell)


def test_recaps_are_closed_and_stay_off_the_printed_questions(notebook):
    for piece in pieces(notebook):
        if not piece.answer and re.search(r"[Ww]e found|main points and formulas", piece.source):
            assert piece.source.startswith("<details><summary>"), piece.source
            assert {"screen-only", "not-on-sheet", "after-predicting"} & set(tags(piece.cell))


def test_no_number_that_a_problem_asks_for_is_in_sight(notebook):
    """Neither are the exact means. Round numbers are too common to look for."""
    texts = []
    for cell in make_edition(notebook, "questions").cells:
        texts.append(re.sub(r"<details>.*</details>", "", cell.source, flags=re.DOTALL))
        texts += [output.get("text", "") for output in cell.get("outputs", [])]
    visible = "\n".join(texts)
    secrets = {"1.525", "6.158"}
    for task in re.findall(r'^check\("([\d.]+)"', visible, re.MULTILINE):
        numbers = [part.value for part in PROBLEMS[task].parts.values() if isinstance(part, Number)]
        secrets |= {f"{abs(n):.3g}" for n in numbers if re.search(r"\.\d{3}$", f"{n:.3g}")}
    assert [secret for secret in secrets if secret in visible] == []
