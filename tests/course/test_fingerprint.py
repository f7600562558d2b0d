import numpy as np
import pytest
from matplotlib.figure import Figure

from helpers.course.figures.fingerprint import fingerprint

CLOUD = np.random.default_rng(0).normal(size=(2000, 2))


def drawn(draw):
    figure = Figure()
    draw(figure.subplots())
    return fingerprint(figure)


def curve_and_point(x, y, yscale="linear"):
    return drawn(lambda a: (a.plot([-14, 0, 14], [1, 2, 1]), a.plot(x, y), a.set_yscale(yscale)))


def test_rounding_noise_about_zero_is_ignored():
    assert curve_and_point(1.08e-16, 1) == curve_and_point(-1.31e-16, 1)


def test_a_shift_too_small_to_see_still_counts():
    assert curve_and_point(0, 1) != curve_and_point(0.001, 1)


def test_tiny_values_count_on_a_log_axis():
    assert curve_and_point(0, 1e-16, "log") != curve_and_point(0, 2e-16, "log")


def test_an_error_that_is_only_rounding_is_ignored_on_a_log_axis():
    assert drawn(lambda a: a.semilogy([0, 0.1])) == drawn(lambda a: a.semilogy([2e-16, 0.1]))


def test_rounding_noise_in_many_points_and_in_limits_is_ignored():
    def scatter(noise):
        return drawn(lambda a: (a.scatter(*(CLOUD + noise).T), a.set_xlim(np.sum(noise), 4.125)))

    assert scatter(0) == scatter(1e-13 * CLOUD[::-1])


def test_what_matplotlib_chooses_for_itself_is_ignored():
    def fussy(axes):
        axes.plot([1, 2])
        axes.margins(0.3)
        axes.locator_params(nbins=2)

    assert drawn(fussy) == drawn(lambda a: a.plot([1, 2]))


CHANGES = {
    "title": lambda a, k: a.set_title("AB"[k], loc="left"),
    "x label": lambda a, k: a.set_xlabel("AB"[k]),
    "y label": lambda a, k: a.set_ylabel("AB"[k]),
    "scale": lambda a, k: a.set_yscale(["linear", "log"][k]),
    "limits": lambda a, k: a.set_ylim(6, 6.3 + k / 100),
    "log limits": lambda a, k: a.set(yscale="log", ylim=(10.0 ** (k - 9), 1)),
    "direction": lambda a, k: k and a.invert_xaxis(),
    "named ticks": lambda a, k: a.set_yticks([0, 1], ["no", "yes"][:: 1 - 2 * k]),
    "words": lambda a, k: a.text(0, 0, "AB"[k]),
    "place of words": lambda a, k: a.text(0, k, "A"),
    "arrow": lambda a, k: a.annotate("", (1, k), (0, 0), arrowprops={}),
    "swapped labels": lambda a, k: (a.plot([1], label="AB"[k]), a.plot([2], label="BA"[k])),
    "label of bars": lambda a, k: a.bar([0], [1], label="AB"[k]),
    "label of error bars": lambda a, k: a.errorbar(0, 1, 1, label="AB"[k]),
    "length of a bar": lambda a, k: a.barh([0], [1 + k]),
    "close-up": lambda a, k: a.inset_axes((0, 0, 0.5, 0.5)).plot([0, k]),
    "small value on a log axis": lambda a, k: a.semilogy([1, 1e-9 * (1 + k)]),
    "scatter shifted": lambda a, k: a.scatter(*(CLOUD + 0.02 * k).T),
    "scatter re-paired": lambda a, k: a.scatter(CLOUD[:, 0], np.roll(CLOUD[:, 1], k)),
    "scatter sizes": lambda a, k: a.scatter([0, 1], [0, 1], s=[1, 2 + k]),
    "scatter colours": lambda a, k: a.scatter([0, 1], [0, 1], c=[k, 1 - k]),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_counts(name):
    assert drawn(lambda a: CHANGES[name](a, 0)) != drawn(lambda a: CHANGES[name](a, 1))


@pytest.mark.parametrize("index", [0, 1, 999, 1999])
def test_one_point_of_a_scatter_moving_changes_one_line(index):
    moved = CLOUD.copy()
    moved[index, 1] += 0.03
    before, after = (drawn(lambda a, p=p: a.scatter(*p.T)).splitlines() for p in (CLOUD, moved))
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, False]
