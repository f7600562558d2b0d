"""Builds practice.html: a bank of questions, with every reply worked out, in one page."""

import base64
import gzip
import io
import json
import math
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from PIL import Image

from helpers.course import practice_record, schedule, values
from helpers.course.checks import verdicts
from helpers.course.practising import FILL_IN, Practice
from helpers.course.questions import Choice, Kind, Value
from helpers.course.reports import outputs_of
from mc_tutorial.handouts.prose import with_mathml
from mc_tutorial.handouts.typeset import MATHS_FONT
from mc_tutorial.notebooks import PublishError
from mc_tutorial.pages import PAGES

N_SEEDS = 40
N_FIGURES = 4  # a figure takes a hundred times the time and the space that words do
N_COLOURS = 48
MAX_BYTES = 5 * 10**6


def practice_page(kinds: list[Kind], course: str) -> bytes:
    settings = {
        "format": practice_record.FORMAT,
        "dash": values.DASH,
        "plainNumber": values.PLAIN_NUMBER,
        "longestAnswer": values.LONGEST_ANSWER,
        "unreadable": values.UNREADABLE,
        "fillIn": FILL_IN,
        "verdicts": {
            "right": verdicts.CORRECT,
            "wrong": verdicts.WRONG,
            "unclear": verdicts.UNCLEAR,
            "blank": verdicts.BLANK,
        },
        "mostNeededFirst": schedule.MOST_NEEDED_FIRST,
        "daysUntilDue": schedule.DAYS_UNTIL_DUE,
        "maxDoublings": schedule.MAX_DOUBLINGS,
        "kinds": _bank(tuple(kinds)),
    }
    page = PAGES.get_template("handouts/templates/practice.html").render(
        course=course,
        notebooks=sorted({kind.notebook for kind in kinds}),
        has_further=any(kind.further for kind in kinds),
        maths_font=base64.b64encode(MATHS_FONT.read_bytes()).decode(),
        settings=settings,
    )
    content = page.encode()
    if len(content) > MAX_BYTES:
        raise PublishError(
            f"practice.html would be over {MAX_BYTES // 10**6} MB. Use fewer kinds with figures."
        )
    return content


@cache  # both editions have the same one
def _bank(kinds: tuple[Kind, ...]) -> list[dict[str, Any]]:
    drawn = [_draw(kind) for kind in kinds]
    questions = [question for group in drawn for question in group]
    sources = [source for question in questions for source in (question.text, question.worked)]
    with ThreadPoolExecutor(1) as thread:  # pandoc sets the maths while the figures are drawn
        typesetting = thread.submit(with_mathml, sources)
        figures = {question: _figures(question) for question in questions}
        as_html = dict(zip(sources, typesetting.result(), strict=True))

    bank = []
    for kind, group in zip(kinds, drawn, strict=True):
        entries = [_entry(question, as_html, figures[question]) for question in group]
        bank.append(
            {
                "name": kind.name,
                "title": kind.title,
                "notebook": kind.notebook,
                "further": kind.further,
                "place": kind.place,
                "count": len(entries),
                "packed": _packed(entries),
            }
        )
    return bank


def _draw(kind: Kind) -> list[Practice]:
    """Seeds from 0, until there are enough questions or enough figures."""
    questions: list[Practice] = []
    n_figures = 0
    while len(questions) < N_SEEDS and n_figures < N_FIGURES:
        questions.append(Practice(kind, seed=len(questions)))
        if questions[-1].picture:
            n_figures += 1
    return questions


def _entry(question: Practice, as_html: dict[str, str], figures: list[dict]) -> dict[str, Any]:
    parts = []
    for name, part in question.parts.items():
        place = question.marking_order.index(name)
        label = question.label(name)
        parts.append({"label": label, "order": place, "isNamed": bool(name)} | _replies(part))
    return {
        "text": as_html[question.text],
        "worked": as_html[question.worked],
        "figures": figures,
        "parts": parts,
    }


def _replies(part: Value | Choice) -> dict[str, Any]:
    if isinstance(part, Choice):
        return {"options": [[str(option), part.reply(option)] for option in part.options]}
    return {"ranges": [[_finite(low), _finite(high), reply] for low, high, reply in part.ranges]}


def _finite(number: float) -> float:
    """JSON has no infinity."""
    return math.copysign(sys.float_info.max, number) if math.isinf(number) else number


def _figures(question: Practice) -> list[dict[str, str]]:
    if question.picture is None:
        return []
    figures = []
    for forms, metadata in outputs_of(question.picture):
        if "image/png" in forms:
            image = Image.open(io.BytesIO(base64.b64decode(forms["image/png"])))
            smaller = io.BytesIO()
            image.convert("RGB").quantize(N_COLOURS, Image.Quantize.FASTOCTREE).save(smaller, "PNG")
            png = base64.b64encode(smaller.getvalue()).decode()
            figures.append({"png": png, "alt": metadata.get("alt", "Figure")})
    return figures


def _packed(entries: list[dict[str, Any]]) -> str:
    """MathML is long and repeats itself, so it shrinks to a twentieth. The browser unpacks it."""
    compressed = gzip.compress(json.dumps(entries, allow_nan=False).encode(), 6, mtime=0)
    return base64.b64encode(compressed).decode()
