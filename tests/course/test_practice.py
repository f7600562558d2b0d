"""The engine of practice: which question comes, and what is said of an answer."""

import pytest

from helpers.course import lessons, practice, practising
from helpers.course.practice_record import Record
from helpers.course.questions import Choice, Question, Value, kind, kinds


@pytest.fixture(autouse=True)
def new_kernel(monkeypatch):
    monkeypatch.setattr(practising, "in_this_kernel", Record())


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
    assert practice(kind=mixed.kind, seed=mixed.seed).text == mixed.text
    assert {practice(seed=seed)._kind.notebook for seed in range(60)} == {1, 2, 3, 4, 5}


@pytest.mark.parametrize("number", [1, 2, 3, 4, 5])
def test_unseen_kinds_come_first_and_every_value_passes(number, said):
    seen = set()
    for _ in kinds()[number]:
        q = practice(number, further=True)
        seen.add(q.kind)
        assert said(q.check, q.value).startswith("Practice: correct.")
    assert len(seen) == len(kinds()[number])


def test_a_missed_kind_comes_back_after_one_other(said):
    missed = practice(2)
    assert "Reread" in said(missed.answer)
    between = practice(2)
    said(between.check, between.value)
    assert between.kind != missed.kind == practice(2).kind


def test_a_kind_and_a_seed_name_a_question_and_a_new_kind_changes_few_seeds(monkeypatch):
    named = practice(kind="smallest envelope constant", seed=7)
    assert practice(kind="Smallest-envelope-constant", seed=7).text == named.text
    before = [practice(seed=seed).kind for seed in range(100)]
    monkeypatch.setattr(practising, "kinds", lambda: kinds() | {9: [doubling]})
    after = [practice(seed=seed).kind for seed in range(100)]
    assert all(new in (old, "doubling") for old, new in zip(before, after, strict=True))
    assert practice(kind=named.kind, seed=7).text == named.text
    with pytest.raises(ValueError, match="no kind of question called 'dice'.*'doubling'"):
        practice(kind="dice")


def test_optional_topics_are_labelled_and_off_until_asked_for(monkeypatch):
    optional = kind(9, "Sums", further=True)(lambda rng: doubling.make(rng))
    monkeypatch.setattr(practising, "kinds", lambda: {9: [doubling, optional]})
    assert {practice(9, seed=seed).kind for seed in range(20)} == {"doubling"}
    shown = [repr(practice(9, seed=seed, further=True)) for seed in range(20)]
    assert {"optional topic" in text for text in shown} == {True, False}


def test_parts_are_marked_whole_and_go_in_order_or_by_name(said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    q = practising.Practice(doubling, 0)
    n = q.value["double"] / 2
    assert "not attempted" in said(q.check, ...)
    assert "in the form .check(parity, double)" in said(q.check, "even")
    assert "Which of these" in said(q.check, "neither", 2 * n)
    wrong = said(q.check, "even", n * n)
    assert "That is the square" in wrong
    assert said(q.check, "odd", n * n) == wrong  # so the choice cannot be found on its own
    assert "correct" in said(q.check, ["even", 2 * n])
    assert "correct" in said(lambda: q.check(double=2 * n, parity="even"))
    assert "correct" in said(lambda: q.check("even", double=2 * n))
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("value", "answer", "words"),
    [
        (Value(-2102.87, {"Largest.": -2103.3}, places=2), -2103, "close"),
        (Value(-2102.87, {"Largest.": -2103.3}, places=2), "−2103.30", "Largest"),
        (Value(0.125, {}), "1/8", "right"),
        (Value(0.125, {}), "12.5 %", "right"),
        (Value(0.125, {}), "12.5", "percentage"),
        (Value(0.125, {}), "0,125", "a dot"),
        (Value(0.125, {}), -0.125, "minus the right value"),
        (Value(6.75, {}), "6,750", "a dot"),
        (Value(6750, {}), "6.75 x 10^3", "right"),
        (Value(6750, {}), 9000, "too high"),
    ],
)
def test_replies_to_a_number(value, answer, words):
    assert words in value.reply(answer).text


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
