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


@pytest.mark.parametrize("ddof", [0, 1])
@pytest.mark.parametrize("axis", [0, 1])
def test_averaging_over_the_wrong_axis_is_named(ddof, axis, capsys):
    check("5c", lambda c: (c.mean(), c.mean(axis=0).std(ddof=ddof) / c.shape[axis] ** 0.5))
    assert "Which axis runs along one?" in " ".join(capsys.readouterr().out.split())


def test_a_chain_that_seldom_moves_is_told_how_often_it_did(capsys):
    def moves_twice(log_target, start, n_steps, step_size, rng):
        log_target(start)
        return [start + 0.1] * 5 + [start + 0.2] * (n_steps - 5)

    check("5a", moves_twice)
    assert "moving on 2 of its" in " ".join(capsys.readouterr().out.split())
