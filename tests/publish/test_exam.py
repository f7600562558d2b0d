import re

import pypdf
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.course.questions import kinds
from mc_tutorial.cli import main
from mc_tutorial.handouts.exam import exam_notebook
from mc_tutorial.handouts.layout import lay_out
from mc_tutorial.handouts.typeset import Typesetter
from tests.course.practising import questions


def test_a_paper_and_its_answers(tmp_path, capsys):
    assert main(["exam", "--seed", "1", "--out", str(tmp_path), "--course", "STAT #401"]) == 0
    assert not capsys.readouterr().err
    for edition, n_answers in ("questions", 0), ("answers", 10):
        pages = pypdf.PdfReader(tmp_path / edition / "exam.pdf").pages
        text = "\n".join(page.extract_text() for page in pages)
        marks = [int(n) for n in re.findall(r"Question \d+ \((\d+) marks\)", text)]
        assert len(marks) == 10
        assert f"There are {sum(marks)} marks" in text
        assert "STAT #401" in text
        page = BeautifulSoup((tmp_path / edition / "exam.html").read_text("utf-8"), "html.parser")
        assert page.main.get_text().count("The answer is ") >= n_answers
        assert len(page.select("details.answer")) == n_answers


def test_a_seed_fixes_the_paper(coarse_figures):
    first, again, other = ([c.source for c in exam_notebook(seed).cells] for seed in (2, 2, 3))
    assert first == again
    assert set(first) & set(other) <= {""}


def test_a_negative_seed_is_refused(tmp_path, capsys):
    assert main(["exam", "--seed", "-1", "--out", str(tmp_path)]) == 1
    assert "--seed" in capsys.readouterr().err


def test_every_kind_can_be_typeset(tmp_path, capsys):
    asked = [q for group in kinds().values() for kind in group for q in questions(kind.name, 4)]
    paper = new_notebook(cells=[new_markdown_cell(f"{q.text}\n\n{q.worked}") for q in asked])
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
