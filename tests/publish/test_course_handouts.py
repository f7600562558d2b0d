"""The handouts of the five notebooks themselves."""

import html
import itertools
import json
import re
import zipfile

import pypdf
import pytest
from bs4 import BeautifulSoup

from mc_tutorial.cli import main
from mc_tutorial.editions.make import edition_name, make_edition
from mc_tutorial.notebooks import course_notebooks, read_notebook
from mc_tutorial.outline import checked_ids, course_outline
from mc_tutorial.week import SHEET, week_notebook
from mc_tutorial.writing import RECORD

every_notebook = pytest.mark.parametrize("path", course_notebooks(), ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    assert main(["handouts", "--strict", "--out", str(folder), "--course", "STAT 401"]) == 0
    return folder


def pdf_pages(path):
    return [page.extract_text() for page in pypdf.PdfReader(path).pages]


def letters(text):
    return re.sub("[^a-z0-9]", "", text.lower())


def phrases(cell):
    """Every long run of plain words, line of code, line of output and picture in a cell."""
    texts = re.split(r"\$+[^$]*\$+|\n", cell.source)
    for output in cell.get("outputs", []):
        texts += output.get("text", "").splitlines()
        texts.append(output.get("data", {}).get("image/png", "")[200:400])
    return {letters(text) for text in texts if len(letters(text)) >= 25}


def split_cells(path):
    """(questions, answers), found without the product's own rule."""
    sides, in_answer = ([], []), False
    for cell in read_notebook(path).cells:
        if cell.cell_type == "markdown" and cell.source.startswith("#"):
            in_answer = cell.source == "#### Worked answer"
        sides[in_answer].append(cell)
    return sides


def test_every_file_is_written(out):
    stems = [path.stem for path in course_notebooks()]
    for edition, suffix in [("answers", ""), ("questions", "_questions")]:
        endings = [".pdf", ".html", f"{suffix}.ipynb"]
        shared = ["all.pdf", "course.zip", "index.html", RECORD, "sheet.pdf", "sheet.html"]
        expected = {
            *shared,
            "practice.html",
            f"sheet{suffix}.ipynb",
            *map("".join, itertools.product(stems, endings)),
        }
        assert {file.name for file in (out / edition).iterdir()} == expected
    assert len(list(out.iterdir())) == 2


@every_notebook
def test_nothing_of_an_answer_is_in_a_questions_file(out, path):
    questions, answers = split_cells(path)
    public = "".join(
        letters(json.dumps(cell, ensure_ascii=False).replace("\\n", "")) for cell in questions
    )
    secrets = {phrase for cell in answers for phrase in phrases(cell) if phrase not in public}

    def found_in(edition, suffix):
        folder = out / edition
        contents = [
            "\n".join(pdf_pages(folder / f"{path.stem}.pdf")),
            html.unescape((folder / f"{path.stem}.html").read_text("utf-8")),
            (folder / f"{path.stem}{suffix}.ipynb").read_text("utf-8").replace("\\n", ""),
            zipfile.Path(folder / "course.zip", f"{path.stem}{suffix}.ipynb")
            .read_text("utf-8")
            .replace("\\n", ""),
        ]
        return [{s for s in secrets if s in text} for text in map(letters, contents)]

    assert found_in("questions", "_questions") == [set()] * 4
    sheet = (out / "questions" / "sheet_questions.ipynb").read_text("utf-8").replace("\\n", "")
    assert {secret for secret in secrets if secret in letters(sheet)} == set()
    # The same search does find them where they belong. No edition has a key's verdict.
    keys = [cell for cell in answers if re.search(r"(?m)^check\(", cell.source)]
    shown = secrets.difference(*map(phrases, keys))
    assert min(len(found & shown) for found in found_in("answers", "")) > len(shown) / 3


@every_notebook
@pytest.mark.parametrize("edition", ["answers", "questions"])
def test_figures_keep_their_descriptions_and_the_page_stands_alone(out, path, edition):
    page = BeautifulSoup((out / edition / f"{path.stem}.html").read_text("utf-8"), "html.parser")
    assert all(tag["src"].startswith("data:") for tag in page(src=True))
    assert not page(["script", "link"])
    assert page("math")
    assert "$" not in page.main.get_text()
    assert bool(page.select("details.answer:not([open])")) == (edition == "answers")

    pdf = pypdf.PdfReader(out / edition / f"{path.stem}.pdf")
    assert pdf.root_object["/MarkInfo"]["/Marked"]
    nodes, described = [pdf.root_object["/StructTreeRoot"]], []
    while nodes:
        node = nodes.pop().get_object()
        if isinstance(node, list):
            nodes.extend(reversed(node))
        elif isinstance(node, dict):
            described += [node["/Alt"]] if node.get("/S") == "/Figure" else []
            nodes += [node["/K"]] if "/K" in node else []
    assert described == [image["alt"] for image in page("img")]
    assert sum(len(sheet.images) for sheet in pdf.pages) == len(described) > 0


def test_the_questions_booklet_has_every_task_and_no_screen_furniture(out):
    pages = pdf_pages(out / "questions" / "all.pdf")
    text = "\n".join(pages)
    for path in course_notebooks():
        whole = "\n".join(cell.source for cell in read_notebook(path).cells)
        for task in re.findall(r"#### ((?:Problem|Exercise) [\w.]+):", whole):
            assert task in text
    for unwanted in [
        "import ",
        "not attempted",
        "check(",
        "slider",
        "play(",
        "Practice",
        "revise(",
        "What we found",
        "main points and formulas",
        "What to notice",
        "NotImplemented",
        "orked answer",
    ]:
        assert unwanted not in text
    assert all("STAT 401" in page for page in pages)
    title = read_notebook(course_notebooks()[-1]).cells[0].source.splitlines()[0]
    assert letters(title) in letters(pages[0])


def test_short_has_no_warning_either(tmp_path, monkeypatch):
    # Typesetting is slow, and `out` has done it strictly for all of these cells and more.
    monkeypatch.setattr("mc_tutorial.handouts.build._files_to_read", lambda *_: ([], {}))
    assert main(["handouts", "--short", "--strict", "--out", str(tmp_path)]) == 0


def test_the_answers_booklet_stays_short(out):
    assert len(pypdf.PdfReader(out / "answers" / "all.pdf").pages) <= 56


@pytest.mark.parametrize(
    ("edition", "n_pages", "n_answers"), [("questions", 2, 0), ("answers", 5, 5)]
)
def test_the_sheet_is_short_reads_alone_and_comes_first(out, edition, n_pages, n_answers):
    assert len(pypdf.PdfReader(out / edition / "sheet.pdf").pages) <= n_pages
    sheet, index = (
        BeautifulSoup((out / edition / name).read_text("utf-8"), "html.parser")
        for name in ("sheet.html", "index.html")
    )
    assert [heading.text[0] for heading in sheet.main("h2")] == list("12345")
    assert len(sheet.select("details.answer")) == n_answers
    assert not re.search(r"[Nn]otebook|Problem \d|Exercise|helpers|TAIL", sheet.main.get_text())
    assert index.a["href"] == edition_name(SHEET, edition)
    assert "One tutorial" in index.table.text


def sources():
    return {path: read_notebook(path) for path in course_notebooks()}


@pytest.fixture(scope="module")
def week_cells():
    return make_edition(week_notebook(sources()), "questions").cells


def test_the_one_week_notebook_runs_untouched_and_the_report_knows_its_checks(week_cells, capsys):
    code = "\n".join(cell.source for cell in week_cells if cell.cell_type == "code")
    exec(code, {})
    ids = [task_id for task_id in checked_ids(code) if task_id != "example"]
    assert re.findall(r"(\S+): not attempted yet", capsys.readouterr().out) == ids
    assert len(set(ids)) == len(ids) >= 10
    assert {"1.1-proof", "1.3-proof", "2.1-proof", "3.1-proof", "4.1-proof"} <= set(ids)
    main_path = {task.id for one in course_outline() for task in one.tasks if not task.is_further}
    assert set(ids) <= main_path


def test_the_one_week_notebook_needs_no_lesson_and_every_part_has_a_hint(week_cells):
    text = "\n".join(cell.source for cell in week_cells)
    assert re.findall(r"(?i:notebook|problem|exercise|parts?) \d|TAIL|SAMPLES", text) == []
    assert re.findall(r"(?m)^## (\d)", text) == list("12345")
    assert text.count("**Checking a proof.**") == 1
    parts = re.split(r"(?m)^\*\*\([a-z]\)\*\*", text)[1:]
    assert len(parts) >= 10
    assert [part for part in parts if "<summary>Hint" not in part] == []


def test_the_same_sources_give_the_same_one_week_notebook():
    assert week_notebook(sources()) == week_notebook(sources())
