"""Decides what goes on a handout: which cells, and how much of each."""

import html
import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nbformat import NotebookNode

from mc_tutorial.editions import statements
from mc_tutorial.editions.key_cells import without_verdicts
from mc_tutorial.editions.outputs import is_widget, readable
from mc_tutorial.editions.sections import (
    AFTER_PREDICTING,
    ON_THE_SHEET,
    Piece,
    is_printed,
    pieces,
    select,
)
from mc_tutorial.handouts.fragments import FragmentWriter, preformatted
from mc_tutorial.notebooks import raw_format, tags
from mc_tutorial.warnings import at_cell, warn

NEW_GENERATOR = "rng = np.random.default_rng(SEED)\n"


@dataclass(frozen=True)
class Block:
    number: int  # of the cell that it came from
    answer: int | None
    html: str


@dataclass(frozen=True)
class Handout:
    path: Path
    title: str
    blocks: Sequence[Block]
    sheet: str = ""  # its part of the tutorial sheet, as HTML

    def html(self) -> str:
        parts = []
        for answer, blocks in itertools.groupby(self.blocks, key=lambda block: block.answer):
            content = "\n".join(block.html for block in blocks)
            parts.append(f'<div class="answer">{content}</div>' if answer else content)
        return "\n".join(parts)


def lay_out(notebook: NotebookNode, path: Path, edition: str, short: bool, images: Path) -> Handout:
    chosen = select(notebook, edition, short)
    blocks = _blocks(notebook, chosen, path, edition, images)
    titles = [piece.title for piece in pieces(notebook) if piece.level == 1 and not piece.answer]
    title = titles[0] if titles else path.stem
    if re.findall("<h[1-6]", "".join(block.html for block in blocks))[:1] != ["<h1"]:
        blocks.insert(0, Block(1, None, f"<h1>{html.escape(title)}</h1>"))
    tagged = [piece for piece in chosen if ON_THE_SHEET in tags(piece.cell)]
    _warn_of_answers_off_the_sheet(chosen, path)
    sheet = Handout(path, title, _blocks(notebook, tagged, path, edition, images)).html()
    return Handout(path, title, blocks, sheet)


def tutorial_sheet(handouts: Sequence[Handout]) -> Handout | None:
    """Each topic's tagged cells, under its title."""
    parts = [f"<h2>{html.escape(h.title)}</h2>\n{h.sheet}" for h in handouts if h.sheet]
    blocks = [Block(1, None, part) for part in ["<h1>Tutorial sheet</h1>", *parts]]
    return Handout(Path("sheet"), "Tutorial sheet", blocks) if parts else None


def _warn_of_answers_off_the_sheet(chosen: list[Piece], path: Path) -> None:
    is_asked = False  # whether the sheet has a question that awaits its answer
    for answer, group in itertools.groupby(chosen, key=lambda piece: piece.answer):
        parts = list(group)
        if not answer:
            is_asked = _ends_on_the_sheet(parts)
        elif is_asked:
            is_asked = False
            content = [piece for piece in parts if piece.body.strip()]
            if not any(ON_THE_SHEET in tags(piece.cell) for piece in content):
                with at_cell(path, parts[0].number):
                    warn(
                        "the sheet has this answer's question, but leaves out the answer. "
                        f"Tag its cells '{ON_THE_SHEET}' too."
                    )


def _ends_on_the_sheet(lesson: list[Piece]) -> bool:
    """Whether any cell from the last heading on is tagged for the sheet."""
    for piece in reversed(lesson):
        if ON_THE_SHEET in tags(piece.cell):
            return True
        if piece.level:
            break
    return False


def _blocks(
    notebook: NotebookNode, chosen: list[Piece], path: Path, edition: str, images: Path
) -> list[Block]:
    writer, is_bare = FragmentWriter(images), edition == "questions"
    names = statements.course_names(c.source for c in notebook.cells if c.cell_type == "code")
    blocks: list[Block] = []
    for piece in map(without_verdicts, chosen):
        if is_printed(piece, edition):
            if any(NEW_GENERATOR.strip() in block.html for block in blocks):  # once is enough
                piece = replace(piece, source=piece.source.removeprefix(NEW_GENERATOR))
            with at_cell(path, piece.number):
                if content := _content(piece, writer, is_bare, names):
                    blocks.append(Block(piece.number, piece.answer, content))
    return blocks


def _content(piece: Piece, writer: FragmentWriter, is_bare: bool, names: statements.Names) -> str:
    cell, source = piece.cell, piece.source
    if cell.cell_type == "raw":
        if raw_format(cell) == "html":
            return writer.output("html", source)
        return preformatted(source, "output") if raw_format(cell) and source.strip() else ""
    if cell.cell_type == "markdown":
        prose = piece.body
        if AFTER_PREDICTING in tags(cell):  # the output is in sight, so there is nothing to hide
            prose = prose.replace("<details", "<details open", 1)
        return writer.prose(prose, cell.get("attachments", {}))

    outputs = "\n".join(writer.output(*output) for output in readable(cell)).strip()
    is_slider = any(map(is_widget, cell.outputs)) and not outputs
    is_set_up = is_bare and not outputs and statements.is_set_up(source)
    is_check = statements.is_check(source, names)
    is_placeholder = statements.is_placeholder(source) and not outputs
    if is_slider or is_set_up or is_check or is_placeholder:
        return ""
    code = statements.printed(source, names)
    if not code.strip() or (is_bare and "<img" in outputs):
        return outputs
    return preformatted(code, "python") + outputs
