"""Handouts from an instructor's own notebooks."""

import json
import re
import sys

import nbformat
import pypdf
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from mc_tutorial.cli import main
from mc_tutorial.notebooks import MAX_BYTES
from tests.publish.making import code, experiment, figure, png, png64, save, shown

ANSWER = ["## Worked answer", "SECRET"]


def handouts(path, *options):
    return main(["handouts", str(path), "--out", str(path.parent / "out"), *options])


def build(path, *options):
    """The answers edition, as (HTML page, PDF, the PDF's text)."""
    assert handouts(path, "--edition", "answers", *options) == 0
    folder = path.parent / "out" / "answers"
    page = BeautifulSoup((folder / f"{path.stem}.html").read_text("utf-8"), "html.parser")
    pdf = pypdf.PdfReader(folder / f"{path.stem}.pdf")
    return page, pdf, "\n".join(sheet.extract_text() for sheet in pdf.pages)


def test_users_text_stays_text(tmp_path):
    nasty = '``` `x` <script>alert(1)</script> #let $a$ @ref \\n "q" */ ] σ ± 2'
    cells = ["Prose with θ ± 1, #hash, @at, a < b, // and C_1 * 2.", code("λ = '± $x$'", nasty)]
    page, _, text = build(save(tmp_path / "a.ipynb", *cells), "--course", nasty)
    assert not page("script")
    for seen in (page.body.get_text(), text):
        assert seen.replace(" ", "").count(nasty.replace(" ", "")) == 2
        assert cells[0] in seen
        assert "λ = '± $x$'" in seen


def test_maths_as_jupyterlab_shows_it(tmp_path):
    cells = [
        r"$\newcommand{\half}{\frac12}$",
        r"Spaced $ \alpha $, a price like $5",
        "\\begin{align}\na_1 &= \\half * b_2 \\\\\nc &= d * e\n\\end{align}",
        r"$$x = y \tag{17}$$ and `$code$` and \$3 or \$4",
    ]
    page, _, text = build(save(tmp_path / "a.ipynb", *cells))
    assert len(page("math")) == 3
    assert page.find("mtable").find("mfrac")
    for note in page("annotation"):
        note.extract()
    for seen in (page.main.get_text(), text):
        assert all(part in seen for part in ["like $5", "(17)", "$code$", "$3 or $4"])
        assert "\\" not in seen


def test_macros_and_old_style_tex(tmp_path):
    cells = [
        r"$\def\E{\mathbb{E}}$",
        r"$\newcommand{\N}{\mathbb{N}} \E \in \N^{2}$",
        r"${\rm d}\!x$",
    ]
    page, _, text = build(save(tmp_path / "a.ipynb", *cells))
    assert len(page("math")) == 2
    assert all("𝔼" in seen and "ℕ" in seen for seen in (page.get_text(), text))


def test_the_sheet_drops_only_what_a_reader_does_not_need(tmp_path):
    widget = new_output("display_data", {"application/vnd.jupyter.widget-view+json": {}})
    kept = [
        code("%timeit f()", "3 ns"),
        code("for step in tqdm(steps): run()", widget, "result 7"),
        code("# Exercise 2: write your sampler here"),
        code("if odd:\n    raise NotImplementedError"),
    ]
    dropped = [code("import DROPPED"), code("# DROPPED"), code("interact(DROPPED)", widget)]
    hidden = '<div style="display: none">DROPPED</div>'
    path = save(tmp_path / "a.ipynb", *kept, *dropped, hidden, *ANSWER)
    assert handouts(path, "--edition", "questions") == 0
    text = pypdf.PdfReader(tmp_path / "out/questions/a.pdf").pages[0].extract_text()
    assert all(s in text for s in ["3 ns", "result 7", "your sampler", "NotImplementedError"])
    assert "DROPPED" not in text


def test_pictures_tables_and_tracebacks_are_shown(tmp_path):
    (tmp_path / "a plöt.png").write_bytes(png("green"))
    pasted = {"image.png": {"image/png": png64("red")}}
    traceback = ["\x1b[0;31mZeroDivisionError\x1b[0m: division by zero"]
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>'
    path = save(
        tmp_path / "a.ipynb",
        new_markdown_cell("![pasted](attachment:image.png)", attachments=pasted),
        '![file](a%20plöt.png) and <img src="a plöt.png" width="50">',
        "##### Deep heading\n<table><tr><td onclick='x()'>prose cell</td></tr></table>",
        "<details><summary>Never closed",
        code("plot()", shown("image/png", png64()), shown("image/svg+xml", svg)),
        code(
            "frame", shown("text/html", "<style>p{}</style><table><tr><th>column</th></tr></table>")
        ),
        code("1 / 0", new_output("error", ename="E", evalue="", traceback=traceback)),
    )
    page, pdf, text = build(path)
    assert [image["alt"] for image in page("img")] == [
        "pasted",
        "file",
        "Figure",
        "Figure",
        "Figure",
    ]
    assert sum(len(sheet.images) for sheet in pdf.pages) == 3
    assert not page(onclick=True)
    assert not page.select("details img")
    for seen in (page.main.get_text(), text):
        assert all(
            s in seen for s in ["prose cell", "column", "ZeroDivisionError: division by zero"]
        )
    copy = nbformat.read(tmp_path / "out" / "answers" / "a.ipynb", 4)
    assert copy.cells[2].source.count("attachment:") == 2  # so that the copy can go anywhere


def test_a_figure_has_its_description_and_width_and_nothing_more(tmp_path):
    released = shown("text/html", f'<img alt="old" src="data:image/png;base64,{png64()}">')
    cells = [code("plot()", *figure('a < "b"'), released)]
    page, pdf, text = build(save(tmp_path / "a.ipynb", *cells))
    assert [(i["alt"], i.get("width")) for i in page("img")] == [('a < "b"', "123"), ("old", None)]
    assert pdf.pages[0].images
    assert not re.search("FINGERPRINT|CAPTION|plain", page.main.get_text() + text)


def test_an_experiment_is_printed_only_with_the_answers(tmp_path):
    hint = "<details><summary>Hint</summary>\n\nHINT\n\n</details>"
    path = save(tmp_path / "a.ipynb", "LESSON", hint, *experiment(), *ANSWER)
    page, pdf, text = build(path)
    for seen in (page.main.get_text(), text):
        assert all(word in seen for word in ["EXPERIMENT", "RESULT", "What to notice", "NOTICE"])
    assert [tag.text.strip() for tag in page.select("[open] summary")] == ["What to notice"]
    sizes = {}
    pdf.pages[0].extract_text(
        visitor_text=lambda text, _, __, ___, size: sizes.update(dict.fromkeys(text.split(), size))
    )
    assert sizes["NOTICE"] == sizes["LESSON"] > sizes["HINT"]

    assert handouts(path, "--edition", "questions") == 0
    sheet = pypdf.PdfReader(tmp_path / "out/questions/a.pdf").pages[0].extract_text()
    for seen in (sheet, (tmp_path / "out/questions/a.html").read_text("utf-8")):
        assert "LESSON" in seen
        assert not re.search("EXPERIMENT|RESULT|NOTICE", seen)


def test_print_omits_checks_and_repeats_of_the_generator(tmp_path):
    cells = [code(f"rng = np.random.default_rng(SEED)\n{name}(rng)") for name in ("one", "two")]
    cells.insert(0, code("from helpers.course import check as mark"))
    cells.append(code('mark(\n    "1.5",\n    {"A": ...},\n)', "not attempted"))
    _, _, text = build(save(tmp_path / "a.ipynb", *cells))
    assert [text.count(s) for s in ("default_rng", "(rng)", "1.5", "attempted")] == [1, 2, 0, 0]


@pytest.mark.parametrize("keeps_tags", [True, False])
def test_an_answers_notebook_fed_back_does_not_leak(tmp_path, capsys, keeps_tags):
    cells = ["# Task", code("x = 1"), *ANSWER, code("SECRET", "SECRET"), "## Next"]
    build(save(tmp_path / "a.ipynb", *cells))
    first, again = (nbformat.read(tmp_path / "out/answers/a.ipynb", 4) for _ in range(2))
    if not keeps_tags:
        again.cells[3].metadata.pop("tags")
    nbformat.write(again, tmp_path / "b.ipynb")
    assert handouts(tmp_path / "b.ipynb") == 0
    assert not capsys.readouterr().err
    for name in ("b.html", "b_questions.ipynb"):
        text = (tmp_path / "out/questions" / name).read_text("utf-8")
        assert "Next" in text
        assert not re.search("SECRET|Answers edition", text)
    assert (tmp_path / "out/answers/b.html").read_text("utf-8").count("Worked answer") == 1
    assert nbformat.read(tmp_path / "out/answers/b.ipynb", 4) == first


def test_long_lines_stay_on_the_page(tmp_path):
    _, pdf, text = build(save(tmp_path / "a.ipynb", code("q" * 400 + " = 1", "9 " * 300)))
    assert text.count("q") == 400
    assert max(map(len, text.splitlines())) < 100


def test_a_wide_table_is_shrunk_to_fit(tmp_path):
    row = "<td>0.123456</td>" * 18
    _, pdf, _ = build(save(tmp_path / "a.ipynb", f"<table><tr>{row}</tr></table>"))
    scales = []
    pdf.pages[0].extract_text(
        visitor_text=lambda text, matrix, *_: scales.append(matrix[0]) if "0.1" in text else None
    )
    assert 0 < max(scales) < 0.7  # at full size, the 18 columns need about 900 of the 460 points


def test_line_ends_and_paths_do_not_matter(tmp_path):
    cells = ["# Title\ntext $a$\n## Worked answer\nmore", code("x = 1\ny = 2", "1\n2\n")]
    plain = build(save(tmp_path / "a.ipynb", *cells))
    windows = save(tmp_path / "é t" / "année 2.ipynb", cells[0].replace("\n", "\r\n"), cells[1])
    windows.write_bytes(b"\xef\xbb\xbf" + windows.read_bytes().replace(b"\n", b"\r\n"))
    page, _, text = build(windows)
    assert (page, text) == (plain[0], plain[2])


def test_a_failure_names_the_cell_and_leaves_earlier_output_whole(tmp_path, capsys, monkeypatch):
    def prose(self, source, attachments):
        if source == "BAD":
            raise ValueError("the cause")
        return source

    monkeypatch.setattr("mc_tutorial.handouts.fragments.FragmentWriter.prose", prose)
    earlier = tmp_path / "out" / "answers" / "week.pdf"
    earlier.parent.mkdir(parents=True)
    earlier.write_text("earlier", "utf-8")
    assert handouts(save(tmp_path / "week.ipynb", "# Title", "$x$", "BAD", "after", *ANSWER)) == 1
    assert "week.ipynb, cell 3: the cause" in capsys.readouterr().err
    assert list((tmp_path / "out").rglob("*")) == [earlier.parent, earlier]
    assert earlier.read_text("utf-8") == "earlier"


def minimal(cells):
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (["Only prose"], "has no answers"),
        ([new_code_cell("1 + 1"), *ANSWER], "never executed"),
        (["x"] * 2001, "limit of 2,000 cells"),
        ("", "not a Jupyter notebook"),
        ("print(1)", "not a Jupyter notebook"),
        ("[1, 2]", "not a Jupyter notebook"),
        ('{"name": "x"}', "not a Jupyter notebook"),
        (minimal([{"cell_type": "markdown", "metadata": {}}]), "cell 1, is not a valid notebook"),
        (MAX_BYTES, "limit of 20 MB"),
        (None, "does not exist"),
    ],
)
def test_unusable_input_is_explained(tmp_path, capsys, content, cause):
    path = tmp_path / "week.ipynb"
    if isinstance(content, list):
        save(path, *content)
    elif content is not None:
        path.write_text(content if isinstance(content, str) else " " * (content + 1), "utf-8")
    assert handouts(path) == 1
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_inputs_are_never_run_or_overwritten(tmp_path, capsys):
    marker = tmp_path / "ran"
    path = save(tmp_path / "answers" / "a.ipynb", code(f"open({str(marker)!r}, 'w')"), *ANSWER)
    before = path.read_bytes()
    assert main(["handouts", str(path), "--out", str(tmp_path)]) == 1
    assert "would overwrite" in capsys.readouterr().err
    assert handouts(path) == 0
    assert path.read_bytes() == before
    assert not marker.exists()


@pytest.mark.parametrize("names", [["x/a.ipynb", "y/a.ipynb"], ["all.ipynb"], ["index.ipynb"]])
def test_clashing_names(tmp_path, capsys, names):
    paths = [str(save(tmp_path / name, "task", *ANSWER)) for name in names]
    assert main(["handouts", *paths, "--out", str(tmp_path / "out")]) == 1
    assert "rename one" in capsys.readouterr().err


def test_short(tmp_path, capsys):
    path = save(tmp_path / "a.ipynb", "See *Going further*.", "## Going further", "EXTRA", "## End")
    page, _, text = build(path, "--short")
    assert "cell 1: this mentions 'Going further'" in capsys.readouterr().err
    assert "End" in text
    assert "EXTRA" not in text + str(page) + (tmp_path / "out/answers/a.ipynb").read_text("utf-8")


def test_a_missing_extra_says_how_to_install_it(monkeypatch, capsys):
    for module in ("mc_tutorial.handouts.build", "mc_tutorial.handouts.typeset"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setitem(sys.modules, "typst", None)
    assert main(["handouts"]) == 1
    assert 'pip install ".[handouts]"' in capsys.readouterr().err
