from xml.etree import ElementTree

import numpy as np
import pytest

from helpers import Estimate, estimate_mean
from helpers.course import coverage, reports, table

ROWS = [["a <b> & c", Estimate(0.5287, 0.0284, "Too few <samples>.")], ["plain", 1.5e-7]]


def repeats(hits=0, warned_hits=0, silent_misses=0, warned_misses=0):
    kinds = [(0, None), (0, "Doubtful."), (5, None), (5, "Doubtful.")]
    counts = hits, warned_hits, silent_misses, warned_misses
    rows = [kind for kind, count in zip(kinds, counts, strict=True) for _ in range(count)]
    return [Estimate(value + k / 1e4, 1.0, caveat) for k, (value, caveat) in enumerate(rows)]


@pytest.mark.parametrize(
    ("counts", "ending"),
    [
        ((384, 0, 16, 0), "in (96.00 ± 0.98)% of 400 repeats."),
        ((400, 0, 0, 0), "in all 400 repeats."),
        ((0, 0, 400, 0), "in none of 400 repeats."),
        ((40, 303, 33, 24), "\n327 repeats had a caveat. Of the 57 that missed, 33 had no caveat."),
        ((40, 0, 0, 9), "\n9 repeats had a caveat. Of the 9 that missed, all had a caveat."),
        ((40, 1, 0, 0), "\n1 repeat had a caveat."),
    ],
)
def test_coverage_reads_as_prose(counts, ending):
    assert str(coverage(iter(repeats(*counts)), 0)).endswith(ending)


def test_a_bar_reaches_two_standard_errors():
    assert coverage([Estimate(v, 1.0) for v in (-2.01, -1.99, 1.99, 2.01)], 0).n_misses == 2


@pytest.mark.parametrize(
    ("estimates", "truth", "message"),
    [
        ([], 0, "no estimates"),
        (repeats(1), 0, "only one"),
        (repeats(1) * 50, 0, "same seed"),
        (repeats(5), np.nan, "truth must be finite"),
        (repeats(5), [0, 1], "truth must be one number"),
        ([*repeats(5), Estimate(np.nan, 1.0)], 0, "1 of the 6 estimates"),
        ([*repeats(5), Estimate(0.0, np.nan)], 0, "1 of the 6 estimates"),
        ([Estimate(np.zeros(2), np.ones(2))] * 3, 0, "of one number"),
    ],
)
def test_coverage_refuses_what_it_cannot_score(estimates, truth, message):
    with pytest.raises(ValueError, match=message):
        coverage(estimates, truth)


def test_a_table_is_escaped_html_whose_numbers_do_not_wrap(monkeypatch):
    shown = []
    monkeypatch.setattr(reports, "show", shown.append)
    table(["method", "P(x < 1)"], ROWS)
    page = ElementTree.fromstring(f"<div>{shown[0]['text/html']}</div>")
    assert [cell.text for cell in page.iter("th")] == ["method", "P(x < 1)"]
    assert {cell.text: "nowrap" in cell.get("style") for cell in page.iter("td")} == {
        "a <b> & c": False,
        "0.529 ± 0.028 *": True,
        "plain": False,
        "1.5e-07": True,
    }
    assert [note.text for note in page.findall("p")] == ["* a <b> & c: Too few <samples>."]


def test_outside_ipython_a_table_is_printed_whole(capsys):
    table(["method", "P(x < 1)"], ROWS)
    assert capsys.readouterr().out.splitlines() == [
        "method      P(x < 1)",
        "---------   ---------------",
        "a <b> & c   0.529 ± 0.028 *",
        "plain       1.5e-07",
        "* a <b> & c: Too few <samples>.",
    ]


def test_a_vector_estimate_takes_a_line_for_each_entry_with_its_own_caveat(capsys):
    both = estimate_mean(np.column_stack([np.random.default_rng(0).random(400), np.eye(400)[0]]))
    table(["method", "mean", "n"], [["mine", both, 400], ["exact", 0.5, None]])
    _, _, first, second, exact, note = capsys.readouterr().out.splitlines()
    assert first.split() == ["mine", "[0]", *str(both[0]).split(), "400"]
    assert second.split() == ["mine", "[1]", "0.0025", "±", "0.0025", "*"]
    assert exact.split() == ["exact", "0.5", "-"]
    assert note == f"* mine [1]: {both[1].caveat}"


@pytest.mark.parametrize("label", [[], ["mine"]])
def test_a_row_may_hold_estimates_of_different_shapes(label, capsys):
    row = [*label, *(Estimate(np.ones(shape), np.ones(shape)) for shape in [(2, 2), 3, 1])]
    table("abcd"[: len(row)], [row])
    assert [line.count("±") for line in capsys.readouterr().out.splitlines()[2:]] == [3, 2, 2, 1]
