"""What every kind of practice question must do. Each lesson's own tests check the values."""

import re
from collections import defaultdict
from functools import cache
from itertools import takewhile

import numpy as np
import pytest

from helpers.course.questions import Value, kinds
from mc_tutorial.editions.sections import select
from mc_tutorial.notebooks import read_notebook
from mc_tutorial.outline import DURATION
from tests.course.practising import questions
from tests.notebooks.running import NOTEBOOKS

KINDS = [kind for group in kinds().values() for kind in group]
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda k: f"nb{k.notebook} {k.name}")
drawn = cache(lambda name: questions(name, 400))
SHORTEST_SECTION = 200  # characters: more than a line that only sets a task


@cache
def questions_edition(number):
    return select(read_notebook(NOTEBOOKS[number]), "questions")


def section_of(kind):
    """The pieces of the questions edition from the kind's heading to the end of its section."""
    pieces = questions_edition(kind.notebook)
    titles = [DURATION.sub("", piece.title) for piece in pieces]
    assert titles.count(kind.section) == 1
    heading, *later = pieces[titles.index(kind.section) :]
    return [heading, *takewhile(lambda piece: not piece.ends(heading), later)]


def best_constant(asked):
    """The share of the questions that the best of their own answers passes."""
    by_shape = defaultdict(list)  # an answer can only pass a question with the same sorts of part
    for q in asked:
        parts = list(q.parts.values())
        by_shape[tuple(isinstance(part.value, str) for part in parts)].append(parts)
    return max(map(most_passed, by_shape.values())) / len(asked)


def most_passed(all_parts):
    passes = True  # for each answer, in a row, and each question, in a column
    for parts in zip(*all_parts, strict=True):
        values = np.array([part.value for part in parts])
        if isinstance(parts[0].value, str):
            passes &= values[:, None] == values
        else:
            within = [part.within if isinstance(part, Value) else 0 for part in parts]
            passes &= abs(values[:, None] - values) <= within
    return passes.sum(axis=1).max()


@every_kind
def test_the_answer_passes_and_each_mistake_gets_its_own_reply(kind):
    for q in drawn(kind.name)[:200]:
        assert sum(len(part.replies) for part in q.parts.values()) >= 2
        for part in q.parts.values():
            write = part.written if isinstance(part, Value) else str
            assert part.reply(write(part.value)).status == "right"
            for wrong, reply in part.replies.items():
                assert part.reply(write(wrong)) == ("wrong", reply)
            # The working itself reaches the value, and not just the line that is added to it.
            assert write(part.value) in q._question.worked.replace(",", ""), q.worked
        assert not re.search(r"\bnan\b|np\.float|\d\.\d*(0{7}|9{7})|\+ -|- -", q.text + q.worked)


@every_kind
def test_each_part_is_described_in_words_and_not_by_its_name(kind):
    for q in drawn(kind.name)[:40]:
        names = set(q.parts) - {""}
        assert set(q._question.labels) == names
        assert not any(f"**{name}**" in q.text for name in names)


@every_kind
def test_it_varies_and_cannot_be_guessed(kind):
    asked = drawn(kind.name)
    assert len({(q.text, str(q.value)) for q in asked}) >= 300
    assert best_constant(asked) <= 0.15


@every_kind
def test_its_section_can_be_reread_and_is_optional_only_if_it_is(kind):
    heading, *body = section_of(kind)
    below_the_heading = heading.source.partition("\n")[2]
    text = below_the_heading + "".join(piece.source for piece in body)
    assert len(text) >= SHORTEST_SECTION
    assert bool(heading.going_further) == kind.further


@pytest.mark.parametrize("number", NOTEBOOKS, ids=lambda number: f"nb{number}")
def test_a_notebook_has_a_central_kind_on_its_main_path(number):
    central = [kind for kind in kinds()[number] if kind.central]
    assert central
    assert not any(kind.further for kind in central)


@every_kind
def test_its_picture_draws(kind, capsys, coarse_figures):
    if picture := kind.draw(0).picture:
        picture()
        assert "panel 1" in capsys.readouterr().out


@pytest.mark.parametrize("number", NOTEBOOKS, ids=lambda number: f"nb{number}")
def test_a_notebook_has_six_kinds_and_no_constant_answer(number):
    group = kinds()[number]
    assert len(group) >= 6
    mixed = [drawn(group[seed % len(group)].name)[seed] for seed in np.arange(400)]
    assert best_constant(mixed) <= 0.05
