"""Scores the checker on blind workings: python -m tests.benchmarks.workings [FILE.toml ...]"""

import re
import sys
import time
import tomllib
from collections import Counter
from pathlib import Path

from helpers.course import checks
from helpers.course.checks import verdicts
from helpers.course.checks.working import mark_working

DERIVATIONS = checks.DERIVATIONS
FOLDER = Path(__file__).with_name("blind_workings")
AS_IT_SHOULD = {"sound: correct", "faulty: wrong, at the right line"}


def read(paths):
    return [case for path in paths for case in tomllib.loads(path.read_text("utf-8"))["working"]]


def judge(case):
    """The outcome in a few words, and the whole verdict."""
    message = mark_working(DERIVATIONS[case["id"]], case["text"]).message
    label = "faulty" if case["first_false_line"] else "sound"
    if message.startswith(verdicts.WRONG):
        line = int(re.search(r"Line (\d+)", message)[1])
        where = "the right line" if line == case["first_false_line"] else "another line"
        return f"{label}: wrong, at {where}", message
    return f"{label}: {message.partition('.')[0]}", message


def main():
    paths = [Path(name) for name in sys.argv[1:]] or sorted(FOLDER.glob("*.toml"))
    outcomes, seconds = Counter(), []
    for case in read(paths):
        start = time.process_time()
        outcome, message = judge(case)
        seconds.append(time.process_time() - start)
        outcomes[outcome] += 1
        if outcome not in AS_IT_SHOULD:
            print(f"{case['id']}, first false line {case['first_false_line']}")
            print(f"{case['text'].strip()}\n--> {message}\n")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:4} {outcome}")
    seconds.sort()
    median, longest = seconds[len(seconds) // 2], seconds[-1]
    print(f"A verdict took {median:.3f} s (median), and {longest:.3f} s at most.")


if __name__ == "__main__":
    main()
