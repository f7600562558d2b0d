import itertools
import re
from dataclasses import replace

import pypdf
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.course.questions import Kind, Question, Value, kinds
from helpers.course.written import WrittenKind, written_kinds
from mc_tutorial.cli import main
from mc_tutorial.handouts.exam import draw, exam_notebook, paper_code, set_questions
from mc_tutorial.handouts.exam_choice import candidates, choose
from mc_tutorial.handouts.layout import lay_out
from mc_tutorial.handouts.typeset import Typesetter
from mc_tutorial.notebooks import PublishError, course_notebooks
from tests.course.practising import questions


def is_like_the_sheet(paper, notebooks):
    styles = [kind.style for kind in paper if isinstance(kind, WrittenKind)]
    central = {kind.notebook for kind in paper if isinstance(kind, Kind) and kind.central}
    has_written = styles.count("show that") >= 2 and "explain" in styles
    return has_written and central == {kind.notebook for kind in paper} == set(notebooks)


def total(paper):
    return sum(kind.marks for kind in paper)


def own_kind(n_parts=1, marks=4, notebook=3):
    def a_lecturers_own(rng):
        return Question("Count.", {f"part_{n}": Value(n + 1, {}) for n in range(n_parts)}, "So.")

    return Kind(a_lecturers_own, notebook, "A heading of their own", marks)


def test_a_paper_and_its_answers(tmp_path, capsys):
    options = ["--notebooks", "3,2", "--marks", "41", "--course", "STAT #401"]
    assert main(["exam", "--seed", "1", "--out", str(tmp_path), *options]) == 0
    printed = capsys.readouterr()
    assert not printed.err
    code = re.search(r"Paper \w{6}", printed.out)[0]
    for edition, has_answers in ("questions", False), ("answers", True):
        pages = [p.extract_text() for p in pypdf.PdfReader(tmp_path / edition / "exam.pdf").pages]
        assert all(code in page and "STAT #401" in page for page in pages)
        text = "\n".join(pages)
        numbers, marks = zip(*re.findall(r"Question (\d+) \((\d+) marks\)", text), strict=True)
        assert [int(n) for n in numbers] == list(range(1, len(numbers) + 1))
        assert sum(map(int, marks)) == 41
        assert "There are 41 marks" in text
        assert sum(map(int, re.findall(r"\[(\d+)\s+marks?\]", text))) == 41 * has_answers
        page = BeautifulSoup((tmp_path / edition / "exam.html").read_text("utf-8"), "html.parser")
        assert code in page.header.get_text()
        assert len(page.select("details.answer")) == len(marks) * has_answers


def test_default_papers_are_like_the_sheet():
    pool = candidates(None, further=False)
    papers = [choose(pool, seed, None) for seed in range(100)]
    for paper in papers:
        assert total(paper) == 60
        assert is_like_the_sheet(paper, range(1, 6))
        assert len(set(paper)) == len(paper)
        assert not any(kind.further for kind in paper)
    assert len(set(map(frozenset, papers))) == len(papers)
    assert set().union(*papers) == set(pool)


def test_any_choice_of_notebooks_has_a_default_paper():
    for size in range(1, 5):
        for seed, notebooks in enumerate(itertools.combinations(range(1, 6), size)):
            pool = candidates(notebooks, further=False)
            paper = choose(pool, seed, None)
            assert total(paper) == total(choose(pool, seed + 1, None))
            assert abs(total(paper) - (20 + 8 * size)) <= 2
            assert is_like_the_sheet(paper, notebooks)


def test_a_total_is_refused_only_if_no_paper_has_it():
    pool = candidates([3], further=False)
    subsets = (s for size in range(len(pool) + 1) for s in itertools.combinations(pool, size))
    possible = {total(subset) for subset in subsets if is_like_the_sheet(subset, [3])}
    for marks in [*range(-1, total(pool) + 2), 10**30]:
        if marks in possible:
            paper = choose(pool, marks, marks)
            assert total(paper) == marks
            assert is_like_the_sheet(paper, [3])
            continue
        with pytest.raises(PublishError) as refusal:
            choose(pool, 0, marks)
        runs = re.findall(r"(\d+)(?: to (\d+))?", str(refusal.value).split("can be")[1])
        assert {n for a, b in runs for n in range(int(a), int(b or a) + 1)} == possible


def test_optional_topics_come_when_asked_for_and_are_labelled(coarse_figures):
    pool = candidates([1], further=True)
    paper = set_questions(0, [1], total(pool), further=True)
    headings = [c.source.split("\n")[0] for c in exam_notebook(0, paper).cells[1::3]]
    assert ["optional" in heading for heading in headings] == [q.kind.further for q in paper]
    assert any(q.kind.further for q in paper)


def test_questions_follow_the_lessons():
    lessons = [path.read_text("utf-8") for path in course_notebooks()]
    places = []
    for question in set_questions(0, marks=total(candidates(None, further=False))):
        kind = question.kind
        places.append((kind.notebook, lessons[kind.notebook - 1].index(f"# {kind.section}")))
    assert places == sorted(places)


def test_a_new_kind_changes_few_papers():
    pool = candidates(None, further=False)
    larger = [*pool, own_kind()]
    changed = [set(choose(pool, s, None)) != set(choose(larger, s, None)) for s in range(40)]
    assert 0 < sum(changed) < len(changed) / 2


def test_a_notebook_of_ones_own_is_examined():
    own = own_kind(notebook=6)
    assert own in choose([*candidates(None, further=False), own], 0, None)
    assert choose([own], 0, None) == [own]


def test_the_code_follows_the_questions():
    paper = set_questions(2)
    assert paper_code(paper) == paper_code(set_questions(2))
    first, *rest = paper
    others = [
        set_questions(3),
        [*rest, first],
        [replace(first, text=first.text + " Why?"), *rest],
        [replace(first, kind=replace(first.kind, marks=9)), *rest],
    ]
    assert len({paper_code(each) for each in [paper, *others]}) == 1 + len(others)


def test_every_answer_divides_its_marks():
    for kind in candidates(None, further=True):
        marks = [step.marks for step in draw(kind, 0).steps]
        assert sum(marks) == kind.marks
        assert len(marks) > 1
        assert min(marks) > 0


@pytest.mark.parametrize(
    ("n_parts", "marks", "shares"), [(1, 4, [3, 1]), (2, 3, [1, 1, 1]), (3, 3, [1, 2]), (2, 1, [1])]
)
def test_a_lecturers_own_kind_has_its_marks_divided(n_parts, marks, shares):
    assert [step.marks for step in draw(own_kind(n_parts, marks), 0).steps] == shares


@pytest.mark.parametrize(
    ("options", "message"), [(["--notebooks", "2,9"], "1,2,3,4,5"), (["--marks", "5"], "can be")]
)
def test_an_impossible_paper_is_refused(options, message, tmp_path, capsys):
    assert main(["exam", "--seed", "1", "--out", str(tmp_path), *options]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_notebooks_must_be_numbers(capsys):
    with pytest.raises(SystemExit):
        main(["exam", "--seed", "1", "--notebooks", "2-3"])
    assert "such as 2,3" in capsys.readouterr().err


def test_a_negative_seed_is_refused(tmp_path, capsys):
    assert main(["exam", "--seed", "-1", "--out", str(tmp_path)]) == 1
    assert "--seed" in capsys.readouterr().err


def test_every_kind_can_be_typeset(tmp_path, capsys):
    asked = [q for group in kinds().values() for kind in group for q in questions(kind.name, 4)]
    paper = new_notebook(cells=[new_markdown_cell(f"{q.text}\n\n{q.worked}") for q in asked])
    paper.cells += exam_notebook(0, [draw(kind, 0) for kind in written_kinds()]).cells
    handout = lay_out(paper, tmp_path / "all", "answers", False, tmp_path)
    page, _ = Typesetter(tmp_path, "answers", "").html_and_pdf(handout)
    assert not capsys.readouterr().err
    assert "$" not in BeautifulSoup(page, "html.parser").main.get_text()


def test_a_lecturers_own_paper_is_kept(tmp_path, capsys):
    own = tmp_path / "answers" / "exam.pdf"
    own.parent.mkdir()
    own.write_bytes(b"mine")
    assert main(["exam", "--seed", "1", "--out", str(tmp_path)]) == 1
    assert str(own) in capsys.readouterr().err
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [own]
    assert own.read_bytes() == b"mine"
