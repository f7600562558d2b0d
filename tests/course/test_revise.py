"""Practice over several sittings: the record, the schedule, and the widget's buttons."""

import sys
from pathlib import Path

import ipywidgets
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.course import revise, schedule
from helpers.course.practice_record import RESULTS, Event, Record
from helpers.course.revising import Panel

DAY = 86_400


@pytest.fixture
def path(tmp_path, coarse_figures):
    return tmp_path / "practice.jsonl"


def panel(path):
    return Panel(ipywidgets, 3, False, Record(path))


def enter(panel, answer=None):
    boxes = list(panel.boxes.values())
    if answer is not None:
        answers = answer.values() if isinstance(answer, dict) else [answer]
        for box, typed in zip(boxes, answers, strict=True):
            box.value = str(typed)
    panel.on_enter(boxes[-1])


def test_only_a_first_try_changes_the_record_and_it_is_there_another_day(path):
    first = panel(path)
    missed = first.sitting.question
    enter(first)
    enter(first, "<b>what?</b>")
    assert not path.exists()
    enter(first, 1e9)
    enter(first, missed.value)
    assert "Correct" in first.verdict.value
    enter(first)
    assert [box.value for box in first.boxes.values()] == [""]

    next_day = panel(path)
    assert next_day.score.value == "Right first time: 0 of 1."
    assert "missed" in next_day.table.value
    assert "Choosing the constant" in next_day.table.value
    assert next_day.sitting.question.text == first.sitting.question.text
    enter(next_day, next_day.sitting.question.value)
    enter(next_day)
    assert (next_day.sitting.question.kind, next_day.sitting.question.seed) == (missed.kind, 1)


def test_showing_the_answer_is_a_miss_and_clearing_takes_two_clicks(path):
    shown = panel(path)
    shown.show_answer()
    assert "The answer is" in shown.worked.outputs[0]["data"]["text/markdown"]
    shown.clear()
    assert [event.result for event in Record(path).events()] == ["missed"]
    shown.clear()
    assert not path.exists()
    assert shown.score.value == "Right first time: 0 of 0."


def test_two_notebooks_at_once_lose_nothing_and_a_damaged_line_costs_only_itself(path):
    one, two = Record(path), Record(path)
    one.add("a", 0, "right")
    with path.open("ab") as file:
        file.write(b'[1]\n\xff\n{"format": 2, "kind": "z"}\n{"format": 1, "kind": "cu')
    two.add("b", 0, "missed")
    one.add("a", 1, "right")
    assert [event.kind for event in two.events()] == ["a", "b", "a"]
    assert b'"format": 2' in path.read_bytes()


def test_a_record_of_format_1_opens():
    events = Record(Path(__file__).parents[1] / "released" / "practice-1.jsonl").events()
    assert events[0] == Event("smallest envelope constant", 0, "missed", 1798756200.5)
    assert [event.result for event in events] == ["missed", "skipped", "right"]


def test_practice_goes_on_if_the_record_cannot_be_stored(path):
    path.mkdir()
    homeless = panel(path)
    enter(homeless, homeless.sitting.question.value)
    assert homeless.score.value.startswith("Right first time: 1 of 1. Your record cannot be stored")


def test_without_widgets_it_points_to_practice(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    revise(3)
    assert "q = practice(3)" in capsys.readouterr().out


@given(st.integers(1, 8), st.lists(st.sampled_from(RESULTS), min_size=60, max_size=60))
def test_whatever_the_answers_every_kind_comes_within_twice_as_many_questions(n, results):
    kinds, events = [str(k) for k in range(n)], []
    for result in results:
        events.append(Event(schedule.next_kind(kinds, events, now=0), 0, result, 0))
    for start in range(len(events) - 2 * n + 1):
        assert {event.kind for event in events[start : start + 2 * n]} == set(kinds)


def test_a_solved_kind_is_due_after_three_days_and_then_six():
    once = [Event("a", 0, "right", 0)]
    twice = [*once, Event("a", 1, "skipped", 0), Event("a", 2, "right", 0)]
    for events, days in (once, 3), (twice, 6):
        assert schedule.standing("a", events, (days - 0.1) * DAY) == schedule.SOLID
        assert schedule.standing("a", events, days * DAY) == schedule.DUE
    events = [*twice, Event("b", 0, "right", 0), *[Event("c", 0, "right", 0)] * 2]
    assert schedule.next_kind(["a", "b", "c"], events, now=1 * DAY) == "a"
    assert schedule.next_kind(["a", "b", "c"], events, now=4 * DAY) == "b"
