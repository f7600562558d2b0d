"""Chooses the kinds of question for an exam paper, so that their marks make an exact total."""

import hashlib
import itertools
from collections import Counter
from collections.abc import Sequence
from functools import cache

from helpers.course.questions import Kind, kinds
from helpers.course.written import EXPLAIN, SHOW_THAT, WrittenKind, written_kinds
from mc_tutorial.notebooks import PublishError

AnyKind = Kind | WrittenKind
Needs = tuple[str, ...]  # the roles that a paper has yet to fill

WRITTEN_NEEDED = {SHOW_THAT: 2, EXPLAIN: 1}
BASE_MARKS, MARKS_PER_NOTEBOOK = 20, 8  # the default total, which is 60 for five notebooks


def candidates(notebooks: Sequence[int] | None, further: bool) -> list[AnyKind]:
    """The kinds that may be set."""
    every: list[AnyKind] = [*itertools.chain(*kinds().values()), *written_kinds()]
    allowed = [kind for kind in every if further or not kind.further]
    known = sorted({kind.notebook for kind in allowed})
    for number in notebooks or []:
        if number not in known:
            only_optional = any(kind.notebook == number for kind in every)
            if only_optional:
                raise PublishError(f"notebook {number} has only optional topics: add --further.")
            listed = ",".join(map(str, known))
            raise PublishError(
                f"there are no questions on notebook {number}. Choose from {listed}."
            )
    return [kind for kind in allowed if kind.notebook in (notebooks or known)]


def choose(pool: Sequence[AnyKind], seed: int, marks: int | None) -> list[AnyKind]:
    """Takes each kind in order of preference, if the paper can still be finished with it."""
    essential = _essential(pool, seed)
    preferred = essential + _spread_over_notebooks(pool, essential, seed)
    roles = [_role(kind, pool) for kind in preferred]

    @cache
    def totals(start: int, needs: Needs) -> int:
        """Bit n is set if some of the kinds from `start` on meet the needs with just n marks."""
        if start == len(preferred):
            return 0 if needs else 1
        if_left = totals(start + 1, needs)
        if_taken = totals(start + 1, _without(needs, roles[start])) << preferred[start].marks
        return if_left | if_taken

    needs = tuple(sorted(roles[: len(essential)]))
    possible = _set_bits(totals(0, needs))
    if marks is None:
        usual = BASE_MARKS + MARKS_PER_NOTEBOOK * len({kind.notebook for kind in pool})
        marks = min(possible, key=lambda total: abs(total - usual))
    if marks not in possible:
        raise PublishError(
            f"no paper on these notebooks has {marks} marks. --marks can be {_in_words(possible)}."
        )
    chosen = []
    for index, kind in enumerate(preferred):
        still_needed = _without(needs, roles[index])
        if marks - kind.marks in _set_bits(totals(index + 1, still_needed)):
            chosen.append(kind)
            needs = still_needed
            marks -= kind.marks
    return chosen


def lot(name: str, seed: int) -> int:
    """A random number that no other name affects, so that a new kind changes few papers."""
    return int.from_bytes(hashlib.sha256(f"exam/{name}/{seed}".encode()).digest()[:8])


def _role(kind: AnyKind, pool: Sequence[AnyKind]) -> str:
    """Which of a paper's needs it meets, if any."""
    if isinstance(kind, WrittenKind):
        return kind.style
    siblings = [k for k in pool if isinstance(k, Kind) and k.notebook == kind.notebook]
    if kind.central or not any(sibling.central for sibling in siblings):
        return f"notebook {kind.notebook}"
    return ""


def _essential(pool: Sequence[AnyKind], seed: int) -> list[AnyKind]:
    """The first choices for the written questions, and for each notebook's central idea."""
    by_role: dict[str, list[AnyKind]] = {}
    for kind in _shuffled(pool, seed):
        by_role.setdefault(_role(kind, pool), []).append(kind)
    by_role.pop("", None)
    essential: list[AnyKind] = []
    for role, rivals in sorted(by_role.items()):
        for _ in range(min(WRITTEN_NEEDED.get(role, 1), len(rivals))):
            n_set = Counter(kind.notebook for kind in essential if isinstance(kind, WrittenKind))
            on_a_fresh_notebook = min(rivals, key=lambda kind: n_set[kind.notebook])
            rivals.remove(on_a_fresh_notebook)
            essential.append(on_a_fresh_notebook)
    return essential


def _spread_over_notebooks(
    pool: Sequence[AnyKind], essential: Sequence[AnyKind], seed: int
) -> list[AnyKind]:
    """The other kinds, with the notebooks taking turns, and the written ones last."""
    n_set = Counter(kind.notebook for kind in essential)
    others = [kind for kind in _shuffled(pool, seed) if kind not in essential]
    others.sort(key=lambda kind: isinstance(kind, WrittenKind))
    turns = {}
    for kind in others:
        n_set[kind.notebook] += 1
        turns[kind] = (n_set[kind.notebook], lot(str(kind.notebook), seed))
    return sorted(others, key=lambda kind: (isinstance(kind, WrittenKind), turns[kind]))


def _shuffled(pool: Sequence[AnyKind], seed: int) -> list[AnyKind]:
    return sorted(pool, key=lambda kind: lot(kind.name, seed))


def _without(needs: Needs, role: str) -> Needs:
    if role not in needs:
        return needs
    index = needs.index(role)
    return needs[:index] + needs[index + 1 :]


def _set_bits(bits: int) -> list[int]:
    return [n for n in range(bits.bit_length()) if bits >> n & 1]


def _in_words(numbers: Sequence[int]) -> str:
    """Such as "18, 21 to 40 or 43"."""
    firsts = [n for n in numbers if n - 1 not in numbers]
    lasts = [n for n in numbers if n + 1 not in numbers]
    runs = [str(a) if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True)]
    return runs[0] if len(runs) == 1 else f"{', '.join(runs[:-1])} or {runs[-1]}"
