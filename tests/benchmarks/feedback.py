"""Prints what the checks say to attempts that were written blind, for a reader to judge."""

from time import perf_counter

from helpers.course.checks import EXERCISES
from helpers.course.checks.marking import mark
from tests.benchmarks import attempts_1_to_3, attempts_4_and_5

ATTEMPTS = attempts_1_to_3.ATTEMPTS + attempts_4_and_5.ATTEMPTS


def main():
    refused = unremarked = slowest = 0
    for exercise, mistake, function in ATTEMPTS:
        start = perf_counter()
        verdict = mark(EXERCISES[exercise], function)
        slowest = max(slowest, perf_counter() - start)
        reply = " ".join(line for line in verdict.message.splitlines() if not line.startswith("  "))
        refused += not (mistake or verdict.passed)
        unremarked += bool(mistake) and verdict.passed and "\n" not in verdict.message
        if mistake or not verdict.passed:
            print(f"{exercise} | {mistake or 'RIGHT'} | {reply}")
    n_wrong = sum(bool(mistake) for _, mistake, _ in ATTEMPTS)
    print(f"\nRight attempts refused: {refused} of {len(ATTEMPTS) - n_wrong}")
    print(f"Wrong attempts passed with no remark: {unremarked} of {n_wrong}")
    print(f"Slowest check: {slowest:.2f} s")


if __name__ == "__main__":
    main()
