"""Refuses to make questions that may give an answer away, or lack a question."""

import hashlib
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode

from mc_tutorial.editions import answer_marks as marks
from mc_tutorial.editions import markdown
from mc_tutorial.editions.labels import (
    NOT_AN_ANSWER,
    labels_in_prose,
    suspect_label,
    why_not_a_mark,
)
from mc_tutorial.editions.sections import Piece, cells_that_depend_on_answers, select
from mc_tutorial.editions.statements import Names, checks, course_names, is_placeholder
from mc_tutorial.notebooks import PublishError, tags

Doubt = tuple[int, str]  # a cell's number, and what is wrong and how to mend it

MARK_IT = (
    "If it is an answer, put it under a heading 'Worked answer', or tag every cell of it "
    f"'solution'. If students should see it, tag the cell '{NOT_AN_ANSWER}'."
)
FREE_IT = (
    "If it is a question, give it a cell of its own under a heading as high as the answer's. "
    "If it is all answer, keep it under one heading 'Worked answer' and tag the cell 'solution'."
)
PASSED = re.compile(r"(?:Problem|Exercise) [^:]+: correct")
LETTERED_PART = re.compile(r"(?i).*\bpart\W+(?:[a-h]|[ivx]+)\b|\W*(?:[a-h]|[ivx]+)[).](?!\w)")
GOES_ON = re.compile(
    r"""\W*(?:the\ )?(?:part|step|case|method|approach|proof|derivation|working|explanation
        |calculation|code|result|conclusion|check|verification)s?(?:\W*$|\W+\d|\s*[:(])
    | .*\b(?:continued|cont'd|alternative(?:ly)?
        |(?:another|other|second)\ (?:way|method|approach|proof|part|half))\b""",
    re.IGNORECASE | re.VERBOSE,
)
UNNUMBERED_TASK = re.compile(
    r"(?i)\W*(?:(?!the\b|this\b)[\w-]+ ){0,2}(?:question|problem|exercise|task|challenge|your turn)"
    r"\s*(?:[:.(]|$)"
)
# Labels that are at home in a lesson, but give the answer when they come under a question.
REPLY = re.compile(
    r"(?im)^[>#* \t_]*(A\d*|proof|working|derivation|response|reply)(?:[*_]*[.:]|[*_ ]*$)"
)
QUESTION = re.compile(r"(?m)^[>#* \t_]*Q\d*[*_]*[.:]")
SECOND_OPTION = re.compile(r"(?m)(?:^|\s)[*_]*B[*_]*[.:]")
NEW_ORDER = re.compile(
    r"""\W*(?:now\ try\b | (?:part\W+)?(?:[a-h]|[ivx]+)[).:]\W+(?:now\W+|hence\W+)?
        (?:find|show|prove|derive|compute|calculate|estimate|explain|describe|give|state|write
        |plot|sketch|compare|try|repeat|determine|evaluate|what|why|how|which)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
CHECK_IN_COMMENTS = re.compile(r"(?ms)^check\(.*?\)[ \t]*(?:#[^\n]*)?$")
PART_OR_NUMBER = re.compile(r"\d|\b\w{1,3}\)|(?i:\bpart\b)|\b[A-H]\b")
# Checksums of the lessons in earlier releases whose heading or comment speaks of an answer.
RELEASED_LESSONS = {
    "a3a5a1b02f",
    "45af55fbd8",
    "6b11e2e56c",
    "3ced688d85",
    "b3e8da6ee0",
    "11600f1fd5",
}


def refuse_doubtful(notebooks: Mapping[Path, NotebookNode], short: bool = False) -> None:
    """Call this before making questions. One message names every cell in doubt."""
    lines = [
        f"{path}, cell {number}: {problem}"
        for path, notebook in notebooks.items()
        for number, problem in doubts(notebook, short)
    ]
    if lines:
        summary = "nothing was written, as the questions may show an answer or lack a question."
        raise PublishError("\n".join([f"{summary} Cells count from 1.", *lines]))


def doubts(notebook: NotebookNode, short: bool = False) -> list[Doubt]:
    whole = [piece for piece in select(notebook, "answers", short) if piece.source.strip()]
    names = course_names(piece.source for piece in whole if piece.cell.cell_type == "code")
    leaks = _leaks(whole, names, cells_that_depend_on_answers(notebook))
    found = {*leaks, *_lost_questions(whole, names), *_broken_regions(whole)}
    return sorted(found)


def _leaks(whole: Sequence[Piece], names: Names, lose_output: set[int]) -> Iterator[Doubt]:
    answer_above: list[Piece] = []
    replies = dict(_replies(whole))
    for index, piece in enumerate(whole):
        if piece.answer:
            answer_above.append(piece)
            continue
        ended, answer_above = answer_above, []
        if NOT_AN_ANSWER in tags(piece.cell) or _checksum(piece) in RELEASED_LESSONS:
            continue
        # A check of a stub passes in the source, where the stub is filled in.
        has_passed = _has_passed(piece) and piece.number not in lose_output
        if label := suspect_label(piece.cell, piece.source) or replies.get(index):
            advice = why_not_a_mark(label, piece.source) + MARK_IT
            yield piece.number, f"'{label:.60}' looks like an answer. {advice}"
        elif has_passed or _has_filled_check(piece, names):
            yield piece.number, f"this check is already filled in: put ... back. {MARK_IT}"
        elif _has_filled_check(_checks_in_comments(piece), names):
            yield piece.number, f"a comment has a check that is filled in: delete it. {MARK_IT}"
        elif ended and _may_continue(ended, piece, whole[index + 1 :]):
            deeper = "A heading inside an answer needs more # signs than the answer's. "
            advice = deeper + MARK_IT if piece.level else MARK_IT
            yield piece.number, f"this may be more of the answer above. {advice}"
        elif piece.cell.cell_type != "code" and "<!--" in marks.without_code(piece.source):
            yield piece.number, "a comment is never closed, so it would be posted. End it with -->."


def _replies(whole: Sequence[Piece]) -> Iterator[tuple[int, str]]:
    """Each label such as "A:" or "Proof." under a question that has had no answer, by its index."""
    is_asked = False
    for index, piece in enumerate(whole):
        if piece.answer:
            is_asked = False
        elif piece.cell.cell_type != "code":
            prose = marks.without_code(piece.source)
            asks = bool(QUESTION.search(prose)) or any(map(marks.TASK.match, _leads(piece)))
            reply = REPLY.search(prose)
            is_option = reply and reply[1].upper() == "A" and SECOND_OPTION.search(prose)
            is_under_question = asks or (is_asked and (not piece.level or REPLY.match(prose)))
            if reply and is_under_question and not is_option:
                yield index, reply[1]
            is_asked = asks or (is_asked and not piece.level)


def _checks_in_comments(piece: Piece) -> Piece:
    remarks = "\n".join(comment.strip("# \t\r") for comment in marks.comments(piece.source))
    return replace(piece, source="\n".join(CHECK_IN_COMMENTS.findall(remarks)))


def _checksum(piece: Piece) -> str:
    return hashlib.sha256(piece.source.strip().encode(errors="replace")).hexdigest()[:10]


def _has_passed(piece: Piece) -> bool:
    return bool(PASSED.search(str(piece.cell.get("outputs"))))


def _has_filled_check(piece: Piece, names: Names) -> bool:
    is_code = piece.cell.cell_type == "code"
    return is_code and any(is_filled for _, is_filled in checks(piece.source, names))


def _may_continue(answer: Sequence[Piece], piece: Piece, later: Sequence[Piece]) -> bool:
    """Whether the piece that comes straight after an answer may belong to it."""
    last = answer[-1]
    if last.starts_answer and last.source.strip() == last.heading.strip():
        return True  # the answer is empty
    if marks.TASK.match(piece.title or piece.source):
        return False
    if not piece.level:
        # A bold lead does not say where its answer ends, nor a label in a tagged cell.
        has_lead = any(start == 0 for start, _ in marks.answer_leads(last.source))
        return has_lead or any(map(_is_tagged_with_label, answer))
    section = itertools.takewhile(lambda p: p.answer or not p.ends(piece), later)
    if any(part.answer for part in section):
        return False  # it has an answer of its own, so it is a question
    is_peer = piece.level >= (answer[0].level or 3)
    return bool(LETTERED_PART.match(piece.title) or (is_peer and GOES_ON.match(piece.title)))


def _is_tagged_with_label(piece: Piece) -> bool:
    if piece.cell.cell_type == "code" or piece.source.lstrip().startswith("<details"):
        return False
    has_label = any(labels_in_prose(piece.source)) or bool(REPLY.match(piece.source))
    return has_label and marks.is_answer_cell(piece.cell)


def _broken_regions(whole: Sequence[Piece]) -> Iterator[Doubt]:
    for piece in whole:
        if marks.has_broken_region(piece.cell) and not marks.is_tagged(piece.cell):
            yield (
                piece.number,
                "a BEGIN or END line has no partner in this cell. Put both in one cell, "
                "or tag every cell from BEGIN to END 'solution'.",
            )


def _lost_questions(whole: Sequence[Piece], names: Names) -> Iterator[Doubt]:
    asked = {task.lower() for piece in whole if not piece.answer for task in _tasks(piece, names)}
    lesson_level = 0  # of the last heading outside the answers
    opened_by: list[str] = []  # the titles of the answers since the last piece of the lesson
    for index, piece in enumerate(whole):
        if not piece.answer:
            lesson_level, opened_by = piece.level or lesson_level, []
            continue
        if opened_by and marks.is_tagged(piece.cell):
            continue  # marked twice, so it is surely meant

        for title in _answer_titles(piece):
            above = whole[index - 1]
            repeats_heading = not piece.level and above.source.strip() == above.heading.strip()
            if opened_by and not repeats_heading and not _is_next_part(title, opened_by):
                problem = "two answers have no question between them, so one may be lost above"
                yield piece.number, f"{problem}. {FREE_IT}"
            opened_by.append(title)
        swallowed = _swallowed(piece, names, asked, lesson_level)
        for task in swallowed or _asked_late(whole, index):
            problem = f"'{task:.60}' is inside an answer, so the questions would lack it"
            yield piece.number, f"{problem}. {FREE_IT}"


def _asked_late(whole: Sequence[Piece], index: int) -> list[str]:
    """A later cell of an answer that opens with a new order, or is its last and ends by asking."""
    piece = whole[index]
    if piece.cell.cell_type == "code" or piece.is_marked:
        return []
    text = " ".join(markdown.without_comments(piece.source).split())
    has_order, ends_by_asking = NEW_ORDER.match(text), text.rstrip("*_) ").endswith("?")
    if not (has_order or ends_by_asking):
        return []
    same_answer = [part for part in whole if part.answer == piece.answer and part.body.strip()]
    is_first = all(part.number >= piece.number for part in same_answer)
    later = [part for part in same_answer if part.number > piece.number]
    is_last = all(part.cell.cell_type == "code" and is_placeholder(part.source) for part in later)
    return [text] if not is_first and (has_order or is_last) else []


def _answer_titles(piece: Piece) -> list[str]:
    """The headings and bold leads that open an answer. A closed block says where it ends."""
    if piece.cell.cell_type != "markdown" or piece.source.lstrip().startswith("<details"):
        return []
    leads = [words for _, words in marks.answer_leads(piece.source)]
    if not piece.starts_answer:
        return leads
    return [piece.title, *(words for words in leads if words not in piece.heading)]


def _is_next_part(title: str, earlier: Sequence[str]) -> bool:
    """Such as "Solution (b)" after "Solution (a)"."""
    return bool(PART_OR_NUMBER.search(title)) and title not in earlier


def _swallowed(piece: Piece, names: Names, asked: set[str], lesson_level: int) -> list[str]:
    """What looks like a question in a piece of an answer, and is asked nowhere else."""
    if _has_filled_check(piece, names) or _has_passed(piece):
        return []  # an answer may end with the check that it passes
    tasks = _tasks(piece, names)
    lost = [task for task in tasks if task.lower() not in asked]
    lost += [lead for lead in _leads(piece) if UNNUMBERED_TASK.match(lead)]
    if not piece.level or piece.starts_answer or piece.is_marked:
        return lost
    is_as_high_as_lesson = piece.level <= lesson_level and not piece.is_quoted
    if is_as_high_as_lesson and not tasks:
        return [piece.title]
    return lost


def _leads(piece: Piece) -> list[str]:
    """The heading, the bold leads, and an opening such as "Problem 2." in plain text."""
    if piece.cell.cell_type == "code":
        return []
    source = markdown.without_comments(piece.source)
    plain = re.findall(r"\A\s*((?:\w+ |Q)\d[\w.]*)[.:)]\s", source)
    leads = [piece.title, *plain, *(words for _, words in marks.titles_in_bold(source))]
    return [lead for lead in leads if not marks.names_answer(lead)]


def _tasks(piece: Piece, names: Names) -> list[str]:
    """Each numbered task that the piece opens or checks."""
    if piece.cell.cell_type == "code":
        return [f'check("{task}")' for task, _ in checks(piece.source, names)]
    leads = _leads(piece) if piece.answer else [piece.source, *_leads(piece)]
    named = (marks.TASK.match(lead) for lead in leads)
    return [task[1] for task in named if task and re.search(r"\d", task[1])]
