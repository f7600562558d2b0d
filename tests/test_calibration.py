"""A reduced run of `make bench`: the same experiments, with margins to suit fewer repeats."""

import functools
import zlib
from dataclasses import replace

import numpy as np
import pytest

from tests.benchmarks.calibration import measure
from tests.benchmarks.runs import RUNS
from tests.tolerances import share_margin


def repeats(run):
    return run.repeats // 16


@functools.lru_cache(1)
def results(sample, n_repeats):
    """Neighbouring rows that ask different things of one sampler share its runs."""
    name = next(run.name for group in RUNS.values() for run in group if run.sample is sample)
    rng = np.random.default_rng(zlib.crc32(name.encode()))
    return [sample(rng) for _ in range(n_repeats)]


def shares(run):
    """The shares of repeats that (cover, warn, miss silently)."""
    each = iter(results(run.sample, repeats(run)))
    return measure(replace(run, sample=lambda _: next(each)), repeats(run))["Ours"]


@pytest.fixture(scope="module")
def healthy():
    return {run: shares(run) for run in RUNS["Healthy"]}


def test_each_healthy_run_covers_and_seldom_warns(healthy):
    for run, (covers, warns, _) in healthy.items():
        assert covers >= 0.954 - share_margin(0.954, repeats(run)), run.name
        assert warns <= 0.05 + share_margin(0.05, repeats(run)), run.name


def test_pooled_coverage_is_neither_low_nor_high(healthy):
    counts = [repeats(run) for run in healthy]
    covers = np.average([row[0] for row in healthy.values()], weights=counts)
    assert covers == pytest.approx(0.954, abs=share_margin(0.954, sum(counts)))


@pytest.mark.parametrize("run", RUNS["Fine"], ids=lambda run: run.name)
def test_fine_runs_do_not_often_warn(run):
    assert shares(run)[1] <= 0.2 + share_margin(0.2, repeats(run))


@pytest.mark.parametrize("run", RUNS["Unhealthy"], ids=lambda run: run.name)
def test_unhealthy_runs_seldom_miss_silently(run):
    silent = shares(run)[2]
    assert silent <= 0.046 + share_margin(0.046, repeats(run))
