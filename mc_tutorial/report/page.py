"""Writes report.html, which names no student."""

import re
from html import escape
from pathlib import Path
from string import Template

from mc_tutorial.report.results import CORRECT, STATUSES, Student
from mc_tutorial.report.summary import Task, summarise

START = "<!doctype html><!-- mc-tutorial report -->"
N_TO_GO_OVER, N_MISTAKES = 5, 5
SHADES = {status: status.replace(" ", "-") for status in reversed(STATUSES)}


def render(students: list[Student]) -> str:
    tasks = summarise(students)
    hardest = sorted((task for task in tasks if task.stuck), key=lambda task: -task.stuck)
    advice = "".join(map(_advice, hardest[:N_TO_GO_OVER]))
    nothing = "Nobody is stuck." if any(t.tried for t in tasks) else "Nobody has tried a task yet."
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return START + template.substitute(
        n_students=f"{len(students):,}",
        n_notebooks=f"{sum(student.n_notebooks for student in students):,}",
        n_cleared=sum(student.n_cleared for student in students),
        n_broken=sum(len(student.broken) for student in students),
        advice=f"<ol>{advice}</ol>" if advice else f"<p>{nothing}</p>",
        key="".join(f'<span><i class="{c}"></i>{status}</span>' for status, c in SHADES.items()),
        chart="\n".join(map(_bar, tasks)),
        tasks="\n".join(_details(task) for task in tasks if task.tried),
    )


def _advice(task: Task) -> str:
    return (
        f'<li><h3><a href="#{_anchor(task)}">{_heading(task)}</a></h3><p>Stuck: '
        f"<b>{task.stuck}</b> of the {task.tried} who tried.</p>{_mistakes(task, 2)}</li>"
    )


def _bar(task: Task) -> str:
    pieces = "".join(
        f'<i class="{shade}" style="flex:{n}" title="{n} {status}"></i>'
        for status, shade in SHADES.items()
        if (n := task.counts[status])
    )
    name = escape(task.name)
    label = f'<a href="#{_anchor(task)}">{name}</a>' if task.tried else name
    return (
        f'<tr><th scope="row">{label}</th><td><div class="bar" role="img" aria-label="'
        f'{_counts(task)}">{pieces}</div></td><td>{task.tried}</td><td>{task.counts[CORRECT]}</td></tr>'
    )


def _details(task: Task) -> str:
    return (
        f'<section id="{_anchor(task)}"><h3>{_heading(task)}</h3>'
        f"<p>{task.tried} tried. {_counts(task)}.</p>{_mistakes(task, N_MISTAKES)}</section>"
    )


def _mistakes(task: Task, most: int) -> str:
    if task.stuck and not task.mistakes:
        return '<p class="note">No mistake was made twice: see report.csv.</p>'
    items = "".join(
        f"<li><b>{count} ×</b><span>{_text(reply)}</span></li>"
        for count, reply in task.mistakes[:most]
    )
    return items and f'<ul class="mistakes">{items}</ul>'


def _counts(task: Task) -> str:
    return ", ".join(f"{task.counts[status]} {status}" for status in SHADES if task.counts[status])


def _heading(task: Task) -> str:
    return _text(f"{task.name}: {task.title}" if task.title else task.name)


def _anchor(task: Task) -> str:
    return escape(task.name.replace(" ", "-"))


def _text(text: str) -> str:
    return re.sub("`([^`]+)`", r"<code>\1</code>", escape(text))
