"""How a student stands with each kind of question, and which kind comes next.

practice.js, in mc_tutorial, follows the same rules for the page. A test compares the two.
"""

from collections.abc import Sequence

from helpers.course import practice_record as record
from helpers.course.practice_record import Event

NEW, MISSED, SOLID, DUE = "new", "missed", "solid", "solid, and due again"
MOST_NEEDED_FIRST = MISSED, NEW, DUE, SOLID
DAYS_UNTIL_DUE = 3  # after one success. Each further one in a row doubles that.
MAX_DOUBLINGS = 4
SECONDS_IN_A_DAY = 86_400


def standing(kind: str, events: Sequence[Event], now: float) -> str:
    tries = [event for event in events if event.kind == kind and event.result != record.SKIPPED]
    if not tries:
        return NEW
    n_in_a_row = 0
    for event in tries:
        n_in_a_row = n_in_a_row + 1 if event.result == record.RIGHT else 0
    if n_in_a_row == 0:
        return MISSED
    days = DAYS_UNTIL_DUE * 2 ** min(n_in_a_row - 1, MAX_DOUBLINGS)
    is_due = now >= tries[-1].time + days * SECONDS_IN_A_DAY
    return DUE if is_due else SOLID


def next_kind(kinds: Sequence[str], events: Sequence[Event], now: float) -> str:
    """By turns, the kind that is most needed, and the one that has waited longest.

    The second sort of turn works through all the kinds, so none waits for more than twice as many
    questions as there are kinds.
    """
    asked = [event.kind for event in events if event.kind in kinds]
    last_turn = {kind: turn for turn, kind in enumerate(asked)}
    longest_waiting_first = sorted(kinds, key=lambda kind: last_turn.get(kind, -1))
    if len(asked) % 2 == 1 or len(kinds) == 1:
        return longest_waiting_first[0]

    def need(kind: str) -> int:
        return MOST_NEEDED_FIRST.index(standing(kind, events, now))

    just_asked = asked[-1] if asked else None
    return min([kind for kind in longest_waiting_first if kind != just_asked], key=need)


def next_seed(kind: str, events: Sequence[Event]) -> int:
    """A kind's questions come in the order of their seeds, so none is met twice."""
    return sum(1 for event in events if event.kind == kind)


def score(kinds: Sequence[str], events: Sequence[Event]) -> str:
    results = [event.result for event in events if event.kind in kinds]
    n_right = results.count(record.RIGHT)
    return f"Right first time: {n_right} of {n_right + results.count(record.MISSED)}."
