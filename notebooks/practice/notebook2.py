"""Practice on simple Monte Carlo."""

from numpy.random import Generator

from helpers.course.questions import Question, Value, kind


@kind(2, "The question", marks=3)
def samples_for_an_accuracy(rng: Generator) -> Question:
    S, error = 100 * int(rng.integers(2, 30)), round(rng.uniform(0.02, 0.09), 3)
    wanted = int(rng.integers(2, 10)) / 1000
    ratio = error / wanted
    needed = Value(
        S * ratio**2,
        {
            "That would do if the error fell as 1/S. How does it really fall?": S * ratio,
            "That is how many times as many samples. How many is that in all?": ratio**2,
        },
    )
    return Question(
        f"A pilot run of {S:,} samples has a standard error of {error}. How many samples in all "
        f"would bring it down to {wanted}?",
        needed,
        rf"The error falls as $1/\sqrt S$, so we need ${S} \times ({error} / {wanted})^2$ samples, "
        f"which is about {needed.written(needed.value)}.",
    )
