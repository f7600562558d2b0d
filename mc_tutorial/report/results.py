"""Reads the checks' verdicts from a notebook's stored outputs."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from helpers.course import checks
from helpers.course.checks import verdicts
from helpers.course.checks.verdicts import BLANK, CORRECT, PARTLY, UNCHECKED, WRONG
from mc_tutorial.outline import Cell, checked_ids, code_cells, joined, title_under

MAX_TASKS = 200
MAX_REPLY_LENGTH = 500

NO_RESULT = "no result"
# From least far to furthest: the furthest that a student got is what counts.
STATUSES = NO_RESULT, BLANK, UNCHECKED, WRONG, PARTLY, CORRECT
STUCK = UNCHECKED, WRONG
TRIED = *STUCK, PARTLY, CORRECT
SAME_AS = {verdicts.UNCLEAR: UNCHECKED, verdicts.DOUBTFUL: WRONG}

REPLY_BELOW = re.compile(r"\n((?:  .*\n?){1,20}|.*)")  # a line for each part, or else one line
PART = re.compile("^  (.+?): ")
SOUND_PART = re.compile(r"”: (right|not answered yet)\.")
# Where a reply quotes the student, and what stands in for that.
QUOTES = {
    r"( raised \w+).*": r"\1.",
    r"(, and was given) .*": r"\1 something else.",
    r"(could not be read\.).*": r"\1",
    r"(not know the name) `.*?`": r"\1 …",
}
CRASH = re.compile(r" raised \w+\.$|not know the name …")  # its cause is left out, so may differ
PRACTICE_CALL = re.compile(r"^[^#\n]*(\bpractice\(|(?<!course)(?<!checks)\.check\()", re.MULTILINE)
PRACTICE_VERDICT = re.compile("^Practice: ", re.MULTILINE)
EXERCISE_ID = re.compile(r"\d+[a-z]")


class Result(NamedTuple):
    status: str = NO_RESULT
    mistakes: tuple[str, ...] = ()
    title: str = ""  # as the student's notebook has it
    file: str = ""


class Uncounted(NamedTuple):
    path: str
    reason: str
    may_be_work: bool


Results = dict[str, Result]  # by the task's label, such as "Exercise 2a"


@dataclass
class Student:
    name: str
    results: Results = field(default_factory=dict)
    uncounted: list[Uncounted] = field(default_factory=list)
    n_notebooks: int = 0
    n_cleared: int = 0

    def add(self, results: Results) -> None:
        """Count one more notebook."""
        self.n_notebooks += 1
        if not results:
            self.n_cleared += 1
        for label, result in results.items():
            _keep_furthest(self.results, label, result)

    def result(self, label: str) -> Result:
        return self.results.get(label, Result())

    @property
    def unreadable(self) -> list[Uncounted]:
        return [file for file in self.uncounted if file.may_be_work]

    @property
    def other_files(self) -> list[Uncounted]:
        return [file for file in self.uncounted if not file.may_be_work]


def read_results(content: bytes, file: str) -> Results:
    """Plain JSON is enough here, and many times faster than validating the notebook."""
    results: Results = {}
    try:
        cells = code_cells(json.loads(content)["cells"])
        for cell, headings in sorted(cells, key=lambda placed: _when_run(placed[0])):
            for label, status, mistakes in _verdicts(_what_checks_said(cell)):
                result = Result(status, mistakes, title_under(headings), file)
                _keep_furthest(results, label, result)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"it is not a Jupyter notebook ({error})") from error
    if len(results) > MAX_TASKS:
        raise ValueError(f"it is over the limit of {MAX_TASKS} tasks")
    return results


def _keep_furthest(results: Results, label: str, new: Result) -> None:
    old = results.get(label, Result())
    if STATUSES.index(new.status) >= STATUSES.index(old.status):
        results[label] = new._replace(title=new.title or old.title)


def _when_run(cell: Cell) -> float:
    count = cell.get("execution_count")
    return count if isinstance(count, int | float) else 0


def _what_checks_said(cell: Cell) -> str:
    """A cell's printed text, as this release words it, with a verdict for a check that crashed."""
    outputs = cell.get("outputs") or []
    code = joined(cell.get("source"))
    # Only a stream has "text". Some tools leave its name out, so that is not asked for.
    text = "".join(joined(output.get("text")) for output in outputs).replace("\r\n", "\n")
    called = checked_ids(code)
    text = _in_current_words(verdicts.unwrapped(text), called)

    errors = [output["ename"] for output in outputs if "ename" in output]
    # An error there may be the practice's, whose own verdicts name no task.
    if not errors or PRACTICE_CALL.search(code) or PRACTICE_VERDICT.search(text):
        return text
    for task_id in called:
        has_verdict = re.search(rf"\b{re.escape(task_id)}: ", text, re.IGNORECASE)
        if not has_verdict:
            crash = f"{UNCHECKED}. The cell raised {errors[0]}."
            text += "\n" + verdicts.labelled(_kind(task_id), task_id, crash)
    return text


def _in_current_words(text: str, called: list[str]) -> str:
    # The first release gave this reply with no status.
    text = text.replace(": pass the function itself", f": {UNCHECKED}. pass the function itself")
    # The second gave no kind to a problem whose id starts with a letter.
    for task_id in called:
        bare_label = re.escape(task_id.capitalize())
        text = re.sub(f"(?m)^(?!Explore |Example)(?={bare_label}: )", "Problem ", text)
    return text


def _kind(task_id: str) -> str:
    if task_id in checks.PROBLEMS:
        return "Problem"
    if task_id in checks.EXERCISES or EXERCISE_ID.fullmatch(task_id):
        return "Exercise"
    return "Problem"


def _verdicts(text: str) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """Each verdict's label, status and mistakes."""
    for match in verdicts.FIRST_LINE.finditer(text):
        kind, task_id, opening, rest_of_line = match.groups()
        status = SAME_AS.get(opening, opening)
        reply = rest_of_line.removeprefix(".").strip()
        if not reply and (below := REPLY_BELOW.match(text, match.end())):
            reply = below[1]
        mistakes = _mistakes(reply) if status in STUCK else ()
        yield f"{kind} {task_id.lower()}", status, mistakes


def _mistakes(reply: str) -> tuple[str, ...]:
    for quote, instead in QUOTES.items():
        reply = re.sub(quote, instead, reply)
    lines = [PART.sub(r"Part “\1”: ", line[:MAX_REPLY_LENGTH]) for line in reply.splitlines()]
    return tuple(line for line in lines if not SOUND_PART.search(line))
