"""Tells answers from questions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from nbformat import NotebookNode

from helpers.publish import markdown
from helpers.publish.notebooks import tags

ANSWER = re.compile(r"(.{0,15}[\d:.)–—-])?\W*worked\s+answer", re.IGNORECASE)  # may follow a label
LOOKS_LIKE_ANSWER = re.compile(
    r"(^\s*#+|\*\*|<summary>)[\W\d]*(worked |model |begin )?(answer|solution)s?\b[ \t]*([:*<\d]|$)",
    re.IGNORECASE | re.MULTILINE,
)
CLOSED_ANSWER = re.compile(
    r"\s*<details>\s*<summary>(?:<b>)?Worked answer(?:</b>)?</summary>(.*)</details>\s*", re.DOTALL
)
GOING_FURTHER = re.compile(r"[\W\d]*going\s+further", re.IGNORECASE)
FOLDED = "jp-MarkdownHeadingCollapsed"
AFTER_PREDICTING = "after-predicting"
EDITION_LINE = "edition-line"  # the tag of the cell that names a notebook's edition
FETCH_CELL = "fetch-helpers"  # and of the one that --url adds


@dataclass(frozen=True)
class Piece:
    """A code cell, or the part of a Markdown cell from one heading up to the next."""

    cell: NotebookNode
    number: int  # the cell's place in its notebook, from 1
    source: str
    level: int  # of the heading that the piece starts with, or 0
    title: str
    heading: str  # as it is written at the start of the source
    answer: int | None  # which answer it belongs to, if any
    going_further: bool

    @property
    def starts_answer(self) -> bool:
        return bool(ANSWER.match(self.title))

    @property
    def body(self) -> str:
        """The source, less a heading or wrapper that says only "Worked answer"."""
        if closed := CLOSED_ANSWER.fullmatch(self.source):
            return closed[1]
        words = re.sub(r"<[^>]*>|&nbsp;|[\W_]", "", self.heading).lower()
        is_label = words in ("workedanswer", "workedanswers")
        return self.source.removeprefix(self.heading) if is_label else self.source


def pieces(notebook: NotebookNode) -> list[Piece]:
    found: list[Piece] = []
    answer_level = further_level = 0  # of the heading that opened each kind of section, or 0
    answer = 0
    for number, cell in enumerate(notebook.cells, start=1):
        for source, level, title, heading in _split_at_headings(cell):
            if 0 < level <= answer_level:
                answer_level = 0
            if 0 < level <= further_level:
                further_level = 0
            is_marked = "solution" in map(str.lower, tags(cell)) or CLOSED_ANSWER.fullmatch(source)
            if not answer_level and ANSWER.match(title):
                answer_level, answer = level, answer + 1
            elif not answer_level and is_marked and not (found and found[-1].answer):
                answer += 1
            if not further_level and GOING_FURTHER.match(title):
                further_level = level
            which = answer if answer_level or is_marked else None
            is_further = further_level > 0
            found.append(Piece(cell, number, source, level, title, heading, which, is_further))
    return found


def _split_at_headings(cell: NotebookNode) -> Iterator[tuple[str, int, str, str]]:
    lines = cell.source.split("\n")
    headings = markdown.headings(cell.source) if cell.cell_type == "markdown" else {}
    starts = sorted({0, *headings})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        level, title, n_lines = headings.get(start, (0, "", 0))
        own = lines[start:end]
        yield "\n".join(own), level, title, "\n".join(own[:n_lines])


def select(notebook: NotebookNode, edition: str, short: bool = False) -> list[Piece]:
    return [
        piece
        for piece in pieces(notebook)
        if not (edition == "questions" and piece.answer)
        and not (short and piece.going_further)
        and {EDITION_LINE, FETCH_CELL}.isdisjoint(tags(piece.cell))
    ]


def suspected_answers(notebook: NotebookNode) -> list[int]:
    """The cells that stay in the questions edition, but seem to have been meant as answers."""
    suspects = {
        piece.number
        for piece in select(notebook, "questions")
        if LOOKS_LIKE_ANSWER.search(piece.source)
        or {"solutions", "answer", "answers"} & set(map(str.lower, tags(piece.cell)))
    }
    return sorted(suspects)


def fold_answers(notebook: NotebookNode) -> None:
    for piece in pieces(notebook):
        if piece.starts_answer and piece.cell.source.startswith(piece.source):
            piece.cell.metadata[FOLDED] = True
