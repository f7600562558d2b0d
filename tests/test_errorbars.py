import pickle
import re
from dataclasses import replace
from decimal import Decimal

import mpmath
import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import stats
from uncertainties import ufloat

from helpers import Estimate, errorbar_str, estimate_mean


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (0.52871, 0.02843, "0.529 ± 0.028"),
        (0.99626791663, 0.1, "1.00 ± 0.10"),
        (1.2345, 0.0996, "1.23 ± 0.10"),
        (2.6907, 11.6478, "3 ± 12"),
        (9.8659e-10, 1.73e-11, "(9.87 ± 0.17)e-10"),
        (123, 0, "123 ± 0"),
        (-0.0001, 0.25, "0.00 ± 0.25"),
        (12345, 678, "12340 ± 680"),
        (0, 3e-9, "(0.0 ± 3.0)e-9"),
        (-1.5e200, 2.5e198, "(-1.500 ± 0.025)e200"),
        ([1, 2], [0.5, 0.01], "1.00 ± 0.50\n2.000 ± 0.010"),
    ],
)
def test_formatting(value, error, text):
    assert errorbar_str(value, error) == text


def test_digits():
    assert errorbar_str(0.52871, 0.02843, digits=1) == "0.53 ± 0.03"
    assert errorbar_str(range(100), digits=3) == "49.50 ± 2.90"


def parsed(text):
    value, error, exponent = re.fullmatch(r"\(?(.+?) ?± ?(.+?)\)?(e.+)?", text).groups("")
    return Decimal(value + exponent), Decimal(error + exponent)


@given(st.floats(-1e4, 1e4), st.floats(1e-4, 1e3), st.integers(-100, 100))
def test_formatting_agrees_with_uncertainties(value, error, exponent):
    value, error = value * 10.0**exponent, error * 10.0**exponent
    ours = parsed(errorbar_str(value, error))
    # The peer scales in floating point first, so it may break an exact tie the other way.
    assume(ours == parsed(errorbar_str(value * (1 + 1e-12), error * (1 + 1e-12))))
    assume(ours == parsed(errorbar_str(value * (1 - 1e-12), error * (1 - 1e-12))))
    assert ours == parsed(format(ufloat(value, error), ".2ue").replace("+/-", "±"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [((1, -0.1), "negative"), ((1, np.nan), "NaN"), ((np.inf, 1), "inf"), (([1, 2], 3), "shape")],
)
def test_bad_values_and_errors(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        errorbar_str(*arguments)


@pytest.mark.parametrize(
    "convert",
    [list, pd.Series, *(lambda x, t=t: x.astype(t) for t in (bool, np.uint8, np.float32, object))],
)
def test_any_kind_of_numbers(convert):
    samples = np.random.default_rng(0).integers(2, size=200)
    estimate = estimate_mean(convert(samples))
    assert (type(estimate.value), type(estimate.std_err)) == (float, float)
    assert estimate.value == pytest.approx(samples.mean(), rel=1e-14)
    assert estimate.std_err == pytest.approx(stats.sem(samples), rel=1e-14)
    assert estimate.caveat is None


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        ([], "no samples"),
        ([1.0], "only one sample"),
        (3.0, "only one sample"),
        ([1, np.nan], r"NaN at index \[1\]"),
        ([1, 2, -np.inf], r"inf at index \[2\]"),
        (["1", "2"], "real numbers"),
        ([1, None], "real numbers"),
        ([1j, 2], "real numbers"),
        ([[1, 2], [3]], "rectangular"),
        (np.ma.array([1, 2, 9], mask=[0, 0, 1]), "masked"),
        (np.ones((2, 2, 2)), "shape"),
    ],
)
def test_bad_samples(samples, cause):
    with pytest.raises(ValueError, match=cause):
        estimate_mean(samples)


def test_two_samples_get_a_caveat_that_prints_after_the_number():
    estimate = estimate_mean([0, 1])
    assert (estimate.value, estimate.std_err) == (0.5, 0.5)
    assert "Too few samples" in estimate.caveat
    assert str(estimate) == errorbar_str([0, 1]) == f"0.50 ± 0.50\n  Caveat: {estimate.caveat}"


@pytest.mark.parametrize("value", [0, 0.1, 1e300])
def test_equal_samples_are_never_confident(value):
    estimate = estimate_mean(np.full(1000, value))
    assert (estimate.value, estimate.std_err) == (value, 0)
    assert "same value" in estimate.caveat


@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1e-5), (0, 1e-200), (0, 1e200), (1e308, 1e306)])
def test_extreme_scales_keep_full_accuracy(shift, scale):
    samples = shift + scale * np.random.default_rng(0).uniform(size=100)
    with mpmath.workdps(60):
        mean = mpmath.fsum(samples) / 100
        error = mpmath.sqrt(mpmath.fsum((mpmath.mpf(x) - mean) ** 2 for x in samples) / 9900)
    estimate = estimate_mean(samples)
    assert estimate.value == pytest.approx(float(mean), rel=1e-14, abs=0)
    assert estimate.std_err == pytest.approx(float(error), rel=1e-13, abs=0)
    assert estimate.caveat is None


def test_columns_are_estimated_separately_and_a_doubtful_one_is_named():
    samples = np.column_stack([np.arange(100.0), np.arange(100) == 7])
    estimate = estimate_mean(samples)
    assert estimate.std_err == pytest.approx(stats.sem(samples))
    assert str(estimate).startswith("49.5 ± 2.9\n0.010 ± 0.010\n  Caveat: For entry 1, ")
    assert str(Estimate(1.0, 0.1)) == "1.00 ± 0.10"


def test_a_chain_passed_off_as_independent_gets_a_caveat_but_sorted_samples_do_not():
    samples = np.random.default_rng(0).normal(size=500)
    assert "correlated" in estimate_mean(samples.repeat(2)).caveat
    assert estimate_mean(np.sort(samples)).caveat is None


def test_estimates_compare_and_format():
    pair = Estimate(np.array([1.0, 2.0]), np.array([0.1, 0.25]), "Doubtful.")
    assert pair == Estimate([1, 2], [0.1, 0.25], "Doubtful.")
    assert pair not in (Estimate([1, 2], [0.1, 0.25]), Estimate(1, 0.1, "Doubtful."), 1.0)
    assert len({Estimate(1.0, 0.1), Estimate(1.0, 0.1)}) == 1
    assert f"{pair:.3f}" == "1.000 ± 0.100\n2.000 ± 0.250\n  Caveat: Doubtful."
    assert f"{Estimate(1, 0.1)}|{Estimate(1, 0.1):>12}" == "1.00 ± 0.10| 1.00 ± 0.10"


def test_selecting_no_entries_gives_an_empty_estimate():
    both = estimate_mean([[0, 1], [1, 3]])
    none = both[both.value > 5]
    assert none.value.shape == (0,)
    assert none.caveat is None


def test_padding_with_zeros_adds_no_digits_to_the_error():
    assert f"{Estimate(1.5, 0.25):020}".endswith("0.25")


def sound_and_doubtful():
    return estimate_mean(np.column_stack([np.arange(100.0), np.arange(100) == 7]))


@pytest.mark.parametrize("copy", [replace, lambda e: pickle.loads(pickle.dumps(e)), lambda e: e[:]])
def test_each_entry_of_a_copy_keeps_its_own_caveat(copy):
    both = copy(sound_and_doubtful())
    assert both[0].caveat is None
    assert both[1].caveat.startswith("Too few samples")


def test_a_replaced_caveat_holds_for_every_entry():
    assert replace(sound_and_doubtful(), caveat=None)[1].caveat is None
    assert replace(sound_and_doubtful(), caveat="Mine.")[0].caveat == "Mine."


def test_an_estimate_that_is_not_finite_prints():
    assert str(Estimate(np.nan, np.nan)) == "nan ± nan"
    assert str(Estimate([1.5, 2], [np.inf, 0.5])) == "1.5 ± inf\n2.00 ± 0.50"


@pytest.mark.parametrize("estimate", [Estimate(0.5, 0.1), Estimate(np.ones(2), np.ones(2))])
def test_an_estimate_labels_a_histogram(estimate):
    axes = Figure().subplots()
    axes.hist([1, 2], label=estimate)
    assert axes.get_legend_handles_labels()[1] == [str(estimate)]


@pytest.mark.parametrize(
    "use",
    [
        float,
        round,
        np.exp,
        np.mean,
        list,
        lambda e: e + 1,
        lambda e: e - e,
        lambda e: np.int64(2) * e,
        lambda e: e > 0,
        lambda e: e[0],
        lambda e: np.mean([e, e]),
        lambda e: np.asarray(e, float),
        lambda e: Figure().subplots().plot(e),
    ],
)
def test_using_an_estimate_as_a_number_points_to_its_value(use):
    with pytest.raises(TypeError, match=r"\.value"):
        use(Estimate(0.5, 0.1))


def test_unpacking_points_to_indexing():
    with pytest.raises(TypeError, match=r"estimate\[0\]"):
        _, _ = sound_and_doubtful()


def test_estimates_can_fill_a_data_frame():
    frame = pd.DataFrame({"found": [Estimate(0.5, 0.1), Estimate(2, 0.25)]})
    assert "2.00 ± 0.25" in str(frame)
    frame.loc[0, "found"] = Estimate(7, 0.1)
    assert frame["found"][0].value == 7
    means = pd.DataFrame({"k": [0, 1] * 50, "x": range(100)}).groupby("k")["x"]
    assert means.apply(estimate_mean)[1].value == means.agg(estimate_mean)[1].value == 50
    assert "0.50 ± 0.10" in str(pd.DataFrame({"run": [1, 2], "found": Estimate(0.5, 0.1)}))
