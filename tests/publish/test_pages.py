"""Tables and images take the room on paper that they take in JupyterLab."""

import itertools

import pypdf
import pytest
from nbformat.v4 import new_output

from mc_tutorial.cli import main
from tests.publish.making import code, png64, save

HEADINGS = [f"{word}_of_the_proposal" for word in ("mean", "width", "skew", "mode", "cost", "rate")]
LONG = "a_heading_that_is_far_wider_than_its_share"
TEXT_WIDTH = 465  # points


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    sizes = ['width="20%"', 'width="100px"', 'style="width: 10%"', 'height="75"']
    metadata = {"image/png": {"width": 50}}
    path = save(
        folder / "a.ipynb",
        f"|{'|'.join(HEADINGS)}|\n{'|-' * 6}|\n{'|1' * 6}|",
        f"|one|{LONG}|three|\n|-|-|-|\n|{'words ' * 30}|2|{'words ' * 30}|",
        *(f'<img src="data:image/png;base64,{png64()}" {size}>' for size in sizes),
        f'|a|b|\n|-|-|\n|{"words " * 30}|<img src="data:image/png;base64,{png64()}" width="80">|',
        code("plot()", new_output("display_data", {"image/png": png64()}, metadata=metadata)),
    )
    assert main(["handouts", str(path), "--out", str(folder), "--edition", "answers"]) == 0
    return pypdf.PdfReader(folder / "answers/a.pdf").pages[0]


def test_each_heading_ends_before_the_next_begins(sheet):
    runs = []  # where each run of text starts, how far it is shrunk, and its number of letters

    def note(operator, operands, matrix, text_matrix):
        if operator in (b"TJ", b"Tj"):
            pieces = operands[0] if operator == b"TJ" else operands
            n_bytes = sum(len(piece) for piece in pieces if isinstance(piece, bytes))
            runs.append((matrix[4] + matrix[0] * text_matrix[4], matrix[0], n_bytes // 2))

    sheet.extract_text(visitor_operand_before=note)
    letter = 4.4  # points, which is less than the average in these headings
    room = [
        (following[0] - start) / (n_letters * scale)
        for (start, scale, n_letters), following in itertools.pairwise(runs)
        if n_letters > 15 and following[0] > start
    ]
    assert len(room) >= len(HEADINGS)
    assert min(room) > letter


def test_an_image_has_its_stated_size(sheet):
    widths = []
    sheet.extract_text(
        visitor_operand_before=lambda operator, _, matrix, __: (
            widths.append(matrix[0]) if operator == b"Do" else None
        )
    )
    assert widths == pytest.approx(
        [TEXT_WIDTH * 0.2, 53, TEXT_WIDTH * 0.1, 53, 42.4, 26.5], rel=0.01
    )


def pages_of(folder, *cells):
    path = save(folder / "a.ipynb", *cells)
    assert main(["handouts", str(path), "--out", str(folder), "--edition", "answers"]) == 0
    return [page.extract_text() for page in pypdf.PdfReader(folder / "answers/a.pdf").pages]


def test_a_small_table_stays_on_one_page_and_a_long_one_runs_on(tmp_path):
    def table(name, n_rows):
        return "|a|b|\n|-|-|\n" + f"|{name}|1|\n" * n_rows

    small = [table(f"small{letter}", 11) for letter in "ABCDEFGH"]
    pages = pages_of(tmp_path, *small, table("long", 70))
    for letter in "ABCDEFGH":
        assert max(page.count(f"small{letter}") for page in pages) == 11
    assert sum("long" in page for page in pages) > 1
    assert sum(page.count("long") for page in pages) == 70


def test_an_apostrophe_after_a_digit_is_not_a_prime(tmp_path):
    (page,) = pages_of(tmp_path, "Use notebook 2's bar, or (notebook 3’s).")
    assert "notebook 2’s bar, or (notebook 3’s)." in page
