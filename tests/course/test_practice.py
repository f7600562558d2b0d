"""The engine of practice: which question comes, and what is said of an answer."""

import re

import pytest

from helpers.course import lessons, practice, practising
from helpers.course.questions import Choice, Question, Value, kind, kinds


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    monkeypatch.setattr(practising, "standing", {})
    monkeypatch.setattr(practising, "first_tries", {})


@pytest.fixture
def said(capsys):
    def say(action, *answers):
        action(*answers)
        return capsys.readouterr().out

    return say


@kind(9, "Sums")
def doubling(rng):
    n = int(rng.integers(0, 9))
    parts = {
        "parity": Choice("even", {"odd": "Is it?"}),
        "double": Value(2 * n, {"That is the square.": n * n, "Add it twice.": n + 2}, places=0),
    }
    return Question(f"Double {n}.", parts, "Add it to itself.")


def test_a_seed_gives_the_same_question_whatever_came_before(said):
    first = practice(3, seed=17)
    said(first.check, first.value)
    again, mixed = practice(3, seed=17), practice()
    assert (again.text, again.kind, again.value) == (first.text, first.kind, first.value)
    assert practice(seed=mixed.seed).text == mixed.text
    assert {practice(seed=seed)._kind.notebook for seed in range(60)} == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("number", [1, 2, 3, 4, 5])
def test_unseen_kinds_come_first_and_every_value_passes(number, said):
    seen = set()
    for _ in kinds()[number]:
        q = practice(number)
        seen.add(q.kind)
        assert said(q.check, q.value).startswith("Practice: correct.")
    assert len(seen) == len(kinds()[number])


def test_a_missed_kind_comes_back_after_one_other(said):
    missed = practice(2)
    assert "Reread" in said(missed.answer)
    between = practice(2)
    seed = re.search(r"seed=(\d+)", said(between.check, between.value))[1]
    assert between.kind != missed.kind == practice(2, seed=int(seed)).kind


def test_only_the_first_try_counts_and_parts_are_marked_whole(said):
    q = practising.Practice(doubling, 0, {9: [doubling]})
    n = q.value["double"] / 2
    assert "not attempted" in said(q.check, ...)
    assert "in the form .check(parity, double)" in said(q.check, "even")
    assert "Which of these" in said(q.check, "neither", 2 * n)
    assert not practising.first_tries
    wrong = said(q.check, "even", n * n)
    assert "That is the square" in wrong
    assert "0 of 1" in wrong
    assert said(q.check, "odd", n * n) == wrong  # so the choice cannot be found on its own
    assert "0 of 1" in said(q.check, ["even", 2 * n])


def test_numbers_that_hide_a_mistake_are_drawn_again():
    doubled = {doubling.draw(seed).parts["double"].value / 2 for seed in range(100)}
    assert doubled == {4, 5, 6, 7, 8}  # below 4, a mistake comes within 1 of the answer
    hopeless = kind(9, "")(lambda rng: Question("", Value(1, {"Same.": 1}), ""))
    with pytest.raises(lessons.LessonError, match="test_practice.py.*well apart"):
        hopeless.draw(0)


@pytest.mark.parametrize("notebook", [0, 6, "3", 2.5, True, [3]])
def test_a_wrong_notebook_is_explained(notebook):
    with pytest.raises(ValueError, match=r"choose from \[1, 2, 3, 4, 5\]"):
        practice(notebook)


@pytest.mark.parametrize("seed", [-1, 1.5, "17", ...])
def test_a_wrong_seed_is_explained(seed):
    with pytest.raises(ValueError, match="seed must be a whole number"):
        practice(1, seed=seed)
