"""Prints what the checks say to attempts that were written blind, for a reader to judge."""

from helpers.course.checks import EXERCISES, PROBLEMS
from helpers.course.checks.marking import mark
from tests.benchmarks import blind_exercises, blind_problems


def verdict_on(task, answer):
    return PROBLEMS[task].mark(answer) if task in PROBLEMS else mark(EXERCISES[task], answer)


def main():
    for attempts in blind_problems.ATTEMPTS, blind_exercises.ATTEMPTS:
        refused = passed = 0
        for task, mistake, answer in attempts:
            verdict = verdict_on(task, answer)
            refused += not (mistake or verdict.passed)
            passed += bool(mistake) and verdict.passed
            if mistake or not verdict.passed:
                print(f"{task} | {mistake or 'RIGHT'} | {' '.join(verdict.message.split()):.400}")
        n_wrong = sum(bool(mistake) for _, mistake, _ in attempts)
        print(f"Right attempts not passed: {refused} of {len(attempts) - n_wrong}")
        print(f"Wrong attempts passed: {passed} of {n_wrong}\n")


if __name__ == "__main__":
    main()
