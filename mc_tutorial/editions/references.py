"""Warns wherever an edition mentions a task or a section that it does not have."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from mc_tutorial.editions import answer_marks as marks
from mc_tutorial.editions import markdown
from mc_tutorial.editions.sections import ON_THE_SHEET, Piece, is_printed, pieces, select
from mc_tutorial.notebooks import tags
from mc_tutorial.warnings import at_cell, warn
from mc_tutorial.week import SHEET

_KIND = "Problem|Exercise|Question|Task"
_NUMBER = r"\d+(?:\.\d+|[a-z])?\b"
# Such as "Problem 2.1", or "Exercises 1a, 1b and 1c".
TASKS = re.compile(
    rf"\b({_KIND})(?: ({_NUMBER})|s ({_NUMBER}(?:(?:,? (?:and|or|to) |, |–){_NUMBER})*))",
    re.IGNORECASE,
)
OPENS_A_TASK = re.compile(rf"(?:\A|\n\n)[\W\d]*({_KIND})\s+({_NUMBER})[*_]*[:.]", re.IGNORECASE)
QUOTED = re.compile(r"""["“]([^"“”]+)["”]|(?<!\w)['‘]([^'‘’]+)['’]|\]\(#([^)]+)\)""")
ANSWERS = "worked answer"
# Any other title may be ordinary words, so it counts only in quotes or as a link.
UNQUOTED = {
    "going further": re.compile(r"Going [Ff]urther|\*going further"),
    "take aways": re.compile(r"\b[Tt]ake-aways"),
    ANSWERS: re.compile(r"\b(?:[Tt]he|[Oo]ur) worked answer|\b(?:with|open|see|read) ours\b"),
}
# What follows a section's name in its heading: a subject, or a time.
AFTER_THE_NAME = re.compile(r":.*|\([^()]*\)\s*$")

Contents = Mapping[Path, Sequence[Piece]]


@dataclass(frozen=True)
class Reference:
    name: str  # in lower case, such as "problem 2.1" or "going further"
    written: str
    is_task: bool = False


def warn_of_missing_references(
    notebooks: Mapping[Path, NotebookNode],
    editions: Sequence[str],
    short: bool,
    week: NotebookNode | None = None,
) -> None:
    """A task or section of a notebook that is not being built is taken on trust."""
    in_sources = {path: _names(pieces(notebook)) for path, notebook in notebooks.items()}
    lacking: dict[tuple[Path, int, str], list[str]] = defaultdict(list)
    all_forms = list(_forms(notebooks, editions, short))
    if week:
        in_sources[SHEET] = set()
        for edition in editions:
            all_forms.append((f"the one-week {edition}", {SHEET: select(week, edition)}))
    for form, contents in all_forms:
        for mention in dict.fromkeys(_missing(contents, in_sources)):
            lacking[mention].append(form)
    for (path, number, written), forms in sorted(lacking.items()):
        where = "; ".join(forms) + (" (with --short)" if short else "")
        with at_cell(path, number):
            warn(f"this mentions '{written}', which is missing from {where}.")


def _forms(
    notebooks: Mapping[Path, NotebookNode], editions: Sequence[str], short: bool
) -> Iterator[tuple[str, Contents]]:
    """Each form in which students meet the lessons, with what it holds."""
    for edition in editions:
        on_screen = {path: select(notebook, edition, short) for path, notebook in notebooks.items()}
        in_print, on_sheet = {}, {}
        for path, chosen in on_screen.items():
            prose = [piece for piece in chosen if piece.cell.cell_type != "code"]
            in_print[path] = [piece for piece in prose if is_printed(piece, edition)]
            on_sheet[path] = [piece for piece in in_print[path] if ON_THE_SHEET in tags(piece.cell)]
        yield f"the {edition} notebooks", on_screen
        yield f"the printed {edition}", in_print
        yield f"the sheet of {edition}", on_sheet


def _missing(
    contents: Contents, in_sources: Mapping[Path, set[str]]
) -> Iterator[tuple[Path, int, str]]:
    shown = {path: _names(held) for path, held in contents.items()}
    shown_anywhere = set().union(*shown.values())
    in_any_source = set().union(*in_sources.values())
    series = {_series(name) for name in in_any_source}
    for path, held in contents.items():
        for piece in held:
            for reference in _references(piece):
                if reference.name in in_sources[path]:  # a notebook means its own, if it has one
                    is_missing = reference.name not in shown[path]
                elif reference.name in in_any_source:
                    is_missing = reference.name not in shown_anywhere
                else:
                    is_missing = reference.is_task and _series(reference.name) in series
                if is_missing:
                    yield path, piece.number, reference.written


def _series(task: str) -> str:
    """What "problem 2.1" shares with "problem 2.9", and not with a book's "problem 29.1"."""
    return re.sub(r"\d+$|(?<=\d)[a-z]$", "#", task)


def _names(held: Iterable[Piece]) -> set[str]:
    """The tasks and sections that these pieces open."""
    names = set()
    for piece in held:
        if piece.answer:
            names.add(ANSWERS)
        if piece.cell.cell_type != "markdown":
            continue
        if piece.level > 1:
            names |= {_plain(piece.title), _plain(AFTER_THE_NAME.sub("", piece.title))}
        leads = [piece.title, *(words for _, words in marks.titles_in_bold(piece.source))]
        opened = OPENS_A_TASK.findall(piece.source)
        opened += [task.group(1, 2) for task in map(TASKS.search, leads) if task]
        names |= {f"{kind} {number}".lower() for kind, number in opened}
    return names - {""}


def _references(piece: Piece) -> Iterator[Reference]:
    if piece.cell.cell_type == "code":
        text = " ".join(comment.lstrip("# ") for comment in marks.comments(piece.source))
    else:
        text = markdown.without_comments(piece.source)
    text = " ".join(text.split())

    for kind, one, several in TASKS.findall(text):
        for number in re.findall(_NUMBER, one or several):
            written = f"{kind.capitalize()} {number}"
            yield Reference(written.lower(), written, is_task=True)
    quoted = {_plain(words): words for words in map("".join, QUOTED.findall(text))}
    for name, words in quoted.items():
        yield Reference(name, words)
    for name, pattern in UNQUOTED.items():
        if name not in quoted and (mention := pattern.search(text)):
            yield Reference(name, mention[0].lstrip("*"))


def _plain(title: str) -> str:
    """So that a heading, its name in quotes and its anchor are all alike."""
    return " ".join(re.findall(r"[^\W_]+", title.lower().lstrip("0123456789. ")))
