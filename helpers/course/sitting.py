"""One sitting of practice: a question at a time, with each first try put on the record."""

import time
from typing import Any

from helpers.course import schedule
from helpers.course.checks.exercises import Verdict
from helpers.course.practice_record import MISSED, RIGHT, SKIPPED, Record
from helpers.course.practising import Practice
from helpers.course.questions import Kind


class Sitting:
    """Starting one changes nothing on the record, so a notebook can be run again freely."""

    def __init__(self, kinds: list[Kind], record: Record) -> None:
        self.kinds = kinds
        self.record = record
        self.ask()

    def ask(self) -> None:
        events = self.record.events()
        by_name = {kind.name: kind for kind in self.kinds}
        name = schedule.next_kind(list(by_name), events, time.time())
        self.question = Practice(by_name[name], schedule.next_seed(name, events))
        self.is_recorded = False
        self.is_finished = False  # it is solved, or its answer has been shown

    def check(self, answers: dict[str, Any]) -> Verdict:
        verdict, is_a_try = self.question.mark(answers)
        if is_a_try:
            self._note(RIGHT if verdict.passed else MISSED)
        if verdict.passed:
            self.is_finished = True
        return verdict

    def give_up(self) -> None:
        self._note(MISSED)
        self.is_finished = True

    def go_on(self) -> None:
        self._note(SKIPPED)
        self.ask()

    def _note(self, result: str) -> None:
        if not self.is_recorded:
            self.record.add(self.question.kind, self.question.seed, result)
            self.is_recorded = True
