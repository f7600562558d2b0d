"""Results saved by a release still load, and give what they gave then.

Each file here was written by pickling.py at the commit that it is named after. Never remake them.
"""

import pickle
from pathlib import Path

import numpy as np
import pytest

from helpers import Estimate
from tests.released.pickling import answer

SAVED = {
    f"{path.stem}: {name}": record
    for path in sorted(Path(__file__).parent.glob("*.pickle"))
    for name, record in pickle.loads(path.read_bytes()).items()
}


def test_every_release_is_here():
    assert {name.split(":")[0] for name in SAVED} >= {"22ed8ca", "73652cf", "f4829b4"}


@pytest.mark.parametrize("name", SAVED)
def test_a_released_pickle_loads_and_gives_the_same_numbers(name):
    thing = pickle.loads(SAVED[name]["pickle"])
    assert repr(thing) == repr(pickle.loads(pickle.dumps(thing)))
    assert getattr(thing, "caveat", None) == SAVED[name]["caveat"]
    for question, then in SAVED[name]["gave"].items():
        now = answer(thing, question)
        np.testing.assert_allclose(now, then, rtol=1e-9, atol=1e-12, err_msg=question)


@pytest.mark.parametrize("name", [name for name in SAVED if "estimate" in SAVED[name]["gave"]])
def test_a_released_run_has_quantiles(name):
    assert np.all(pickle.loads(SAVED[name]["pickle"]).quantile(0.5).std_err > 0)


@pytest.mark.parametrize("name", [name for name in SAVED if "vector estimate" in name])
def test_a_released_vector_estimate_has_entries_and_keeps_its_doubts(name):
    whole = pickle.loads(SAVED[name]["pickle"])
    assert whole == Estimate(whole.value, whole.std_err, whole.caveat)
    assert (whole[0].value, whole[0].std_err) == (whole.value[0], whole.std_err[0])
    assert bool(whole[0].caveat) == bool(whole.caveat)
