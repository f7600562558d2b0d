"""The one reader of typed maths: against Python's own arithmetic, and on hostile text."""

import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from helpers import Estimate
from helpers.course import check
from helpers.course.checks.problems import Choice, Formula, Number
from helpers.course.checks.reading import read_number
from helpers.course.checks.verdicts import WIDTH, unwrapped, wrapped
from helpers.course.maths.parsing import parse
from helpers.course.maths.tree import Unreadable


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2*10^-4", 2e-4),
        ("3 x 10^7", 3e7),
        ("3×10⁻⁷", 3e-7),
        ("2.5E-1", 0.25),
        ("sqrt(2 pi)", math.sqrt(2 * math.pi)),
        ("√3/2", math.sqrt(3) / 2),
        ("1/(1+e^-2)", 1 / (1 + math.exp(-2))),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2e^2", 2 * math.e**2),
        ("ln 2", math.log(2)),
        ("np.log(2)**2", math.log(2) ** 2),
        ("－０．５", -0.5),
        ("–.5", -0.5),
        ("－inf", -math.inf),
        ("Minus Infinity", -math.inf),
        (" 88 % ", 0.88),
        ("1,000,000", 1e6),
        ("½", 0.5),
    ],
)
def test_numbers(text, value):
    assert read_number(text) == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    [
        *["", "1 2", "1 1/2", "1½", "1.2.3", "0,881", "1/2 pi", "√2π", "log 5/2", "1/0", "9^9^9^9"],
        *["x", "__import__('os')", "(" * 50 + "1" + ")" * 50, "log " * 90 + "1", "1+" * 10**6],
    ],
    ids=lambda text: text[:20],
)
def test_text_with_no_certain_value(text):
    assert read_number(text) is None


def combine(children):
    """Pairs of (text, value), written in one of several notations, with every bracket."""
    forms = st.sampled_from(
        [
            ("({}) + ({})", np.add),
            ("[{}] − [{}]", np.subtract),
            ("({})({})", np.multiply),
            ("({})·({})", np.multiply),
            (r"\frac{{{}}}{{{}}}", np.divide),
            ("({})/({})", np.divide),
            ("max({}, {})", np.maximum),
            ("({})² e^-({})", lambda a, b: a**2 * np.exp(-b)),
        ]
    )
    return st.builds(
        lambda form, a, b: (form[0].format(a[0], b[0]), form[1](a[1], b[1])),
        forms,
        children,
        children,
    )


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@settings(max_examples=200)
@given(st.recursive(st.integers(1, 9).map(lambda n: (str(n), float(n))), combine, max_leaves=7))
def test_it_agrees_with_numpy(example):
    text, value = example
    assume(np.isfinite(value))
    assert read_number(text) == pytest.approx(value)


@given(st.floats(allow_nan=False))
def test_any_float_reads_back(number):
    assert read_number(repr(number)) == number


@settings(max_examples=500)
@given(st.text(max_size=30))
def test_any_text_is_read_or_refused(text):
    try:
        assert parse(text).kind
    except Unreadable as refusal:
        assert str(refusal)


ERROR = Formula(lambda sigma, S: sigma / S**0.5, [(2, 9), (0.5, 50), (3, 400)])
RATE = Formula(lambda Z, c: Z / c, [(2, 9), (0.5, 3), (3, 4)])
CUBE_ROOT = Formula(lambda u: 2 * u ** (1 / 3), [(0.1,), (0.5,), (0.9,)])


@pytest.mark.parametrize(
    ("part", "answer", "status"),
    [
        (ERROR, "sigma/sqrt(S)", "right"),
        (ERROR, "σ/√S", "right"),
        (ERROR, "sqrt(sigma²/s)", "right"),
        (ERROR, "sigma/S", "wrong"),
        (ERROR, "sigma/sqrt(N)", "unclear"),
        (ERROR, "sigma S^-1/2", "wrong"),
        (ERROR, lambda S, σ: σ / S**0.5, "right"),
        (ERROR, lambda n, sd: sd / n**0.5, "unclear"),
        (RATE, lambda c, z: z / c, "right"),
        (RATE, lambda c, z: c / z, "wrong"),
        (CUBE_ROOT, "(8u)^(1/3)", "right"),
        (CUBE_ROOT, lambda u: 2 * u**0.333, "unclear"),
        (Number(6.75, 0.05), "6,750", "unclear"),
        (Number(1, 0), 1.0000000000000002, "right"),
        (Number(1, 0.1), Estimate([1.0, 2.0], [0.1, 0.1])[0], "right"),
        (Choice("-inf", {"inf": "No."}), "－inf", "right"),
    ],
)
def test_replies(part, answer, status):
    assert part.reply(answer).status == status


def test_a_decimal_comma_in_the_call_is_asked_about(capsys):
    check("1.1", 0, 881)
    assert capsys.readouterr().out.startswith("Problem 1.1: could not be checked yet.\nA comma")


def test_long_replies_wrap_at_spaces_and_can_be_joined_again():
    message = "not right yet.\n  part: " + "a rather long reply " * 20 + "ends.\nNext."
    assert max(map(len, wrapped(message).splitlines())) <= WIDTH + 1
    assert unwrapped(wrapped(message)) == message
