"""Notebook 5's checks agree with what its tasks ask for."""

import numpy as np
import pytest
from scipy import stats

from helpers import estimate_mean
from helpers.course import check


def for_scalars(chain):
    return np.mean(chain[1:] != chain[:-1])


def for_vectors_too(chain):
    states = np.reshape(chain, (len(chain), -1))
    return np.any(states[1:] != states[:-1], axis=1).mean()


@pytest.mark.parametrize("function", [for_scalars, for_vectors_too])
def test_an_acceptance_rate_need_not_allow_for_vectors(function, capsys):
    check("5b", function)
    assert "5b: correct" in capsys.readouterr().out


def test_the_error_from_runs_is_two_plain_numbers(capsys):
    check("5c", lambda chains: (chains.mean(), stats.sem(chains.mean(axis=1))))
    assert "5c: correct" in capsys.readouterr().out
    check("5c", lambda chains: estimate_mean(chains.mean(axis=1)))
    assert "plain numbers" in capsys.readouterr().out
