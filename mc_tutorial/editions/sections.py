"""Tells answers from questions."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from mc_tutorial.editions import answer_marks as marks
from mc_tutorial.editions import markdown
from mc_tutorial.editions.influence import Code, influenced_cells
from mc_tutorial.notebooks import tags

GOING_FURTHER = re.compile(r"[\W\d]*going\s+further", re.IGNORECASE)
WORKED_ANSWER = re.compile(r"[\W\d]*worked\s+answer\b", re.IGNORECASE)
FOLDED = "jp-MarkdownHeadingCollapsed"
AFTER_PREDICTING = "after-predicting"
FURTHER = "further"  # the tag of a cell that belongs with "Going further", wherever it stands
ON_THE_SHEET = "sheet"  # the tag of the cells that make the tutorial sheet
WEEK_ONLY = "week-only"  # and of those that only its notebook has
EDITION_LINE = "edition-line"  # the tag of the cell that names a notebook's edition
FETCH_CELL = "fetch-helpers"  # and of the one that --url adds


@dataclass(frozen=True)
class Piece:
    """A code cell, or the part of a Markdown cell from one heading or answer up to the next."""

    cell: NotebookNode
    number: int  # the cell's place in its notebook, from 1
    source: str
    level: int = 0  # of the heading that the piece starts with
    title: str = ""
    heading: str = ""  # as it is written at the start of the source
    answer: int | None = None  # which answer it belongs to, if any
    going_further: bool = False
    is_marked: bool = False  # as an answer, whatever heading it is under
    is_quoted: bool = False

    @property
    def starts_answer(self) -> bool:
        return bool(WORKED_ANSWER.match(self.title)) or marks.names_answer(self.title)

    @property
    def body(self) -> str:
        """The source, less a heading or wrapper that says only "Worked answer"."""
        words = re.sub(r"<[^>]*>|&nbsp;|[\W_]", "", self.heading).lower()
        if words in ("workedanswer", "workedanswers"):
            return self.source.removeprefix(self.heading)
        return marks.without_marks(self.source) if self.is_marked else self.source

    def ends(self, section: "Piece") -> bool:
        return 0 < self.level <= section.level and (section.is_quoted or not self.is_quoted)


def pieces(notebook: NotebookNode) -> list[Piece]:
    found: list[Piece] = []
    answer_start = further_start = None  # the heading that opened each kind of section
    count = 0
    for number, cell in enumerate(notebook.cells, start=1):
        for piece in _split(cell, number):
            if answer_start and piece.ends(answer_start):
                answer_start = None
            if further_start and piece.ends(further_start):
                further_start = None
            if not answer_start and piece.starts_answer:
                answer_start, count = piece, count + 1
            elif not answer_start and piece.is_marked and not (found and found[-1].answer):
                count += 1
            if not further_start and GOING_FURTHER.match(piece.title):
                further_start = piece
            answer = count if answer_start or piece.is_marked else None
            is_further = bool(further_start) or FURTHER in tags(cell)
            found.append(replace(piece, answer=answer, going_further=is_further))
    return found


def _split(cell: NotebookNode, number: int) -> Iterator[Piece]:
    whole = Piece(cell, number, cell.source, is_marked=marks.is_answer_cell(cell))
    if cell.cell_type == "markdown":
        yield from _split_prose(whole)
    elif marks.regions(cell.source) and not whole.is_marked:
        stub = NotebookNode(cell, source=marks.stub(cell.source))
        if "outputs" in stub:
            stub.outputs = []
        yield Piece(stub, number, stub.source)
        yield replace(whole, source=marks.without_marks(cell.source), is_marked=True)
    else:
        yield whole


def _split_prose(whole: Piece) -> Iterator[Piece]:
    source, lines = whole.source, marks.line_starts(whole.source)
    answers, quoted = [*marks.regions(source), *marks.closed_answers(source)], marks.quoted(source)
    headings = {
        lines[line]: heading
        for line, heading in markdown.headings(source).items()
        if not _within(lines[line], answers)
    }
    stops = [start for start in headings if not _within(start, quoted)]
    stops += [at for at, words in marks.emphasised_leads(source) if marks.TASK.match(words)]
    for start, _ in marks.answer_leads(source):
        if not _within(start, answers):
            answers.append((start, min((at for at in stops if at > start), default=len(source))))

    edges = {at for at in itertools.chain(headings, *answers) if not _within(at, answers, after=1)}
    cuts = sorted({0, *edges} - {len(source)}) or [0]
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        text = source[start:end].removesuffix("\n" if end else "")
        level, title, n_lines = headings.get(start, (0, "", 0))
        yield replace(
            whole,
            source=text,
            level=level,
            title=title,
            heading="\n".join(text.split("\n")[:n_lines]),
            is_marked=whole.is_marked or _within(start, answers),
            is_quoted=_within(start, quoted),
        )


def _within(place: int, spans: list[marks.Span], after: int = 0) -> bool:
    return any(start + after <= place < end for start, end in spans)


def select(notebook: NotebookNode, edition: str, short: bool = False) -> list[Piece]:
    """What an edition holds. Its notebook and its handouts are all made from this."""
    chosen = [
        piece
        for piece in pieces(notebook)
        if not (short and piece.going_further)
        and {EDITION_LINE, FETCH_CELL, WEEK_ONLY}.isdisjoint(tags(piece.cell))
    ]
    if edition != "questions":
        return chosen
    lose_output = cells_that_depend_on_answers(notebook)
    return [_for_questions(piece, lose_output) for piece in chosen if not piece.answer]


def is_printed(piece: Piece, edition: str) -> bool:
    """Whether its tags let it into this edition's PDF and HTML."""
    hidden = {"screen-only"}
    if edition == "questions":
        hidden |= {"not-on-sheet", AFTER_PREDICTING}
    return hidden.isdisjoint(tags(piece.cell))


def cells_that_depend_on_answers(notebook: NotebookNode) -> set[int]:
    code = [
        Code(piece.number, piece.source, piece.cell.execution_count or 0, bool(piece.answer))
        for piece in pieces(notebook)
        if piece.cell.cell_type == "code"
    ]
    return influenced_cells(code)


def _for_questions(piece: Piece, lose_output: set[int]) -> Piece:
    if piece.cell.cell_type == "raw":
        return replace(piece, source=markdown.HTML_COMMENT.sub("", piece.source))
    if piece.cell.cell_type == "markdown":
        source, heading = map(markdown.without_comments, [piece.source, piece.heading])
        return replace(piece, source=source, heading=heading)
    if piece.number in lose_output:
        return replace(piece, cell=NotebookNode(piece.cell, outputs=[], execution_count=None))
    return piece


def fold_answers(notebook: NotebookNode) -> None:
    for piece in pieces(notebook):
        if piece.starts_answer and piece.cell.source.startswith(piece.source):
            piece.cell.metadata[FOLDED] = True
