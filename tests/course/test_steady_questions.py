"""A question is its kind and seed, on every version of Python and NumPy."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from helpers.course.steady_random import SteadyGenerator
from tests.course.practising import kinds_by_name, questions

DIGESTS = Path(__file__).with_name("question_digests.json")
N_SEEDS = 10
HOW_TO_RENEW = (
    "These kinds no longer give the same questions. If you meant to change them, run "
    "`.venv/bin/python -m tests.course.test_steady_questions` and commit question_digests.json. "
    "If not, look for something that depends on the version or the computer: `sum` or `@` on "
    "floats, the order of a set, or a method that SteadyGenerator does not name."
)


def digest(name):
    """Of all that a student can be shown. The working ends with the answers."""
    shown = []
    for q in questions(name, N_SEEDS):
        replies = [list(part.replies.values()) for part in q.parts.values()]
        shown.append([q.text, q.worked, replies])
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]


def test_the_pinned_kinds_give_the_same_questions_as_ever():
    pinned = json.loads(DIGESTS.read_text(encoding="utf-8"))
    known = [name for name in kinds_by_name() if name in pinned]
    assert known
    changed = [name for name in known if digest(name) != pinned[name]]
    assert not changed, HOW_TO_RENEW


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.integers(5),
        lambda rng: rng.integers(2, 9, size=(2, 3), dtype=np.int32),
        lambda rng: rng.integers([1, 5], [3, 9], endpoint=True),
        lambda rng: rng.choice(7),
        lambda rng: rng.choice(["a", "b"], p=[0.2, 0.8]),
        lambda rng: rng.choice([(1, 2), (3, 4), (5, 6)]),
        lambda rng: rng.choice(range(9), 4, replace=False),
        lambda rng: rng.choice(np.eye(3), 2, axis=1),
        lambda rng: rng.permutation(np.eye(3), axis=1),
        lambda rng: rng.random(3, dtype=np.float32),
        lambda rng: rng.normal(loc=1, scale=2, size=3),
        lambda rng: rng.multivariate_normal([0, 0], np.eye(2)),
        lambda rng: rng.permuted([1, 2, 3]),
        lambda rng: stats.t.rvs(3, size=2, random_state=rng),
    ],
)
def test_a_kind_can_use_it_like_any_generator(draw):
    ours, usual = draw(SteadyGenerator(0)), draw(np.random.default_rng(0))
    assert type(ours) is type(usual)
    assert np.shape(ours) == np.shape(usual)
    assert np.asarray(ours).dtype == np.asarray(usual).dtype


def test_an_endpoint_is_drawn_only_if_it_is_asked_for():
    rng = SteadyGenerator(0)
    assert set(rng.integers(3, size=200)) == {0, 1, 2}
    assert set(rng.integers(1, 3, size=200, endpoint=True)) == {1, 2, 3}


if __name__ == "__main__":
    renewed = {name: digest(name) for name in sorted(kinds_by_name())}
    DIGESTS.write_text(json.dumps(renewed, indent=2) + "\n", encoding="utf-8")
