"""Reads the checks' verdicts from a notebook's stored outputs."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from helpers.course import checks
from helpers.course.checks import verdicts
from helpers.course.checks.verdicts import BLANK, CORRECT, PARTLY, UNCHECKED, WRONG

MAX_TASKS = 200

# From least far to furthest: the furthest that a student got is what counts.
NO_RESULT = "no result"
STATUSES = NO_RESULT, BLANK, UNCHECKED, WRONG, PARTLY, CORRECT
SAME_AS = {verdicts.UNCLEAR: UNCHECKED, verdicts.DOUBTFUL: WRONG}
HEADING = re.compile(r"# (Exercise|Problem|Explore) ?([^\s:]{0,20}): +(.{1,100})")
CALL = re.compile(rf"""(?<!\w)check\(\s*(?:["']|(?=\d))((?i:explore )?{verdicts.ID}?)["',]""")
PRACTICE = re.compile(r"\bpractice\(|(?<!course)\.check\(")
CRASH = re.compile(r" raised \w+\.$|not know the name …")  # its cause is left out, so may differ
BELOW = re.compile(r"\n((?:  .*\n?){1,20}|.*)")  # a line for each part, or else one line
# Where a reply quotes the student, and what stands in for that.
QUOTES = {
    r"( raised \w+).*": r"\1.",
    r"(, and was given) .*": r"\1 something else.",
    r"(not know the name) `.*?`": r"\1 …",
}


class Result(NamedTuple):
    status: str = NO_RESULT
    mistakes: tuple[str, ...] = ()
    title: str = ""
    file: str = ""


@dataclass
class Student:
    name: str
    results: dict[str, Result] = field(default_factory=dict)
    broken: dict[str, str] = field(default_factory=dict)
    n_notebooks: int = 0
    n_cleared: int = 0

    def add(self, results: dict[str, Result]) -> None:
        self.n_notebooks += 1
        self.n_cleared += not results
        for task, result in results.items():
            _keep_furthest(self.results, task, result)


def read_results(content: bytes, file: str) -> dict[str, Result]:
    """Plain JSON is enough here, and many times faster than validating the notebook."""
    try:
        found = sorted(_verdicts(json.loads(content)["cells"], file), key=lambda each: each[0])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"it is not a Jupyter notebook ({error})") from error
    results: dict[str, Result] = {}
    for _, task, result in found:
        _keep_furthest(results, task, result)
    if len(results) > MAX_TASKS:
        raise ValueError(f"it is over the limit of {MAX_TASKS} tasks")
    return results


def all_tasks(students: list[Student]) -> list[str]:
    """By notebook, then by kind, with 5.9 before 5.10."""

    def place(task: str) -> tuple[list[int], str, list[int], str]:
        numbers = [int(number) for number in re.findall(r"\d+", task)]
        return numbers[:1], task.split()[0], numbers, task

    return sorted({task for student in students for task in student.results}, key=place)


def _keep_furthest(results: dict[str, Result], task: str, new: Result) -> None:
    old = results.get(task, Result())
    if STATUSES.index(new.status) >= STATUSES.index(old.status):
        results[task] = new._replace(title=new.title or old.title)


def _verdicts(cells: list[Any], file: str) -> Iterator[tuple[int, str, Result]]:
    titles = {}
    for cell in cells:
        if cell["cell_type"] == "markdown":
            for kind, number, title in HEADING.findall("".join(cell["source"])):
                titles[kind, number.lower()] = title.strip()
        for match in verdicts.FIRST_LINE.finditer(text := _printed(cell)):
            kind, number, opening, rest = match.groups()
            status, number = SAME_AS.get(opening, opening), number.lower()
            below = BELOW.match(text, match.end())
            reply = rest.removeprefix(".").strip() or (below[1] if below else "")
            mistakes = _mistakes(reply) if status in (WRONG, UNCHECKED) else ()
            title = titles.get((kind, number)) or titles.get((kind, ""), "")
            result = Result(status, mistakes, title, file)
            yield cell.get("execution_count") or 0, f"{kind} {number}", result


def _printed(cell: dict[str, Any]) -> str:
    """What a cell's checks said, as this release words it, with a verdict for any that crashed."""
    outputs, code = cell.get("outputs", []), re.sub("#.*", "", "".join(cell.get("source", "")))
    text = "".join("".join(out["text"]) for out in outputs if out.get("name") == "stdout")
    if PRACTICE.search(code) or re.search("^Practice: ", text, re.MULTILINE):
        code = ""  # an error may be the practice's, whose own verdicts name no task
    text = re.sub("(?<=: )(?=pass the function itself)", f"{UNCHECKED}. ", text)  # version 1.0
    error = next((out["ename"] for out in outputs if "ename" in out), None)
    for name in map(str.lower, CALL.findall(code)):
        # The second release gave no kind to a problem whose id starts with a letter.
        text = re.sub(f"(?m)^(?!Explore )(?={re.escape(name.capitalize())}: )", "Problem ", text)
        if error and not re.search(rf"\b{re.escape(name)}: ", text.lower()):
            looks_like_one = re.fullmatch(r"\d+[a-z]", name) and name not in checks.PROBLEMS
            is_exercise = name in checks.EXERCISES or looks_like_one
            crash = f"{UNCHECKED}. The cell raised {error}."
            text += "\n" + verdicts.labelled("Exercise" if is_exercise else "Problem", name, crash)
    return text.replace("\r\n", "\n")


def _mistakes(reply: str) -> tuple[str, ...]:
    for quote, instead in QUOTES.items():
        reply = re.sub(quote, instead, reply)
    lines = (re.sub("^  (.+?): ", r"Part “\1”: ", line[:500]) for line in reply.splitlines())
    return tuple(line for line in lines if not re.search(r"”: (right|not answered yet)\.", line))
