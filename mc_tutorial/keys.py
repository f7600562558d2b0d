"""Refuses a key that does not pass, so that a worked answer and its check cannot disagree.

A key is a call to `check` in a problem's worked answer. Its stored verdict is stale once a file
of checks is edited, so its answer is marked afresh. The notebook's code is never executed.
"""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from helpers.course import checks
from helpers.course.checks import verdicts
from helpers.course.checks.marking import Exercise
from mc_tutorial.editions.key_cells import check_calls, printed_text
from mc_tutorial.editions.sections import Piece, pieces
from mc_tutorial.editions.statements import course_names, is_filled_in
from mc_tutorial.notebooks import PublishError
from mc_tutorial.warnings import at_cell, warn


@dataclass(frozen=True)
class Call:
    """One call to `check`."""

    piece: Piece
    task: str  # its id, in lower case
    answers: list[ast.expr]  # more than one if a stray comma has split it

    @property
    def is_key(self) -> bool:
        return bool(self.piece.answer) and any(map(is_filled_in, self.answers))

    @property
    def is_question(self) -> bool:
        """A check that is filled in, outside the answers, is only a demonstration."""
        typed = [answer for answer in self.answers if not isinstance(answer, ast.Name)]
        return not self.piece.answer and not any(map(is_filled_in, typed))


def refuse_failing_keys(notebooks: Mapping[Path, NotebookNode]) -> None:
    """One message names every key that fails, with its verdict."""
    failures = []
    for path, notebook in notebooks.items():
        _warn_of_missing_keys(notebook, path)
        for key in keys(notebook):
            with at_cell(path, key.piece.number):
                verdict = _verdict(key)
            if not verdict.startswith(verdicts.CORRECT):
                indented = verdict.replace("\n", "\n  ")
                failures.append(f"{path}, cell {key.piece.number}: {key.task}: {indented}")
    if failures:
        summary = (
            "a key does not pass, so nothing was written. Make the worked answer, its key and "
            "its check in notebooks/checks/ agree. Cells count from 1."
        )
        raise PublishError("\n".join([summary, *failures]))


def keys(notebook: NotebookNode) -> list[Call]:
    return [call for call in _problem_calls(notebook) if call.is_key]


def problems_without_keys(notebook: NotebookNode) -> list[Call]:
    answered = {key.task for key in keys(notebook)}
    asked = [call for call in _problem_calls(notebook) if call.is_question]
    return [call for call in asked if call.task not in answered]


def _warn_of_missing_keys(notebook: NotebookNode, path: Path) -> None:
    """Not a refusal, since a notebook that was saved with an earlier release has no keys."""
    for call in problems_without_keys(notebook):
        with at_cell(path, call.piece.number):
            warn(
                f"{call.task} has no key, so its answer and its check may disagree. End its worked "
                f'answer with a cell check("{call.task}", ...), with the answer for the dots.'
            )


def _problem_calls(notebook: NotebookNode) -> Iterator[Call]:
    """An exercise needs no key, and a notebook may have a `check` that is not the course's."""
    code = [piece for piece in pieces(notebook) if piece.cell.cell_type == "code"]
    is_our_check = course_names(piece.source for piece in code).get("check") == "check"
    known = checks.tasks()
    for piece in code:
        for node in check_calls(piece.source):
            match [*node.args, *(keyword.value for keyword in node.keywords)]:
                case [ast.Constant(written), *answers]:
                    task = checks.tidy_id(written)
                case _:
                    continue
            if task.startswith(verdicts.EXAMPLE) or isinstance(known.get(task), Exercise):
                continue
            if is_our_check or task in known:
                yield Call(piece, task, answers)


def _verdict(key: Call) -> str:
    known = checks.tasks()
    if key.task not in known:
        return "no file in notebooks/checks/ has this id."
    if len(key.answers) > 1:
        return checks.STRAY_COMMA
    try:
        answer = ast.literal_eval(key.answers[0])
    except (ValueError, TypeError):
        warn(
            f"the key of {key.task} is worked out by code, so only its stored verdict can be read, "
            'and that may be old. Write it as a number, or in quotes, as in "1/3".'
        )
        return _stored_verdict(key)
    return checks.verdict_on(known[key.task], answer, known).message


def _stored_verdict(key: Call) -> str:
    printed = verdicts.unwrapped(printed_text(key.piece.cell))
    for kind, name, opening, rest in verdicts.FIRST_LINE.findall(printed):
        if key.task in (name.lower(), f"{kind} {name}".lower()):
            return opening + rest
    return "it has no stored verdict. Run all cells and save."
